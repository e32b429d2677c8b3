"""`scrapy status`"""

from argparse import ArgumentParser, Namespace

from crawler.command_base import StoreCommand
from crawler.store.database import Database


class Command(StoreCommand):
    def syntax(self) -> str:
        return "SPIDER [--json]"

    def short_desc(self) -> str:
        return "Show a crawl's progress, workers and failures, and the last crawls"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def read(self, db: Database, options: Namespace) -> None:
        from crawler.output.streams import json_document, text_lines, write
        from crawler.output.terminal_lines import status_lines
        from crawler.store.status_record import status_record

        status = status_record(db)
        write(json_document(status) if options.json else text_lines(status_lines(options.spider, status)))
