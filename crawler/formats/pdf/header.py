"""The header of an unruled table: how many lines it has, and which columns each of its texts heads."""

from itertools import pairwise

from crawler.formats.pdf.cells import Cell, Places, is_date_or_time, is_number, rules_between
from crawler.formats.pdf.lines import Row
from crawler.formats.pdf.model import Rule, Span

_Extents = list[tuple[float, float]]


def header_height(lines: list[Row], places: Places, extents: _Extents, rules: list[Rule]) -> int:
    """In lines."""
    if is_record(lines[0]):
        return 0
    if height := _above_rule(lines, places, extents[-1][1] - extents[0][0], rules) or _in_bold(lines):
        return height
    if len(lines[0]) == len(extents) and not _has_digit(lines[0]) and any(map(is_record, lines[1:4])):
        return 1
    return _above_numbers(lines, places)


def _above_rule(lines: list[Row], places: Places, width: float, rules: list[Rule]) -> int:
    for n, (upper, lower) in enumerate(pairwise(lines[: min(9, len(lines) * 2 // 3 + 2)]), 1):
        if n > 1 and ((places[upper[0]].start == 0 and _is_data(upper)) or any(map(is_record, lines[:n]))):
            break
        if not upper[0].bold and is_date_or_time(upper[0].text) and not is_date_or_time(upper[-1].text):
            break  # a row whose other cells wrap above and below this line
        between = rules_between(upper[0].middle, lower[0].middle, rules)
        if sum(rule.end - rule.start for rule in between) > 0.93 * width:
            return n
    return 0


def _in_bold(lines: list[Row]) -> int:
    bold = next((n for n, line in enumerate(lines[:5]) if not all(span.bold for span in line)), 0)
    return 0 if any(map(_is_data, lines[:bold])) else bold


def _above_numbers(lines: list[Row], places: Places) -> int:
    labelled = [places[line[0]].start == 0 for line in lines[:6]]
    first = n = next((n for n, has_label in enumerate(labelled) if has_label and _is_data(lines[n])), 0)
    while n and len(lines[n - 1]) == 1 and labelled[n - 1]:
        n -= 1
    above = [span for line in lines[:n] for span in line]
    if any(span.order > lines[first][0].order for span in above):
        return 0
    return n if sum(labelled[:n]) <= 1 or all(span.bold for span in above) else 0


def _is_data(line: Row) -> bool:
    numbers = [span.text for span in line[1:] if is_number(span.text)]
    years = all(len(text) >= 4 and text[:2] in ("19", "20") and text[:4].isdigit() for text in numbers)
    return len(numbers) * 2 >= len(line) - 1 and not years


def is_record(line: Row) -> bool:
    """A date or a time, and words beside it: a row of a timetable."""
    worded = any(not is_number(span.text) for span in line)
    return len(line) > 2 and worded and not line[0].bold and is_date_or_time(line[0].text)


def _has_digit(line: Row) -> bool:
    return any(letter.isdigit() for span in line for letter in span.text)


def header_cells(lines: list[Row], places: Places, extents: _Extents, rules: list[Rule]) -> list[Cell]:
    """Lines over the same columns are one cell, which stands a row above the cells beneath it."""
    stacks: list[Cell] = []
    for line, below in zip(lines, [*lines[1:], []], strict=False):
        for span in line:
            columns = _headed_columns(span, line, below, places, extents, rules)
            above = next((cell for cell in reversed(stacks) if _overlap(cell.columns, columns)), None)
            if above and _belongs_to(above, span, columns, rules):
                above.spans.append(span)
                above.columns = max(above.columns, columns, key=len)
            else:
                row = above.rows.stop if above else 0
                stacks.append(Cell(range(row, row + 1), columns, [span]))
    height = max((cell.rows.stop for cell in stacks), default=0)
    for n, cell in enumerate(stacks):
        if not any(_overlap(cell.columns, other.columns) for other in stacks[n + 1 :]):
            cell.rows = range(cell.rows.start, height)
    return stacks


def _belongs_to(above: Cell, span: Span, columns: range, rules: list[Rule]) -> bool:
    last = above.spans[-1]
    if any(rule.start < span.right and rule.end > span.left for rule in rules_between(last.middle, span.middle, rules)):
        return False
    return above.columns == columns or (abs(last.left + last.right - span.left - span.right) < 4 and len(columns) > 1)


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _headed_columns(span: Span, line: Row, below: Row, places: Places, extents: _Extents, rules: list[Rule]) -> range:
    """A heading covers the columns that its rule underlines, or else those that it is centred over."""
    own, centre = places[span], (span.left + span.right) / 2
    if not below or own.start == 0:
        return own
    taken = {column for other in line if other is not span for column in places[other]} | {0}
    for rule in rules_between(span.middle, below[0].middle, rules):
        under = [n for n, (left, right) in enumerate(extents) if rule.start < (left + right) / 2 < rule.end]
        if rule.start < centre < rule.end and under and not taken.intersection(under):
            return range(under[0], under[-1] + 1)
    if len(own) == 1 and extents[own.start][0] < centre < extents[own.start][1] and len(line) > 1:
        return own
    return _centred_over(span, own, taken, extents)


def _centred_over(span: Span, own: range, taken: set[int], extents: _Extents) -> range:
    start, stop, centre = own.start, own.stop, (span.left + span.right) / 2
    best = own
    for first in range(start, max(start - 6, 0), -1):
        for end in range(stop, min(stop + 6, len(extents)) + 1):
            off_centre = abs((extents[first][0] + extents[end - 1][1]) / 2 - centre)
            if off_centre < span.size and end - first > len(best) and not taken.intersection(range(first, end)):
                best = range(first, end)
    return own if (len(own), len(best)) == (1, 3) else best  # any column is the middle of three
