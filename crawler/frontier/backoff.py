"""Errors, rate limits and robots.txt: when to try again, and when to leave a site alone."""

import logging
import time

from crawler.config.plan import Plan
from crawler.core.model import DAY, Offer, Origin, Role, State
from crawler.core.recent import Recent
from crawler.core.urls import origin_of, port_of
from crawler.engine.recorder import Recorder
from crawler.frontier import robots
from crawler.frontier.admission import Admission
from crawler.frontier.pacing import retry_delay
from crawler.frontier.workbench import HostQueue, Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.net.errors import FetchError
from crawler.store import frontier, leases

logger = logging.getLogger(__name__)

_FAILURES_BEFORE_HEALTH_CHECK = 10
_MOST_REFUSALS = 8


class Backoff:
    def __init__(
        self, plan: Plan, buffer: WriteBuffer, workbench: Workbench, admission: Admission, recorder: Recorder
    ) -> None:
        self._plan, self._buffer, self._workbench = plan, buffer, workbench
        self._admission, self._recorder = admission, recorder
        self._attempts = Recent[str, int](50_000)
        self.closed_ports: dict[tuple[str, int], str] = {}  # with the reason

    def prepare(self, queue: HostQueue) -> None:
        """Before a new queue's first request."""
        origin, now = queue.origin, time.time()
        if origin.down:
            self.give_up(queue, origin.down)
        elif origin.not_before > now:
            self.give_up(queue, f"asked to wait: for {origin.not_before - now:.0f} more seconds", attempts=0)
        elif origin.robots_crawl == self._buffer.crawl.id and not _robots_expired(origin):
            self._obey(queue)
        else:
            self._ask_for_robots(queue)

    def refresh_robots(self, queue: HostQueue) -> None:
        if queue.preflight is None and _robots_expired(queue.origin):
            self._ask_for_robots(queue)

    def robots_read(self, job: Job, text: str) -> None:
        queue, origin = job.queue, job.queue.origin
        origin.robots, origin.robots_crawl, origin.robots_checked = text, self._buffer.crawl.id, time.time()
        self._buffer.save_origin(queue)
        self.preflight_done(job)
        self._obey(queue)
        if queue.robots:
            queue.not_before = time.monotonic() + queue.robots.delay

    def robots_redirected(self, job: Job, url: str) -> None:
        if job.task.hops >= robots.MOST_REDIRECTS:
            self.robots_read(job, "")
        else:
            job.task.hops, job.task.location = job.task.hops + 1, url
            self._workbench.retry(job)

    def preflight_done(self, job: Job) -> None:
        job.queue.preflight, job.queue.failures = None, 0
        self._workbench.end(job)

    def answered(self, job: Job, latency: float, *, page: bool) -> None:
        queue = job.queue
        queue.refusals = 0
        queue.server.pace.answered(latency)
        if page:  # files may still be served while the site's program is down
            queue.failures, queue.last_good = 0, job.task.url

    def rate_limited(self, job: Job, status: int, seconds: float | None) -> None:
        """The whole address pauses, but a long wait is only this name's."""
        queue, server = job.queue, job.queue.server
        self._count_attempt(job)
        if seconds is not None and seconds > self._plan.most_wait:
            if status == 429:
                queue.origin.not_before = time.time() + min(seconds, DAY)
            self.give_up(queue, f"HTTP {status}: asked to wait {seconds:.0f} seconds", job)
            return
        pause = retry_delay(queue.refusals + 1) if seconds is None else seconds
        if server.pace.refused(time.monotonic(), pause):
            queue.refusals += 1
            leases.leave_alone(self._buffer.db, self._buffer.worker, server.address, pause)
        most = _MOST_REFUSALS if status == 429 else self._plan.retries
        if queue.refusals > _MOST_REFUSALS:
            self.give_up(queue, f"HTTP {status}", job)
        elif job.task.attempts > most:
            self._fail(job, FetchError(f"HTTP {status}"))
        else:
            self._workbench.retry(job, max(pause, retry_delay(job.task.attempts) / 2))

    def failed(self, job: Job, error: FetchError, *, site_wide: bool = False) -> None:
        """`site_wide`: not worth a retry, but a sign that the whole site may be closed."""
        queue, task = job.queue, job.task
        self._count_attempt(job)
        if queue.preflight is None and (error.transient or site_wide):
            queue.failures += 1
            if queue.failures >= _FAILURES_BEFORE_HEALTH_CHECK:
                self._workbench.start_preflight(queue, queue.last_good or f"{queue.origin.url}/", Role.HEALTH_CHECK)
        if error.transient and task.attempts <= min(self._plan.retries, error.most_retries):
            self._workbench.retry(job, retry_delay(task.attempts))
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

    def _count_attempt(self, job: Job) -> None:
        """Counted here too, since a task is loaded anew when its server has had its turn."""
        task = job.task
        task.attempts = max(task.attempts, self._attempts.get(task.url) or 0) + 1
        if task.role != Role.HEALTH_CHECK:
            self._attempts.put(task.url, task.attempts)

    def _fail(self, job: Job, error: FetchError) -> None:
        task, queue = job.task, job.queue
        if task is not queue.preflight:
            logger.debug("Failed: %s (%s)", task.url, error)
            optional = task.role in (Role.GUESS, Role.API) and not error.transient and task.checked is None
            self._recorder.unanswered(job, State.SKIPPED if optional else State.FAILED, str(error))
        elif task.role == Role.ROBOTS and task.hops and not error.transient:
            self.robots_read(job, "")  # it redirects to where there is none
        elif error.unreachable and not task.hops:
            self.closed_ports[queue.server.address, port_of(queue.origin.url)] = str(error)
            self._try_https(queue)
            self.give_up(queue, str(error), job)
        else:
            # By RFC 9309, a robots.txt that cannot be read forbids everything.
            self.give_up(queue, f"{error} (for robots.txt)" if task.role == Role.ROBOTS else str(error), job)

    def _try_https(self, queue: HostQueue) -> None:
        for seed in self._admission.seeds_at.get(queue.origin.url, ()):
            if seed.secure:
                self._admission.add_page(queue, Offer(seed.secure, origin_of(seed.secure), State.QUEUED, 0, again=True))

    def _ask_for_robots(self, queue: HostQueue) -> None:
        self._workbench.start_preflight(queue, f"{queue.origin.url}/robots.txt", Role.ROBOTS)

    def _obey(self, queue: HostQueue) -> None:
        queue.robots = robots.Robots(queue.origin.robots or "", self._plan.robots_agent, self._plan.obey_robots)
        if queue.robots.delay > self._plan.most_wait:
            self.give_up(queue, f"Crawl-delay above SERVER_MAX_WAIT: {queue.robots.delay:g} seconds", attempts=0)


def _robots_expired(origin: Origin) -> bool:
    return (origin.robots_checked or 0) < time.time() - robots.MOST_SECONDS
