"""The sheets of an OpenDocument spreadsheet. The file has each cell's text as it was shown."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from crawler.formats.office.inlines import cell_text, joined, linked, paragraph, struck
from crawler.formats.office.odf import CONTENT, DRAW, OFFICE, TABLE, TEXT, Styles, named_styles, scrub
from crawler.formats.office.package import Element, Package, attribute
from crawler.formats.office.sheets import Budget, Sheet

_SHEET, _ROW, _COLUMN, _CELL = (f"{TABLE}{name}" for name in ("table", "table-row", "table-column", "table-cell"))
_STYLES, _SHAPES = f"{OFFICE}automatic-styles", f"{TABLE}shapes"
_BLANKS = (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")
_VALUES = [f"{OFFICE}{name}" for name in ("string-value", "date-value", "time-value", "boolean-value", "value")]
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+)S")


def read_ods(package: Package) -> Iterator[Sheet]:
    styles, budget = Styles(named_styles(package)), Budget()
    sheet, row, column, shown = Sheet(""), 0, 0, None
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
            sheet, row, column, shown = Sheet(""), 0, 0, None
            continue
        if shown is None:
            shown = bool(tables) and tables[0].get(f"{TABLE}style-name") not in styles.hiding
        if element.tag == _COLUMN:
            start, column = column, column + _count(element, "number-columns-repeated")
            if _is_hidden(element):
                sheet.hidden_columns.add(start, column)
        elif shown and element.tag == _SHAPES:
            scrub(element, styles)
            sheet.boxes += _boxes(element, styles)
        elif shown:
            start, row = row, row + _count(element, "number-rows-repeated")
            if _is_hidden(element):
                sheet.hidden_rows.add(start, row)
            _read_row(element, range(start, row), sheet, styles, budget)


def _read_row(row: Element, numbers: range, sheet: Sheet, styles: Styles, budget: Budget) -> None:
    column = 0
    for cell in row:
        start, column = column, column + _count(cell, "number-columns-repeated")
        if cell.tag != _CELL:
            continue
        if len(cell) and (len(cell) > 1 or len(cell[0]) or styles.hiding):
            scrub(cell, styles)
            if not (_is_hidden(row) or sheet.hidden_columns.first_outside(start) != start):
                sheet.boxes += _boxes(cell, styles)
        if not (text := _text(cell, styles)):
            continue
        copies = len(numbers) * (column - start)
        budget.spend(copies, copies * len(text))
        for number in numbers:
            for place in range(start, column):
                sheet.texts[number, place] = text
        height, width = _count(cell, "number-rows-spanned"), _count(cell, "number-columns-spanned")
        if height > 1 or width > 1:
            sheet.merges[numbers.start, start] = numbers.start + height, start + width


def _text(cell: Element, styles: Styles) -> str:
    if not len(cell):  # some libraries write only the value
        value = next(filter(None, map(cell.get, _VALUES)), "")
        if time := _DURATION.fullmatch(value):
            return ":".join(part.zfill(2) for part in time.groups()).removesuffix(":00")
        return joined([value]).strip()
    is_struck = styles.striking.get(cell.get(f"{TABLE}style-name", ""), False)
    text = " ".join(filter(None, (_line(line, styles, is_struck) for line in cell.iterchildren(f"{TEXT}p"))))
    return text or "0" * (cell.get(f"{OFFICE}value") in ("0", "0.0"))  # pandas writes no text for a zero


def _boxes(anchor: Element, styles: Styles) -> Iterator[str]:
    for shape in anchor.iterchildren(f"{DRAW}*"):
        yield from filter(None, (paragraph(_line(line, styles, False)) for line in shape.iter(f"{TEXT}p")))


def _line(line: Element, styles: Styles, is_struck: bool) -> str:
    if not len(line) and not is_struck:
        return cell_text(line.text or "")
    pieces: list[str] = []
    for through, group in groupby(_pieces(line, styles, is_struck), itemgetter(1)):
        texts = [text for text, _ in group]
        pieces += struck(texts) if through else texts
    return " ".join(joined(pieces).split())


def _pieces(element: Element, styles: Styles, is_struck: bool) -> Iterator[tuple[str, bool]]:
    is_struck = styles.striking.get(element.get(f"{TEXT}style-name", ""), is_struck)
    yield element.text or "", is_struck
    for child in element:
        if child.tag in _BLANKS:
            yield " ", is_struck
        elif child.tag == f"{TEXT}a":
            label = "".join(text for text, _ in _pieces(child, styles, is_struck))
            yield from ((piece, is_struck) for piece in linked(label, attribute(child, "href") or ""))
        elif isinstance(child.tag, str) and not child.tag.startswith(DRAW):
            yield from _pieces(child, styles, is_struck)
        yield child.tail or "", is_struck


def _count(element: Element, name: str) -> int:
    return max(int(element.get(TABLE + name, "1")), 1)


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"
