"""The durable frontier, and a small queue in memory for the requests of others, as Scrapy sees them."""

import asyncio
import heapq
import logging
from functools import cached_property
from typing import Self

from scrapy import Request, Spider, signals
from scrapy.core.engine import EngineState
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.dupefilters import BaseDupeFilter
from scrapy.exceptions import DontCloseSpider, DownloadCancelledError, IgnoreRequest
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.python.failure import Failure

from crawler.config.seeds import without_password
from crawler.core.errors import CannotRun
from crawler.engine.shortcut import Shortcut
from crawler.engine.tally import Audience, counter_of
from crawler.net.errors import FetchError
from crawler.spiders.base import spider_of

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 3  # for the downloads under way when the crawl is told to stop


class FrontierScheduler(BaseScheduler):
    """The frontier waits until `start()` and all that follows from it is done, as a login must be."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = spider_of(crawler)
        self._worker = self._spider.worker
        self._others: list[tuple[int, int, Request]] = []
        self._opening, self._probing = True, False
        self._audience = Audience(crawler, signals.request_scheduled)
        self._count = counter_of(crawler)
        self._hurry: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        self._crawler.signals.connect(self._on_idle, signals.spider_idle)
        self._worker.start(self._wake_engine, self._others_are_done)

    def close(self, reason: str) -> None:
        if self._hurry:
            self._hurry.cancel()

    def has_pending_requests(self) -> bool:
        """With jobs out, no: if the engine is idle all the same, it has lost them, and says so by its signal."""
        if self._others and not self._worker.error:
            return True
        return not (self._probing or self._worker.over or self._worker.open_jobs)

    def enqueue_request(self, request: Request) -> bool:
        if self._spider.takes_as_page(request):
            return self._worker.add_page(request.url)
        if not (request.dont_filter or request.meta.get("allow_offsite") or self._spider.domains.allow(request.url)):
            self._count("offsite/filtered")
            logger.debug("Filtered offsite request to %s", without_password(request.url))
            return False
        if not request.dont_filter and self._duplicates.request_seen(request):
            self._duplicates.log(request, self._spider)
            return False
        request.errback = request.errback or self._on_failure
        self._count("scheduler/enqueued")
        heapq.heappush(self._others, (-request.priority, request.id, request))
        return True

    def next_request(self) -> Request | None:
        if self._others and not self._worker.error:
            request = heapq.heappop(self._others)[2]
            request.meta["scheduled"] = True
            self._count("scheduler/dequeued")
            return request
        if self._opening and self._others_are_done():
            self._opening = False
            if self._spider.bug:
                self._worker.abort(
                    CannotRun(f"nothing was crawled, since the spider's start failed: {self._spider.bug}")
                )
        while not self._opening and not self._crawler.engine.needs_backout() and (job := self._worker.next_job()):
            request = self._spider.request_for(job)
            self._count("scheduler/enqueued")
            self._count("scheduler/dequeued")
            if self._audience and self._is_vetoed(request):
                self._worker.abandon(job, "ignored by a handler of request_scheduled")
            elif not self._shortcut.takes(request):
                return request
        return None

    @cached_property
    def _shortcut(self) -> Shortcut:
        return Shortcut(self._crawler)

    @cached_property
    def _duplicates(self) -> BaseDupeFilter:
        found: BaseDupeFilter = build_from_crawler(
            load_object(self._crawler.settings["DUPEFILTER_CLASS"]), self._crawler
        )
        found.open()
        return found

    def _on_failure(self, failure: Failure) -> Failure | None:
        """Without its login, a crawl would store what a stranger sees."""
        request, error = failure.request, failure.value  # type: ignore[attr-defined]
        if isinstance(error, DownloadCancelledError):
            return None
        if not isinstance(error, FetchError | IgnoreRequest):
            return failure
        cause = f"HTTP {error.response.status}" if isinstance(error, HttpError) else error
        sentence = f"{request.method} {without_password(request.url)} failed: {cause}"
        if self._opening:
            self._worker.abort(CannotRun(f"nothing was crawled, since the spider's {sentence}"))
        else:
            logger.warning("%s", sentence)
        return None

    def _is_vetoed(self, request: Request) -> bool:
        results = self._crawler.signals.send_catch_log(
            signals.request_scheduled, request=request, spider=self._spider, dont_log=IgnoreRequest
        )
        return any(isinstance(getattr(result, "value", None), IgnoreRequest) for _, result in results)

    def _others_are_done(self) -> bool:
        """Whether the engine would be idle, were it not for the frontier."""
        self._probing = True
        try:
            return self._crawler.engine.running and self._crawler.engine.spider_is_idle()
        finally:
            self._probing = False

    def _wake_engine(self) -> None:
        engine = self._crawler.engine
        if engine.running and engine._slot:
            engine._slot.nextcall.schedule()  # the public way, a dummy request, would show in the signals
        elif engine.state is EngineState.SPIDER_CLOSING and self._hurry is None:
            self._hurry = asyncio.create_task(self._drop_downloads())

    async def _drop_downloads(self) -> None:
        await asyncio.sleep(_GRACE_SECONDS)
        await self._crawler.engine.close_spider_async(mode="fast")

    def _on_idle(self) -> None:
        for job in list(self._worker.open_jobs):
            self._worker.abandon(job, "dropped by a middleware")
        if not self._worker.over:
            raise DontCloseSpider
