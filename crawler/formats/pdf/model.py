"""What stands on a page. Lengths are points; y grows downwards, with the page turned so that its text is upright."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Rule(NamedTuple):
    """A level or upright stroke: where it lies, and from where to where it runs."""

    at: float
    start: float
    end: float


class TaggedCell(NamedTuple):
    table: int
    row: int  # rising from the top
    place: int  # among the cells of its row
    row_length: int  # in cells
    rows: int  # that it covers
    columns: int


class Tag(NamedTuple):
    """The paragraph or heading that the file's own structure puts a text in."""

    block: int
    level: int  # of a heading, or 0
    cell: TaggedCell | None = None


@dataclass(slots=True, eq=False)
class Span:
    """A word, or words that follow each other on a line."""

    text: str
    left: float
    right: float
    base: float
    size: float
    order: int  # in which the file draws it
    bold: bool = False
    mono: bool = False
    tag: Tag | None = None
    typed_space: bool | None = None  # whether a space character precedes it; None where that says nothing
    turned: bool = False  # it runs across the page's other text, or is hidden

    @property
    def top(self) -> float:
        return self.base - 0.75 * self.size

    @property
    def bottom(self) -> float:
        return self.base + 0.2 * self.size

    @property
    def middle(self) -> float:
        return self.base - 0.3 * self.size


@dataclass(slots=True)
class Drawing:
    levels: list[Rule] = field(default_factory=list)
    uprights: list[Rule] = field(default_factory=list)
    curves: list[Box] = field(default_factory=list)  # and slopes: the marks of a chart
    dots: list[Box] = field(default_factory=list)
    strokes: list[Rule] = field(default_factory=list)  # the uprights that are more than the edge of a shade

    def has_stroke_in(self, box: Box) -> bool:
        return any(
            box.left < at < box.right and start < box.bottom and end > box.top for at, start, end in self.strokes
        )


@dataclass(slots=True, eq=False)
class Line:
    span: Span
    parts: list[str]  # its text, cut at wide gaps
    column: Box
    running: bool = False  # the one copy that is kept of a running header or footer


@dataclass(slots=True, eq=False)
class Table:
    rows: list[list[str]]
    edges: list[float]  # where its columns begin, and the last ends
    box: Box
    order: int
    size: float
    header_rows: int = 1
    bold_header: bool = False
    ruled: bool = False
    merged_columns: frozenset[int] = frozenset()  # those with a cell that covers several rows
    doubt: list[Line] = field(default_factory=list)  # to be written instead, unless the table continues another


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    text: str
    level: int = 0  # of a heading
    marker: str = ""  # of a list item, as Markdown writes it
    verbatim: bool = False  # its lines are kept
    code: bool = False


@dataclass(slots=True)
class Page:
    items: list[Line | Table] = field(default_factory=list)  # in reading order
    top: float = 0.0
    bottom: float = 0.0
    plain: str = ""  # the text of a page that has no layout, such as a scan
    stamp: str = ""  # what was added at its edge afterwards


def box_of(spans: Iterable[Span]) -> Box:
    lefts, tops, rights, bottoms = zip(*[(span.left, span.top, span.right, span.bottom) for span in spans], strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
