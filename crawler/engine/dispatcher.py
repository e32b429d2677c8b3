"""What the downloader and its middlewares may ask about a job, on its request's way out and back."""

from collections.abc import Callable
from typing import NoReturn

from scrapy.exceptions import IgnoreRequest
from scrapy.settings import BaseSettings

from crawler.changes.validators import is_outworn
from crawler.core.model import Role, State
from crawler.engine.worker import Worker
from crawler.formats.registry import named_file
from crawler.frontier.pacing import Meaning, meaning_of
from crawler.frontier.workbench import Job
from crawler.net.errors import FetchError

FORBIDDEN = "forbidden by robots.txt"


class Dispatcher:
    """A method that has dealt with the job itself raises IgnoreRequest."""

    def __init__(self, worker: Worker, settings: BaseSettings, count: Callable[[str], None]) -> None:
        """`count` raises one of Scrapy's stats."""
        self._worker, self._count, self.retries = worker, count, worker.plan.retries
        self.retried_statuses = {int(code) for code in settings.getlist("RETRY_HTTP_CODES")}

    def check_robots(self, job: Job) -> None:
        """A page that is followed to another name leaves its queue's care, and goes by the side queue."""
        if job.task.location and job.task.role == Role.PAGE and not job.url.startswith(f"{job.queue.origin.url}/"):
            self.release(job, sent=False)
            return
        if job.queue.robots is None or job.task.role == Role.ROBOTS or job.queue.robots.allows(job.url):
            return
        self._not_sent(job)
        self.forbid(job)

    def forbid(self, job: Job | None) -> NoReturn:
        self._count("robotstxt/forbidden")
        if job and job.task.role == Role.HEALTH_CHECK:
            self._worker.backoff.preflight_done(job)
        elif job:
            self._worker.recorder.unanswered(job, State.SKIPPED, FORBIDDEN)
        raise IgnoreRequest(FORBIDDEN)

    async def route(self, job: Job) -> str:
        """The address that the request goes to, unless another name of the site has fetched the path."""
        worker = self._worker
        address = await worker.lease_keeper.address_for(job)
        if address is None:
            self._not_sent(job)
            raise IgnoreRequest("its name has moved to another address")
        if job.task.role == Role.PAGE and (twin := worker.mirrors.twin_of(job)):
            self._not_sent(job)
            worker.mirrors.drop(job, twin)
            raise IgnoreRequest(f"already fetched as {twin.url}")
        return address

    def validators(self, job: Job) -> tuple[str | None, str | None]:
        """The ETag and the date to ask with."""
        if is_outworn(job.task):
            return None, None
        return job.task.etag or self._worker.mirrors.twin_etag(job), job.task.last_modified

    def answered(self, job: Job, status: int, latency: float, wait: float | None) -> None:
        """Tells the server's pace, and puts off what failed for a passing reason."""
        backoff, retried = self._worker.backoff, status in self.retried_statuses
        self.release(job, sent=True)
        meaning = meaning_of(status, wait, will_retry=retried and job.task.attempts < self.retries)
        if meaning is Meaning.ANSWER:
            backoff.answered(job, latency, page=job.task.role == Role.PAGE and status < 400 and not named_file(job.url))
            return
        if meaning is Meaning.REFUSAL:
            backoff.rate_limited(job, status, wait)
        else:
            if status == 503:
                backoff.overloaded(job)
            backoff.failed(job, FetchError(f"HTTP {status}", transient=True, most_retries=100 if retried else 0))
        self._count_retry(job, f"HTTP {status}")
        raise IgnoreRequest(f"HTTP {status}")

    def failed(self, job: Job, error: FetchError, *, sent: bool) -> None:
        if sent and job.in_flight:
            self.release(job, sent=True)
        if not (error.unreachable and self._worker.lease_keeper.try_another_address(job)):
            self._worker.backoff.failed(job, error)
        if error.transient:
            self._count_retry(job, str(error).partition(":")[0])

    def release(self, job: Job, *, sent: bool) -> None:
        """The job gives up its place on the server, and stays open."""
        self._worker.buffer.counts["requests"] += sent and job.in_flight
        self._worker.workbench.landed(job, sent=sent)

    def _count_retry(self, job: Job, reason: str) -> None:
        for name in ("retry/count", f"retry/reason_count/{reason}") if job.retried else ("retry/max_reached",):
            self._count(name)

    def _not_sent(self, job: Job) -> None:
        self._worker.buffer.counts["pages"] -= job.task.role == Role.PAGE and job.is_first_attempt
        self.release(job, sent=False)
