"""Splits a document into passages for a retrieval index."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from crawler.core.model import digest
from crawler.text.markup import PAGE_BREAK, plain_text

# A fenced code block is matched too, so that a comment in it is not taken for a heading.
_HEADING = re.compile(r"^(?:(`{3,})[^`\n]*\n(?s:.*?)^\1$|(#{1,6}) +(.+)$)", re.MULTILINE)
_BREAKS = (("\n\n",), ("\n",), (". ", "; ", "? ", "! ", "· "), (" ",))  # the best places to cut come first


@dataclass(frozen=True, slots=True)
class Chunk:
    key: str  # unique in its document, and untouched by edits to other sections
    headings: tuple[str, ...]
    page: int | None
    text: str


def split_document(kind: str, text: str, size: int) -> Iterator[Chunk]:
    """No chunk has more than `size` characters, or crosses a heading or the end of a page."""
    seen = Counter[object]()
    for headings, page, section in _pages(text) if kind == "pdf" else _sections(text):
        for passage in _passages(section.strip(), size):
            seen[headings, page] += 1
            place = "\n".join((*headings, str(page), str(seen[headings, page])))
            yield Chunk(f"{digest(place):016x}", headings, page, passage)


_Section = tuple[tuple[str, ...], int | None, str]


def _pages(text: str) -> Iterator[_Section]:
    return (((), number, page) for number, page in enumerate(text.split(PAGE_BREAK), 1))


def _sections(text: str) -> Iterator[_Section]:
    path: dict[int, str] = {}
    start = body = 0
    for heading in _HEADING.finditer(text):
        if not heading[2]:
            continue
        level = len(heading[2])
        # A heading with only a lower one under it opens that one's chunk, rather than being a chunk alone.
        if text[body : heading.start()].strip() or (path and level <= max(path)):
            yield tuple(path.values()), None, text[start : heading.start()]
            start = heading.start()
        path = {outer: title for outer, title in path.items() if outer < level} | {level: plain_text(heading[3])}
        body = heading.end()
    yield tuple(path.values()), None, text[start:]


def _passages(text: str, size: int) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = len(text) if len(text) - start <= size else _cut(text, start + size // 2, start + size)
        if passage := text[start:end].strip():
            yield passage
        start = end


def _cut(text: str, earliest: int, latest: int) -> int:
    for marks in _BREAKS:
        if (position := max(text.rfind(mark, earliest, latest) for mark in marks)) >= 0:
            return position + 1
    return latest
