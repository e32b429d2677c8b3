"""Which URLs serve one and the same document, and which of them it is listed under."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from crawler.config.plan import Plan
from crawler.core.model import digest
from crawler.core.urls import host_of, origin_of
from crawler.formats.html.frame import has_beside, without_beside
from crawler.store import answers, frames, origins
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.store.documents import Document
from crawler.text.lines import steady_lines


class Copies:
    def __init__(self, db: Database, plan: Plan) -> None:
        self._db = db
        self._start_origins = {origin_of(seed.url) for seed in plan.seeds}
        self._origin = cache(lambda id: origins.load_origins(db, [id])[0])

    def alike(self, rows: Sequence[UrlRow]) -> list[list[UrlRow]]:
        """Group the URLs that serve the same text, apart from moving numbers, their host names and their sidebars."""
        groups: defaultdict[int | None, list[UrlRow]] = defaultdict(list)
        for row in rows:
            groups[row.fingerprint].append(row)
        if len(groups) == 1:
            return list(groups.values())
        names = {row.origin for row in rows}
        spots = {spot for name in names for spot in self._origin(name).noise}
        contents = [group[0].content or 0 for group in groups.values()]
        if not spots and len(names) == 1 and not any(map(has_beside, frames.margins_of(self._db, contents))):
            return list(groups.values())
        hosts = {host_of(row.url) for row in rows}
        merged: defaultdict[int | None, list[UrlRow]] = defaultdict(list)
        for fingerprint, group in groups.items():
            content = answers.load_content(self._db, group[0].content)
            content = content and replace(content, text=without_beside(content.text, content.margins))
            steady = content and content.is_page and digest("\n".join(steady_lines(content, hosts, spots)))
            merged[steady or fingerprint] += group
        return list(merged.values())

    def best(self, rows: Sequence[UrlRow], document: Document | None = None) -> UrlRow:
        def rank(row: UrlRow) -> tuple[object, ...]:
            current = document is not None and row.id == document.url_id
            wanted = (row.canonical, current, origin_of(row.url) in self._start_origins)
            plain = (self._origin(row.origin).site is None, row.url.startswith("https"), "?" not in row.url)
            return (*(not quality for quality in wanted + plain), len(row.url), row.url)

        return rows[0] if len(rows) == 1 else min(rows, key=rank)
