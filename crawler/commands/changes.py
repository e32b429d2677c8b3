"""`scrapy changes`"""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from crawler.command_base import SpiderCommand, add_since, positive_number
from crawler.core.errors import WrongUsage

_EXCLUDES = {"volatile": ("until", "url", "minor", "compare"), "compare": ("since", "until", "minor")}


class Command(SpiderCommand):
    def syntax(self) -> str:
        return "SPIDER [--since WHEN] [--until WHEN] [--url URL] [--minor | --compare A B | --volatile [N]] [--json]"

    def short_desc(self) -> str:
        return "Show which documents were new, changed or gone, with diffs"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        add_since(parser, "only changes")
        parser.add_argument("--until", metavar="DATE|CRAWL", help="only changes up to the end of this day or crawl")
        parser.add_argument("--url", help="the history of one document")
        parser.add_argument("--minor", action="store_true", help="list what was taken for noise instead, and why")
        parser.add_argument("--compare", nargs=2, metavar=("A", "B"), help="the differences of two crawls or dates")
        parser.add_argument(
            "--volatile",
            nargs="?",
            const=20,
            type=positive_number,
            metavar="N",
            help="list the N documents that change most often (default: 20)",
        )
        parser.add_argument("--json", action="store_true", help="print one JSON record a line")

    def use(self, options: Namespace) -> None:
        from crawler.output.streams import json_lines, text_lines, write
        from crawler.output.terminal_lines import change_lines, comparison_lines, volatile_lines
        from crawler.store.change_history import parse_since, volatile_records

        given = {name for name, value in vars(options).items() if value not in (None, False)}
        for name, others in _EXCLUDES.items():
            if name in given and (clashing := [other for other in others if other in given]):
                raise WrongUsage(f"--{clashing[0]} is not allowed with --{name}")
        if options.volatile:
            with closing(self.open()) as db:
                ranking = volatile_records(db, parse_since(db, options.since), options.volatile)
            write(json_lines(ranking) if options.json else text_lines(volatile_lines(ranking)))
        elif options.compare:
            first, second = options.compare
            records = map(vars, self.corpus().compare(first, second, url=options.url))
            write(json_lines(records) if options.json else text_lines(comparison_lines(records, first, second)))
        else:
            changes = self.corpus().changes(options.since, options.until, url=options.url, minor=options.minor)
            records = map(vars, changes)
            write(json_lines(records) if options.json else text_lines(change_lines(records)))
