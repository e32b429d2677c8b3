"""A cancelled text must read as cancelled, wherever the file keeps that style."""

from tests.office_files import SHEET, WORD, archive, make_ods, make_xlsx, read_file, relations

RELATION = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'


def links(**targets):
    return relations(**targets).replace(" Target=", ' TargetMode="External" Target=')


def test_the_struck_part_of_a_link():
    old, new = "<w:r><w:rPr><w:strike/></w:rPr><w:t>3 May</w:t></w:r>", "<w:r><w:t>5 May</w:t></w:r>"
    lines = (f'<w:p><w:hyperlink r:id="hyperlink">{runs}</w:hyperlink></w:p>' for runs in (old, old + new))
    parts = {
        "_rels/.rels": relations(officeDocument="word/document.xml"),
        "word/document.xml": f"<w:document {WORD} {RELATION}><w:body>{''.join(lines)}</w:body></w:document>",
        "word/_rels/document.xml.rels": links(hyperlink="https://a.test/"),
    }
    assert read_file(archive(parts)).text.split("\n\n") == [
        "~~[3 May](https://a.test/)~~",
        "~~[3 May](https://a.test/)~~[5 May](https://a.test/)",
    ]


def test_struck_cells_with_links():
    cells = '<c s="1" t="str"><f>HYPERLINK("https://a.test/","A")</f><v>A</v></c>'
    cells += '<c s="1" t="str"><v>B</v></c><c s="1" t="str"><v>C</v></c>'
    linked = f'<hyperlinks {RELATION}><hyperlink ref="B1" r:id="web"/><hyperlink ref="C1" r:id="file"/></hyperlinks>'
    styles = '<fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs>'
    parts = {
        "xl/styles.xml": f"<styleSheet {SHEET}>{styles}</styleSheet>",
        "xl/_rels/sheet.xml.rels": links(web="https://b.test/", file="other.xlsx"),
    }
    text = read_file(make_xlsx(f"<sheetData><row>{cells}</row></sheetData>{linked}", parts=parts)).text
    assert "| ~~[A](https://a.test/)~~ | [~~B~~](https://b.test/) | ~~C~~ |" in text


def test_a_cell_of_opendocument_takes_the_style_of_its_row_or_else_its_column():
    """LibreOffice gives a column the style that most of its cells have."""
    style = '<style:style style:name="out"><style:text-properties style:text-line-through-style="solid"/></style:style>'

    def row(texts, of_row="", of_cells=""):
        cells = "".join(f"<table:table-cell {of_cells}><text:p>{text}</text:p></table:table-cell>" for text in texts)
        return f"<table:table-row {of_row}>{cells}</table:table-row>"

    struck, plain = (f'table:default-cell-style-name="{name}"' for name in ("out", "Default"))
    columns = f"<table:table-column/><table:table-column {struck}/>"
    rows = row("ab", of_cells='table:style-name="Default"') + row("cd") + row("ef", struck) + row("gh", plain)
    assert read_file(make_ods(columns + rows, style)).text.split("\n")[2:] == [
        *("| a | b |", "| --- | --- |"),
        *("| c | ~~d~~ |", "| ~~e~~ | ~~f~~ |", "| g | h |"),
    ]


def test_a_struck_cell_of_excel_xml():
    style = '<Styles><Style ss:ID="out"><Font ss:StrikeThrough="1"/></Style></Styles>'
    cells = '<Cell ss:StyleID="out"><Data>old</Data></Cell><Cell><Data>new</Data></Cell>'
    space = '"urn:schemas-microsoft-com:office:spreadsheet"'
    book = f"<Workbook xmlns={space} xmlns:ss={space}>{style}<Worksheet><Row>{cells}</Row></Worksheet></Workbook>"
    assert "| ~~old~~ | new |" in read_file(book.encode(), "xls").text
