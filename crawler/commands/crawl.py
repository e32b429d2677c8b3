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

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from crawler.core.errors import CannotRun, WrongUsage

if TYPE_CHECKING:
    from crawler.spiders.base import TextSpider

logger = logging.getLogger(__name__)

_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        gc.set_threshold(20_000)
        level = str(self.settings["LOG_LEVEL"]).upper()
        if level not in _LEVELS:
            raise UsageError(f"unknown log level {level}; choose from {', '.join(_LEVELS)}")
        self.settings.set("LOG_LEVEL", level, priority="cmdline")
        if level != "DEBUG":
            quiet = {"scrapy": "WARNING", "protego": "WARNING", "crawler": "INFO"}
            self.settings.set("LOG_LEVELS", quiet | self.settings.getdict("LOG_LEVELS"), priority="cmdline")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        assert self.crawler_process is not None
        names = sorted(self.crawler_process.spider_loader.list())
        if unknown := [arg for arg in args if arg.startswith("-")]:
            raise UsageError(f"unknown option {unknown[0]}; see scrapy crawl -h")
        if len(args) != 1 or args[0] not in names:
            raise UsageError(f"name one spider, and give arguments with -a; the spiders are {', '.join(names)}")
        crawler = self._create_crawler(args[0])
        run = self.crawler_process.crawl(crawler, **opts.spargs)
        assert isinstance(run, asyncio.Task)
        gc.freeze()  # collections would otherwise walk all that was imported, again and again
        self.crawler_process.start()
        gc.freeze()
        try:
            if run.cancelled():
                raise CannotRun("stopped by force; the same command resumes")
            run.result()
            self._conclude(crawler.spider, opts)  # type: ignore[arg-type]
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
        from crawler.store.crawls import crawl_state
        from crawler.store.totals import read_totals

        worker = spider.worker
        if worker.error:
            raise worker.error
        _, outcome, reason, _ = crawl_state(worker.db, worker.crawl.id)
        totals = read_totals(worker.db, worker.crawl)
        worker.db.close()
        for line in summary_lines(totals, worker.plan.folder, shlex.join(self._retry_command(spider, opts))):
            self._say(line)
        if spider.bug:
            raise CannotRun(f"something went wrong inside the crawler, as logged above: {spider.bug}")
        if outcome == Outcome.FAILED:
            raise CannotRun(reason)
        if outcome != Outcome.FINISHED:
            why = f"at the budget of {worker.plan.budget:,} pages (PAGE_BUDGET)" if worker.budget_is_spent else "early"
            self._say(f"Stopped {why}, with {totals.queued:,} URLs queued. The same command goes on from here.")

    def _retry_command(self, spider: "TextSpider", opts: argparse.Namespace) -> Iterator[str]:
        from crawler.config.seeds import without_password

        yield from ("rampilo" if Path(sys.argv[0]).name == "rampilo" else "scrapy", "crawl", spider.name)
        for name, value in (opts.spargs | {"revisit": "failed"}).items():
            if not name.startswith("_") and name != "accept":
                yield from ("-a", f"{name}={without_password(value)}")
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
