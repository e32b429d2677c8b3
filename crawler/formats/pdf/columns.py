"""Cuts a page into the columns that are read one after the other.

A gutter looks like the gap between two columns of a table. They are told apart by the order of drawing, since a table
is drawn row by row, and by whether running text stands on both sides.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from crawler.formats.pdf.cells import is_number
from crawler.formats.pdf.lines import MARKER, rows_of
from crawler.formats.pdf.model import Box, Span, Table

_MAX_DEPTH = 8
_CANDIDATES = 6


class Piece(NamedTuple):
    top: float
    bottom: float
    left: float
    right: float
    order: int
    item: Span | Table


def columns_of(phrases: list[Span], tables: list[Table]) -> list[list[Piece]]:
    pieces = [Piece(each.top, each.bottom, each.left, each.right, each.order, each) for each in phrases]
    for n, (marker, text) in enumerate(pairwise(phrases), 1):
        if (
            0 < text.left - marker.right < 3 * text.size
            and abs(text.base - marker.base) < 2
            and MARKER.fullmatch(marker.text)
        ):
            pieces[n] = pieces[n]._replace(left=marker.left)  # no gutter runs between them
    pieces += [Piece(each.box.top, each.box.bottom, each.box.left, each.box.right, each.order, each) for each in tables]
    return list(_cut(sorted(pieces, key=lambda piece: piece.top), _MAX_DEPTH))


def extent(pieces: list[Piece]) -> Box:
    tops, bottoms, lefts, rights, _, _ = zip(*pieces, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def _cut(pieces: list[Piece], depth: int) -> Iterator[list[Piece]]:
    if not pieces:
        return
    found = [(part, x) for x in (_gutters(pieces) if depth else ()) for part in _parts_in_columns(pieces, x)]
    if not found:
        yield pieces
        return
    part, x = max(found, key=lambda each: (round((each[0][-1].top - each[0][0].top) / 30), -each[1]))
    for group in _in_reading_order(pieces, part, x):
        yield from _cut(group, depth - 1)


def _in_reading_order(pieces: list[Piece], part: list[Piece], x: float) -> list[list[Piece]]:
    """What is above the part, its two columns, and what is below."""
    inside = {id(piece) for piece in part}
    rest = [piece for piece in pieces if id(piece) not in inside]
    return [
        [piece for piece in rest if piece.top <= part[0].top],
        [piece for piece in part if piece.left < x],
        [piece for piece in part if piece.left >= x],
        [piece for piece in rest if piece.top > part[0].top],
    ]


def _gutters(pieces: list[Piece]) -> list[float]:
    """Just left of where many lines begin."""
    margin = min(piece.left for piece in pieces) + 50
    starts: Counter[int] = Counter()
    for piece in pieces:
        if piece.left > margin:
            starts[round(piece.left / 2)] += len(piece.item.text) if isinstance(piece.item, Span) else 100
    return [2 * start - 4 for start, weight in starts.most_common(_CANDIDATES) if weight >= 20]


def _parts_in_columns(pieces: list[Piece], x: float) -> Iterator[list[Piece]]:
    for band in _bands(pieces, x):
        if len(band) < 2 or not any(piece.left >= x for piece in band):
            continue
        parts = [part for part in _drawn_together(band) if _is_in_columns(part, x)]
        if parts:
            yield from parts
        elif len(band) >= 10 and _is_text_drawn_across(band, x):
            yield band


def _bands(pieces: list[Piece], x: float) -> Iterator[list[Piece]]:
    """The stretches of the page in which nothing crosses x."""
    band: list[Piece] = []
    floor = float("-inf")
    for piece in pieces:
        if piece.left < x < piece.right:
            while band and band[-1].top > piece.top - 2:
                band.pop()
            if band:
                yield band
            band, floor = [], max(floor, piece.bottom)
        elif piece.top > floor - 2:
            band.append(piece)
    yield band


def _drawn_together(band: list[Piece]) -> Iterator[list[Piece]]:
    """Cut wherever all above is drawn before all below."""
    earliest_below = list(accumulate((piece.order for piece in reversed(band)), min))[::-1]
    start, latest, floor = 0, -1, float("-inf")
    for n, piece in enumerate(band):
        if n and latest < earliest_below[n] and piece.top > floor - 2:
            yield band[start:n]
            start = n
        latest, floor = max(latest, piece.order), max(floor, piece.bottom)
    yield band[start:]


class _Side(NamedTuple):
    lines: int
    width: float
    prose: bool
    numbers: bool
    bases: set[int]
    runs_on: bool  # its sentences, from line to line


def _side(pieces: list[Piece]) -> _Side:
    box = extent(pieces)
    width = box.right - box.left
    spans = [piece.item for piece in pieces if isinstance(piece.item, Span)]
    rows = rows_of(spans)
    full = sum(any(span.right - span.left > 0.7 * width and span.text.count(" ") >= 2 for span in row) for row in rows)
    lines = len(rows) + sum(len(piece.item.rows) for piece in pieces if isinstance(piece.item, Table))
    numbers = sum(is_number(span.text) for span in spans) * 2 > len(spans)
    runs_on = sum(row[0].text[0].islower() for row in rows) * 3 >= len(rows)
    bases = {round(row[0].base) for row in rows}
    return _Side(lines, width, full >= 2 and full * 2 >= len(rows), numbers, bases, runs_on)


def _crossings(pieces: list[Piece], x: float) -> int:
    return sum(a != b for a, b in pairwise(piece.left < x for piece in sorted(pieces, key=lambda each: each.order)))


def _sides(pieces: list[Piece], x: float) -> tuple[_Side, _Side] | None:
    left, right = [piece for piece in pieces if piece.left < x], [piece for piece in pieces if piece.left >= x]
    return (_side(left), _side(right)) if left and right else None


def _is_in_columns(part: list[Piece], x: float) -> bool:
    if len(part) < 4 and all(isinstance(piece.item, Span) for piece in part):
        return False
    crossings = _crossings(part, x)
    if crossings > 3 + len(part) // 12 or not (sides := _sides(part, x)):
        return False
    return _read_as_columns(*sides, crossings)


def _read_as_columns(left: _Side, right: _Side, crossings: int) -> bool:
    fewest, most = sorted((left.lines, right.lines))
    if left.prose and right.prose:
        return most >= 6 or (fewest >= 3 and min(left.width, right.width) > 0.75 * max(left.width, right.width))
    if right.numbers and len(left.bases & right.bases) > 0.7 * len(right.bases):
        return False  # a table that is drawn column by column
    if left.prose and left.lines >= 6 and left.width > 120:
        return True
    if min(left.width, right.width) <= 60 or crossings > max(fewest // 3, 1):
        return False
    return fewest >= 3 and (most >= 6 or (right.prose and right.runs_on))  # as beside an applicant's particulars


def _is_text_drawn_across(band: list[Piece], x: float) -> bool:
    long_lines = [piece for piece in band if piece.right - piece.left > 120]
    if len(long_lines) * 2 < len(band) or not (sides := _sides(band, x)):
        return False
    left, right = sides
    if not (left.prose and right.prose and min(left.lines, right.lines) >= 5):
        return False
    going_on = sum(isinstance(piece.item, Span) and piece.item.text[0].islower() for piece in long_lines)
    return going_on * 2 > len(long_lines) and min(left.width, right.width) > 0.6 * max(left.width, right.width)
