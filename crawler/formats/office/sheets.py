"""What the readers of spreadsheets share: the cells of a sheet, less its hidden rows and columns."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from crawler.formats.office.grid import Cell, table_blocks
from crawler.formats.office.inlines import WEB_LINK, joined, linked
from crawler.formats.office.limits import check_cells, check_characters
from crawler.text.markup import markdown_heading, plain_text

Place = tuple[int, int]  # a row and a column


class Ranges:
    """Rows or columns. One range may hold a million, and ranges come in their order."""

    def __init__(self) -> None:
        self._edges: list[int] = []  # starts and ends in turn

    def add(self, start: int, end: int) -> None:
        if self._edges and start <= self._edges[-1]:
            self._edges[-1] = max(end, self._edges[-1])
        elif start < end:
            self._edges += start, end

    def __contains__(self, number: int) -> bool:
        return self.first_outside(number) != number

    def first_outside(self, start: int) -> int:
        at = bisect_right(self._edges, start)
        return self._edges[at] if at % 2 else start


@dataclass(slots=True)
class Sheet:
    name: str
    texts: dict[Place, str] = field(default_factory=dict)  # as Markdown
    merges: dict[Place, Place] = field(default_factory=dict)  # from the first place to the one past the last
    hidden_rows: Ranges = field(default_factory=Ranges)
    hidden_columns: Ranges = field(default_factory=Ranges)
    boxes: list[str] = field(default_factory=list)  # the paragraphs of its text boxes, as Markdown

    def link(self, place: Place, url: str) -> None:
        if place in self.texts and WEB_LINK.match(url):
            self.texts[place] = joined(linked(plain_text(self.texts[place]), url))

    def blocks(self) -> list[str]:
        """It empties the sheet, since a large one and its table would not fit in memory together."""
        cells = self.cells()
        self.texts.clear()
        blocks = [*table_blocks(cells), *self.boxes]
        return [markdown_heading(2, self.name), *blocks] if blocks else []

    def cells(self) -> list[Cell]:
        """A merged cell is shown if any part of it is. What it covers is not, though the file may keep it."""
        rows = {row: self.hidden_rows.first_outside(row) for row in {row for row, _ in self.texts}}
        columns = {column: self.hidden_columns.first_outside(column) for column in {column for _, column in self.texts}}
        covered = self._covered(sorted(rows), sorted(columns))
        cells = []
        for place, text in self.texts.items():
            row, column = rows[place[0]], columns[place[1]]
            if end := self.merges.get(place):
                if row < end[0] and column < end[1]:
                    cells.append(Cell(row, column, text, end[0] - row, end[1] - column))
            elif (row, column) == place and place not in covered:
                cells.append(Cell(row, column, text))
        return cells

    def _covered(self, rows: list[int], columns: list[int]) -> set[Place]:
        covered: set[Place] = set()
        work = 0
        for (top, left), (bottom, right) in self.merges.items():
            down = rows[bisect_left(rows, top) : bisect_left(rows, bottom)]
            across = columns[bisect_left(columns, left) : bisect_left(columns, right)]
            check_cells(work := work + len(down) * len(across))
            covered.update((row, column) for row in down for column in across)
        return covered


class Budget:
    """Counts a whole workbook while it is read."""

    def __init__(self) -> None:
        self._cells = self._characters = 0

    def spend(self, cells: int, characters: int) -> None:
        self._cells += cells
        self._characters += characters
        check_cells(self._cells)
        check_characters(self._characters)
