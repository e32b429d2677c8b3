"""`scrapy forget`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from shlex import quote
from typing import TYPE_CHECKING

from crawler.command_base import SpiderCommand
from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.model import Kind, public_id
from crawler.output.terminal import counted, harmless, readable_url
from crawler.store.database import Database

if TYPE_CHECKING:
    from crawler.config.selection import Selection
    from crawler.store.erasure import Erasure

_MOST_LISTED = 20
_THEIRS = "WARC files, logs, backups and exports elsewhere are yours to clean."
_ONLY_SAID = "Nothing was erased; add --yes to do it."


class Command(SpiderCommand):
    def syntax(self) -> str:
        return "SPIDER (URL | PATTERN | --before DATE|CRAWL) [--yes]"

    def short_desc(self) -> str:
        return "Erase documents with their history, or old versions"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("target", nargs="?", metavar="URL", help="one URL, or a pattern as in -a exclude=")
        parser.add_argument("--before", metavar="DATE|CRAWL", help="erase what was replaced or gone before this")
        parser.add_argument("--yes", action="store_true", help="erase it; without this, only say what would go")

    def use(self, options: Namespace) -> None:
        from crawler.output.streams import text_lines, write
        from crawler.store.connect import open_to_erase

        if (options.target is None) == (options.before is None):
            raise WrongUsage("name either a URL or pattern, or --before a date or crawl")
        forget = self._prune if options.target is None else self._erase
        with closing(open_to_erase(self.folder, self.store_url) if options.yes else self.open()) as db:
            write(text_lines(list(forget(db, options))))  # all is done before a closed pipe can stop it

    def _erase(self, db: Database, options: Namespace) -> Iterator[str]:
        from crawler.config.selection import Selection
        from crawler.output.exports import markdown_path
        from crawler.store import erasure

        selection = Selection(options.target)

        def erase() -> "Erasure":
            erasure.require_no_crawl(db)
            plan = erasure.plan_erasure(db, selection.matches)
            for id in plan.documents:
                markdown_path(self.folder / "markdown", public_id(id)).unlink(missing_ok=True)
            if plan.documents or plan.urls:
                erasure.erase(db, plan)
            return plan

        plan = db.atomically(erase) if options.yes else erasure.plan_erasure(db, selection.matches)
        if options.yes:
            self._renew_markdown(db, plan.attached)
            self._clean_up(db)  # also with nothing to erase, since an earlier run may have been cut short here
        yield from _account(plan, selection, options)

    def _prune(self, db: Database, options: Namespace) -> Iterator[str]:
        from crawler.store import erasure
        from crawler.store.change_history import parse_since

        find = partial(erasure.plan_pruning, db, parse_since(db, options.before, "--before"))

        def prune() -> erasure.Pruning:
            erasure.require_no_crawl(db)
            erasure.prune(db, plan := find())
            return plan

        plan = db.atomically(prune) if options.yes else find()
        if options.yes:
            self._clean_up(db)
        amounts = f"{counted(len(plan.contents), 'old text')} and {counted(plan.diffs, 'diff')}"
        yield f"{'Erased' if options.yes else 'Would erase'} {amounts}."
        yield f"Every version from crawl {max(plan.horizon, 1)} on stays. {_THEIRS}"
        if not options.yes:
            yield _ONLY_SAID

    def _renew_markdown(self, db: Database, files: list[int]) -> None:
        """Their titles may have come from the links of an erased page."""
        from crawler.output.exports import markdown_path, write_markdown
        from crawler.store.records import plain_pdfs, records_by_id

        folder = self.folder / "markdown"
        if exported := [id for id in files if markdown_path(folder, public_id(id)).exists()]:
            records = (
                each | {"op": "upsert", "kind": kind.value}
                for kind in Kind
                for each in records_by_id(db, kind, exported)
            )
            list(write_markdown(records, folder, plain_pdfs(db)))

    def _clean_up(self, db: Database) -> None:
        """Makes anew what is derived from the store."""
        from crawler.output.feeds import write_feeds
        from crawler.output.report.page import report_html
        from crawler.output.streams import text_lines, write
        from crawler.store.report_data import read_report

        if self.folder.is_dir():  # with PostgreSQL, this machine may never have crawled
            write_feeds(db, self.folder)
        if (report := self.folder / "report.html").exists():
            write(text_lines([report_html(self.folder.name, read_report(db))]), report)
        db.scrub()


def _account(plan: "Erasure", selection: "Selection", options: Namespace) -> Iterator[str]:
    others = selection.below.difference(plan.urls.values(), plan.documents.values())
    below = f"{counted(len(others), 'other URL')} below it; add * to name those too"
    if not plan.documents and not plan.urls:
        hint = f", but the store has {below}" if others else ""
        moved = f"; what was there lives on at {readable_url(plan.elsewhere[0])}" if plan.elsewhere else ""
        raise CannotRun(f"nothing that is stored matches {options.target}{hint}{moved}")
    amounts = (len(plan.documents), "document"), (len(plan.urls), "URL"), (len(plan.contents), "text")
    told = ", ".join(counted(*amount) for amount in amounts)
    heading = f"{'Erased' if options.yes else 'Would erase'} {told} and {counted(plan.changes, 'change')}:"
    yield from _listed(heading, sorted({*plan.documents.values(), *plan.urls.values()}))
    yield from _listed("These live on at other URLs, and stay; name one to erase it:", plan.elsewhere)
    yield from _listed("These have or had the same text, and keep it:", plan.shared)
    if others:
        yield f"That leaves {below}."
    yield from _listed("These files are linked only from there, and stay:", plan.orphans)
    if plan.linking:
        yield f"Pages that link here keep their own text, with the link: {len(plan.linking):,}."
    rule, *copies = selection.rules(plan.urls.values())
    argument = quote("exclude=" + readable_url(",".join([rule, *copies[:_MOST_LISTED]])))
    yield f"To keep it from coming back, crawl with -a {argument}, or put that in the site's rules."
    if len(copies) > _MOST_LISTED:
        yield f"That leaves {counted(len(copies) - _MOST_LISTED, 'other URL')} of these documents to exclude."
    yield _THEIRS
    if not options.yes:
        yield _ONLY_SAID


def _listed(heading: str, urls: list[str]) -> Iterator[str]:
    if urls:
        yield heading
    yield from (f"  {harmless(readable_url(url))}" for url in urls[:_MOST_LISTED])
    if len(urls) > _MOST_LISTED:
        yield f"  and {len(urls) - _MOST_LISTED:,} more"
