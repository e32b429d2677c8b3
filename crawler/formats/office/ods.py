"""The sheets of an OpenDocument spreadsheet. The file has each cell's text as it was shown."""

import re
from collections.abc import Iterator

from crawler.formats.office.inlines import Piece, cell_of, cell_text, joined, link_pieces, paragraph
from crawler.formats.office.odf import CONTENT, DRAW, OFFICE, TABLE, TEXT, Styles, named_styles, scrub
from crawler.formats.office.package import Element, Package, attribute
from crawler.formats.office.sheets import Budget, Ranges, Sheet

_SHEET, _ROW, _COLUMN, _CELL = (f"{TABLE}{name}" for name in ("table", "table-row", "table-column", "table-cell"))
_STYLES, _SHAPES = f"{OFFICE}automatic-styles", f"{TABLE}shapes"
_DEFAULT_STYLE = f"{TABLE}default-cell-style-name"  # of a row or a column, for its cells that name none
_BLANKS = (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")
_VALUES = [f"{OFFICE}{name}" for name in ("string-value", "date-value", "time-value", "boolean-value", "value")]
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+)S")


def read_ods(package: Package) -> Iterator[Sheet]:
    styles, budget = Styles(named_styles(package)), Budget()
    sheet, row, column, shown, struck_columns = Sheet(""), 0, 0, None, Ranges()
    for element in package.stream(CONTENT, _STYLES, _SHEET, _ROW, _COLUMN, _SHAPES):
        if element.tag == _STYLES:
            styles = Styles(named_styles(package) + list(element))
            continue
        tables = list(element.iterancestors(_SHEET))
        if len(tables) > (element.tag != _SHEET):  # a table in a drawing
            continue
        if element.tag == _SHEET:
            sheet.name = element.get(f"{TABLE}name", "")
            yield sheet
            sheet, row, column, shown, struck_columns = Sheet(""), 0, 0, None, Ranges()
            continue
        if shown is None:
            shown = bool(tables) and tables[0].get(f"{TABLE}style-name") not in styles.hiding
        if element.tag == _COLUMN:
            start, column = column, column + _count(element, "number-columns-repeated")
            if _is_hidden(element):
                sheet.hidden_columns.add(start, column)
            if styles.striking.get(element.get(_DEFAULT_STYLE, "")):
                struck_columns.add(start, column)
        elif shown and element.tag == _SHAPES:
            scrub(element, styles)
            sheet.boxes += _boxes(element, styles)
        elif shown:
            start, row = row, row + _count(element, "number-rows-repeated")
            if _is_hidden(element):
                sheet.hidden_rows.add(start, row)
            _read_row(element, range(start, row), sheet, styles, struck_columns, budget)


def _read_row(
    row: Element, numbers: range, sheet: Sheet, styles: Styles, struck_columns: Ranges, budget: Budget
) -> None:
    column = 0
    for cell in row:
        start, column = column, column + _count(cell, "number-columns-repeated")
        if cell.tag != _CELL:
            continue
        if len(cell) and (len(cell) > 1 or len(cell[0]) or styles.hiding):
            scrub(cell, styles)
            if not (_is_hidden(row) or start in sheet.hidden_columns):
                sheet.boxes += _boxes(cell, styles)
        style = cell.get(f"{TABLE}style-name") or row.get(_DEFAULT_STYLE)
        if not (text := _text(cell, styles, styles.striking.get(style, False) if style else start in struck_columns)):
            continue
        copies = len(numbers) * (column - start)
        budget.spend(copies, copies * len(text))
        for number in numbers:
            for place in range(start, column):
                sheet.texts[number, place] = text
        height, width = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
        if height > 1 or width > 1:
            sheet.merges[numbers.start, start] = numbers.start + height, start + width


def _text(cell: Element, styles: Styles, is_struck: bool) -> str:
    if not len(cell):  # some libraries write only the value
        value = next(filter(None, map(cell.get, _VALUES)), "")
        if time := _DURATION.fullmatch(value):
            return ":".join(part.zfill(2) for part in time.groups()).removesuffix(":00")
        return joined([value]).strip()
    text = " ".join(filter(None, (_line(line, styles, is_struck) for line in cell.iterchildren(f"{TEXT}p"))))
    return text or "0" * (cell.get(f"{OFFICE}value") in ("0", "0.0"))  # pandas writes no text for a zero


def _boxes(anchor: Element, styles: Styles) -> Iterator[str]:
    for shape in anchor.iterchildren(f"{DRAW}*"):
        yield from filter(None, (paragraph(_line(line, styles, False)) for line in shape.iter(f"{TEXT}p")))


def _line(line: Element, styles: Styles, is_struck: bool) -> str:
    if not len(line) and not is_struck:
        return cell_text(line.text or "")
    return cell_of(_pieces(line, styles, is_struck))


def _pieces(element: Element, styles: Styles, is_struck: bool) -> Iterator[Piece]:
    is_struck = styles.striking.get(element.get(f"{TEXT}style-name", ""), is_struck)
    yield element.text or "", is_struck
    for child in element:
        if child.tag in _BLANKS:
            yield " ", is_struck
        elif child.tag == f"{TEXT}a":
            yield from link_pieces(_pieces(child, styles, is_struck), attribute(child, "href") or "")
        elif isinstance(child.tag, str) and not child.tag.startswith(DRAW):
            yield from _pieces(child, styles, is_struck)
        yield child.tail or "", is_struck


def _count(element: Element, name: str) -> int:
    return max(int(element.get(TABLE + name, "1")), 1)


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"
