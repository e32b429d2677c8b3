import struct
from datetime import UTC, datetime
from io import BytesIO

import pytest
from olefile import OleFileIO

from crawler.formats.errors import NotADocument, Unreadable
from tests.office_files import ODF, archive, make_docx, make_epub, make_ods, make_xlsx, read_file, relations, sample

TIMETABLE = """\
| Ημέρα | Πρωί | Βράδυ |
| --- | --- | --- |
| Δευτέρα | Δίκτυα | Σήματα |
| Δευτέρα | Εργαστήριο | Εργαστήριο |"""

NOTICE = rf"""# Ανακοίνωση

Προθεσμία: 20 Μαΐου.[^1]

Δείτε [η αίτηση](https://example.org/form) για την αίθουσα ~~Β1~~ Β2.

\# \<b>όχι\</b> \[α](β)

1. Πρώτα
   - a. Μέσα
2. Έπειτα

{TIMETABLE}

Τέλος στις 9³⁰.

[^1]: Χωρίς παράταση."""

EXAMS = """\
## Εξετάσεις

Πρόγραμμα Ιανουαρίου

| Ημέρα | Ώρα | Τέλη |
| --- | --- | --- |
| Δευτέρα 18/1/2027 | 09:30 | 1,234.50 € |
| Δευτέρα 18/1/2027 | ~~12:30~~ | ~~5 €~~ Δωρεάν ως τις 9³⁰ |
| Τρίτη 19/1/2027 | 09:30 | [η αίτηση](https://example.org/form) |

Μακρινή σημείωση"""

SAMPLES = [
    *((f"notice.{format}", "Οδηγίες εγγραφής", NOTICE) for format in ("docx", "doc", "odt", "rtf")),
    *((f"exams.{format}", "Εξετάσεις χειμώνα", EXAMS) for format in ("xlsx", "xls", "ods")),
    *(
        (f"talk.{format}", "Υποδοχή πρωτοετών", f"## Καλώς ήρθατε\n\nΗ εβδομάδα μας\n\n## Ωράριο\n\n{TIMETABLE}")
        for format in ("pptx", "ppt", "odp")
    ),
]
NAMES = [name for name, _, _ in SAMPLES]


def patched(name: str, stream: str, at: int, new: bytes) -> bytes:
    with OleFileIO(copy := BytesIO(sample(name))) as file:
        old = file.openstream(stream).read()
        file.write_stream(stream, old[:at] + new + old[at + len(new) :])
        return copy.getvalue()


def claiming_gigabytes(body: bytes) -> bytes:
    at = body.rindex(b"PK\x01\x02") + 24
    return body[:at] + struct.pack("<I", 3 * 2**30) + body[at + 4 :]


@pytest.mark.parametrize(("name", "title", "text"), SAMPLES, ids=NAMES)
def test_each_format_gives_what_is_shown_and_nothing_secret(name, title, text):
    reading = read_file(sample(name), "txt")
    assert (reading.format, reading.title, reading.text) == (name.partition(".")[2], title, text)
    assert reading.published == datetime(2027, 1, 2, 10, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("name", ["notice.docx", "notice.doc", "notice.rtf"])
def test_what_a_download_script_prints_first_does_no_harm(name):
    assert read_file(b"\xef\xbb\xbf\r\n" + sample(name)).text == NOTICE


@pytest.mark.parametrize("name", [name for name in NAMES if not name.endswith("rtf")])
def test_a_file_that_is_cut_short_is_damaged(name):
    with pytest.raises(Unreadable, match="the file is damaged: "):
        read_file(sample(name)[:2000])


LOCKED_BOOK = {"META-INF/encryption.xml": '<encryption><CipherReference URI="0.xhtml"/></encryption>'}
LOCKED_ODF = {"META-INF/manifest.xml": "<manifest><file-entry><encryption-data/></file-entry></manifest>"}
REPEATED = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="9"'
BAD_FILES = [
    (lambda: patched("notice.doc", "WordDocument", 11, b"\x13"), "the file is encrypted"),
    (lambda: patched("exams.xls", "Workbook", 20, b"\x2f\0"), "the file is encrypted"),
    (lambda: patched("talk.ppt", "Current User", 12, b"\xdf\xc4\xd1\xf3"), "the file is encrypted"),
    (lambda: make_epub("", parts=LOCKED_BOOK), "the file is encrypted"),
    (lambda: archive(LOCKED_ODF), "the file is encrypted"),
    (lambda: patched("notice.doc", "WordDocument", 0, b"\xdc"), "Word 95 or older"),
    (lambda: claiming_gigabytes(make_docx("")), "unpacks to more than 256 MB"),
    (lambda: make_docx(" " * 17 * 2**20), "unpacks to more than 200 times its size"),
    (lambda: make_ods(f"{REPEATED}><text:p>a</text:p></table:table-cell></table:table-row>"), "2000000 cells"),
    (lambda: make_docx("<w:p>"), "the file is damaged: Opening and ending tag mismatch"),
    (lambda: b"File not found", "it is no .docx file"),
    (lambda: b"", "the file is empty"),
]


@pytest.mark.parametrize(("make", "reason"), BAD_FILES)
def test_a_bad_file_fails_with_its_reason(make, reason):
    with pytest.raises(Unreadable, match=reason) as failure:
        read_file(make())
    assert not isinstance(failure.value, NotADocument)


def test_another_archive_or_a_skipped_format_is_no_failure():
    with pytest.raises(NotADocument, match="not read"):
        read_file(archive({"META-INF/MANIFEST.MF": "", "a.class": ""}))
    with pytest.raises(NotADocument, match="SKIP_FORMATS has xlsx"):
        read_file(sample("exams.xlsx"), skipped=["xlsx"])


def test_a_workbook_that_xlrd_refuses_is_still_read_without_its_hidden_parts(monkeypatch):
    monkeypatch.setattr("xlrd.open_workbook", lambda **_: [][0])
    with OleFileIO(BytesIO(sample("exams.xls"))) as file:
        stream = file.openstream("Workbook").read()
    far_cell = stream.index(struct.pack("<HHHH", 0xFD, 10, 60007, 250))
    text = read_file(patched("exams.xls", "Workbook", far_cell, b"\0\0")).text
    assert "| 2027-01-18 | 12:30:00 | " in text
    assert "secret" not in text


def test_what_only_word_writes():
    def row(text, properties=""):
        cells = f"<w:tc><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>" * 2
        return f"<w:tr><w:trPr>{properties}</w:trPr>{cells}</w:tr>"

    runs = "<w:r><w:t>e</w:t><w:noBreakHyphen/><w:t>class</w:t></w:r><w:moveFrom><w:r><w:t>old</w:t></w:r></w:moveFrom>"
    runs += '<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>!</w:t></w:r>'
    rows = row("a") + row("old", "<w:del/>") + f"<w:sdt><w:sdtContent>{row('b')}</w:sdtContent></w:sdt>"
    text = read_file(make_docx(f"<w:p>{runs}</w:p><w:tbl>{rows}</w:tbl>")).text
    assert text == "e-class!\n\n| a | a |\n| --- | --- |\n| b | b |"


def test_rtf_whose_switches_end_without_a_group():
    body = rb"{\rtf1\ansi\ansicpg1253 \'e1\v hidden\u945?\v0  b\deleted {\b gone}\plain  c\par}"
    assert read_file(body).text == "α b c"


def test_a_book():
    first = '<h2>Unu</h2><p hidden="">kaŝita</p><blockquote><p>Citaĵo</p></blockquote><pre>a &lt; b</pre>'
    second = '<p><a href="0.xhtml">Reen</a><sup>2</sup> al!'
    second += '<a href="https://a.test/(x)">[1]</a> <a href="javascript:f()">f</a></p>'
    fonts = {"META-INF/encryption.xml": '<encryption><CipherReference URI="a.otf"/></encryption>', "a.otf": ""}
    reading = read_file(make_epub(first, second, parts=fonts))
    assert (reading.format, reading.title) == ("epub", "Fabeloj")
    assert reading.text.split("\n\n") == [
        "# Fabeloj",
        "## Unu",
        "> Citaĵo",
        "```\na < b\n```",
        r"Reen² al\![\[1\]](https://a.test/%28x%29) f",
    ]


def test_a_sheet_as_libraries_write_it_with_a_cell_in_the_last_corner():
    def text(value):
        return f'<c t="inlineStr"><is><r><t>{value}</t></r><rPh><t>sound</t></rPh></is></c>'

    rows = f'<row>{text("Day")}{text("a_x000D_b")}</row><row><c s="1"><v>46405</v></c><c t="b"><v>1</v></c></row>'
    rows += '<row><c t="d" s="1"><v>2027-01-19T00:00:00</v></c>'
    rows += '<c t="str"><f>HYPERLINK("https://a.test/","go")</f><v>go</v></c></row>'
    rows += '<row r="1048576"><c r="XFD1048576"><v>0.30000000000000004</v></c></row>'
    assert read_file(make_xlsx(f"<sheetData>{rows}</sheetData>")).text.split("\n") == [
        *("## One", "", "| Day | a b |", "| --- | --- |", "| 2027-01-18 | TRUE |"),
        *("| 2027-01-19 | [go](https://a.test/) |", "", "0.3"),
    ]


def test_a_merged_cell_whose_first_row_is_hidden_is_still_shown():
    rows = '<row><c><v>1</v></c><c><v>2</v></c></row><row hidden="1"><c><v>3</v></c><c><v>4</v></c></row>'
    rows += "<row><c/><c><v>5</v></c></row>"
    sheet = f'<sheetData>{rows}</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>'
    assert read_file(make_xlsx(sheet)).text.endswith("| 1 | 2 |\n| 3 | 5 |")


def test_repeated_cells_and_bare_values_of_opendocument():
    cells = '<table:table-cell office:time-value="PT9H30M00S"/>'
    cells += '<table:table-cell table:number-columns-repeated="2"><text:p>a<text:s/>b</text:p></table:table-cell>'
    empty = f"{REPEATED}/></table:table-row>"
    text = read_file(make_ods(f'{empty}<table:table-row table:number-rows-repeated="2">{cells}</table:table-row>')).text
    assert text.endswith("| --- |" + "\n| 09:30 | a b | a b |" * 2)


def test_symbols_and_deleted_cells_of_word():
    cell = "<w:tc><w:tcPr>{}</w:tcPr><w:p><w:r>{}</w:r></w:p></w:tc>".format
    cells = cell("", '<w:t>5 k</w:t><w:sym w:font="Symbol" w:char="F057"/>') + cell("<w:cellDel/>", "<w:t>secret</w:t>")
    assert read_file(make_docx(f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>")).text == "5 kΩ"


def test_a_word_under_ruby_stays():
    ruby = "<w:rt><w:r><w:t>とうきょう</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>東京</w:t></w:r></w:rubyBase>"
    assert read_file(make_docx(f"<w:p><w:r><w:ruby>{ruby}</w:ruby></w:r></w:p>")).text == "東京"


def test_a_deletion_that_stays_in_its_place_in_opendocument():
    changes = '<text:changed-region text:id="a"><text:deletion/></text:changed-region>'
    body = f"<text:tracked-changes>{changes}</text:tracked-changes>"
    body += '<text:p>One<text:change-start text:change-id="a"/> secret <text:span>secret</text:span> secret</text:p>'
    body += '<text:p>secret<text:change-end text:change-id="a"/>Two</text:p>'
    content = f"<office:document-content {ODF}><office:body><office:text>{body}</office:text></office:body>"
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": content + "</office:document-content>",
    }
    assert read_file(archive(parts)).text == "One\n\nTwo"


def test_a_formula_that_was_never_worked_out_is_no_zero():
    cells = '<c><v>0</v></c><c><f>1+1</f><v>0</v></c><c><f>HYPERLINK("https://a.test/","go")</f><v>0</v></c>'
    sheet = f'<cols><col min="4" max="4" width="0"/></cols><sheetData><row>{cells}<c><v>7</v></c></row></sheetData>'
    assert "\n| 0 | [go](https://a.test/) |\n" in read_file(make_xlsx(sheet, '<calcPr fullCalcOnLoad="1"/>')).text
    assert "\n| 0 | 0 | [0](https://a.test/) |\n" in read_file(make_xlsx(sheet)).text


def test_text_boxes_follow_their_sheet():
    shape = '<sp><nvSpPr><cNvPr hidden="{}"/></nvSpPr><txBody><p><r><t>{}</t></r></p></txBody></sp>'.format
    parts = {
        "xl/_rels/sheet.xml.rels": relations(drawing="drawing.xml"),
        "xl/drawing.xml": f"<wsDr>{shape(0, 'Moved')}{shape(1, 'secret')}</wsDr>",
    }
    box = "<draw:frame><draw:text-box><text:p>Moved</text:p></draw:text-box></draw:frame>"
    files = [
        make_xlsx("", parts=parts),
        make_ods(f"<table:shapes>{box}</table:shapes>"),
        make_ods(f"<table:table-row><table:table-cell>{box}</table:table-cell></table:table-row>"),
    ]
    assert {read_file(file).text for file in files} == {"## One\n\nMoved"}
