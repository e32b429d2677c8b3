"""Gets each name's robots.txt before its first page, and again when that has grown old."""

import time
from collections.abc import Callable

from crawler.config.plan import Plan
from crawler.core.model import Origin, Role
from crawler.frontier import robots
from crawler.frontier.workbench import HostQueue, Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.net.errors import FetchError
from crawler.net.resolver import NameNotFound, PrivateAddress


def shows_there_is_none(error: FetchError, redirects: int) -> bool:
    """A redirect to a name that does not exist is like a 404. By RFC 9309, any other error forbids everything."""
    return redirects > 0 and isinstance(error, NameNotFound | PrivateAddress) and not error.transient


class RobotsFetcher:
    def __init__(
        self, plan: Plan, buffer: WriteBuffer, workbench: Workbench, leave: Callable[[HostQueue, str], None]
    ) -> None:
        """`leave(queue, reason)` gives up a name whose robots.txt asks for more patience than the crawl has."""
        self._plan, self._buffer, self._workbench, self._leave = plan, buffer, workbench, leave

    def prepare(self, queue: HostQueue) -> None:
        """Before a new queue's first request."""
        if queue.origin.robots_crawl == self._buffer.crawl.id and not _has_expired(queue.origin):
            self._obey(queue)
        else:
            self._ask(queue)

    def refresh(self, queue: HostQueue) -> None:
        if queue.preflight is None and _has_expired(queue.origin):
            self._ask(queue)

    def read(self, job: Job, text: str) -> None:
        queue, origin = job.queue, job.queue.origin
        origin.robots, origin.robots_crawl, origin.robots_checked = text, self._buffer.crawl.id, time.time()
        self._buffer.save_origin(queue)
        self._workbench.end_preflight(job)
        self._obey(queue)
        if queue.robots:
            queue.rest(queue.robots.delay)

    def redirected(self, job: Job, url: str) -> None:
        if job.task.hops >= robots.MOST_REDIRECTS:
            self.read(job, "")
        else:
            job.task.hops, job.task.location = job.task.hops + 1, url
            self._workbench.retry(job)

    def _ask(self, queue: HostQueue) -> None:
        self._workbench.start_preflight(queue, f"{queue.origin.url}/robots.txt", Role.ROBOTS)

    def _obey(self, queue: HostQueue) -> None:
        queue.robots = robots.Robots(queue.origin.robots or "", self._plan.robots_agent, self._plan.obey_robots)
        if queue.robots.delay > self._plan.most_wait:
            self._leave(queue, f"Crawl-delay above SERVER_MAX_WAIT: {queue.robots.delay:g} seconds")


def _has_expired(origin: Origin) -> bool:
    return (origin.robots_checked or 0) < time.time() - robots.MOST_SECONDS
