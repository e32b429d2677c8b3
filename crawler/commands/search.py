"""`scrapy search`"""

import sys
from argparse import ArgumentParser, Namespace

from crawler.command_base import SpiderCommand, positive_number
from crawler.core.errors import WrongUsage

_STEPS = 10  # lines of progress, where they cannot be redrawn
_WORTH_TELLING = 1000  # documents


class Command(SpiderCommand):
    def syntax(self) -> str:
        return "SPIDER WORDS... [--prefix] [--limit N] [--json]"

    def short_desc(self) -> str:
        return "Find the passages that answer a question"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("words", nargs="+", metavar="WORDS", help='a question; a hit has every "quoted phrase"')
        parser.add_argument("--prefix", action="store_true", help="also find longer words that begin with these")
        parser.add_argument("--limit", type=positive_number, default=10, metavar="N", help="hits to show (default: 10)")
        parser.add_argument("--json", action="store_true", help="print one JSON record a line")

    def use(self, options: Namespace) -> None:
        from crawler.output.streams import json_lines, text_lines, write
        from crawler.output.terminal_lines import hit_lines
        from crawler.search.query import Query
        from crawler.search.snippets import snippet

        question = " ".join(options.words)
        if not (query := Query.parse(question, prefix=options.prefix)).words:
            raise WrongUsage("give at least one word to search for")
        found = self.corpus().search(question, options.limit, prefix=options.prefix, progress=_Progress())
        hits = [(hit.as_dict(), snippet(hit.text, query, hit.language)) for hit in found]
        records = (hit | {"snippet": shown.text} for hit, shown in hits)
        write(json_lines(records) if options.json else text_lines(hit_lines(hits)))


class _Progress:
    def __init__(self) -> None:
        self._step = -1

    def __call__(self, done: int, total: int) -> None:
        line, step = f"Building the search index: {done:,} of {total:,} documents", _STEPS * done // total
        if sys.stderr.isatty():
            print(f"\r\x1b[K{line * (done < total)}", end="", file=sys.stderr, flush=True)
        elif self._step < 0 or (step > self._step and total >= _WORTH_TELLING):
            print(line, file=sys.stderr)
        self._step = step
