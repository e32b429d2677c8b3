"""Carries a table's header and merged cells over the end of a page."""

from collections.abc import Sequence
from itertools import pairwise

from crawler.formats.pdf.model import Line, Page, Table


def continue_tables(pages: list[Page]) -> None:
    """Then each table that is still in doubt gives way to its lines."""
    for before, after in pairwise(pages):
        ended, begun = _outermost(before.items[::-1]), _outermost(after.items)
        if ended and begun and _has_same_columns(ended, begun) and (ended.ruled or not ended.doubt):
            _continue(ended, begun)
    for page in pages:
        page.items = [each for item in page.items for each in _settled(item)]


def _settled(item: Line | Table) -> Sequence[Line | Table]:
    return item.doubt if isinstance(item, Table) and item.doubt else [item]


def _outermost(items: list[Line | Table]) -> Table | None:
    first = next((item for item in items if isinstance(item, Table) or not (item.running or item.span.turned)), None)
    return first if isinstance(first, Table) else None


def _has_same_columns(one: Table, other: Table) -> bool:
    if len(one.edges) != len(other.edges) or one.ruled != other.ruled:
        return False
    if one.ruled:  # facing pages have different margins
        shift = other.edges[0] - one.edges[0]
        return all(abs(b - a - shift) < 4 for a, b in zip(one.edges, other.edges, strict=True))
    return all(a < d and c < b for (a, b), (c, d) in zip(pairwise(one.edges), pairwise(other.edges), strict=True))


def _continue(ended: Table, begun: Table) -> None:
    header = ended.rows[: ended.header_rows]
    if begun.rows[0] == header[0]:
        begun.header_rows = max(sum(a == b for a, b in zip(header, begun.rows, strict=False)), 1)
    elif begun.bold_header or _looks_like_header(begun.rows[0], ended.rows[len(header) :]):
        return
    else:
        begun.header_rows = len(header) if _is_header(ended) else 0
        begun.rows = [list(row) for row in header[: begun.header_rows]] + begun.rows
    ended.doubt, begun.doubt, begun.bold_header = [], [], ended.bold_header
    begun.merged_columns |= ended.merged_columns
    upper, lower = ended.rows[ended.header_rows :], begun.rows[begun.header_rows :]
    for column in range(len(header[0])) if upper and lower else ():
        if column not in begun.merged_columns or not _is_always_filled(column, upper, lower):
            break
        # The text of a merged cell that the page's end cuts stands in only one of its two parts.
        text, rows = (upper[-1][column], lower) if upper[-1][column] else (lower[0][column], upper[::-1])
        for row in rows:
            if row[column]:
                break
            row[column] = text


def _is_always_filled(column: int, upper: list[list[str]], lower: list[list[str]]) -> bool:
    """Apart from the rows at the page's end."""
    filled = "".join("x" if row[column] else " " for row in upper).rstrip()
    return " " not in filled + "".join("x" if row[column] else " " for row in lower).strip()


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _looks_like_header(row: list[str], data: list[list[str]]) -> bool:
    """Words at the head of every column that otherwise holds numbers."""
    numeric = [n for n in range(len(row)) if len(data) > 1 and all(_has_digit(each[n]) for each in data[-8:])]
    return bool(numeric) and all(row[n] and not _has_digit(row[n]) for n in numeric)


def _is_header(table: Table) -> bool:
    """A first row of data must not be repeated as if it were one."""
    first = table.rows[0]
    if table.header_rows != 1:
        return table.header_rows > 1
    return table.bold_header or not any(map(_has_digit, first)) or _looks_like_header(first, table.rows[1:])
