"""`scrapy why`"""

from argparse import ArgumentParser, Namespace

from crawler.command_base import StoreCommand
from crawler.store.database import Database


class Command(StoreCommand):
    def syntax(self) -> str:
        return "SPIDER [URL] [--cause TEXT] [--json]"

    def short_desc(self) -> str:
        return "Say what became of a URL, or of all that are no documents"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("url", metavar="URL", nargs="?", help="without it, every URL that is no document")
        parser.add_argument("--cause", metavar="TEXT", default="", help="only those whose cause or reason holds this")
        parser.add_argument("--json", action="store_true", help="print a JSON record on each line")

    def read(self, db: Database, options: Namespace) -> None:
        from crawler.output.fates import why_lines, why_record, why_records
        from crawler.output.streams import json_lines, text_lines, write

        with db.snapshot():
            records = why_records(db) if options.url is None else [why_record(db, options.url)]
            text = options.cause.casefold()
            wanted = (each for each in records if text in f"{each['cause']}\n{each['reason']}".casefold())
            write(json_lines(wanted) if options.json else text_lines(why_lines(wanted)))
