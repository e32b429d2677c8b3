"""Splits a document into passages for a retrieval index."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from crawler.core.model import Kind, digest
from crawler.text.markup import PAGE_BREAK, plain_text
from crawler.text.passages import CODE_BLOCK, passages

DEFAULT_SIZE = 1500  # characters
# A code block is matched too, so that a comment in it is not taken for a heading.
_HEADING = re.compile(rf"\n(?:{CODE_BLOCK}|(?P<level>#{{1,6}}) +(?P<title>.+))")


@dataclass(frozen=True, slots=True)
class Chunk:
    key: str  # unique in its document, and untouched by edits that are not near it
    headings: tuple[str, ...]
    page: int | None
    text: str


def split_document(kind: str, text: str, size: int) -> Iterator[Chunk]:
    """No chunk has more than `size` characters, or crosses a heading or the end of a page."""
    seen: dict[int, int] = {}
    path: dict[int, str] = {}
    paged = kind == Kind.PDF
    for number, page in enumerate(text.split(PAGE_BREAK) if paged else [text], 1):
        for headings, section in _sections(page, path):
            place = digest("\n".join(headings))
            for passage in passages(section.strip(), size):
                # The first chunk under a heading is named by that, and the others by their text, never by position.
                name = digest(passage, place) if place in seen else place
                seen[name] = repeats = seen.get(name, -1) + 1
                key = digest(str(repeats), name) if repeats else name
                yield Chunk(f"{key:016x}", headings, number if paged else None, passage)


def _sections(text: str, path: dict[int, str]) -> Iterator[tuple[tuple[str, ...], str]]:
    """`path` holds the open headings by level, and is brought up to date for the next page."""
    text = "\n" + text  # a pattern that starts with a fixed character is many times faster than one with ^
    start = body = 0
    for heading in _HEADING.finditer(text):
        if not heading["level"]:
            continue
        level = len(heading["level"])
        outranked = [each for each in path if each >= level]
        # A heading with only a lower one under it opens that one's chunk, rather than being a chunk alone.
        if outranked or text[body : heading.start()].strip():
            yield tuple(path.values()), text[start : heading.start()]
            start = heading.start()
        for each in outranked:
            del path[each]
        path[level] = plain_text(heading["title"])
        body = heading.end()
    yield tuple(path.values()), text[start:]
