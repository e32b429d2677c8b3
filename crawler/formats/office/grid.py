"""Lays out the cells of a sheet or table as Markdown in which each row reads alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from crawler.formats.office.limits import check_cells, check_characters
from crawler.text.markup import escape_block_starts, markdown_table

_MAX_HEADER_ROWS = 3
_MAX_PREAMBLE = 10  # rows such as "Year: | 2027" above a much wider table
_MAX_ITEM = 100
_DIGIT = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d]{3}")


class Cell(NamedTuple):
    row: int
    column: int
    text: str  # Markdown, and not empty
    height: int = 1
    width: int = 1


@dataclass(slots=True)
class _Row:
    cells: list[Cell | None]  # a merged cell stands in each place that it covers
    after_gap: bool

    def distinct(self) -> list[Cell]:
        return list(dict.fromkeys(filter(None, self.cells)))

    def texts(self) -> list[str]:
        return [cell.text if cell else "" for cell in self.cells]


def table_blocks(cells: list[Cell]) -> list[str]:
    """Tables, and as paragraphs the titles above and the notes below them."""
    blocks: list[str] = []
    for rows in _separate_tables(_rows(cells)):
        start, end = _body(rows)
        blocks += map(_line, rows[:start])
        blocks += [_table(rows[start:end])] if start < end else []
        blocks += map(_line, rows[end:])
    return blocks


def _rows(cells: list[Cell]) -> list[_Row]:
    """Only rows and columns in which a cell begins, so that empty ranges cost nothing."""
    numbers, columns = sorted({cell.row for cell in cells}), sorted({cell.column for cell in cells})
    check_cells(len(numbers) * len(columns) // 2)  # an empty place costs less than a cell
    row_at, column_at = ({number: at for at, number in enumerate(each)} for each in (numbers, columns))
    grid: list[list[Cell | None]] = [[None] * len(columns) for _ in numbers]
    ends = [number + 1 for number in numbers]
    characters = 0
    for cell in cells:
        top, left = row_at[cell.row], column_at[cell.column]
        if cell.height == cell.width == 1:
            grid[top][left] = cell
            characters += len(cell.text)
            continue
        bottom, right = bisect_left(numbers, cell.row + cell.height), bisect_left(columns, cell.column + cell.width)
        check_characters(characters := characters + len(cell.text) * (bottom - top) * (right - left))
        ends[bottom - 1] = max(ends[bottom - 1], cell.row + cell.height)
        for line in grid[top:bottom]:
            line[left:right] = [cell] * (right - left)
    check_characters(characters)
    return [_Row(line, at > 0 and ends[at - 1] < numbers[at]) for at, line in enumerate(grid)]


def _separate_tables(rows: list[_Row]) -> Iterator[list[_Row]]:
    """An empty row alone ends no table, as timetables have one between days. A new header has to follow."""
    start = 0
    above: list[_Row] = []  # this table's rows of several cells
    gap: int | None = None  # the first since the last of those
    for at, row in enumerate(rows):
        if row.after_gap and gap is None:
            gap = at
        if len(row.distinct()) < 2:
            continue
        if gap is not None and above and _is_new_header(row, above):
            yield rows[start:gap]
            start, above = gap, []
        above.append(row)
        gap = None
    yield rows[start:]


def _is_new_header(row: _Row, above: list[_Row]) -> bool:
    if row.texts() == above[0].texts():
        return True
    if len(above) <= _MAX_PREAMBLE and all(len(each.distinct()) * 2 <= len(row.distinct()) for each in above):
        return True
    # Labels have no digits, and one of them stands under a number or a date.
    pairs = zip(above[-1].texts(), row.texts(), strict=True)
    return not _DIGIT.search("".join(row.texts())) and any(
        _DIGIT.search(old) and _WORD.search(new) for old, new in pairs
    )


def _body(rows: list[_Row]) -> tuple[int, int]:
    """The rows between the titles and the notes."""
    start = next((at for at, row in enumerate(rows) if not _stands_alone(row)), None)
    if start is None:  # a list in one column, or prose
        is_list = len(rows) > 1 and all(len(row.distinct()[0].text) <= _MAX_ITEM for row in rows)
        return 0, len(rows) if is_list else 0
    if start and _labels_columns(rows[start - 1], rows[start]):
        start -= 1
    end = at = len(rows)
    while at > start + 1 and _stands_alone(rows[at - 1]):
        at -= 1
        if rows[at].after_gap or rows[at].cells.count(None) < len(rows[at].cells) - 1:
            end = at
    return start, end


def _stands_alone(row: _Row) -> bool:
    """One cell, unless it is the label of the second of two columns."""
    return len(row.distinct()) == 1 and not (len(row.cells) == 2 and row.cells[0] is None)


def _labels_columns(row: _Row, below: _Row) -> bool:
    """Whether its one cell spans just the labels under it, beside an empty corner."""
    spanned = [cell is not None for cell in row.cells]
    return not below.after_gap and not spanned[0] and spanned == [cell is not None for cell in below.cells]


def _line(row: _Row) -> str:
    return escape_block_starts(" ".join(row.distinct()[0].text.split()))


def _table(rows: list[_Row]) -> str:
    height = _header_height(rows)
    stacks = zip(*(row.texts() for row in rows[:height]), [""] * len(rows[0].cells), strict=True)
    lines = [[" ".join(dict.fromkeys(filter(None, stack))) for stack in stacks], *map(_Row.texts, rows[height:])]
    used = [any(column) for column in zip(*lines, strict=True)]
    if not all(used):
        lines = [[text for text, wanted in zip(line, used, strict=True) if wanted] for line in lines]
    return markdown_table(lines, escape=str)


def _are_alike(first: list[str], second: list[str]) -> bool:
    """Whether both begin with a number or a date of the same pattern, and not with a word."""
    return not _WORD.search(first[0]) and first[0] != _DIGIT.sub("0", first[0]) == _DIGIT.sub("0", second[0])


def _header_height(rows: list[_Row]) -> int:
    if len(rows) > 1 and _are_alike(rows[0].texts(), rows[1].texts()):
        return 0  # as a header, this row of data would be repeated over all the others
    height = 1
    while height < min(_MAX_HEADER_ROWS, len(rows) - 1) and _divides_labels(*rows[height - 1 : height + 2]):
        height += 1
    return height


def _divides_labels(upper: _Row, row: _Row, following: _Row) -> bool:
    """A label over several columns, beside one that reaches down or an empty corner, has the next row under it."""
    pairs = list(zip(upper.cells, row.cells, strict=True))
    under = {(above, below) for above, below in pairs if above and below and above is not below}
    divides = len({above for above, _ in under}) < len(under)
    reaches_down = any(above and (above is below or not below) for above, below in pairs)
    return divides and (reaches_down or (pairs[0] == (None, None) and bool(following.cells[0])))
