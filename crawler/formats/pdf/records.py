"""Sorts the lines of an unruled table into rows, some of whose cells wrap or cover several rows."""

from bisect import bisect_left
from collections import defaultdict
from itertools import groupby, pairwise
from statistics import median

from crawler.formats.pdf.cells import Cell, Places, goes_on, is_date_or_time, is_number, record_cuts, rules_between
from crawler.formats.pdf.header import header_cells, header_height
from crawler.formats.pdf.keyed import keyed_cells
from crawler.formats.pdf.lines import Row, rows_of
from crawler.formats.pdf.model import Rule, Span, box_of

_Record = list[Span]


def cells_of(lines: list[Row], places: Places, extents: list[tuple[float, float]], rules: list[Rule]) -> list[Cell]:
    head = header_height(lines, places, extents, rules)
    cells = header_cells(lines[:head], places, extents, rules)
    first = max((cell.rows.stop for cell in cells), default=0)
    records = _as_drawn(lines[head:], places)
    unsure = not records or any(_is_scattered(record, places) for record in records)
    if unsure and (keyed := keyed_cells([span for line in lines[head:] for span in line], places, rules, first)):
        return cells + keyed
    records = records or [list(line) for line in lines[head:]]
    records = [part for record in records for part in _split(record, places, len(records) == 1)]
    records = _with_wrapped_lines(records, places, extents, rules)
    body = [_cells(record, places, row) for row, record in enumerate(records, first)]
    _cover_rows(body)
    return cells + [cell for row in body for cell in row.values()]


def _cells(record: _Record, places: Places, row: int) -> dict[int, Cell]:
    cells: dict[int, Cell] = {}
    for span in record:
        cells.setdefault(places[span].start, Cell(range(row, row + 1), places[span], [])).spans.append(span)
    for column, cell in cells.items():
        if len(cell.columns) > 1 and (column == 0 or len(cells) > 1):  # it only sticks out
            cell.columns = cell.columns[:1]
    return cells


def _as_drawn(lines: list[Row], places: Places) -> list[_Record]:
    """Most programs draw a table cell by cell, so a row ends where the drawing returns to the left."""
    records: list[_Record] = []
    for span in sorted((span for line in lines for span in line), key=lambda span: span.order):
        last = records[-1][-1] if records else span
        stays = places[span].start == places[last].start and -1 < span.base - last.base < 1.7 * span.size
        moves_on = places[span].start > places[last].start and span.top < max(s.bottom for s in records[-1]) + 1
        if records and (stays or moves_on):
            records[-1].append(span)
        else:
            records.append([span])
    heights = [median(span.base for span in record) for record in records]
    return records if all(lower > upper + 2 for upper, lower in pairwise(heights)) else []


def _is_scattered(record: _Record, places: Places) -> bool:
    """Whether a cell ends above the cell that was drawn before it. The first may cover many rows."""
    cells = [box_of(spans) for column, spans in groupby(record, lambda span: places[span].start) if column]
    return any(after.bottom < before.top for before, after in pairwise(cells))


def _split(record: _Record, places: Places, alone: bool) -> list[_Record]:
    by_column = defaultdict(list)
    for span in record:
        by_column[places[span].start].append(span)
    cuts = record_cuts(list(by_column.values()), alone)
    if not cuts and len(labels := by_column.get(0, [])) > 1 and len(by_column) > 1:
        cuts = _cuts_under_groups(labels, [span for span in record if places[span].start])
    parts = defaultdict(list)
    for span in record:
        parts[bisect_left(cuts, span.middle)].append(span)
    return [parts[n] for n in sorted(parts)]


def _cuts_under_groups(labels: list[Span], others: list[Span]) -> list[float]:
    """A label above the row's other cells is either the start of its first cell or the name of a group of rows."""
    top, bottom = min(span.top for span in others), max(span.bottom for span in others)
    if labels[-1].middle >= bottom:
        return []
    return [
        (upper.middle + lower.middle) / 2
        for upper, lower in pairwise(labels)
        if upper.base < min(top, lower.top) and not (goes_on(upper, lower) and upper.bold == lower.bold)
    ]


def _with_wrapped_lines(
    records: list[_Record], places: Places, extents: list[tuple[float, float]], rules: list[Rule]
) -> list[_Record]:
    """Joins to a row what only continues its cells."""
    width = extents[-1][1] - extents[0][0]
    across = [rule for rule in rules if rule.end - rule.start > 0.5 * width]
    parted = [
        bool(rules_between(max(span.middle for span in upper), min(span.middle for span in lower), across))
        for upper, lower in pairwise(records)
    ]
    ruled_rows = sum(parted) >= 3 and sum(parted) * 3 >= len(parted)
    joined = records[:1]
    for record, has_rule in zip(records[1:], parted, strict=True):
        if not has_rule and _continues(joined[-1], record, places, ruled_rows):
            joined[-1] = joined[-1] + record
        else:
            joined.append(record)
    return joined


def _continues(upper: _Record, lower: _Record, places: Places, ruled_rows: bool) -> bool:
    ends = {places[span].start: span for span in sorted(upper, key=lambda span: span.base)}
    starts = {places[span].start: span for span in sorted(lower, key=lambda span: -span.base)}
    pairs = [(ends[column], span) for column, span in starts.items() if column in ends]
    drop = min(span.base for span in lower) - max(span.base for span in upper)
    if drop < 0.75 * lower[0].size and not pairs:
        return True  # cells of different heights, centred in their row
    if drop > 1.5 * lower[0].size or any(is_number(a.text) and is_number(b.text) for a, b in pairs):
        return False
    return _reads_on(ends, starts, ruled_rows)


def _reads_on(ends: dict[int, Span], starts: dict[int, Span], ruled_rows: bool) -> bool:
    """By the last line of each cell above, and the first of each below."""
    pairs = [(ends[column], span) for column, span in starts.items() if column in ends]
    if 0 in starts and len(ends) == 1 and 0 in ends:
        return goes_on(ends[0], starts[0]) and ends[0].bold == starts[0].bold
    if 0 in starts:
        return len(starts) < len(ends) and len(pairs) == len(starts) and all(goes_on(*pair) for pair in pairs)
    if len(pairs) < len(starts):
        return False
    return ruled_rows or len(starts) * 2 <= len(ends) or any(goes_on(*pair) for pair in pairs)


def _middle_beside_label(row: dict[int, Cell]) -> float:
    return median(span.middle for column, cell in row.items() for span in cell.spans if column or len(row) == 1)


def _cover_rows(body: list[dict[int, Cell]]) -> None:
    """A label in the first column covers the unlabelled rows that it is centred beside, or that it heads."""
    heights = list(map(_middle_beside_label, body))
    labelled = [n for n, row in enumerate(body) if 0 in row]
    groups = [(n, end) for n, end in pairwise([*labelled, len(body)]) if end - n > 1 and len(body[n]) > 2]
    for n, end in groups:
        label = body[n][0]
        lines = rows_of(label.spans)
        middle = (lines[0][0].middle + lines[-1][0].middle) / 2
        centred = abs(middle - (heights[n] + heights[end - 1]) / 2) < 0.4 * (heights[n + 1] - heights[n])
        heads = (len(groups) > 1 or is_date_or_time(label.spans[0].text)) and all(
            len(row) >= len(body[n]) - 1 for row in body[n + 1 : end]
        )
        if centred or heads:
            label.rows = range(label.rows.start, label.rows.start + end - n)
