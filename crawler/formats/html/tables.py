"""Tells tables that lay out a page from tables of data, and fits the latter to Markdown."""

from typing import cast

from turbohtml import Element, XPath

from crawler.formats.html.measures import affordable, length, link_share
from crawler.formats.html.spares import is_remark
from crawler.formats.registry import named_file

_MAX_SPAN = 50
_MAX_REPEATED_TEXT = 200
_MAX_REPEATED_ACROSS = 80
_MAX_FOOTER = 300
_OWN_PARTS = XPath(". | caption | thead | tbody | tfoot | */tr | */tr/td | */tr/th")
_UNEVEN = (
    "[colspan], [rowspan], [align], :is(td, th)[style], tfoot, tbody ~ thead, tr + tr > th, tbody ~ * th, thead ~ * th"
)
_HEADINGS = ("h1", "h2", "h3")
_SMALL_PRINT = 'small, address, font:is([size="1"], [size^="-"]), [class*=small], [style*="small"]'


def flatten_layout_tables(body: Element, is_marked: bool) -> list[Element]:
    """Turns them into plain blocks. Where they lay out a page whose content is not marked, menus and footer go.

    Gives what they held.
    """
    tables = [table for table in body.iter_elements("table") if _is_layout(table)]
    page_length = length(body) if tables and not is_marked else 0
    layouts = [table for table in affordable(tables if page_length else ()) if length(table) * 2 > page_length]
    margins = [margin for table in layouts for margin in _take_margins(_rows(table))]
    for table in tables:
        _flatten(table)
    return margins


def square_tables(tables: list[Element]) -> None:
    """Markdown has neither spans nor short rows. A merged cell's text is repeated, so that each row reads alone."""
    for table in tables:
        rows = _rows(table)
        if _is_square(table, rows):
            continue
        grid = _grid(rows)
        if not grid or not table.text.strip():
            _flatten(table)
            continue
        table.remove("thead, tbody, tfoot, colgroup")
        table.append(body := Element("tbody"))
        for cells in grid:
            body.append(row := Element("tr"))
            row.extend(cells)  # only now, since a node that leaves its page is copied


def _is_square(table: Element, rows: list[list[Element]]) -> bool:
    return len(set(map(len, rows))) == 1 and not table.select_one(_UNEVEN) and any(table.stripped_strings)


def _rows(table: Element) -> list[list[Element]]:
    rows = table.select(":scope > * > tr") if table.find("table") else list(table.iter_elements("tr"))
    if table.select_one("tfoot, tbody ~ thead"):
        rows.sort(key=lambda row: (not row.matches("thead > tr")) + row.matches("tfoot > tr"))
    return [[cell for cell in row if isinstance(cell, Element) and cell.tag in ("td", "th")] for row in rows]


def _is_layout(table: Element) -> bool:
    if table.attr("role") == "presentation" or table.find("table") or not table.select_one("tr > * + :is(td, th)"):
        return True
    if table.select_one("thead, tr:nth-child(-n+2) > * + th:last-child"):
        return False
    cells = list(table.iter_elements(("td", "th")))
    if len(cells) > 12:
        return max(map(length, cells)) * 2 > length(table) > 600
    if table.select_one("h1, h2, h3, pre"):
        return True
    if not table.select_one("p, li, br, div"):
        return False
    if any(len(cell.select("p, li, br, div")) > 2 and link_share(cell) > 0.8 for cell in cells):
        return True
    largest = max(cells, key=length)
    return length(largest) > 400 and len(largest.select("p, li, br, div")) > 1


def _footer(rows: list[list[Element]]) -> list[Element]:
    return rows[-1] if len(rows) > 1 and _is_small_print(rows[-1]) else []


def _take_margins(rows: list[list[Element]]) -> list[Element]:
    cells = [cell for row in rows for cell in row]
    shares = {cell: link_share(cell) for cell in cells[: len(cells) - len(_footer(rows))]} if cells else {}
    if not shares:
        return []
    main = max(shares, key=lambda cell: length(cell) * (1 - shares[cell]))
    if not length(main) or (shares[main] > 0.8 and not next(main.iter_elements(_HEADINGS), None)):
        return []  # a page of links in columns
    menus = [cell for cell, share in shares.items() if cell != main and share > 0.7 and not _links_a_pdf(cell)]
    ends = [Element("p", None, list(cell)) for cell in cells if cell not in shares]
    ends = [end if is_remark(end) else Element("div", {"class": "footer"}, [end]) for end in ends]
    return [Element("div", None, list(cell)) for cell in menus] + ends


def _links_a_pdf(cell: Element) -> bool:
    return all(named_file(link.attr("href") or "") for link in cell.iter_elements("a"))


def _is_small_print(row: list[Element]) -> bool:
    total = sum(map(length, row))
    if not 0 < total <= _MAX_FOOTER or any(next(cell.iter_elements(_HEADINGS), None) for cell in row):
        return False
    small = sum(length(part) for cell in row for part in cell.select(_SMALL_PRINT))
    return small * 2 > total or any("©" in cell.text for cell in row)


def _flatten(table: Element) -> None:
    for part in cast("list[Element]", _OWN_PARTS(table)):
        part.tag = "div"


def _grid(rows: list[list[Element]]) -> list[list[Element]] | None:
    """Plain cells in rows of one length, or None where the filling would dwarf the table."""
    budget = 1000 + 10 * sum(map(len, rows))
    grid: list[list[Element | str]] = []
    hanging: dict[int, tuple[int, str]] = {}  # by column: the last row that a cell reaches, and its text
    begun: set[int] = set()  # the columns in which a cell begins
    for number, cells in enumerate(rows):
        line: list[Element | str] = []
        for cell in (*cells, None):
            while (above := hanging.get(len(line))) and above[0] >= number:
                line.append(above[1])
            if cell is None:
                break
            width, height = _span(cell, "colspan"), _span(cell, "rowspan")
            text = cell.to_text()[:_MAX_REPEATED_TEXT] if width * height > 1 else ""
            beside = text if len(text) <= _MAX_REPEATED_ACROSS and (line or len(cells) > 1) else ""
            if height > 1:
                hanging |= dict.fromkeys(range(len(line), len(line) + width), (number + height - 1, beside))
                hanging[len(line)] = number + height - 1, text
            begun.add(len(line))
            line += [cell, *[beside] * (width - 1)]
        if (budget := budget - len(line)) < 0:
            return None
        if cells:
            grid.append(line)
    return _filled(grid, sorted(begun), budget)


def _filled(grid: list[list[Element | str]], columns: list[int], budget: int) -> list[list[Element]] | None:
    widest = max(map(len, grid), default=0)
    if sum(widest - len(line) for line in grid) > budget:
        return None
    return [[_plain_cell(line[n] if n < len(line) else "") for n in columns] for line in grid]


def _span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()[:4]
    return min(max(int(value), 1), _MAX_SPAN) if value.isdecimal() else 1


def _plain_cell(source: Element | str) -> Element:
    if isinstance(source, str):
        cell = Element("td")
        cell.text = source
        return cell
    source.tag = "td"
    source.attrs.clear()
    return source
