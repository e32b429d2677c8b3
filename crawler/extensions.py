"""Extensions that watch a crawl: its stats, its progress, and its bugs."""

import asyncio
import logging
import shutil
import sys
import time
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.corestats import CoreStats
from scrapy.http import Response
from scrapy.logformatter import LogFormatter
from twisted.python.failure import Failure

from crawler.core.model import Outcome
from crawler.items import DocumentItem
from crawler.spiders.base import spider_of

logger = logging.getLogger(__name__)

_REDRAW_SECONDS = 0.5
_CLEAR_LINE = "\r\x1b[K"


class QuietFormatter(LogFormatter):
    """Builds the line for each page only when it will be shown."""

    _scrapy_logger = logging.getLogger("scrapy")

    def crawled(self, request: Request, response: Response, spider: Spider) -> Any:
        return super().crawled(request, response, spider) if self._scrapy_logger.isEnabledFor(logging.DEBUG) else None

    def scraped(self, item: Any, response: Response | Failure | None, spider: Spider) -> Any:
        return super().scraped(item, response, spider) if self._scrapy_logger.isEnabledFor(logging.DEBUG) else None


class Stats(CoreStats):
    """Scrapy's core stats, without a signal handler for each page."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler.stats)
        self._spider = spider_of(crawler)
        crawler.signals.connect(self.spider_opened, signals.spider_opened)
        crawler.signals.connect(self.item_dropped, signals.item_dropped)
        crawler.signals.connect(self._on_close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _on_close(self, reason: str, error: bool) -> None:
        """A monitor must see a dead site as a failure, and a site that has not changed as all its documents."""
        spider, stats = self._spider, self.stats
        worker, results = spider.worker, spider.results
        failed = bool(worker.error) or results.outcome == Outcome.FAILED
        if self.start_time:
            self.spider_closed(spider, "failed" if failed and reason == "finished" else reason, error or failed)
        stats.set_value("item_read_count", stats.get_value("item_scraped_count", 0))
        if results.totals:
            documents = results.totals.documents.total()
            stats.set_value(
                "item_scraped_count", stats.get_value("own_item_count", 0) if spider.has_own_items else documents
            )


class BugWatch(logging.Handler):
    """Scrapy logs a bug and carries on. So does the crawl, but it lists the URL as failed and ends in exit 1."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(logging.ERROR)
        self._spider = spider_of(crawler)
        self._worker = self._spider.worker
        logging.root.addHandler(self)
        crawler.signals.connect(self._on_spider_error, signals.spider_error)
        crawler.signals.connect(self._on_item_error, signals.item_error)
        crawler.signals.connect(self._on_close, signals.spider_closed)
        crawler.signals.connect(self._on_stop, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info and record.exc_info[1]
        self._spider.bug = self._spider.bug or (repr(error) if error else record.getMessage())

    def _on_spider_error(self, failure: Failure, response: Response | Failure | None) -> None:
        """A bug in the user's callback does not cost the page."""
        if (request := getattr(response, "request", None)) and "job" in request.meta and "was_read" not in request.meta:
            self._worker.abandon(request.meta["job"], f"internal error: {failure.value!r}")

    def _on_item_error(self, item: Any, failure: Failure) -> None:
        if isinstance(item, DocumentItem):
            self._worker.abandon(item.visit.job, f"internal error: {failure.value!r}")

    def _on_close(self, reason: str, error: bool) -> None:
        if error:
            self._spider.bug = self._spider.bug or reason

    def _on_stop(self) -> None:
        logging.root.removeHandler(self)


class Progress:
    """One line that is redrawn on a terminal, and logged now and then elsewhere."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._worker, self._results = spider_of(crawler).worker, spider_of(crawler).results
        shown = settings.getbool("LOG_ENABLED") and settings["LOG_LEVEL"] == "INFO" and not settings["LOG_FILE"]
        self._live = shown and sys.stderr.isatty()
        self._seconds = _REDRAW_SECONDS if self._live else settings.getfloat("LOGSTATS_INTERVAL")
        self._task: asyncio.Task[None] | None = None
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def _start(self) -> None:
        if self._live:
            for handler in logging.root.handlers:
                handler.addFilter(self._make_room)
        logger.info("%s", self._results.opening_line)
        if self._seconds:
            self._task = asyncio.create_task(self._show())

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()
        self._make_room(None)

    def _make_room(self, record: logging.LogRecord | None) -> bool:
        if self._live:
            sys.stderr.write(_CLEAR_LINE)
        return True

    async def _show(self) -> None:
        results, before, since, rate = self._results, 0, time.monotonic(), 0.0
        while True:
            await asyncio.sleep(self._seconds)
            if self._worker.over:
                return
            now = time.monotonic()
            latest = (results.requests - before) / (now - since)
            rate = rate + (latest - rate) / 3 if self._live and rate else latest
            before, since = results.requests, now
            line = results.progress_line(rate)
            if self._live:
                sys.stderr.write(_CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1])
                sys.stderr.flush()
            else:
                logger.info(line)
