"""`scrapy crawl`, with a summary, and with exit statuses that can be trusted."""

import argparse
import asyncio
import gc
import logging
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy import Spider
from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings
from scrapy.spiderloader import get_spider_loader

from crawler.core.errors import CannotRun, WrongUsage

if TYPE_CHECKING:
    from crawler.spiders.base import TextSpider

logger = logging.getLogger(__name__)

_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
_QUIET = {"scrapy": "WARNING", "protego": "WARNING", "crawler": "INFO"}
_COMPONENTS = ("ADDONS", "DOWNLOADER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES", "SPIDER_MIDDLEWARES")


class Command(crawl.Command):
    requires_crawler_process = False  # it is made once the spider is known
    verb = "crawl"

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        gc.set_threshold(20_000)
        self._words = [self.verb, *args]
        level = str(self.settings["LOG_LEVEL"]).upper()
        if level not in _LEVELS:
            raise UsageError(f"unknown log level {level}; choose from {', '.join(_LEVELS)}")
        self.settings.set("LOG_LEVEL", level, priority="cmdline")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.settings is not None
        loader = get_spider_loader(self.settings)
        names = sorted(loader.list())
        if unknown := [arg for arg in args if arg.startswith("-")]:
            raise UsageError(f"unknown option {unknown[0]}; see scrapy crawl -h")
        if len(args) != 1 or args[0] not in names:
            raise UsageError(f"name one spider, and give arguments with -a; the spiders are {', '.join(names)}")
        self._run_crawler(loader.load(args[0]), opts)

    def _run_crawler(self, spidercls: type[Spider] | str, opts: argparse.Namespace) -> None:
        from crawler.engine.own_start import let_start_await
        from crawler.engine.verdict import failure_in_stats
        from crawler.spiders.base import TextSpider

        settings = self.settings
        assert settings is not None and isinstance(spidercls, type)
        if issubclass(spidercls, TextSpider) and settings["LOG_LEVEL"] != "DEBUG":  # the summary stands in for the log
            settings.set("LOG_LEVELS", _QUIET | settings.getdict("LOG_LEVELS"), priority="cmdline")
        if _runs_only_own_code(spidercls, settings):  # it starts faster without
            settings.set("TWISTED_REACTOR_ENABLED", False, priority="command")
        self.crawler_process = AsyncCrawlerProcess(settings)
        crawler = self._create_crawler(spidercls)
        if issubclass(spidercls, TextSpider):
            let_start_await(crawler, lambda spider: spider.is_scoped_by_start)
        run = self.crawler_process.crawl(crawler, **opts.spargs)
        assert isinstance(run, asyncio.Task)
        gc.freeze()  # collections would otherwise walk all that was imported, again and again
        self.crawler_process.start()
        gc.freeze()
        try:
            if run.cancelled() or not run.done():
                raise CannotRun("stopped by force; the same command resumes")
            run.result()
            if isinstance(crawler.spider, TextSpider):
                self._conclude(crawler.spider, opts)
            elif failure := failure_in_stats(crawler.stats.get_stats()):
                raise CannotRun(failure)
        except WrongUsage as error:
            self._say(f"error: {error}", status=2)
        except CannotRun as error:
            self._say(f"error: {error}", status=1)
        except Exception as error:
            logger.exception("The crawl failed")
            self._say(f"error: a bug ended the crawl: {error!r}", status=1)

    def _conclude(self, spider: "TextSpider", opts: argparse.Namespace) -> None:
        from crawler.core.model import Outcome
        from crawler.output.summary import summary_lines

        worker, results = spider.worker, spider.results
        if worker.error:
            raise worker.error
        results.close()
        totals = results.totals
        for line in (
            summary_lines(totals, results.folder, shlex.join(self._retry_command(spider, opts))) if totals else ()
        ):
            self._say(line)
        if spider.bug or totals is None:
            raise CannotRun(f"something went wrong inside the crawler, as logged above: {spider.bug}")
        if results.outcome == Outcome.FAILED:
            raise CannotRun(results.reason)
        if results.outcome != Outcome.FINISHED:
            why = f"at the budget of {results.budget:,} pages (PAGE_BUDGET)" if worker.budget_is_spent else "early"
            self._say(f"Stopped {why}, with {totals.queued:,} URLs queued. The same command goes on from here.")

    def _retry_command(self, spider: "TextSpider", opts: argparse.Namespace) -> Iterator[str]:
        from crawler.config.seeds import without_password

        yield from ("rampilo" if Path(sys.argv[0]).name == "rampilo" else "scrapy", *self._words)
        for name, value in (opts.spargs | {"revisit": "failed"}).items():
            if not name.startswith("_") and name != "accept":
                secret = name in spider.own_arguments  # it may be a password
                yield from ("-a", f"{name}={'…' if secret else without_password(value)}")
        for setting in opts.set:
            if not setting.startswith(("LOG_", "FEEDS", "CLOSESPIDER_")):
                yield from ("-s", "STORE_URL=…" if setting.startswith("STORE_URL=") else without_password(setting))

    def _say(self, line: str, status: int = 0) -> None:
        from crawler.output.terminal import harmless

        assert self.settings is not None
        self.exitcode, line = status, harmless(line)
        if self.settings["LOG_FILE"]:
            logger.log(logging.ERROR if status else logging.INFO, "%s", line)
        if status or (self.settings.getbool("LOG_ENABLED") and not self.settings["LOG_FILE"]):
            print(line, file=sys.stderr)


def _runs_only_own_code(spider: type[Spider], settings: BaseSettings) -> bool:
    """Other people's may need Twisted's reactor, and so does Scrapy's stock downloader."""
    from crawler.spiders.base import TextSpider

    tables = [
        *map(settings.getdict, _COMPONENTS),
        *((spider.custom_settings or {}).get(name, ()) for name in _COMPONENTS),
    ]
    names = [spider.__module__, *(str(name) for table in tables for name in table)]
    return issubclass(spider, TextSpider) and all(name.startswith("crawler.") for name in names)
