"""`scrapy demo`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from scrapy.utils.conf import arglist_to_dict

from crawler.command_base import PlainCommand


class Command(PlainCommand):
    def syntax(self) -> str:
        return "[FOLDER]"

    def short_desc(self) -> str:
        return "Crawl a small invented web on this machine, edit it, and crawl it again"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("folder", nargs="?", metavar="FOLDER", help="for the output (default: rampilo-demo)")

    def perform(self, options: Namespace) -> None:
        from crawler.demo.tour import tour
        from crawler.output.streams import text_lines, write

        folder = Path(options.folder or arglist_to_dict(options.set).get("DATA_DIR", "rampilo-demo"))
        for line in tour(folder, options.set, "rampilo" if Path(sys.argv[0]).name == "rampilo" else "scrapy"):
            write(text_lines([line]))
