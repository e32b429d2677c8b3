"""The durable frontier, as Scrapy sees it."""

import asyncio
from typing import Self

from scrapy import Request, Spider, signals
from scrapy.core.engine import EngineState
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from crawler.spiders.base import spider_of

_GRACE_SECONDS = 3  # for the downloads under way when the crawl is told to stop


class FrontierScheduler(BaseScheduler):
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._spider = spider_of(crawler)
        self._worker = self._spider.worker
        self._alarm = Request("data:,")
        self._hurry: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def open(self, spider: Spider) -> None:
        self._crawler.signals.connect(self._on_idle, signals.spider_idle)
        self._worker.wake_engine = self._wake_engine
        self._worker.start()

    def close(self, reason: str) -> None:
        if self._hurry:
            self._hurry.cancel()

    def has_pending_requests(self) -> bool:
        """With jobs out, no: if the engine is idle all the same, it has lost them, and says so by its signal."""
        return not self._worker.over and not self._worker.workbench.jobs

    def enqueue_request(self, request: Request) -> bool:
        if request is not self._alarm:
            raise TypeError("Rampilo's spiders follow links by their rules; a callback cannot yield requests")
        return False

    def next_request(self) -> Request | None:
        job = self._worker.next_job()
        return self._spider.request_for(job) if job else None

    def _wake_engine(self) -> None:
        engine = self._crawler.engine
        if engine.running:
            engine.crawl(self._alarm)  # the one public way to make it ask again
        elif engine.state is EngineState.SPIDER_CLOSING and self._hurry is None:
            self._hurry = asyncio.create_task(self._drop_downloads())

    async def _drop_downloads(self) -> None:
        await asyncio.sleep(_GRACE_SECONDS)
        await self._crawler.engine.close_spider_async(mode="fast")

    def _on_idle(self) -> None:
        for job in list(self._worker.workbench.jobs):
            self._spider.abandon(job, "dropped by a middleware")
        if not self._worker.over:
            raise DontCloseSpider
