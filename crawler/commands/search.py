"""`scrapy search`"""

import sys
from argparse import ArgumentParser, Namespace

from crawler.command_base import StoreCommand, positive_number
from crawler.core.model import public_id
from crawler.store.database import Database


class Command(StoreCommand):
    def syntax(self) -> str:
        return "SPIDER WORDS... [--prefix] [--limit N] [--json]"

    def short_desc(self) -> str:
        return "Search the text of the stored documents"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("words", nargs="+", metavar="WORDS", help="a document must have them all")
        parser.add_argument("--prefix", action="store_true", help="also find longer words that begin with these")
        parser.add_argument("--limit", type=positive_number, default=10, metavar="N", help="hits to show (default: 10)")
        parser.add_argument("--json", action="store_true", help="print one JSON record a line")

    def read(self, db: Database, options: Namespace) -> None:
        from crawler.output.listings import hit_lines
        from crawler.output.streams import json_lines, text_lines, write
        from crawler.search.snippets import Query, snippet
        from crawler.store import search as index

        query = Query.parse(" ".join(options.words), prefix=options.prefix)
        if not index.is_built(db):
            print("Building the search index; later searches will not have to.", file=sys.stderr)
        index.refresh(db)
        hits = [(hit, snippet(hit.text, query)) for hit in index.search(db, query, options.limit)]
        records = (
            {
                "id": public_id(hit.document),
                "url": hit.url,
                "kind": hit.kind,
                "title": hit.title,
                "page": passage.page if hit.kind == "pdf" else None,
                "score": hit.score,
                "snippet": passage.text,
            }
            for hit, passage in hits
        )
        write(json_lines(records) if options.json else text_lines(hit_lines(hits)))
