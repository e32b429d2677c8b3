"""Downloader middlewares: thin adapters between a request and its job.

One that has dealt with a job itself raises IgnoreRequest.
"""

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawler.core.model import Role, State
from crawler.engine.headers import header_of
from crawler.formats.registry import named_file
from crawler.frontier.pacing import retry_after
from crawler.frontier.workbench import Job
from crawler.net.compression import ENCODINGS, Damaged, is_plain_text, unpack
from crawler.net.errors import FetchError
from crawler.spiders.base import spider_of


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.worker = spider_of(crawler).worker

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class RobotsMiddleware(_Middleware):
    """Holds each request to the robots.txt of its own name."""

    def process_request(self, request: Request) -> None:
        job: Job = request.meta["job"]
        if job.queue.robots is None or job.task.role == Role.ROBOTS or job.queue.robots.allows(request.url):
            return
        self.worker.not_sent(job)
        if job.task.role == Role.HEALTH_CHECK:
            self.worker.backoff.preflight_done(job)
        else:
            self.worker.recorder.unanswered(job, State.SKIPPED, "forbidden by robots.txt")
        raise IgnoreRequest("forbidden by robots.txt")


class AliasMiddleware(_Middleware):
    """Resolves the name, pins the download to that address, and drops what another name of the site has fetched."""

    async def process_request(self, request: Request) -> None:
        job: Job = request.meta["job"]
        address = await self.worker.lease_keeper.address_for(job)
        if address is None:
            self.worker.not_sent(job)
            raise IgnoreRequest("its name has moved to another address")
        request.meta["address"] = address
        if job.task.role == Role.PAGE and (twin := self.worker.mirrors.twin_of(job)):
            self.worker.not_sent(job)
            self.worker.mirrors.drop(job, twin)
            raise IgnoreRequest(f"already fetched as {twin.url}")


class ConditionalMiddleware(_Middleware):
    """Asks for a known page only if it has changed."""

    def process_request(self, request: Request) -> None:
        job: Job = request.meta["job"]
        if etag := job.task.etag or self.worker.mirrors.twin_etag(job):
            request.headers[b"If-None-Match"] = etag.encode("latin-1")
        if job.task.last_modified:
            request.headers[b"If-Modified-Since"] = job.task.last_modified.encode("latin-1")


class CompressionMiddleware(_Middleware):
    """Scrapy's own takes a stream that breaks off for a whole page."""

    def process_response(self, request: Request, response: Response) -> Response:
        names = b",".join(response.headers.getlist(b"Content-Encoding")).lower().replace(b"x-gzip", b"gzip")
        # Servers also put character sets, "none" and the like in this header.
        encodings = [name for name in names.replace(b",", b" ").split() if name in ENCODINGS] if names else []
        if not encodings or not response.body or response.status >= 300:
            return response
        body, limit = response.body, request.meta["limit"]
        for encoding in reversed(encodings[-2:]):
            if encoding == b"gzip" and is_plain_text(body):  # both a script and its server may claim it
                continue
            try:
                body, whole = unpack(body, encoding, limit.size)
            except Damaged as error:
                raise FetchError(f"cannot decompress: {error}", transient=True) from error
            if 0 < limit.size < len(body) and not limit.cuts:
                raise FetchError(f"too large: more than {limit.size} bytes when decompressed")
            if not whole and not limit.cuts:
                raise FetchError("cannot decompress: the stream breaks off", transient=True)
        return response.replace(body=body)


class BackoffMiddleware(_Middleware):
    """Tells each server's pace how it answers, and puts off what failed for a passing reason."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._transient = {int(code) for code in crawler.settings.getlist("RETRY_HTTP_CODES")}

    def process_response(self, request: Request, response: Response) -> Response:
        job: Job = request.meta["job"]
        status, backoff = response.status, self.worker.backoff
        self._landed(job)
        if status < 400 or (status < 500 and status != 429 and status not in self._transient):
            is_page = job.task.role == Role.PAGE and status < 400 and not named_file(job.url)
            backoff.answered(job, request.meta.get("download_latency", 0), page=is_page)
            return response
        wait = retry_after(header_of(response, b"Retry-After"))
        if status == 429 or (status == 503 and wait is not None):
            backoff.rate_limited(job, status, wait)
        else:
            backoff.failed(job, FetchError(f"HTTP {status}", transient=True))
        raise IgnoreRequest(f"HTTP {status}")

    def process_exception(self, request: Request, exception: Exception) -> None:
        job: Job = request.meta["job"]
        if isinstance(exception, FetchError):
            if "address" in request.meta and job.in_flight:
                self._landed(job)
            if not (exception.unreachable and self.worker.lease_keeper.try_another_address(job)):
                self.worker.backoff.failed(job, exception)

    def _landed(self, job: Job) -> None:
        self.worker.buffer.counts["requests"] += 1
        self.worker.workbench.landed(job, sent=True)
