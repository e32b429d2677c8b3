"""Carries a table's header and merged cells over the end of a page."""

import re
from collections.abc import Callable
from functools import partial
from itertools import chain, pairwise

from crawler.formats.pdf.cells import is_number
from crawler.formats.pdf.model import Line, Page, Table
from crawler.formats.pdf.spelling import run_on

_DIGITS = re.compile(r"\d+")
_Rows = list[list[str]]


def drop_doubts(pages: list[Page]) -> None:
    """A table in doubt gives way to its lines, unless it has the columns of a table on the page before or after."""
    tables = [[item for item in page.items if isinstance(item, Table)] for page in pages]
    headers = {tuple(table.rows[0]) for table in chain.from_iterable(tables) if not table.doubt}
    for page, before, after in zip(pages, [[], *tables], [*tables[1:], []], strict=False):
        page.items = _settled(page.items, partial(_may_be_part, before=before, after=after, headers=headers))


def continue_tables(pages: list[Page]) -> None:
    """Then each table that is still in doubt gives way to its lines."""
    for before, after in pairwise(pages):
        ended, begun = _outermost(before.items[::-1]), _outermost(after.items)
        if not ended or not begun or not _may_go_on(ended):
            continue
        below = _outermost([item for item in after.items if item is not begun])
        if below and begun.rows == ended.rows[: ended.header_rows] and _shared_columns(ended, below):
            after.items.remove(begun)  # a repeated header, which tags leave out of the table
            begun = below
        if columns := _shared_columns(ended, begun):
            _continue(ended, begun, columns)
    for page in pages:
        page.items = _settled(page.items, lambda _: False)


def _may_go_on(table: Table) -> bool:
    return table.ruled or not table.doubt


def _settled(items: list[Line | Table], stays: Callable[[Table], bool]) -> list[Line | Table]:
    settled: list[Line | Table] = []
    for item in items:
        settled += item.doubt if isinstance(item, Table) and item.doubt and not stays(item) else [item]
    return settled


def _may_be_part(table: Table, before: list[Table], after: list[Table], headers: set[tuple[str, ...]]) -> bool:
    ended = next(filter(_may_go_on, reversed(before)), None)
    if tuple(table.rows[0]) not in headers and any(
        other.doubt and _is_running(table, other) for other in before + after
    ):
        return False
    goes_on = table.ruled and any(_shared_columns(table, begun) for begun in after[:2])
    return goes_on or bool(ended and _shared_columns(ended, table))


def _is_running(one: Table, other: Table) -> bool:
    """A header or footer in several parts looks like a row."""
    return abs(one.box.top - other.box.top) < 2 and _DIGITS.sub("", str(one.rows)) == _DIGITS.sub("", str(other.rows))


def _outermost(items: list[Line | Table]) -> Table | None:
    first = next((item for item in items if isinstance(item, Table) or not (item.running or item.span.turned)), None)
    return first if isinstance(first, Table) else None


def _shared_columns(ended: Table, begun: Table) -> list[int]:
    """Which column each of the second part's continues. It lacks those that are empty on its page."""
    if ended.ruled != begun.ruled or not len(ended.edges) / 2 < len(begun.edges) <= len(ended.edges):
        return []
    lefts = ended.edges[:-1]
    shift = begun.edges[-1] - ended.edges[-1] if ended.ruled else 0  # facing pages have different margins
    columns = list(range(len(lefts)))
    if len(begun.edges) < len(ended.edges):
        columns = [min(columns, key=lambda n: abs(lefts[n] + shift - left)) for left in begun.edges[:-1]]
    parts = list(zip(columns, pairwise(begun.edges), strict=True))
    if ended.ruled:
        fits = all(abs(left - lefts[n] - shift) < 4 for n, (left, _) in parts)
    else:
        fits = all(left < ended.edges[n + 1] and lefts[n] < right for n, (left, right) in parts)
    return columns if fits and len(set(columns)) == len(columns) else []


def _continue(ended: Table, begun: Table, columns: list[int]) -> None:
    places = (dict(zip(columns, row, strict=True)) for row in begun.rows)
    rows = [[texts.get(n, "") for n in range(len(ended.rows[0]))] for texts in places]
    if not (headed := _with_header(rows, ended, begun.bold_header)):
        return
    begun.header_rows, begun.rows = headed
    begun.merged_columns = ended.merged_columns | {columns[n] for n in begun.merged_columns}
    begun.edges = max(begun.edges, ended.edges, key=len)
    ended.doubt, begun.doubt, begun.bold_header = [], [], ended.bold_header
    upper, lower = ended.rows[ended.header_rows :], begun.rows[begun.header_rows :]
    if upper and len(lower) > 1 and _is_rest_of_row(lower[0], upper[-1], upper + lower[1:]):
        upper[-1][:] = [run_on([one, other]) for one, other in zip(upper[-1], lower.pop(0), strict=True)]
        del begun.rows[begun.header_rows]
    if upper and lower:
        _fill_cut_cells(upper, lower, begun.merged_columns)


def _with_header(rows: _Rows, ended: Table, bold: bool) -> tuple[int, _Rows] | None:
    """The height of the header, and the rows with it. None if they have another header."""
    header = ended.rows[: ended.header_rows]
    if header and rows[0] == header[0]:
        return sum(a == b for a, b in zip(header, rows, strict=False)), rows
    if bold or _looks_like_header(rows[0], ended.rows[len(header) :]):
        return None
    return (len(header), [*map(list, header), *rows]) if _is_header(ended) else (0, rows)


def _fill_cut_cells(upper: _Rows, lower: _Rows, merged: frozenset[int]) -> None:
    """The text of a merged cell that the page's end cuts stands in only one of its two parts."""
    for column in range(len(upper[0])):
        if column not in merged or not _is_always_filled(column, upper, lower):
            break
        text, blank = (upper[-1][column], lower) if upper[-1][column] else (lower[0][column], upper[::-1])
        for row in blank:
            if row[column]:
                break
            row[column] = text


def _is_rest_of_row(rest: list[str], row: list[str], others: _Rows) -> bool:
    """Where a page's end cuts a row, only wrapped cells go on, and columns that are always filled are not."""
    filled = [n for n, text in enumerate(rest) if text]
    if rest[0] or len(filled) * 2 > len(rest) or len(others) < 4:
        return False
    wrapped = all(row[n] and not is_number(row[n]) for n in filled)
    return wrapped and sum(not text and all(each[n] for each in others) for n, text in enumerate(rest)) > 1


def _is_always_filled(column: int, upper: _Rows, lower: _Rows) -> bool:
    """Apart from the rows at the page's end."""
    filled = "".join("x" if row[column] else " " for row in upper).rstrip()
    return " " not in filled + "".join("x" if row[column] else " " for row in lower).strip()


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _looks_like_header(row: list[str], data: _Rows) -> bool:
    """Words at the head of every column that otherwise holds numbers."""
    numeric = [n for n in range(len(row)) if len(data) > 1 and all(_has_digit(each[n]) for each in data[-8:])]
    return bool(numeric) and all(row[n] and not _has_digit(row[n]) for n in numeric)


def _is_header(table: Table) -> bool:
    """A first row of data must not be repeated as if it were one."""
    first = table.rows[0]
    if table.header_rows != 1:
        return table.header_rows > 1
    return table.bold_header or not any(map(_has_digit, first)) or _looks_like_header(first, table.rows[1:])
