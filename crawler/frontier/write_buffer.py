"""Gathers what a worker learns, and commits it in batches."""

import os
import secrets
import socket
from collections import Counter
from collections.abc import Callable

from crawler.core.model import Crawl
from crawler.frontier.workbench import HostQueue, Job, Workbench
from crawler.store import batch, crawls, leases
from crawler.store.batch import Batch
from crawler.store.database import Database

_REQUESTS_A_PROGRESS_ROW = 20


def new_worker_id() -> str:
    return f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(3)}"


class WriteBuffer:
    def __init__(self, db: Database, crawl: Crawl, worker: str, workbench: Workbench) -> None:
        self.db, self.crawl, self.worker = db, crawl, worker
        self.counts = Counter[str]()  # of this run
        self.found_new_names = False
        self.on_loss: Callable[[], None] = lambda: None  # rows were refused, because a lease had passed to another
        self._workbench = workbench
        self._batches: dict[str, Batch] = {}
        self._done: list[Job] = []
        self.stored = Counter[str]()
        self._charted = (0, 0)

    @property
    def has_news(self) -> bool:
        return bool(self._batches or self._done)

    def batch(self, queue: HostQueue) -> Batch:
        if queue.closed:
            self.on_loss()
            return Batch(self.crawl.id)
        if (rows := self._batches.get(queue.server.address)) is None:
            rows = self._batches[queue.server.address] = Batch(self.crawl.id)
        return rows

    def save_origin(self, queue: HostQueue) -> None:
        self.batch(queue).origins[queue.origin.id] = queue.origin

    def done(self, job: Job) -> None:
        """The job's answer is in the batch."""
        self._workbench.end(job)
        self._done.append(job)

    def has_answer(self, url: int) -> bool:
        """Whether the store does not yet know what the URL with this id has answered."""
        return any(job.task.id == url for job in self._done)

    def commit(self, *, last: bool = False) -> None:
        if not (self.has_news or last):
            return
        counts = {name: value - self.stored[name] for name, value in self.counts.items() if value != self.stored[name]}
        requests, documents = self.counts["requests"] - self._charted[0], self.counts["documents"] - self._charted[1]
        chart = requests >= (1 if last else _REQUESTS_A_PROGRESS_ROW)

        def write() -> tuple[set[str], set[int]]:
            held = leases.still_held(self.db, self.worker, self._batches)
            batches = [rows for address, rows in self._batches.items() if address in held]
            gained = batch.write(self.db, batches, self.crawl.id)
            if chart:
                crawls.add_progress(self.db, self.crawl.id, requests, documents)
            crawls.add_counts(self.db, self.crawl.id, counts)
            return held, gained

        held, gained = self.db.atomically(write)
        self.stored = self.counts.copy()
        if chart:
            self._charted = (self.counts["requests"], self.counts["documents"])
        for address in self._batches.keys() - held:
            self.on_loss()
            if server := self._workbench.servers.get(address):
                self._workbench.drop_server(server)
        for job in self._done:
            job.queue.held.discard(job.task.id)
            self._workbench.give_turn(job.queue)
        self._batches, self._done = {}, []
        for origin in gained:
            self.found_new_names |= not self._workbench.refill(origin)
