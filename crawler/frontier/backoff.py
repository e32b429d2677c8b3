"""Errors and rate limits: when to try again, and when to leave a site alone.

A name in doubt gets a health check: everything else waits while a page that worked is asked for again.
"""

import logging
import time
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol
from weakref import WeakKeyDictionary

from crawler.config.plan import Plan
from crawler.core.model import DAY, Offer, Role, State
from crawler.core.recent import Recent
from crawler.core.urls import origin_of, port_of
from crawler.frontier.admission import Admission
from crawler.frontier.pacing import retry_delay
from crawler.frontier.patience import Step, after_refusal, pause_before_health_check
from crawler.frontier.robots_fetching import RobotsFetcher, shows_there_is_none
from crawler.frontier.workbench import HostQueue, Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.net.errors import FetchError
from crawler.store import frontier, leases

logger = logging.getLogger(__name__)

_FAILURES_BEFORE_HEALTH_CHECK = 10
_CLOSED_PAGES_TO_BELIEVE = 3  # after so many, a long wait is taken for one page's own without a health check
_SLOW_ENOUGH = 1.0  # seconds between requests; a 503 at that pace is no sign of haste


class FailureRecorder(Protocol):
    def unanswered(self, job: Job, state: State, reason: str) -> None: ...


@dataclass(slots=True)
class _Health:
    """How one name has answered lately."""

    failures: int = 0  # in a row
    pauses: int = 0  # that it asked for, in a row
    has_answered: bool = False  # since a 503 last slowed its server
    last_good: str | None = None
    turned_away: set[str] = field(default_factory=set)  # URLs that were told once to come back much later
    closed_pages: int = 0  # those that said so again while the site worked


class Backoff:
    def __init__(
        self, plan: Plan, buffer: WriteBuffer, workbench: Workbench, admission: Admission, recorder: FailureRecorder
    ) -> None:
        self._plan, self._buffer, self._workbench = plan, buffer, workbench
        self._admission, self._recorder = admission, recorder
        self._attempts = Recent[str, int](50_000)
        self._healths = WeakKeyDictionary[HostQueue, _Health]()
        self.robots = RobotsFetcher(plan, buffer, workbench, partial(self.give_up, attempts=0))
        self.closed_ports: dict[tuple[str, int], str] = {}  # with the reason

    def prepare(self, queue: HostQueue) -> None:
        """Before a new queue's first request."""
        origin, now = queue.origin, time.time()
        if origin.down:
            self.give_up(queue, origin.down)
        elif origin.not_before > now:
            self.give_up(queue, f"asked to wait: for {origin.not_before - now:.0f} more seconds", attempts=0)
        else:
            self.robots.prepare(queue)

    def preflight_done(self, job: Job) -> None:
        """The health check has passed."""
        job.queue.preflight, self._health(job.queue).failures = None, 0
        self._workbench.end(job)

    def answered(self, job: Job, latency: float, *, page: bool) -> None:
        health = self._health(job.queue)
        health.pauses, health.has_answered = 0, True
        job.queue.server.pace.answered(latency)
        if page:  # files may still be served while the site's program is down
            health.failures, health.last_good = 0, job.task.url

    def overloaded(self, job: Job) -> None:
        """A 503 that names no wait, as nginx's rate limit gives. An outage, or one broken page, counts only once."""
        health, pace = self._health(job.queue), job.queue.server.pace
        if health.has_answered and job.is_first_attempt and pace.interval < _SLOW_ENOUGH:
            health.has_answered = False
            pace.refused(time.monotonic(), 0)

    def rate_limited(self, job: Job, status: int, seconds: float | None) -> None:
        """A 429, or a 503 that names a wait. The whole address pauses, unless the wait is a long one."""
        self._count_attempt(job)
        if seconds is None or seconds <= self._plan.most_wait:
            self._pause(job, status, seconds)
            return
        reason = f"HTTP {status}: asked to wait {seconds:.0f} seconds"
        if status == 429:
            job.queue.origin.not_before = time.time() + min(seconds, DAY)
            self.give_up(job.queue, reason, job)
        elif job.task is not job.queue.preflight:
            self._turned_away(job, reason)
        elif not self._check_again(job):
            self.give_up(job.queue, reason, job)

    def failed(self, job: Job, error: FetchError, *, site_wide: bool = False) -> None:
        """`site_wide`: not worth a retry, but a sign that the whole site may be closed."""
        self._count_attempt(job)
        if error.transient or site_wide:
            self._count_failure(job.queue)
        may_pass = error.transient and job.task.attempts <= error.most_retries
        if job.task.role == Role.HEALTH_CHECK:
            if not (may_pass and self._check_again(job)):
                self._fail(job, error)
        elif may_pass and job.task.attempts <= self._plan.retries:
            self._workbench.retry(job, retry_delay(job.task.attempts))
        else:
            self._fail(job, error)

    def give_up(self, queue: HostQueue, reason: str, job: Job | None = None, attempts: int = 1) -> None:
        """Everything queued for the name fails, without further requests."""
        if job:
            attempts = job.task.attempts
            self._workbench.end(job)
        if queue.closed:
            return
        if queue.origin.down is None:
            logger.info("Leaving %s alone: %s", queue.origin.url, reason)
        queue.origin.down = reason
        self._buffer.save_origin(queue)
        db, crawl = self._buffer.db, self._buffer.crawl.id
        self._buffer.batch(queue).then(lambda: frontier.fail_origin(db, queue.origin.id, crawl, attempts, reason))
        self._buffer.commit()
        self._workbench.close_queue(queue)

    def _health(self, queue: HostQueue) -> _Health:
        return self._healths.get(queue) or self._healths.setdefault(queue, _Health())

    def _pause(self, job: Job, status: int, seconds: float | None) -> None:
        server, health = job.queue.server, self._health(job.queue)
        pause = retry_delay(health.pauses + 1) if seconds is None else seconds
        if server.pace.refused(time.monotonic(), pause):
            health.pauses += 1
            leases.leave_alone(self._buffer.db, self._buffer.worker, server.address, pause)
        match after_refusal(status, health.pauses, job.task.attempts, self._plan.retries):
            case Step.GIVE_UP:
                self.give_up(job.queue, f"HTTP {status}", job)
            case Step.FAIL:
                self._fail(job, FetchError(f"HTTP {status}"))
            case Step.RETRY:
                self._workbench.retry(job, max(pause, retry_delay(job.task.attempts) / 2))

    def _turned_away(self, job: Job, reason: str) -> None:
        """A long wait with a 503 may be this page's, or the site's for the seconds that an update takes.

        So the page is asked once more when a health check has passed. If it says the same again, that holds.
        """
        queue, url, health = job.queue, job.task.url, self._health(job.queue)
        if url in health.turned_away or health.closed_pages >= _CLOSED_PAGES_TO_BELIEVE:
            health.closed_pages += 1
            self._count_failure(queue)
            self._fail(job, FetchError(reason, transient=True))
            return
        health.turned_away.add(url)
        if queue.preflight is None:
            queue.not_before = max(queue.not_before, time.monotonic() + retry_delay(1))
            self._start_health_check(queue)
        self._workbench.retry(job)

    def _count_failure(self, queue: HostQueue) -> None:
        if queue.preflight is None:
            health = self._health(queue)
            health.failures += 1
            if health.failures >= _FAILURES_BEFORE_HEALTH_CHECK:
                self._start_health_check(queue)

    def _start_health_check(self, queue: HostQueue) -> None:
        starts = [seed.url for seed in self._admission.seeds_at.get(queue.origin.url, ())]
        url = self._health(queue).last_good or next(iter(starts), f"{queue.origin.url}/")
        self._workbench.start_preflight(queue, url, Role.HEALTH_CHECK)

    def _check_again(self, job: Job) -> bool:
        """False when the site has had its time to come back."""
        pause = pause_before_health_check(job.task.attempts, self._plan.retries, self._plan.most_wait)
        if pause is not None:
            self._workbench.retry(job, pause)
        return pause is not None

    def _count_attempt(self, job: Job) -> None:
        """Counted here too, since a task is loaded anew when its server has had its turn."""
        task = job.task
        if task.role == Role.HEALTH_CHECK:
            task.attempts += 1
        else:
            task.attempts = max(task.attempts, self._attempts.get(task.url) or 0) + 1
            self._attempts.put(task.url, task.attempts)

    def _fail(self, job: Job, error: FetchError) -> None:
        task, queue = job.task, job.queue
        if task is not queue.preflight:
            logger.debug("Failed: %s (%s)", task.url, error)
            optional = task.role in (Role.GUESS, Role.API) and not error.transient and task.checked is None
            self._recorder.unanswered(job, State.SKIPPED if optional else State.FAILED, str(error))
        elif task.role == Role.ROBOTS and shows_there_is_none(error, task.hops):
            self.robots.read(job, "")
        elif error.unreachable and not task.hops:
            self.closed_ports[queue.server.address, port_of(queue.origin.url)] = str(error)
            self._try_https(queue)
            self.give_up(queue, str(error), job)
        else:
            self.give_up(queue, f"{error} (for robots.txt)" if task.role == Role.ROBOTS else str(error), job)

    def _try_https(self, queue: HostQueue) -> None:
        for seed in self._admission.seeds_at.get(queue.origin.url, ()):
            if seed.secure:
                self._admission.add_page(queue, Offer(seed.secure, origin_of(seed.secure), State.QUEUED, 0, again=True))
