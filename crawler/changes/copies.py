"""Which URLs serve one and the same document, and which of them it is listed under."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from crawler.changes.frames import Frames
from crawler.config.plan import Plan
from crawler.core.model import Content, digest
from crawler.core.urls import host_of, origin_of
from crawler.formats.html.margin_record import has_beside
from crawler.formats.html.unframing import without_beside
from crawler.store import answers, frames, origins
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.store.documents import Document
from crawler.text.lines import steady_lines

_MOST_VARIANTS = 20  # of one text, that a further URL is compared with


class Copies:
    def __init__(self, db: Database, plan: Plan, frames: Frames) -> None:
        self._db, self._frames = db, frames
        self._start_origins = {origin_of(seed.url) for seed in plan.seeds}
        self._origin = cache(lambda id: origins.load_origins(db, [id])[0])

    def alike(self, rows: Sequence[UrlRow]) -> list[list[UrlRow]]:
        """Group the URLs that serve the same text, apart from moving numbers, their host names and the site's boxes."""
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
        return self._merge(list(groups.values()), {host_of(row.url) for row in rows}, spots)

    def _merge(self, groups: list[list[UrlRow]], hosts: set[str], spots: set[str]) -> list[list[UrlRow]]:
        merged: defaultdict[int | None, list[tuple[set[int], list[UrlRow]]]] = defaultdict(list)
        for group in sorted(groups, key=lambda rows: min(map(self._rank, rows))):
            content = answers.load_content(self._db, group[0].content)
            if not content or not content.is_page:
                merged[group[0].fingerprint].append((set(), group))
                continue
            text = _hashes(content, without_beside(content.text, content.margins), hosts, spots)
            beside = "\n".join(sorted(self._frames.own_lines_beside(content, group[0])))
            own = set(_hashes(content, beside, hosts, spots))
            # The best URL gives the document its text, so it must have all that a copy says beside its content.
            variants = merged[hash(tuple(text))]
            if original := next((urls for lines, urls in variants[:_MOST_VARIANTS] if own <= lines), None):
                original.extend(group)
            else:
                variants.append((set(_hashes(content, content.text, hosts, spots)), group))
        return [group for variants in merged.values() for _, group in variants]

    def best(self, rows: Sequence[UrlRow], document: Document | None = None) -> UrlRow:
        return rows[0] if len(rows) == 1 else min(rows, key=lambda row: self._rank(row, document))

    def _rank(self, row: UrlRow, document: Document | None = None) -> tuple[int | str, ...]:
        current = document is not None and row.id == document.url_id
        wanted = (row.canonical, current, origin_of(row.url) in self._start_origins)
        plain = (self._origin(row.origin).site is None, row.url.startswith("https"), "?" not in row.url)
        return (*(not quality for quality in wanted + plain), len(row.url), row.url)


def _hashes(content: Content, text: str, hosts: Collection[str], spots: Collection[str]) -> list[int]:
    return list(map(digest, steady_lines(replace(content, text=text), hosts, spots)))
