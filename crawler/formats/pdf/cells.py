"""What ruled and unruled tables share: finding columns and records in a cell's text, and writing out the grid."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from crawler.formats.pdf.lines import Row, as_drawn, join, line_of, lines_of, phrases_of, rows_of, without_leaders
from crawler.formats.pdf.model import Box, Line, Rule, Span, Table
from crawler.formats.pdf.spelling import is_broken, run_on

MAX_CELLS = 20_000
_LONGEST_REPEATED_ACROSS = 200  # characters
_DATE_OR_TIME = re.compile(r"(?:\w+[,.]? )?(?:\d\d?:\d\d|\d\d?/\d\d?\b|\d+([-.])\d\d?\1\d\d)")
_NUMBER = re.compile(r"[-+–−(\[<>≤≥±$€£#*~ ]*[.,]?\d[-–−\d.,:/%)(\]*†‡$€£^ ]*[a-z]?|[-–—.*†‡#x]{1,3}|n[./]?a\.?", re.I)

Places = dict[Span, range]  # the columns that each phrase covers
_Across = dict[int, Span]  # one line through several cells, by column


@dataclass(slots=True, eq=False)
class Cell:
    rows: range
    columns: range
    spans: list[Span]


def is_number(text: str) -> bool:
    """Or a sign that stands for a missing one."""
    return bool(_NUMBER.fullmatch(text))


def is_date_or_time(text: str) -> bool:
    """In digits, perhaps after the name of a day."""
    return bool(_DATE_OR_TIME.match(text))


def cell_phrases(words: list[Span]) -> list[Span]:
    if len(words) == 1 or any(word.turned for word in words):
        return words
    return phrases_of(sorted(words, key=lambda word: word.order))


def cell_text(spans: list[Span]) -> str:
    if len(spans) == 1:
        lines = [spans[0].text]
    elif any(span.turned for span in spans):
        lines = as_drawn(spans)
    else:
        lines = [join(row).text for row in lines_of(spans)]
    return without_leaders(run_on(lines)).strip()


def goes_on(before: Span, after: Span) -> bool:
    """Whether the words alone show that a line continues the one above it."""
    return after.text[0].islower() or after.text[0] in "(&" or is_broken(before.text) or before.text[-1] in ",/&"


def column_extents(rows: list[Row]) -> list[tuple[float, float]]:
    """Where the phrases of several rows stand under each other. One that covers two columns widens neither."""
    lefts, rights = _stacks(rows)
    filled, crossed = _occupancy(rows, lefts, rights)
    extents: list[tuple[float, float]] = []
    before: set[int] = set()
    for left, right, here, crossings in zip(lefts, rights, filled, crossed, strict=True):
        near = bool(extents) and (left - extents[-1][1] < 25 or (before == {0} and len(here) > 2 and len(extents) > 1))
        if extents and (crossings > min(len(here), len(before)) or (near and _is_stray(rows, before, here))):
            extents[-1], before = (extents[-1][0], right), before | here
        else:
            extents.append((left, right))
            before = here
    return extents


def _stacks(rows: list[Row]) -> tuple[list[float], list[float]]:
    """Their left and their right edges."""
    lefts: list[float] = []
    rights: list[float] = []
    for row in sorted(rows, key=len)[::-1]:
        for span in row:
            first, end = bisect_right(rights, span.left), bisect_left(lefts, span.right)
            if first >= end:
                lefts.insert(first, span.left)
                rights.insert(first, span.right)
            elif end - first == 1:
                lefts[first], rights[first] = min(lefts[first], span.left), max(rights[first], span.right)
    return lefts, rights


def _occupancy(rows: list[Row], lefts: list[float], rights: list[float]) -> tuple[list[set[int]], list[int]]:
    """For each stack, the rows that have a phrase in it alone, and how many phrases cross the gap before it."""
    filled: list[set[int]] = [set() for _ in lefts]
    crossed = [0] * len(lefts)
    for n, row in enumerate(rows):
        for span in row:
            first, end = bisect_right(rights, span.left), bisect_left(lefts, span.right)
            if end - first == 1:
                filled[first].add(n)
            for column in range(first + 1, end):
                crossed[column] += 1
    return filled, crossed


def _is_stray(rows: list[Row], before: set[int], here: set[int]) -> bool:
    """A heading may stand left of its numbers, and a wide space may cut one cell in two."""
    is_slight = not here & before and min(len(here), len(before)) <= 2 and len(rows) > 3
    return is_slight and not all(is_date_or_time(rows[n][0].text) for n in before)


def record_cuts(cells: list[list[Span]], dominant: bool) -> list[float]:
    """The heights at which cells that stand side by side hold several records, with no rule between them.

    `dominant` says that these cells are most of their table. Otherwise only numbers in step show records.
    """
    cells = [cell for cell in cells if cell]
    if len(cells) < 2 or sum(map(_has_several_lines, cells)) < 2:
        return []
    lines = _lines_across(cells)
    starts = _numeric_starts(lines, len(cells), dominant)
    if not starts and dominant:
        starts = _labelled_starts(lines, len(cells))
    return list(_cuts_before(lines, starts)) if starts else []


def _has_several_lines(cell: list[Span]) -> bool:
    return max(span.base for span in cell) - min(span.base for span in cell) > 4


def _lines_across(cells: list[list[Span]]) -> list[_Across]:
    column_of = {span: n for n, cell in enumerate(cells) for span in cell}
    lines: list[_Across] = []
    for row in rows_of([span for span in column_of if not span.turned]):
        lines.append({})
        for span in row:
            known = lines[-1].get(column_of[span])
            lines[-1][column_of[span]] = join([known, span]) if known else span
    return lines


def _numeric_starts(lines: list[_Across], width: int, dominant: bool) -> list[bool]:
    """In a timetable's row, a day may stand over its date, and the hour of the start over that of the end."""

    def is_figure(text: str) -> bool:
        return is_number(text) and (dominant or not is_date_or_time(text))

    starts = [sum(is_figure(span.text) for n, span in line.items() if n) * 2 >= max(width - 1, 2) for line in lines]
    return starts if sum(starts) >= 2 and sum(0 in line for line in lines) >= 2 else []


def _labelled_starts(lines: list[_Across], width: int) -> list[bool]:
    starts = [0 in line and len(line) * 2 > width and not line[0].text[0].islower() for line in lines]
    return starts if sum(starts) >= 3 else []


def _cuts_before(lines: list[_Across], starts: list[bool]) -> Iterator[float]:
    started = starts[0]
    for (above, line), start in zip(pairwise(lines), starts[1:], strict=True):
        wraps = 0 in line and 0 in above and goes_on(above[0], line[0])
        if (started or not wraps) if start else (0 in line and not wraps):
            yield (max(span.middle for span in above.values()) + min(span.middle for span in line.values())) / 2
            started = False
        started = started or start


def table_of(cells: list[Cell], edges: list[float], box: Box, ruled: bool) -> Table:
    """A merged cell's text stands in each place that it covers. A row or column in which none begins is dropped."""
    cells = [cell for cell in cells if cell.spans]
    rows, columns = sorted({cell.rows[0] for cell in cells}), sorted({cell.columns[0] for cell in cells})
    grid, header_rows, merged = _grid(cells, rows, columns)
    spans = [span for cell in cells for span in cell.spans]
    bold = _has_bold_top(cells, rows[0])
    if not bold and _begins_with_data(grid):
        header_rows = 0
    order, size = min(span.order for span in spans), median(span.size for span in spans)
    edges = [*(edges[column] for column in columns), edges[-1]]
    return Table(grid, edges, box, order, size, header_rows, bold, ruled, frozenset(merged))


def _grid(cells: list[Cell], rows: list[int], columns: list[int]) -> tuple[list[list[str]], int, set[int]]:
    """The texts, the height of the header, and the columns with a cell that covers several rows."""
    grid = [[""] * len(columns) for _ in rows]
    header_rows = 1
    merged: set[int] = set()
    for cell in cells:
        text = cell_text(cell.spans)
        down = range(bisect_left(rows, cell.rows.start), bisect_left(rows, cell.rows.stop))
        across = range(bisect_left(columns, cell.columns.start), bisect_left(columns, cell.columns.stop))
        if len(across) == len(columns) or len(text) > _LONGEST_REPEATED_ACROSS:
            across = across[:1]
        for row in down:
            for column in across:
                grid[row][column] = f"{grid[row][column]} {text}".lstrip()
        if len(down) > 1:
            merged.update(across)
        if down[0] == 0 and len(across) > 1 and len(rows) > 2:
            header_rows = 2
    return grid, header_rows, merged


def _has_bold_top(cells: list[Cell], top: int) -> bool:
    all_bold = all(span.bold for cell in cells for span in cell.spans)
    return not all_bold and all(cell.spans[0].bold for cell in cells if cell.rows[0] == top)


def _begins_with_data(rows: list[list[str]]) -> bool:
    """Chunks repeat a table's first row, and a date from it would mislead."""
    lead = next((n for n, text in enumerate(rows[0]) if text), 0)
    below = [row[lead] for row in rows[1:] if row[lead]]
    return is_date_or_time(rows[0][lead]) and all(map(is_date_or_time, below[:2]))


def lines_in(cells: list[Cell], box: Box) -> list[Line]:
    """One row as text: one line, or else cell after cell."""
    rows = [row for cell in cells for row in rows_of(cell.spans)]
    if len(rows) == len(cells):
        rows = [[span for row in rows for span in row]]
    return [line_of(row, box) for row in rows]


def rules_between(upper: float, lower: float, rules: list[Rule]) -> list[Rule]:
    return [rule for rule in rules if upper < rule.at < lower]


def is_chart(box: Box, curves: list[Box]) -> bool:
    """Curves and slopes inside it, beyond a tick or the diagonal of a corner cell."""
    area = (box.right - box.left) * (box.bottom - box.top)
    inside = [
        (c.right - c.left) * (c.bottom - c.top)
        for c in curves
        if box.left - 2 < c.left and c.right < box.right + 2 and box.top - 2 < c.top and c.bottom < box.bottom + 2
    ]
    return sum(each for each in inside if each < 0.9 * area) > 0.12 * area
