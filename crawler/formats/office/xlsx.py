"""The sheets of an Excel workbook, with values as their number formats show them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from crawler.formats.office.inlines import cell_text, joined, linked
from crawler.formats.office.numbers import BUILT_IN, CellFormats
from crawler.formats.office.ooxml import main_part, part_link
from crawler.formats.office.package import Element, Package, local_name
from crawler.formats.office.sheets import Budget, Place, Sheet
from crawler.text.markup import plain_text

_ON = ("1", "true")
_DIGITS = "0123456789"
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"[,;)]')


def read_xlsx(package: Package) -> Iterator[Sheet]:
    main = main_part(package)
    workbook, parts = package.xml(main), package.relations(main)
    reader = _Reader(package, main)
    for entry in workbook.iterfind("{*}sheets/{*}sheet"):
        kind, part = parts.get(part_link(entry), ("", ""))
        if kind == "worksheet" and entry.get("state", "visible") == "visible":
            yield reader.sheet(entry.get("name", ""), part)


class _Reader:
    def __init__(self, package: Package, main: str) -> None:
        self._package, self._budget = package, Budget()
        shared = package.related(main, "sharedStrings")
        self._strings = [_string(each) for each in package.stream(shared, "{*}si")] if shared in package else []
        styles = package.xml(package.related(main, "styles"))
        own = {int(each.get("numFmtId", "0")): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
        numbers = (int(style.get("numFmtId", "0")) for style in styles.iterfind("{*}cellXfs/{*}xf"))
        self._codes = {str(at): own.get(number) or BUILT_IN.get(number, "") for at, number in enumerate(numbers)}
        since_1904 = any(each.get("date1904") in _ON for each in package.xml(main).iterfind("{*}workbookPr"))
        self._formats = CellFormats(since_1904, self._strings)

    def sheet(self, name: str, part: str) -> Sheet:
        sheet, row = Sheet(name), -1
        links = self._package.relations(part)
        for element in self._package.stream(part, "{*}row", "{*}col", "{*}mergeCell", "{*}hyperlink"):
            match local_name(element):
                case "row":
                    row = int(element.get("r", row + 2)) - 1
                    if element.get("hidden") in _ON:
                        sheet.hidden_rows.add(row, row + 1)
                    self._read_row(element, row, sheet)
                case "col" if element.get("hidden") in _ON:
                    sheet.hidden_columns.add(int(element.get("min", "1")) - 1, int(element.get("max", "1")))
                case "mergeCell":
                    first, (bottom, right) = _corners(element)
                    sheet.merges[first] = bottom + 1, right + 1
                case "hyperlink" if (place := _corners(element)[0]) in sheet.texts and part_link(element) in links:
                    sheet.texts[place] = joined(linked(plain_text(sheet.texts[place]), links[part_link(element)][1]))
        return sheet

    def _read_row(self, cells: Element, row: int, sheet: Sheet) -> None:
        column, count, characters = -1, 0, 0
        for cell in cells:
            column = _column(name.rstrip(_DIGITS)) if (name := cell.get("r")) else column + 1
            if len(cell) and (text := self._text(cell)):
                sheet.texts[row, column] = text
                count, characters = count + 1, characters + len(text)
        self._budget.spend(count, characters)

    def _text(self, cell: Element) -> str:
        value = formula = ""
        for child in cell:
            if child.tag.endswith("}v"):
                value = child.text or ""
            elif child.tag.endswith("}is"):
                value = _string(child)
            elif child.tag.endswith("}f"):
                formula = child.text or ""
        text = self._shown(value, cell.get("t", "n"), self._codes.get(cell.get("s", "0"), "")) if value else ""
        if formula and (link := _LINK_FORMULA.match(formula)):
            return joined(linked(text, link[1])).strip()
        return cell_text(text)

    def _shown(self, value: str, kind: str, code: str) -> str:
        match kind:
            case "n":
                try:
                    return self._formats.number(float(value), code)
                except ValueError:
                    return value
            case "d":
                return self._formats.iso_date(value, code)
            case "b":
                return "TRUE" if value in _ON else "FALSE"
            case "s":
                value = self._strings[int(value)]
        return self._formats.text(value, code)


def _string(item: Element) -> str:
    """Without the phonetic guides, which lie in elements of another name."""
    texts = (
        [item[0]] if len(item) == 1 and item[0].tag.endswith("}t") else item.findall("{*}t") + item.findall("{*}r/{*}t")
    )
    text = "".join(each.text or "" for each in texts)
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


def _corners(element: Element) -> tuple[Place, Place]:
    names = element.get("ref", "A1").replace("$", "").split(":")
    return _place(names[0]), _place(names[-1])


def _place(name: str) -> Place:
    letters = name.rstrip(_DIGITS)
    return int(name[len(letters) :] or 1) - 1, _column(letters)


@lru_cache(maxsize=2**14)
def _column(letters: str) -> int:
    number = 0
    for letter in letters[:3].upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
