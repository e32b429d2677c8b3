"""Removes running headers, footers and page numbers."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from crawler.formats.pdf.model import Line, Page, Table
from crawler.formats.pdf.spelling import letters

_MARGIN = 0.18  # of the page's height
_MOST_LINES = 8
_NUMBER = re.compile(r"(?<![\d,/:])(?<!\d\.)\d{1,5}(?![\d:]|[.,]\d)|(?<!\w)[ivx]{1,6}(?!\w)")
_PAGE_WORD = r"(?:page|pg?|σελίδα|σελιδα|σελ|paĝo|seite|página|pagina|стр)\.?:? ?"
_OF = r" ?(?:/|of|από|απο|el|de|von|sur|di|из) ?\d{1,5}"
_PAGE_NUMBER = re.compile(rf"[-–—\[(| ]*(?:{_PAGE_WORD})?(\d{{1,5}}|[ivx]{{1,6}})(?:{_OF})?[-–—\])| ]*", re.I)
_NAMED_PAGE_NUMBER = re.compile(rf"(?<!\w){_PAGE_WORD}\d{{1,5}}(?:{_OF})?|^\d{{1,5}} ?[|•·]|[|•·] ?\d{{1,5}}$", re.I)
_TAKEN_NUMBER = re.compile(rf"(?:(?<!\w){_PAGE_WORD})?\0(?:{_OF})?", re.I)
_ROMAN = {"i": 1, "v": 5, "x": 10}

_Key = tuple[str, int | None]  # a text without its page number, and how far that is from the page's place in the file


def drop_running_lines(pages: list[Page], body_size: float) -> None:
    """The words of a running line stay once, unless the text has them too: they may be all that names the publisher."""
    if not (running := _running_lines(pages, body_size)):
        return
    said = {"", *_titles(pages, running, body_size)}
    for page in pages:
        kept: list[Line | Table] = []
        for item in page.items:
            if isinstance(item, Table) or item not in running:
                kept.append(item)
            elif (words := letters(text := running[item])) not in said:
                said.add(words)
                kept.append(Line(replace(item.span, text=text), [text], item.column, running=True))
        page.items = kept


def _titles(pages: list[Page], running: dict[Line, str], body_size: float) -> Iterator[str]:
    lines = (item for page in pages for item in page.items if isinstance(item, Line) and item not in running)
    return (letters(line.span.text) for line in lines if line.span.size > body_size or line.span.bold)


def _running_lines(pages: list[Page], body_size: float) -> dict[Line, str]:
    """Each with its words. From the edge inwards, the first line that does not repeat ends the search."""
    sides = [(number, side) for number, page in enumerate(pages) for side in _edges(page)]
    seen: dict[_Key, list[tuple[int, float]]] = defaultdict(list)
    keys: dict[Line, list[_Key]] = {}
    for number, side in sides:
        for line, depth, at_foot in side:
            keys[line] = list(_keys(line, number, at_foot, body_size))
            for key in keys[line]:
                seen[key].append((number, depth))
    running: dict[Line, str] = {}
    for number, side in sides:
        stop = float("inf")
        for line, depth, _ in side:
            if depth > stop:
                break
            large = line.span.size > 1.15 * body_size
            if repeated := [key for key in keys[line] if _is_repeated(seen[key], number, depth, len(pages), large)]:
                running[line] = _words(line, repeated)
            elif ("", 1) in keys[line] and len(line.parts) == 1:  # the page's own number
                running[line] = ""
            else:
                stop = min(stop, depth + 2)
    return running


def _edges(page: Page) -> Iterator[list[tuple[Line, float, bool]]]:
    """The outermost lines at the head and at the foot, with their distance from the edge, if a gap sets them off."""
    lines = [item for item in page.items if isinstance(item, Line) and not item.span.turned]
    boxes = [item.box for item in page.items if isinstance(item, Table)]
    for at_foot in (False, True):
        edge = page.bottom if at_foot else page.top
        tables = min((abs(edge - (box.bottom if at_foot else box.top)) for box in boxes), default=float("inf"))
        ranked = sorted(((abs(line.span.middle - edge), line) for line in lines), key=lambda each: each[0])
        count = _set_off(ranked[: _MOST_LINES + 1], tables, page.bottom - page.top)
        yield [(line, depth, at_foot) for depth, line in ranked[:count]]


def _set_off(ranked: list[tuple[float, Line]], tables: float, height: float) -> int:
    """How many of the lines lie in the margin before a gap. `tables` is the depth at which a table begins."""
    depths = [min(depth, tables + line.span.size) for depth, line in ranked] + [tables + 20]
    count = 0
    for n, (depth, line) in enumerate(ranked[:_MOST_LINES]):
        number = _PAGE_NUMBER.fullmatch(line.span.text)
        if depth > tables or depth > height * _MARGIN * (1.5 if number else 1):
            break
        if depths[n + 1] - depth > (1.0 if number else 1.7) * line.span.size:
            count = n + 1
    return count


def _keys(line: Line, page: int, at_foot: bool, body_size: float) -> Iterator[_Key]:
    text = line.span.text
    yield text, None
    for part in {line.parts[0], line.parts[-1]}:
        if found := _PAGE_NUMBER.fullmatch(part):
            yield "", _value(found[1]) - page
    # "Semester 2" at the head of the second page is a title.
    if at_foot or line.span.size < 0.95 * body_size or _NAMED_PAGE_NUMBER.search(text):
        for found in list(_NUMBER.finditer(text))[:8]:
            yield f"{text[: found.start()]}\0{text[found.end() :]}", _value(found[0]) - page


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    digits = [_ROMAN.get(letter, 1) for letter in number.lower()]
    return sum(-digit if digit < after else digit for digit, after in zip(digits, [*digits[1:], 0], strict=True))


def _is_repeated(places: list[tuple[int, float]], page: int, depth: float, pages: int, large: bool) -> bool:
    if large:  # slides repeat a title; only a letterhead is on nearly every page
        return len(places) >= max(2, 0.8 * pages)
    at = bisect_left(places, (page, 0))
    near = places[max(at - 4, 0) : at + 5]
    return any(0 < abs(other - page) <= 4 and abs(other_depth - depth) < 4 for other, other_depth in near)


def _words(line: Line, keys: list[_Key]) -> str:
    """Without the page number."""
    text, offset = keys[-1]
    if offset is not None and not text:
        return " ".join([part for part in line.parts if not _PAGE_NUMBER.fullmatch(part)])
    return " ".join(_TAKEN_NUMBER.sub("", text).split()).strip(" -–—|•·")
