"""The sheets of an Excel 2003 XML file, which web applications export under the name .xls."""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

from crawler.formats.office.inlines import cell_of, cell_text, link_pieces
from crawler.formats.office.numbers import BUILT_IN, CellFormats
from crawler.formats.office.package import Element, local_name, stream
from crawler.formats.office.sheets import Budget, Sheet

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_ROOT = re.compile(rb"<(?:\w+:)?Workbook\s")
_NAMED_FORMATS = {
    "General Date": 22, "Short Date": 14, "Medium Date": 15, "Long Date": 14, "Short Time": 20, "Medium Time": 18,
    "Long Time": 19, "Fixed": 2, "Standard": 4, "Currency": 4, "Euro Currency": 4, "Percent": 10, "Scientific": 11,
    "General Number": 0, "Yes/No": 0, "True/False": 0, "On/Off": 0,
}  # fmt: skip


def is_excel_xml(head: bytes) -> bool:
    return _ROOT.search(head) is not None


def read_excel_xml(body: bytes) -> Iterator[Sheet]:
    formats, budget, codes = CellFormats(False, []), Budget(), {}
    sheet, row, column, striking = Sheet(""), 0, 0, set()
    for element in stream(BytesIO(body), *(_SS + name for name in ("Style", "Column", "Row", "Worksheet"))):
        match local_name(element):
            case "Style":
                code = "".join(each.get(f"{_SS}Format", "") for each in element.iter(f"{_SS}NumberFormat"))
                codes[element.get(f"{_SS}ID")] = (
                    BUILT_IN.get(_NAMED_FORMATS[code], "") if code in _NAMED_FORMATS else code
                )
                if element.find(f"{_SS}Font[@{_SS}StrikeThrough='1']") is not None:
                    striking.add(element.get(f"{_SS}ID"))
            case "Column":
                start, column = _place(element, column, "Span")
                if element.get(f"{_SS}Hidden") == "1":
                    sheet.hidden_columns.add(start, column)
            case "Row":
                start, row = _place(element, row, "Span")
                if element.get(f"{_SS}Hidden") == "1":
                    sheet.hidden_rows.add(start, row)
                right = 0
                for cell in element.iterfind(f"{_SS}Cell"):
                    left, right = _place(cell, right, "MergeAcross")
                    style = cell.get(f"{_SS}StyleID")
                    if text := _text(cell, codes.get(style, ""), formats, style in striking):
                        budget.spend(1, len(text))
                        sheet.texts[start, left] = text
                        if (down := int(cell.get(f"{_SS}MergeDown", "0"))) or right > left + 1:
                            sheet.merges[start, left] = start + 1 + down, right
            case _:
                sheet.name = element.get(f"{_SS}Name", "")
                if element.findtext("{*}WorksheetOptions/{*}Visible") in (None, "SheetVisible"):
                    yield sheet
                sheet, row, column = Sheet(""), 0, 0


def _place(element: Element, next_free: int, span: str) -> tuple[int, int]:
    start = int(element.get(f"{_SS}Index", next_free + 1)) - 1
    return start, start + 1 + int(element.get(_SS + span, "0"))


def _text(cell: Element, code: str, formats: CellFormats, is_struck: bool) -> str:
    if (data := cell.find(f"{_SS}Data")) is None:
        return ""
    value = "".join(map(str, data.itertext()))
    match data.get(f"{_SS}Type"):
        case "Number":
            with suppress(ValueError):
                value = formats.number(float(value), code)
        case "DateTime":
            value = formats.iso_date(value.replace("1899-12-31", "1899-12-30"), code)  # how it stores a time alone
        case "Boolean":
            value = "TRUE" if value == "1" else "FALSE"
    url = cell.get(f"{_SS}HRef", "")
    return cell_of(link_pieces([(value, is_struck)], url)) if url or is_struck else cell_text(value)
