"""Carries a table's header and merged cells over the end of a page."""

from collections.abc import Sequence
from itertools import pairwise

from crawler.formats.pdf.cells import is_number
from crawler.formats.pdf.model import Line, Page, Table
from crawler.formats.pdf.spelling import run_on


def drop_doubts(pages: list[Page]) -> None:
    """A table in doubt gives way to its lines, unless it has the columns of a table on the page before or after."""
    tables = [[item for item in page.items if isinstance(item, Table)] for page in pages]
    for page, before, after in zip(pages, [[], *tables], [*tables[1:], []], strict=False):
        ended, begun = [table for table in before if _may_go_on(table)][-1:], after[:2]
        page.items = [each for item in page.items for each in _unless_continued(item, ended, begun)]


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
        page.items = [each for item in page.items for each in _unless_continued(item, [], [])]


def _may_go_on(table: Table) -> bool:
    return table.ruled or not table.doubt


def _unless_continued(item: Line | Table, ended: list[Table], begun: list[Table]) -> Sequence[Line | Table]:
    if isinstance(item, Line) or not item.doubt:
        return [item]
    pairs = [(each, item) for each in ended if each.rows != item.rows or not each.doubt]
    pairs += [(item, each) for each in begun if item.ruled and each.rows != item.rows]
    return [item] if any(_shared_columns(*pair) for pair in pairs) else item.doubt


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
    header = ended.rows[: ended.header_rows]
    places = (dict(zip(columns, row, strict=True)) for row in begun.rows)
    rows = [[texts.get(n, "") for n in range(len(ended.rows[0]))] for texts in places]
    if header and rows[0] == header[0]:
        begun.header_rows = max(sum(a == b for a, b in zip(header, rows, strict=False)), 1)
    elif begun.bold_header or _looks_like_header(rows[0], ended.rows[len(header) :]):
        return
    else:
        begun.header_rows = len(header) if _is_header(ended) else 0
        rows = [list(row) for row in header[: begun.header_rows]] + rows
    if len(begun.edges) < len(ended.edges):
        begun.edges = ended.edges
    begun.rows, begun.merged_columns = rows, frozenset(columns[n] for n in begun.merged_columns)
    ended.doubt, begun.doubt, begun.bold_header = [], [], ended.bold_header
    begun.merged_columns |= ended.merged_columns
    upper, lower = ended.rows[ended.header_rows :], begun.rows[begun.header_rows :]
    if upper and len(lower) > 1 and _is_rest_of_row(lower[0], upper[-1], upper + lower[1:]):
        rest = begun.rows.pop(begun.header_rows)
        upper[-1][:] = [run_on([one, other]) if other else one for one, other in zip(upper[-1], rest, strict=True)]
        del lower[0]
    for column in range(len(rows[0])) if upper and lower else ():
        if column not in begun.merged_columns or not _is_always_filled(column, upper, lower):
            break
        # The text of a merged cell that the page's end cuts stands in only one of its two parts.
        text, blank = (upper[-1][column], lower) if upper[-1][column] else (lower[0][column], upper[::-1])
        for row in blank:
            if row[column]:
                break
            row[column] = text


def _is_rest_of_row(rest: list[str], row: list[str], others: list[list[str]]) -> bool:
    """Where a page's end cuts a row, only wrapped cells go on, and columns that are always filled are not."""
    filled = [n for n, text in enumerate(rest) if text]
    if rest[0] or len(filled) * 2 > len(rest) or len(others) < 4:
        return False
    wrapped = all(row[n] and not is_number(row[n]) for n in filled)
    return wrapped and sum(not text and all(each[n] for each in others) for n, text in enumerate(rest)) > 1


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
