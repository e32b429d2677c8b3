"""`scrapy hosts`"""

from argparse import ArgumentParser, Namespace

from crawler.command_base import StoreCommand
from crawler.store.database import Database


class Command(StoreCommand):
    def syntax(self) -> str:
        return "SPIDER [--format table|csv|json]"

    def short_desc(self) -> str:
        return "Show the names at each address, and which of them are one site"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        formats = parser.add_mutually_exclusive_group()
        formats.add_argument("--format", choices=("table", "csv", "json"), default="table")
        for name in ("csv", "json"):
            formats.add_argument(f"--{name}", dest="format", action="store_const", const=name, help=f"--format {name}")

    def read(self, db: Database, options: Namespace) -> None:
        from crawler.output.streams import csv_lines, json_document, text_lines, write
        from crawler.output.terminal_lines import host_lines
        from crawler.store.host_records import HOST_COLUMNS, host_records

        records = host_records(db)
        if options.format == "csv":
            write(csv_lines(HOST_COLUMNS, records))
        else:
            write(json_document(records) if options.format == "json" else text_lines(host_lines(records)))
