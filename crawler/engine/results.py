"""What a worker's crawl has come to, for progress lines, the output files and the summary."""

from collections.abc import Iterator
from typing import Any

from crawler.core.model import Kind
from crawler.engine.worker import Worker
from crawler.output.feeds import write_feeds, written_records
from crawler.output.summary import progress_line
from crawler.store import crawls, frontier, search_index
from crawler.store.records import document_records
from crawler.store.totals import Totals, read_totals


class Results:
    def __init__(self, worker: Worker) -> None:
        self._db, self._plan, self._crawl, self._counts = worker.db, worker.plan, worker.crawl, worker.buffer.counts
        self.folder = worker.plan.folder
        verb = "Continuing" if worker.resumed else "Starting"
        self.opening_line = f"{verb} crawl {self._crawl.id} (revisit={self._crawl.mode}) in {self.folder}"
        self.budget = worker.plan.budget
        self.outcome: str | None = None  # these are set by `deliver`
        self.reason: str | None = None
        self.totals: Totals | None = None
        self._is_whole = True

    @property
    def requests(self) -> int:
        return self._counts["requests"]

    def progress_line(self, rate: float) -> str:
        return progress_line(self._counts, frontier.count_queued(self._db), rate, self._plan.strategies.current)

    def deliver(self) -> None:
        """Writes the output files, once the worker has left."""
        _, self.outcome, self.reason, _ = crawls.crawl_state(self._db, self._crawl.id)
        self._is_whole = self._db.patiently(lambda: write_feeds(self._db, self.folder))
        if self.outcome and self._is_whole:  # or else its changes come with the next crawl's
            crawls.mark_delivered(self._db, self._crawl.id)
        if search_index.index_stamp(self._db) is not None:  # only once somebody has searched
            from crawler.search.indexing import refresh

            refresh(self._db, self._db)
        self.totals = read_totals(self._db, self._crawl)

    def records(self) -> Iterator[dict[str, Any]]:
        if not self._is_whole:  # those of a lost store, which a failed crawl must not take from Scrapy's feeds either
            yield from written_records(self.folder)
            return
        for kind in Kind:
            yield from document_records(self._db, kind)

    def close(self) -> None:
        self._db.close()
