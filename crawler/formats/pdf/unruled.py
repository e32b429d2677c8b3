"""Finds tables by the alignment of their text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from crawler.formats.pdf.cells import MAX_CELLS, column_extents, is_chart, is_date_or_time, is_number, table_of
from crawler.formats.pdf.header import is_record
from crawler.formats.pdf.lines import MARKER, Row, has_leader, line_of
from crawler.formats.pdf.model import Box, Drawing, Line, Rule, Span, Table, box_of
from crawler.formats.pdf.records import cells_of

_WIDEST_ROW_GAP = 3.4  # in sizes of the type, from base to base
_MOST_LONE_LINES = 8  # between two rows with several cells
_MAX_DEPTH = 4
_PAGE = re.compile(r"(?:^|\. |\.\.)(\d{1,4})$")


def lines_and_tables(rows: list[Row], column: Box, drawing: Drawing) -> Iterator[Line | Table]:
    done = 0
    for run in _runs(rows, range(len(rows))):
        for found, columns in _aligned(rows, run, _MAX_DEPTH):
            found = _with_edges(rows, found, columns, done)
            if found.start >= done and (table := _table(rows[found.start : found.stop], columns, column, drawing)):
                yield from (line_of(row, column) for row in rows[done : found.start])
                yield table
                done = found.stop
    yield from (line_of(row, column) for row in rows[done:])


class _Columns:
    def __init__(self, rows: list[Row]) -> None:
        extents = column_extents([row for row in rows if _has_cells(row)])
        # Dates that are centred beside their rows may all have a line to themselves.
        beside = [row[0] for row in rows if extents and row[0].right < extents[0][0] and is_date_or_time(row[0].text)]
        if beside:
            extents.insert(0, box_of(beside)[::2])
        self.lefts, self.rights = [left for left, _ in extents], [right for _, right in extents]

    def __len__(self) -> int:
        return len(self.lefts)

    def of(self, span: Span) -> range:
        """Those that it overlaps, or else the nearest."""
        first, end = bisect_right(self.rights, span.left), bisect_left(self.lefts, span.right)
        if first < end:
            return range(first, end)
        if first == len(self) or (first and span.left - self.rights[first - 1] < self.lefts[first] - span.right):
            first -= 1
        return range(first, first + 1)

    def is_crossed_by(self, row: Row) -> bool:
        """As by a caption or a sentence: a long text that begins in the first column and runs on."""
        covered, text = self.of(row[0]), row[0].text
        if len(row) == 2 and MARKER.fullmatch(text):
            return len(self.of(row[1])) > 1 or not covered.start
        long = row[0].right - row[0].left > 0.55 * (self.rights[-1] - self.lefts[0])
        return covered.start == 0 and len(covered) > 1 and long


def _has_cells(row: Row) -> bool:
    return len(row) > 2 or (
        len(row) == 2 and not MARKER.fullmatch(row[0].text.replace("-", "x")) and row[0].text != "-"
    )


def _is_near(upper: Row, lower: Row, sizes: float) -> bool:
    return lower[0].base - upper[0].base < sizes * max(upper[0].size, lower[0].size)


def _runs(rows: list[Row], within: range) -> Iterator[range]:
    """From one row with cells to another, with no wide gap and few other lines between."""
    start = last = -1
    for n in within:
        if start >= 0 and (n - last > _MOST_LONE_LINES or not _is_near(rows[n - 1], rows[n], _WIDEST_ROW_GAP)):
            yield range(start, last + 1)
            start = -1
        if _has_cells(rows[n]):
            start, last = n if start < 0 else start, n
    if start >= 0:
        yield range(start, last + 1)


def _aligned(rows: list[Row], run: range, depth: int) -> Iterator[tuple[range, _Columns]]:
    columns = _Columns(rows[run.start : run.stop])
    if len(columns) < 2:
        breaks = [n for n in run if not _has_cells(rows[n])]
    else:
        breaks = [n for n in run if columns.is_crossed_by(rows[n])]
        breaks += _outsiders(rows, run, len(columns))
        if not breaks:
            yield run, columns
    if breaks and depth:
        for before, after in pairwise([run.start - 1, *sorted(set(breaks)), run.stop]):
            for part in _runs(rows, range(before + 1, after)):
                yield from _aligned(rows, part, depth - 1)


def _outsiders(rows: list[Row], run: range, width: int) -> Iterator[int]:
    """A running head or foot, or a heading with its number: a short row that stands, or is drawn, apart."""
    if len(run) < 3:
        return
    first, last = rows[run[0]], rows[run[-1]]
    if len(first) * 2 <= width + 1 and not _is_near(first, rows[run[1]], 2.4):
        yield run[0]
    apart = not _is_near(rows[run[-2]], last, 2.4) or _is_drawn_before(last, rows[run.start : run[-1]])
    if len(last) * 2 <= width + 1 and apart:
        yield run[-1]


def _is_drawn_before(row: Row, others: list[Row]) -> bool:
    return max(span.order for span in row) < min(span.order for other in others for span in other)


def _with_edges(rows: list[Row], run: range, columns: _Columns, first_free: int) -> range:
    """Takes in the lone lines of the first and the last row: headings over several columns, and wrapped cells."""
    return range(_first_row(rows, run, columns, first_free), _end_of_rows(rows, run, columns))


def _first_row(rows: list[Row], run: range, columns: _Columns, first_free: int) -> int:
    start = run.start
    while start > first_free and run.start - start < 3 and _is_near(rows[start - 1], rows[start], 2.0):
        span = rows[start - 1][0]
        if span.left < columns.rights[0] or span.size > 1.1 * rows[start][0].size or len(rows[start - 1]) > 1:
            break
        if is_record(rows[run.start]) and span.order < rows[run.start][0].order:
            break  # a running head, over a table that began on the page before
        start -= 1
    return start


def _end_of_rows(rows: list[Row], run: range, columns: _Columns) -> int:
    stop = run.stop
    while stop < len(rows) and len(rows[stop]) == 1 and _is_near(rows[stop - 1], rows[stop], 1.45):
        span = rows[stop][0]
        covered = columns.of(span)
        if _is_drawn_before(rows[stop], rows[run.start : run.stop]):
            break  # a running foot
        drawn_within = span.order < max(each.order for each in rows[run[-1]])
        if len(covered) > 1 or not (covered.start or drawn_within or span.text[0].islower()):
            break
        stop += 1
    return stop


def _table(rows: list[Row], columns: _Columns, column: Box, drawing: Drawing) -> Table | None:
    spans = [span for row in rows for span in row]
    box = box_of(spans)
    if len(rows) * len(columns) > MAX_CELLS or is_chart(box, drawing.curves) or _is_contents(rows, columns):
        return None
    rules = _rules_near(box, drawing)
    extents = list(zip(columns.lefts, columns.rights, strict=True))
    cells = cells_of(rows, {span: columns.of(span) for span in spans}, extents, rules)
    table = table_of(cells, [*columns.lefts, columns.rights[-1]], box, ruled=False)
    if len(table.rows[0]) < 2 or _full_rows(table) * 2 < len(table.rows) or _is_ragged(rows, columns):
        return None
    if _is_in_doubt(table, spans, rules):
        table.doubt = [line_of(row, column) for row in rows]
    return table


def _rules_near(box: Box, drawing: Drawing) -> list[Rule]:
    near = [rule for rule in drawing.levels if box.top - 12 < rule.at < box.bottom + 12]
    return [rule for rule in near if rule.start < box.right and rule.end > box.left]


def _full_rows(table: Table) -> int:
    return sum(sum(map(bool, row)) >= max(2, len(row) / 2) for row in table.rows)


def _is_in_doubt(table: Table, spans: list[Span], rules: list[Rule]) -> bool:
    """It may be code, or have too few rows to tell."""
    numbers = sum(is_number(span.text) for span in spans)
    if all(span.mono for span in spans) and numbers * 3 < len(spans):
        return True
    framed = sum(rule.end - rule.start > 0.9 * (table.box.right - table.box.left) for rule in rules) >= 2
    headed = len(table.rows[0]) > 2 and numbers > 1 and table.bold_header
    return _full_rows(table) < (2 if framed or headed else 3)


def _is_contents(rows: list[Row], columns: _Columns) -> bool:
    """A table of contents reads better as lines."""
    pages = [int(found[1]) for row in rows if (found := _PAGE.search(row[-1].text))]
    led = sum(any(has_leader(span.text) for span in row) for row in rows)
    return len(columns) <= 3 and led * 3 >= len(rows) and pages == sorted(pages) and len(pages) * 2 >= led


def _is_ragged(rows: list[Row], columns: _Columns) -> bool:
    """The cells of a true column share an edge or their centre; scattered labels and wide spaces do not."""
    by_column: list[list[Span]] = [[] for _ in range(len(columns))]
    for row in rows:
        for span in row:
            if len(covered := columns.of(span)) == 1:
                by_column[covered.start].append(span)
    aligned = 0
    for spans in by_column[1:]:
        in_step: set[Span] = set()
        for share in (0, 0.5, 1):
            places = sorted(
                ((span.left + share * (span.right - span.left), span) for span in spans), key=lambda p: p[0]
            )
            in_step.update(span for a, b in pairwise(places) if b[0] - a[0] < 1 for span in (a[1], b[1]))
        aligned += len(in_step)
    return len(rows) > 2 and aligned < 0.6 * sum(len(row) - 1 for row in rows)
