"""One worker's run: it joins the crawl, hands out jobs, commits, and leaves.

Scrapy's components use its methods. Its parts are for the other modules of the engine.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from functools import partial

from crawler.aliases.sampling import AliasSampler
from crawler.config.plan import Plan
from crawler.config.seeds import without_password
from crawler.core.model import Content, Offer, Omission, Outcome, Role, State, url_id
from crawler.core.urls import normalize, origin_of
from crawler.discovery.lists import Lists
from crawler.engine.lifecycle import Lifecycle, join_or_begin
from crawler.engine.recorder import Recorder, Visit
from crawler.frontier.admission import Admission
from crawler.frontier.backoff import Backoff
from crawler.frontier.lease_keeper import LeaseKeeper
from crawler.frontier.screening import Screening
from crawler.frontier.shares import Shares
from crawler.frontier.workbench import Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer, new_worker_id
from crawler.net.errors import FetchError
from crawler.net.resolver import Resolver
from crawler.store import crawls, frontier, leases
from crawler.store.database import Database

logger = logging.getLogger(__name__)

_COMMIT_SECONDS = 0.1  # what a kill makes the next run repeat
_BUSY_COMMIT_SECONDS = 0.4  # each commit rewrites index pages all over the store, which tells only in a fast crawl
_BUSY_RATE = 250  # requests a second
_SURVEY_SECONDS = 0.5
_SURVEY_SHARE = 20  # a survey may take at most this part of the time


class Worker:
    def __init__(self, db: Database, plan: Plan, resolver: Resolver, *, proxies: bool) -> None:
        self.db, self.plan = db, plan
        self.over = False  # there is nothing more for this worker to do
        self.error: BaseException | None = None
        self._wake_engine: Callable[[], None] = lambda: None
        self._others_are_done: Callable[[], bool] = lambda: True
        worker_id = new_worker_id()
        self.crawl, self.resumed = db.atomically(lambda: join_or_begin(db, plan, worker_id))
        self.workbench = Workbench(
            plan.concurrency, partial(frontier.next_tasks, db), lambda: self._wake_engine(), plan.interval
        )
        self.buffer = WriteBuffer(db, self.crawl, worker_id, self.workbench)
        screening = Screening(self.buffer, self.workbench)
        self.admission = Admission(plan, self.buffer, self.workbench, screening)
        self.mirrors = AliasSampler(plan, self.buffer, self.workbench, self.admission)
        self.recorder = Recorder(plan, self.buffer, self.workbench, self.admission, self.mirrors, screening)
        self.lists = Lists(plan, self.buffer, self.admission)
        self.backoff = Backoff(plan, self.buffer, self.workbench, self.admission, self.recorder)
        self.lease_keeper = LeaseKeeper(plan, self.buffer, self.workbench, self.backoff, resolver, proxies)
        self.lease_keeper.on_error = self.abort
        self._lifecycle = Lifecycle(db, self.crawl, plan)
        self._shares = Shares(plan, self.buffer, self.workbench)
        self._pages_elsewhere = 0
        self._next_survey = self._earliest_survey = 0.0
        self._timer: asyncio.Handle | None = None
        self._hurried = False
        self._last_tick = time.monotonic(), 0

    @property
    def budget_is_spent(self) -> bool:
        return 0 < self.plan.budget <= self._pages_elsewhere + self.buffer.counts["pages"]

    @property
    def open_jobs(self) -> Collection[Job]:
        return self.workbench.jobs

    def start(self, wake_engine: Callable[[], None], others_are_done: Callable[[], bool]) -> None:
        """The crawl does not end before `others_are_done`, since their callbacks may add pages."""
        self._wake_engine, self._others_are_done = wake_engine, others_are_done
        self._tick()

    def next_job(self) -> Job | None:
        try:
            while not self.over and self.lease_keeper.leases_are_safe and not self.budget_is_spent:
                if (job := self.workbench.take()) is None:
                    break
                if job.task.role != Role.PAGE:
                    return job
                if not self._shares.holds_back(job) and self.admission.lets_pass(job):
                    self._shares.charge(job)
                    self.buffer.counts["pages"] += job.is_first_attempt
                    return job
        except Exception as error:
            self.abort(error)
        if not self.workbench.jobs and self.buffer.has_news and self._timer and not self._hurried:
            self._timer.cancel()  # the next links are in the batch, and nothing else is going on
            self._hurried, self._timer = True, asyncio.get_running_loop().call_soon(self._tick)
        return None

    def add_page(self, written: str) -> bool:
        """A page that the spider's own code names, as if a start URL linked to it. False if it is out of scope."""
        url = normalize(written)
        if url is None or len(url) > self.plan.most_url_length or not self.plan.scope.follows(url):
            logger.warning("%s is out of the spider's scope; give its request a callback", without_password(written))
            return False
        offers = {url_id(url): Offer(url, origin_of(url), State.QUEUED, 1, vouched=1)}
        try:
            self.buffer.found_new_names |= bool(
                self.db.atomically(lambda: frontier.add_offers(self.db, offers, self.crawl.id))
            )
        except Exception as error:
            self.abort(error)
        return True

    def record(self, visit: Visit, content: Content, omission: Omission | None) -> None:
        """A page or file was read. `omission` says why it is no document."""
        self.recorder.read(visit, content, omission)

    def unreadable(self, job: Job, state: State, reason: str) -> None:
        self.recorder.unreadable(job, reason, state)

    def abandon(self, job: Job, why: FetchError | str) -> None:
        """Unless the job has been dealt with already."""
        if job in self.workbench.jobs:
            self.backoff.failed(job, FetchError(why) if isinstance(why, str) else why)

    def put_off(self, job: Job) -> None:
        """Its URL stays queued, for the next run."""
        self.workbench.end(job)

    def abort(self, error: BaseException) -> None:
        """The store cannot be trusted to take more."""
        self.error, self.over = self.error or error, True
        self._wake_engine()

    def leave(self) -> None:
        """The last worker to leave an unfinished crawl brings the documents up to date."""

        def sign_off() -> None:
            self.db.exclude_others()
            leases.retire(self.db, self.buffer.worker)
            if crawls.crawl_state(self.db, self.crawl.id)[1] is None and not leases.live_workers(self.db):
                self._lifecycle.settle(Outcome.BUDGET if self.budget_is_spent else None)

        self.over = True
        if self._timer:
            self._timer.cancel()
        if self.error is None:
            self.buffer.commit(last=True)
            self.lease_keeper.leave()
            self.db.atomically(sign_off)

    def _tick(self) -> None:
        self._hurried = False
        try:
            self.lease_keeper.renew()
            self.buffer.commit()
            if not self.over:
                self._look_around()
        except Exception as error:
            self.abort(error)
            return
        self._timer = asyncio.get_running_loop().call_later(self._pause(), self._tick)
        self._wake_engine()

    def _pause(self) -> float:
        (then, before), now, requests = self._last_tick, time.monotonic(), self.buffer.counts["requests"]
        self._last_tick = now, requests
        is_busy = requests - before > _BUSY_RATE * max(now - then, _COMMIT_SECONDS)
        return _BUSY_COMMIT_SECONDS if is_busy else _COMMIT_SECONDS

    def _look_around(self) -> None:
        if self.plan.strategies.upcoming and self.plan.strategies.runs_dry:
            self.db.atomically(lambda: self._lifecycle.switch_strategy("new documents ran low"))
        began = time.monotonic()
        idle = not self.workbench.jobs and (self.budget_is_spent or not self.workbench.has_work)
        if began < (self._earliest_survey if idle or self.buffer.found_new_names else self._next_survey):
            return
        self.buffer.found_new_names = False
        waiting = self.lease_keeper.survey()
        pause = (time.monotonic() - began) * _SURVEY_SHARE
        self._earliest_survey, self._next_survey = began + pause, began + max(pause, _SURVEY_SECONDS)
        if not waiting and not self.workbench.jobs and self._others_are_done():
            self.buffer.commit(last=True)
            self.db.atomically(self._lifecycle.advance)
            self._earliest_survey = 0
        strategy, outcome, _, pages = crawls.crawl_state(self.db, self.crawl.id)
        self.plan.strategies.move_to(strategy)
        self._pages_elsewhere = pages - self.buffer.stored["pages"]
        self._shares.look_at_round(pages)
        self.over = outcome is not None or (waiting and self.budget_is_spent and not self.workbench.jobs)
