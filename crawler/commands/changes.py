"""`scrapy changes`"""

from argparse import ArgumentParser, Namespace

from crawler.command_base import StoreCommand, add_since, positive_number
from crawler.store.database import Database


class Command(StoreCommand):
    def syntax(self) -> str:
        return "SPIDER [--since DATE|CRAWL] [--url URL | --volatile [N]] [--json]"

    def short_desc(self) -> str:
        return "Show which documents were new, changed or gone, with diffs"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add_since(parser, "only changes")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--url", help="only this document, by any of its URLs")
        choice.add_argument(
            "--volatile",
            nargs="?",
            const=20,
            type=positive_number,
            metavar="N",
            help="list the N documents that change most often (default: 20)",
        )
        parser.add_argument("--json", action="store_true", help="print one JSON record a line")

    def read(self, db: Database, options: Namespace) -> None:
        from crawler.output.listings import change_lines, volatile_lines
        from crawler.output.streams import json_lines, text_lines, write
        from crawler.store.change_history import documents_at, history, parse_since, volatile_records

        since = parse_since(db, options.since)
        if options.volatile:
            ranking = volatile_records(db, since, options.volatile)
            write(json_lines(ranking) if options.json else text_lines(volatile_lines(ranking)))
        else:
            changes = history(db, since, None if options.url is None else documents_at(db, options.url))
            write(json_lines(changes) if options.json else text_lines(change_lines(changes)))
