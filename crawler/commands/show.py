"""`scrapy show`"""

import sys
from argparse import ArgumentParser, Namespace

from crawler.command_base import LINES_LEFT_OUT, SpiderCommand


class Command(SpiderCommand):
    def syntax(self) -> str:
        return "SPIDER URL [--at DATE|CRAWL | --whole] [--json]"

    def short_desc(self) -> str:
        return "Print a stored text, now or as it was"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("url", metavar="URL", help="any URL that the document has or had")
        parser.add_argument("--at", metavar="DATE|CRAWL", help="as it was after this crawl or day, or at this time")
        parser.add_argument(
            "--whole", action="store_true", help="with the lines that were left out as frame or unlikely"
        )
        parser.add_argument("--json", action="store_true", help="print one JSON record")

    def use(self, options: Namespace) -> None:
        from crawler.output.streams import json_lines, text_lines, write
        from crawler.output.terminal_lines import document_lines

        corpus = self.corpus()
        version = corpus.version(options.url, options.at, whole=options.whole)
        write(json_lines([version.as_dict()]) if options.json else text_lines(document_lines(version.text)))
        if options.at is None and not options.whole and corpus.version(options.url, whole=True).text != version.text:
            print(LINES_LEFT_OUT, file=sys.stderr)
