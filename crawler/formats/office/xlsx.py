"""The sheets of an Excel workbook, with values as their number formats show them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from crawler.formats.office.inlines import Run, cell_of, cell_text, link_pieces, paragraph, styled_cell
from crawler.formats.office.numbers import BUILT_IN, CellFormats
from crawler.formats.office.ooxml import drop_hidden_shapes, is_on, main_part, part_link
from crawler.formats.office.package import Element, Package, attribute, drop, local_name
from crawler.formats.office.sheets import Budget, Place, Sheet

_ON = ("1", "true")
_DIGITS = "0123456789"
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LINK_FORMULA = re.compile(r'HYPERLINK\("([^"]+)"(?:[,;] *"([^"]*)"\)|[,;)])')

_String = str | list[Run]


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
        fonts = {str(at) for at, font in enumerate(styles.iterfind("{*}fonts/*")) if is_on(font, "{*}strike")}
        cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        self._striking = {str(at) for at, style in cell_styles if style.get("fontId") in fonts}
        since_1904 = attribute(package.xml(main).find("{*}workbookPr"), "date1904") in _ON
        self._formats = CellFormats(since_1904, [each for each in self._strings if isinstance(each, str)])
        # Libraries do not calculate. They store 0 for each formula, and ask Excel to work it out.
        self._is_stale = attribute(package.xml(main).find("{*}calcPr"), "fullCalcOnLoad") in _ON

    def sheet(self, name: str, part: str) -> Sheet:
        sheet, row = Sheet(name), -1
        links = self._package.relations(part)
        for element in self._package.stream(part, "{*}row", "{*}col", "{*}mergeCell", "{*}hyperlink"):
            match local_name(element):
                case "row":
                    row = int(element.get("r", row + 2)) - 1
                    if element.get("hidden") in _ON or element.get("ht") == "0":
                        sheet.hidden_rows.add(row, row + 1)
                    self._read_row(element, row, sheet)
                case "col" if element.get("hidden") in _ON or element.get("width") == "0":
                    sheet.hidden_columns.add(int(element.get("min", "1")) - 1, int(element.get("max", "1")))
                case "mergeCell":
                    first, (bottom, right) = _corners(element)
                    sheet.merges[first] = bottom + 1, right + 1
                case "hyperlink" if part_link(element) in links:
                    sheet.link(_corners(element)[0], links[part_link(element)][1])
        sheet.boxes += self._boxes(self._package.related(part, "drawing"))
        return sheet

    def _boxes(self, drawing: str) -> Iterator[str]:
        root = self._package.xml(drawing)
        drop(root.findall(".//{*}Fallback"))
        drop_hidden_shapes(root, "{*}cNvPr", depth=2)
        for line in root.iterfind(".//{*}txBody/{*}p"):
            pieces = (each.text or " " for each in line.iter("{*}t", "{*}br"))
            yield from filter(None, [paragraph(cell_text("".join(pieces)))])

    def _read_row(self, cells: Element, row: int, sheet: Sheet) -> None:
        column, count, characters = -1, 0, 0
        for cell in cells:
            column = _column(name.rstrip(_DIGITS)) if (name := cell.get("r")) else column + 1
            if len(cell) and (text := self._text(cell)):
                sheet.texts[row, column] = text
                count, characters = count + 1, characters + len(text)
        self._budget.spend(count, characters)

    def _text(self, cell: Element) -> str:
        kind, style = cell.get("t", "n"), cell.get("s", "0")
        (value, formula), code = self._stored(cell, kind), self._codes.get(style, "")
        if isinstance(value, list):
            return styled_cell(value, style in self._striking) if self._formats.text(" ", code) else ""
        text = self._shown(value, kind, code) if value else ""
        if formula and (link := _LINK_FORMULA.match(formula)):
            return cell_of(link_pieces([(text or link[2] or link[1], style in self._striking)], link[1]))
        return styled_cell([Run(text)], True) if style in self._striking else cell_text(text)

    def _stored(self, cell: Element, kind: str) -> tuple[_String, str | None]:
        """Its value and its formula."""
        value: _String = ""
        formula: str | None = None
        for child in cell:
            if child.tag.endswith("}v"):
                value = child.text or ""
            elif child.tag.endswith("}is"):
                value = _string(child)
            elif child.tag.endswith("}f"):
                formula = child.text or ""
        if formula is not None and value == "0" and self._is_stale:
            value = ""
        if kind == "s" and value and isinstance(value, str):
            value = self._strings[int(value)]
        return value, formula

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
        return self._formats.text(value, code)


def _string(item: Element) -> _String:
    """Without the phonetic guides, which lie in elements of another name."""
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return _unescaped(item[0].text or "")
    runs = [_run(each) for each in (item, *item.iterfind("{*}r")) if each.findtext("{*}t")]
    return runs if any(run != Run(run.text) for run in runs) else "".join(run.text for run in runs)


def _run(run: Element) -> Run:
    text = _unescaped(run.findtext("{*}t") or "")
    if (font := run.find("{*}rPr")) is None:
        return Run(text)
    return Run(text, is_on(font, "{*}strike"), attribute(font.find("{*}vertAlign"), "val") == "superscript")


def _unescaped(text: str) -> str:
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
