"""Errors, rate limits and robots.txt: when to try again, and when to leave a site alone."""

import logging
import time

from crawler.core import robots
from crawler.core.model import Offer, Origin, Role, State
from crawler.core.pacing import backoff
from crawler.core.recent import Recent
from crawler.core.revisits import DAY
from crawler.core.urls import origin_of, port_of
from crawler.crawl.admission import Admission
from crawler.crawl.ledger import Ledger
from crawler.crawl.plan import Plan
from crawler.crawl.recorder import Recorder
from crawler.crawl.workbench import Job, Lane, Workbench
from crawler.net.errors import FetchError
from crawler.store import frontier, leases

logger = logging.getLogger(__name__)

_FAILURES_BEFORE_CANARY = 10
_MOST_REFUSALS = 8


class Troubles:
    def __init__(
        self, plan: Plan, ledger: Ledger, workbench: Workbench, admission: Admission, recorder: Recorder
    ) -> None:
        self._plan, self._ledger, self._workbench = plan, ledger, workbench
        self._admission, self._recorder = admission, recorder
        self._attempts = Recent[str, int](50_000)
        self.closed_ports: dict[tuple[str, int], str] = {}  # with the reason

    def prepare(self, lane: Lane) -> None:
        """Before a new lane's first request."""
        origin, now = lane.origin, time.time()
        if origin.down:
            self.give_up(lane, origin.down)
        elif origin.not_before > now:
            self.give_up(lane, f"asked to wait: for {origin.not_before - now:.0f} more seconds", attempts=0)
        elif origin.robots_crawl == self._ledger.crawl.id and not _robots_expired(origin):
            self._obey(lane)
        else:
            self._ask_for_robots(lane)

    def refresh_robots(self, lane: Lane) -> None:
        if lane.errand is None and _robots_expired(lane.origin):
            self._ask_for_robots(lane)

    def robots_read(self, job: Job, text: str) -> None:
        lane, origin = job.lane, job.lane.origin
        origin.robots, origin.robots_crawl, origin.robots_checked = text, self._ledger.crawl.id, time.time()
        self._ledger.save_origin(lane)
        self.errand_done(job)
        self._obey(lane)
        if lane.robots:
            lane.not_before = time.monotonic() + lane.robots.delay

    def robots_redirected(self, job: Job, url: str) -> None:
        if job.task.hops >= robots.MOST_REDIRECTS:
            self.robots_read(job, "")
        else:
            job.task.hops, job.task.location = job.task.hops + 1, url
            self._workbench.retry(job)

    def errand_done(self, job: Job) -> None:
        job.lane.errand, job.lane.failures = None, 0
        self._workbench.end(job)

    def answered(self, job: Job, latency: float, *, page: bool) -> None:
        lane = job.lane
        lane.refusals = 0
        lane.server.pace.answered(latency)
        if page:  # files may still be served while the site's program is down
            lane.failures, lane.last_good = 0, job.task.url

    def rate_limited(self, job: Job, status: int, seconds: float | None) -> None:
        """The whole address pauses, but a long wait is only this name's."""
        lane, server = job.lane, job.lane.server
        self._count_attempt(job)
        if seconds is not None and seconds > self._plan.most_wait:
            if status == 429:
                lane.origin.not_before = time.time() + min(seconds, DAY)
            self.give_up(lane, f"HTTP {status}: asked to wait {seconds:.0f} seconds", job)
            return
        pause = backoff(lane.refusals + 1) if seconds is None else seconds
        if server.pace.refused(time.monotonic(), pause):
            lane.refusals += 1
            leases.leave_alone(self._ledger.db, self._ledger.worker, server.address, pause)
        most = _MOST_REFUSALS if status == 429 else self._plan.retries
        if lane.refusals > _MOST_REFUSALS:
            self.give_up(lane, f"HTTP {status}", job)
        elif job.task.attempts > most:
            self._fail(job, FetchError(f"HTTP {status}"))
        else:
            self._workbench.retry(job, max(pause, backoff(job.task.attempts) / 2))

    def failed(self, job: Job, error: FetchError, *, site_wide: bool = False) -> None:
        """`site_wide`: not worth a retry, but a sign that the whole site may be closed."""
        lane, task = job.lane, job.task
        self._count_attempt(job)
        if lane.errand is None and (error.transient or site_wide):
            lane.failures += 1
            if lane.failures >= _FAILURES_BEFORE_CANARY:
                self._workbench.send_on_errand(lane, lane.last_good or f"{lane.origin.url}/", Role.CANARY)
        if error.transient and task.attempts <= min(self._plan.retries, error.most_retries):
            self._workbench.retry(job, backoff(task.attempts))
        else:
            self._fail(job, error)

    def give_up(self, lane: Lane, reason: str, job: Job | None = None, attempts: int = 1) -> None:
        """Everything queued for the name fails, without further requests."""
        if job:
            attempts = job.task.attempts
            self._workbench.end(job)
        if lane.closed:
            return
        if lane.origin.down is None:
            logger.info("Leaving %s alone: %s", lane.origin.url, reason)
        lane.origin.down = reason
        self._ledger.save_origin(lane)
        db, crawl = self._ledger.db, self._ledger.crawl.id
        self._ledger.batch(lane).then(lambda: frontier.fail_origin(db, lane.origin.id, crawl, attempts, reason))
        self._ledger.commit()
        self._workbench.close_lane(lane)

    def _count_attempt(self, job: Job) -> None:
        """Counted here too, since a task is loaded anew when its server has had its turn."""
        task = job.task
        task.attempts = max(task.attempts, self._attempts.get(task.url) or 0) + 1
        if task.role != Role.CANARY:
            self._attempts.put(task.url, task.attempts)

    def _fail(self, job: Job, error: FetchError) -> None:
        task, lane = job.task, job.lane
        if task is not lane.errand:
            logger.debug("Failed: %s (%s)", task.url, error)
            optional = task.role in (Role.GUESS, Role.API) and not error.transient and task.checked is None
            self._recorder.unanswered(job, State.SKIPPED if optional else State.FAILED, str(error))
        elif task.role == Role.ROBOTS and task.hops and not error.transient:
            self.robots_read(job, "")  # it redirects to where there is none
        elif error.unreachable and not task.hops:
            self.closed_ports[lane.server.address, port_of(lane.origin.url)] = str(error)
            self._try_https(lane)
            self.give_up(lane, str(error), job)
        else:
            # By RFC 9309, a robots.txt that cannot be read forbids everything.
            self.give_up(lane, f"{error} (for robots.txt)" if task.role == Role.ROBOTS else str(error), job)

    def _try_https(self, lane: Lane) -> None:
        for seed in self._admission.seeds_at.get(lane.origin.url, ()):
            if seed.secure:
                self._admission.add_page(lane, Offer(seed.secure, origin_of(seed.secure), State.QUEUED, 0, again=True))

    def _ask_for_robots(self, lane: Lane) -> None:
        self._workbench.send_on_errand(lane, f"{lane.origin.url}/robots.txt", Role.ROBOTS)

    def _obey(self, lane: Lane) -> None:
        lane.robots = robots.Robots(lane.origin.robots or "", self._plan.robots_agent, self._plan.obey_robots)
        if lane.robots.delay > self._plan.most_wait:
            self.give_up(lane, f"Crawl-delay above SERVER_MAX_WAIT: {lane.robots.delay:g} seconds", attempts=0)


def _robots_expired(origin: Origin) -> bool:
    return (origin.robots_checked or 0) < time.time() - robots.MOST_SECONDS
