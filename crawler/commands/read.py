"""`scrapy read URL`: a crawl of one URL into a store that is thrown away, so it reads exactly as a crawl does."""

import argparse
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError
from scrapy.spiderloader import get_spider_loader

from crawler.command_base import LINES_LEFT_OUT
from crawler.commands import crawl
from crawler.core.errors import CannotRun

if TYPE_CHECKING:
    from crawler.spiders.base import TextSpider

_WITHOUT_TRACE = {"STORE_URL": "", "WARC": False, "FEEDS": {}, "PAGE_BUDGET": 0}


class Command(crawl.Command):
    def syntax(self) -> str:
        return "[options] URL"

    def short_desc(self) -> str:
        return "Print what a crawl would keep of one page or file"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--json", action="store_true", help="add the title, language, dates and links")
        parser.add_argument("--whole", action="store_true", help="add the lines that are left out as frame or unlikely")
        parser.add_argument("--spider", default="site", help="take this spider's rules, and the frame it has learnt")

    def complete_argument(self, args: list[str]) -> Iterable[str]:
        return ()

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        if self.settings["LOG_LEVEL"] != "DEBUG":
            levels = {"crawler": "WARNING"} | self.settings.getdict("LOG_LEVELS")
            self.settings.set("LOG_LEVELS", levels, priority="cmdline")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from crawler.engine.one_page import for_one_page
        from crawler.spiders.base import TextSpider

        assert self.settings is not None
        if len(args) != 1:
            raise UsageError("name one URL")
        if opts.output or opts.overwrite_output:
            raise UsageError("read prints its result; send that to a file with >")
        loader = get_spider_loader(self.settings)
        names = sorted(name for name in loader.list() if issubclass(loader.load(name), TextSpider))
        if opts.spider not in names:
            raise UsageError(f"there is no spider {opts.spider!r} that keeps text; choose from {', '.join(names)}")
        self._stored_at = Path(self.settings["DATA_DIR"]) / opts.spider, self.settings["STORE_URL"]
        opts.spargs["url"] = args[0]
        with TemporaryDirectory() as folder:
            self.settings.setdict(_WITHOUT_TRACE | {"DATA_DIR": folder}, priority="cmdline")
            self._run_crawler(for_one_page(loader.load(opts.spider)), opts)

    def _conclude(self, spider: "TextSpider", opts: argparse.Namespace) -> None:
        import orjson

        from crawler.engine.one_page import read_result
        from crawler.output.terminal import harmless

        worker, totals = spider.worker, spider.results.totals
        if worker.error:
            raise worker.error
        if spider.bug or totals is None:
            raise CannotRun(f"something went wrong inside the crawler, as logged above: {spider.bug}")
        try:
            record, whole = read_result(worker.db, worker.plan, *self._stored_at)
        finally:
            spider.results.close()
        for note in totals.notes:
            self._say(f"Note: {note}")
        if opts.whole:
            record["text"] = whole
        elif whole != record["text"]:
            self._say(LINES_LEFT_OUT)
        text = orjson.dumps(record).decode() if opts.json else record["text"]
        with suppress(BrokenPipeError):  # as after `| head`
            print("\n".join(map(harmless, text.split("\n"))) if sys.stdout.isatty() else text, flush=True)
