"""Extensions that watch a crawl: its progress, and its bugs."""

import asyncio
import logging
import shutil
import sys
import time
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.logformatter import LogFormatter
from twisted.python.failure import Failure

from crawler.items import DocumentItem
from crawler.output.summary import progress_line
from crawler.spiders.base import spider_of
from crawler.store import frontier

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


class BugWatch(logging.Handler):
    """Scrapy logs a bug and carries on. So does the crawl, but it lists the URL as failed and ends in exit 1."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(logging.ERROR)
        self._spider = spider_of(crawler)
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
        if request := getattr(response, "request", None):
            self._spider.abandon(request.meta["job"], f"internal error: {failure.value!r}")

    def _on_item_error(self, item: DocumentItem, failure: Failure) -> None:
        self._spider.abandon(item.visit.job, f"internal error: {failure.value!r}")

    def _on_close(self, reason: str, error: bool) -> None:
        if error:
            self._spider.bug = self._spider.bug or reason

    def _on_stop(self) -> None:
        logging.root.removeHandler(self)


class Progress:
    """One line that is redrawn on a terminal, and logged now and then elsewhere."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._worker = spider_of(crawler).worker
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
        worker = self._worker
        if self._live:
            for handler in logging.root.handlers:
                handler.addFilter(self._make_room)
        verb = "Continuing" if worker.resumed else "Starting"
        logger.info("%s crawl %d (revisit=%s) in %s", verb, worker.crawl.id, worker.crawl.mode, worker.plan.folder)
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
        worker, before, since, rate = self._worker, 0, time.monotonic(), 0.0
        while True:
            await asyncio.sleep(self._seconds)
            if worker.over:
                return
            counts, now = worker.buffer.counts, time.monotonic()
            latest = (counts["requests"] - before) / (now - since)
            rate = rate + (latest - rate) / 3 if self._live and rate else latest
            before, since = counts["requests"], now
            line = progress_line(counts, frontier.count_queued(worker.db), rate, worker.plan.strategies.current)
            if self._live:
                sys.stderr.write(_CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1])
                sys.stderr.flush()
            else:
                logger.info(line)
