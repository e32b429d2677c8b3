"""From the words and drawing of one page to its lines and tables, in reading order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from crawler.formats.pdf.columns import Piece, columns_of, extent
from crawler.formats.pdf.lines import as_drawn, lines_of, phrases_of, with_bullets
from crawler.formats.pdf.model import Box, Drawing, Line, Span, Table, box_of
from crawler.formats.pdf.ruled import ruled_tables
from crawler.formats.pdf.tagged import tagged_tables
from crawler.formats.pdf.unruled import lines_and_tables


def lay_out(words: list[Span], drawing: Drawing) -> list[Line | Table]:
    tagged, words = tagged_tables(words, drawing)
    ruled, words = ruled_tables(words, drawing)
    phrases = with_bullets(phrases_of([word for word in words if not word.turned]), drawing.dots)
    items = [item for column in columns_of(phrases, tagged + ruled) for item in _column(column, drawing)]
    return items + list(_turned_lines([word for word in words if word.turned]))


def _column(pieces: list[Piece], drawing: Drawing) -> Iterator[Line | Table]:
    box: Box = extent(pieces)
    for is_text, group in groupby((piece.item for piece in pieces), lambda item: isinstance(item, Span)):
        if is_text:
            yield from lines_and_tables(lines_of([item for item in group if isinstance(item, Span)]), box, drawing)
        else:
            yield from (item for item in group if isinstance(item, Table))


def _turned_lines(words: list[Span]) -> Iterator[Line]:
    """Stamps, watermarks and the labels of axes, each as it is drawn."""
    groups: list[list[Span]] = []
    for word in words:
        if not groups or word.order - groups[-1][-1].order > len(groups[-1][-1].text) + 2:
            groups.append([])
        groups[-1].append(word)
    for group in groups:
        text = " ".join(as_drawn(group))
        yield Line(replace(group[0], text=text), [text], box_of(group))
