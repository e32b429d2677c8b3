"""What the commands share. It stands outside `commands/`, where Scrapy takes every class for a command."""

import sys
from abc import abstractmethod
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.spiderloader import get_spider_loader

from crawler.core.errors import CannotRun, WrongUsage
from crawler.output.terminal import harmless
from crawler.store.connect import NoStore, open_store, require_postgresql_url
from crawler.store.database import Database

if TYPE_CHECKING:
    from crawler.api.corpus import Corpus

LINES_LEFT_OUT = "Note: some lines were left out, as the site's frame or as unlikely; --whole prints them"


class PlainCommand(ScrapyCommand):
    """A command that starts no crawler in its own process, and ends with a message rather than a traceback."""

    requires_project = True
    requires_crawler_process = False

    @abstractmethod
    def perform(self, options: Namespace) -> None: ...

    def run(self, args: list[str], opts: Namespace) -> None:
        if args:
            raise UsageError(f"unrecognized arguments: {' '.join(args)}")
        try:
            self.perform(opts)
        except WrongUsage as error:
            raise UsageError(str(error)) from None
        except BrokenPipeError:  # as after `| head`
            pass
        except (CannotRun, OSError) as error:
            print(f"Error: {harmless(_cause(error))}", file=sys.stderr)
            self.exitcode = 1
        except KeyboardInterrupt:
            self.exitcode = 130


class SpiderCommand(PlainCommand):
    """A command about what one spider has crawled."""

    folder: Path  # DATA_DIR/<spider>
    store_url: str

    @abstractmethod
    def use(self, options: Namespace) -> None: ...

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("spider", metavar="SPIDER", help="the spider whose store is read")

    def complete_argument(self, args: list[str]) -> Iterable[str]:
        return () if args else self._spider_names()

    def perform(self, options: Namespace) -> None:
        assert self.settings is not None
        self.folder = Path(self.settings["DATA_DIR"]) / options.spider
        self.store_url = self.settings["STORE_URL"] or ""
        if not options.spider.isidentifier():
            self._require_spider(options.spider)
        try:
            self.use(options)
        except NoStore:
            self._require_spider(options.spider)
            raise

    def _require_spider(self, name: str) -> None:
        """Loading the spiders imports the whole crawler, which takes longer than most commands do."""
        assert self.settings is not None
        if name not in (names := sorted(get_spider_loader(self.settings).list())):
            raise WrongUsage(f"there is no spider {name!r}; choose from {', '.join(names)}")

    def open(self) -> Database:
        return open_store(self.folder, self.store_url)

    def corpus(self) -> "Corpus":
        from crawler.api.corpus import Corpus

        if not self.store_url:
            return Corpus(self.folder)
        require_postgresql_url(self.store_url)
        return Corpus(self.store_url, self.folder.name)


class StoreCommand(SpiderCommand):
    """One that reads more of the store than a `Corpus` shows."""

    @abstractmethod
    def read(self, db: Database, options: Namespace) -> None: ...

    def use(self, options: Namespace) -> None:
        with closing(self.open()) as db:
            self.read(db, options)


def add_since(parser: ArgumentParser, effect: str) -> None:
    parser.add_argument(
        "--since", metavar="DATE|CRAWL", help=f"{effect} from this date or time (UTC) on, or after this crawl"
    )


def positive_number(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to {2**31 - 1}")
    return int(text)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"cannot write {error.filename or 'the output'}: {error.strerror}"
    return str(error)
