"""The rows of an unruled table that is not drawn row by row, found by a column that has one line in every row.

Spreadsheets draw wrapped cells last, and merged cells are drawn before, after or amid the rows that they cover.
"""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise
from operator import attrgetter

from crawler.formats.pdf.cells import Cell, Places, is_date_or_time
from crawler.formats.pdf.model import Box, Rule, Span, box_of

_Stack = list[Span]  # lines of one column, drawn one after the other from the top
_Placed = list[tuple[range, _Stack]]  # each with the rows that it covers
_ORDER = attrgetter("order")
_MOST_ROWS_CUT_OFF = 12  # of a merged cell that began on the page before


def keyed_cells(spans: list[Span], places: Places, rules: list[Rule], first_row: int) -> list[Cell]:
    """None at all, unless every text finds its row."""
    columns = _stacks(spans, places, rules)
    if (key := _key_column(columns)) is None:
        return []
    key_lines = [stack[0] for stack in columns[key]]
    placed, labels = _placed(columns, key, [line.middle for line in key_lines])
    rows: list[list[Span]] = [[] for _ in key_lines]
    for covered, stack in placed:
        rows[covered.start] += stack
    if not all(rows):
        return []
    for parts in labels:
        if not (spread := _spread(parts, key_lines, rows, rules)):
            return []
        placed += zip(spread, parts, strict=True)
    return [
        Cell(range(first_row + covered.start, first_row + covered.stop), places[stack[0]][:1], stack)
        for covered, stack in placed
    ]


def _key_column(columns: dict[int, list[_Stack]]) -> int | None:
    most = max(map(len, columns.values()), default=0)
    if len(columns) < 3 or most < 2:
        return None
    return next((n for n, stacks in columns.items() if len(stacks) == sum(map(len, stacks)) == most), None)


def _placed(columns: dict[int, list[_Stack]], key: int, keys: list[float]) -> tuple[_Placed, list[list[_Stack]]]:
    """The cells that stand beside a row, and the columns of labels, which may cover several."""
    placed: _Placed = []
    labels = []
    for column, stacks in columns.items():
        parts = [part for stack in stacks for part in _parted(stack, keys)]
        beside = [_beside(part, keys) for part in parts]
        if len(parts) < len(keys) and (column < key or not all(beside)):
            labels.append(parts)
        elif all(beside):
            placed += zip(beside, parts, strict=True)
        else:
            return [], []
    return placed, labels


def _spread(labels: list[_Stack], key_lines: list[Span], rows: list[list[Span]], rules: list[Rule]) -> list[range]:
    """The rows that each label covers."""
    keys = [line.middle for line in key_lines]
    spread = _between_rules(labels, keys, rules)
    if not spread and not _are_drawn_with_their_rows(labels, key_lines):
        spread = _centred(labels, [box_of(row) for row in rows])
    return spread or _heading(labels, keys)


def _stacks(spans: list[Span], places: Places, rules: list[Rule]) -> dict[int, list[_Stack]]:
    columns: dict[int, list[_Stack]] = defaultdict(list)
    last = None
    for span in sorted(spans, key=_ORDER):
        stacks = columns[places[span].start]
        follows = last and stacks and stacks[-1][-1] is last and -1 < span.base - last.base < 1.7 * span.size
        if last and follows and not any(last.middle < at < span.middle for at in _crossing(rules, span)):
            stacks[-1].append(span)
        else:
            stacks.append([span])
        last = span
    return {column: sorted(stacks, key=lambda stack: stack[0].base) for column, stacks in sorted(columns.items())}


def _crossing(rules: list[Rule], span: Span) -> list[float]:
    return sorted(rule.at for rule in rules if rule.start < (span.left + span.right) / 2 < rule.end)


def _beside(stack: _Stack, keys: list[float]) -> range:
    return range(bisect_left(keys, stack[0].top), bisect_left(keys, stack[-1].bottom))


def _parted(stack: _Stack, keys: list[float]) -> list[_Stack]:
    """Wrapped cells of neighbouring rows part where their lines are furthest apart."""
    rows, cuts = _beside(stack, keys), [0]
    for upper, lower in pairwise(keys[rows.start : rows.stop]):
        gaps = [
            (round(stack[n].base - stack[n - 1].base), n)
            for n in range(cuts[-1] + 1, len(stack))
            if stack[n].top > upper and stack[n - 1].bottom < lower
        ]
        cuts += [max(gaps)[1]] if gaps else []
    return [stack[start:end] for start, end in pairwise([*cuts, len(stack)])]


def _between_rules(labels: list[_Stack], keys: list[float], rules: list[Rule]) -> list[range]:
    """Where rules part the rows, those that spare this column show its merged cells."""
    if len(rules) < len(keys) - 1:
        return []
    edges = [float("-inf"), *_crossing(rules, labels[0][0]), float("inf")]
    bands = [bisect_left(edges, label[0].middle) for label in labels]
    spread = [range(bisect_left(keys, edges[band - 1]), bisect_left(keys, edges[band])) for band in bands]
    return spread if len(set(bands)) == len(bands) and all(spread) else []


def _are_drawn_with_their_rows(labels: list[_Stack], keys: list[Span]) -> bool:
    """A merged cell is mostly drawn before its first row, so labels that stand beside that row are not centred."""
    following = (min((key for key in keys if key.order > label[0].order), key=_ORDER, default=None) for label in labels)
    return all(key and abs(key.base - label[0].base) < 1 for key, label in zip(following, labels, strict=True))


def _centred(labels: list[_Stack], rows: list[Box]) -> list[range]:
    """Each label in the middle of its rows, which follow those of the label before. Page ends may cut the outer two."""
    middles = [(label[0].top + label[-1].bottom) / 2 for label in labels]

    def tiling(first: int, start: int) -> list[range]:
        spread = [range(start)] * first
        for n in range(first, len(labels)):
            ends = range(start, len(rows))
            miss, end = min(((abs(rows[start].top + rows[e].bottom - 2 * middles[n]), e) for e in ends), default=(0, 0))
            if not ends or (miss > 0.8 * labels[n][0].size and (n < len(labels) - 1 or end < len(rows) - 1 or n < 2)):
                return []
            spread.append(range(start, start := end + 1))
        return spread

    starts = range(min(_MOST_ROWS_CUT_OFF, len(rows)))
    tries = [(0, start) for start in starts]
    tries += [(1, start) for start in starts[1:] if len(labels) > 2 and middles[0] < rows[start].top]
    return next((spread for each in tries if (spread := tiling(*each))), [])


def _heading(labels: list[_Stack], keys: list[float]) -> list[range]:
    """Labels that each stand beside one row head those below it."""
    beside = [_beside(label, keys) for label in labels]
    if not all(beside):
        return []
    groups = [range(start, end) for start, end in pairwise([*(rows.start for rows in beside), len(keys)])]
    habitual = sum(len(group) > 1 for group in groups) > 1 or is_date_or_time(labels[0][0].text)
    return groups if all(groups) and habitual else beside
