"""The sheets of an Excel 97 to 2003 workbook, with values as their number formats show them."""

from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import Any

import xlrd

from crawler.formats.office.inlines import Run, cell_text, styled_cell
from crawler.formats.office.numbers import BUILT_IN, CellFormats
from crawler.formats.office.sheets import Budget, Sheet


def read_xls(body: bytes) -> Iterator[Sheet]:
    # Its notes would go to standard output, which carries the sandbox's replies.
    book = xlrd.open_workbook(file_contents=body, logfile=StringIO(), formatting_info=True, ragged_rows=True)
    own = {number: each.format_str or "" for number, each in book.format_map.items()}
    # For the short date, xlrd supplies the American format. Excel shows that of the reader's system.
    codes = [BUILT_IN[key] if (key := style.format_key) in (14, 22) else own.get(key, "") for style in book.xf_list]
    sheets = [each for each in book.sheets() if not each.visibility]
    words = (value for each in sheets for row in range(min(each.nrows, 200)) for value in each.row_values(row))
    formats, budget = CellFormats(bool(book.datemode), [word for word in words if isinstance(word, str)]), Budget()
    for source in sheets:
        yield _sheet(source, codes, formats, budget)


def _sheet(source: Any, codes: list[str], formats: CellFormats, budget: Budget) -> Sheet:
    sheet, fonts = Sheet(source.name), source.book.font_list
    struck_fonts = {at for at, font in enumerate(fonts) if font.struck_out}
    striking = {at for at, style in enumerate(source.book.xf_list) if style.font_index in struck_fonts}
    for row in range(source.nrows):
        for column, (kind, value) in enumerate(zip(source.row_types(row), source.row_values(row), strict=True)):
            if value == "":
                continue
            style = source.cell_xf_index(row, column)
            shown = _shown(kind, value, codes[style] if style < len(codes) else "", formats)
            changes = source.rich_text_runlist_map.get((row, column), []) if shown == value else []
            is_styled = changes or style in striking
            if text := styled_cell(_runs(shown, changes, fonts), style in striking) if is_styled else cell_text(shown):
                budget.spend(1, len(text))
                sheet.texts[row, column] = text
    for link in source.hyperlink_list:
        if link.type == "url":
            sheet.link((link.frowx, link.fcolx), link.url_or_path)
    _add_shape(sheet, source)
    return sheet


def _add_shape(sheet: Sheet, source: Any) -> None:
    sheet.merges = {(top, left): (bottom, right) for top, bottom, left, right in source.merged_cells}
    for row in sorted(row for row, line in source.rowinfo_map.items() if line.hidden):
        sheet.hidden_rows.add(row, row + 1)
    for column in sorted(column for column, line in source.colinfo_map.items() if line.hidden or not line.width):
        sheet.hidden_columns.add(column, column + 1)


def _runs(text: str, changes: list[tuple[int, int]], fonts: list[Any]) -> Iterator[Run]:
    """Each change is the place at which a font takes over."""
    for (start, font), (end, _) in pairwise([(0, -1), *changes, (len(text), -1)]):
        if 0 <= font < len(fonts):
            yield Run(text[start:end], bool(fonts[font].struck_out), fonts[font].escapement == 1)
        else:
            yield Run(text[start:end])


def _shown(kind: int, value: Any, code: str, formats: CellFormats) -> str:
    if kind == xlrd.XL_CELL_TEXT:
        return formats.text(value, code)
    if kind == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if value else "FALSE"
    if kind == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(value, ""))
    return formats.number(value, code)
