"""The sheets of an OpenDocument spreadsheet. The file has each cell's text as it was shown."""

import re
from collections.abc import Iterator

from crawler.formats.office.inlines import joined, linked
from crawler.formats.office.odf import CONTENT, DRAW, OFFICE, STYLE, TABLE, TEXT, hiding_styles, scrub
from crawler.formats.office.package import Element, Package, attribute
from crawler.formats.office.sheets import Budget, Sheet

_SHEET, _ROW, _COLUMN, _CELL = (f"{TABLE}{name}" for name in ("table", "table-row", "table-column", "table-cell"))
_STYLES = f"{OFFICE}automatic-styles"
_BLANKS = (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")
_VALUES = [f"{OFFICE}{name}" for name in ("string-value", "date-value", "time-value", "boolean-value", "value")]
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+)S")


def read_ods(package: Package) -> Iterator[Sheet]:
    styles = list(package.xml("styles.xml").iterfind(f"{OFFICE}styles/{STYLE}style"))
    hiding, budget = hiding_styles(styles), Budget()
    sheet, row, column, shown = Sheet(""), 0, 0, None
    for element in package.stream(CONTENT, _STYLES, _SHEET, _ROW, _COLUMN):
        if element.tag == _STYLES:
            hiding = hiding_styles(styles + list(element))
            continue
        tables = list(element.iterancestors(_SHEET))
        if len(tables) > (element.tag != _SHEET):  # a table in a drawing
            continue
        if element.tag == _SHEET:
            sheet.name = element.get(f"{TABLE}name", "")
            yield sheet
            sheet, row, column, shown = Sheet(""), 0, 0, None
            continue
        if shown is None:
            shown = bool(tables) and tables[0].get(f"{TABLE}style-name") not in hiding
        if element.tag == _COLUMN:
            start, column = column, column + _count(element, "number-columns-repeated")
            if _is_hidden(element):
                sheet.hidden_columns.add(start, column)
        elif shown:
            start, row = row, row + _count(element, "number-rows-repeated")
            if _is_hidden(element):
                sheet.hidden_rows.add(start, row)
            _read_row(element, range(start, row), sheet, hiding, budget)


def _read_row(row: Element, numbers: range, sheet: Sheet, hiding: set[str], budget: Budget) -> None:
    column = 0
    for cell in row:
        start, column = column, column + _count(cell, "number-columns-repeated")
        if cell.tag != _CELL or not (text := _text(cell, hiding)):
            continue
        copies = len(numbers) * (column - start)
        budget.spend(copies, copies * len(text))
        for number in numbers:
            for place in range(start, column):
                sheet.texts[number, place] = text
        height, width = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
        if height > 1 or width > 1:
            sheet.merges[numbers.start, start] = numbers.start + height, start + width


def _text(cell: Element, hiding: set[str]) -> str:
    if not len(cell):  # some libraries write only the value
        value = next(filter(None, map(cell.get, _VALUES)), "")
        if time := _DURATION.fullmatch(value):
            return ":".join(part.zfill(2) for part in time.groups()).removesuffix(":00")
        return joined([value]).strip()
    if len(cell) > 1 or len(cell[0]) or hiding:
        scrub(cell, hiding)
    return " ".join(
        joined([piece for line in cell.iterchildren(f"{TEXT}p") for piece in (*_pieces(line), " ")]).split()
    )


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag in _BLANKS:
            yield " "
        elif child.tag == f"{TEXT}a":
            yield from linked("".join(_pieces(child)), attribute(child, "href") or "")
        elif isinstance(child.tag, str) and not child.tag.startswith(DRAW):
            yield from _pieces(child)
        yield child.tail or ""


def _count(element: Element, name: str) -> int:
    return max(int(element.get(TABLE + name, "1")), 1)


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"
