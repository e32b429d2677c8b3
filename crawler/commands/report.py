"""`scrapy report`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from crawler.command_base import StoreCommand, add_since
from crawler.store.database import Database


class Command(StoreCommand):
    def syntax(self) -> str:
        return "SPIDER [--since DATE|CRAWL] [-o FILE]"

    def short_desc(self) -> str:
        return "Write a report of the crawl as one HTML file"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add_since(parser, "in place of the latest crawl's changes, show those")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: DATA_DIR/SPIDER/report.html")

    def read(self, db: Database, options: Namespace) -> None:
        from crawler.output.report.page import report_html
        from crawler.output.streams import text_lines, write
        from crawler.store.change_history import parse_since
        from crawler.store.report_data import read_report

        report = read_report(db, None if options.since is None else parse_since(db, options.since))
        if not options.output:
            self.folder.mkdir(parents=True, exist_ok=True)  # with PostgreSQL, this machine may never have crawled
        path = options.output or self.folder / "report.html"
        write(text_lines([report_html(options.spider, report)]), path)
        write(text_lines([f"Wrote {path}"]))
