import pytest

from tests.office_files import read_file

TABLE = "| Μάθημα | Βαθμός |\n| --- | --- |\n| Δίκτυα υπολογιστών | 7,5 |\n| Σήματα και συστήματα | 10 |"
CSV = "Μάθημα;Βαθμός\nΔίκτυα υπολογιστών;7,5\nΣήματα και συστήματα;10\n"


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        CSV.replace(";", "\t").replace("\n", "\r"),
        CSV.replace("7,5", '"7,5"').replace(";", ", ").replace("\n", "\r\n"),
        CSV.replace("Δίκτυα υπολογιστών", '"Δίκτυα\nυπολογιστών"'),
        "sep=;\n\n" + CSV.replace("\n", ";;\n") + ";;;\n",
    ],
)
def test_csv_however_it_is_separated(text):
    assert read_file(text.encode(), "csv").text == TABLE


@pytest.mark.parametrize(
    ("encoding", "charset"),
    [
        ("utf-8-sig", None),
        ("utf-16", "utf-8"),
        ("cp1253", None),
        ("cp1253", "utf-8"),
        ("cp1253", "ISO-8859-1"),
        ("utf-8", "iso-8859-1"),
        ("iso-8859-7", "ISO-8859-7"),
        ("utf-8", "nonsense"),
    ],
)
def test_encodings(encoding, charset):
    assert read_file(CSV.encode(encoding), "csv", charset=charset).text == TABLE


def test_a_short_list_in_greek_capitals_as_excel_saves_it():
    text = read_file("ΕΠΩΝΥΜΟ;ΒΑΘΜΟΣ\r\nΠΑΠΑΔΟΠΟΥΛΟΣ;7,5\r\n".encode("cp1253"), "csv").text
    assert text == "| ΕΠΩΝΥΜΟ | ΒΑΘΜΟΣ |\n| --- | --- |\n| ΠΑΠΑΔΟΠΟΥΛΟΣ | 7,5 |"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_line_ends(end):
    assert read_file(f"a{end}b{end}{end}c".encode(), "txt").text == "a\nb\n\nc"


def test_a_declared_charset_decides_what_no_detector_can():
    assert read_file("Ĉiuĵaŭde".encode("iso-8859-3"), "txt", charset="iso-8859-3").text == "Ĉiuĵaŭde"


def test_plain_text_stays_text_and_its_lists_stay_lists():
    text = "# Title\r\n=====\r\n \r\n    <script>\x00 2 * 3\r\n\f- one\r\n2. [a](b)"
    assert read_file(text.encode(), "txt").text == "\\# Title\n\\=====\n\n\\<script> 2 * 3\n\n- one\n2. \\[a](b)"


def test_markdown_keeps_its_structure_and_loses_html_and_comments():
    text = (
        "---\ntitle: 'Course notes'\ndraft: secret\n---\nIntro\n=====\n<!-- secret -->\n\n<script>secret</script>\n\n"
    )
    text += "See [this][1] and [that](b.md).\n\n* one\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n[1]: https://a.test/"
    reading = read_file(text.encode(), "md")
    assert reading.title == "Course notes"
    assert (
        reading.text
        == "# Intro\n\nSee [this](https://a.test/) and that.\n\n- one\n\n| a | b |\n| --- | --- |\n| 1 | 2 |"
    )


def test_exports_that_only_go_by_the_name_of_a_workbook():
    rows = "".join(f"<tr><td>{line.replace(';', '<td>')}" for line in CSV.splitlines())
    readings = [read_file(text.encode(), "xls") for text in (f"<table>{rows}</table>", CSV)]
    assert [(reading.format, reading.text) for reading in readings] == [("xls", TABLE), ("csv", TABLE)]


def test_html_that_word_saved_loses_its_deletions_and_comments():
    html = """<html xmlns:o="urn:schemas-microsoft-com:office:office"><p>Due <span class=msoDel><del>secret</del></span>
    Monday<span class=MsoCommentReference><a class=msocomanchor>[secret]</a></span></p>
    <div class=msocomtxt><p class=MsoCommentText>secret</p></div>"""
    assert read_file(html.encode(), "doc").text == "Due Monday"


def test_the_xml_of_excel_2003():
    def cell(kind, value, more="", inside=""):
        return f'<Cell {more}><Data ss:Type="{kind}">{value}</Data>{inside}</Cell>'

    secret, space = cell("String", "secret"), "urn:schemas-microsoft-com:office:spreadsheet"
    day = cell("DateTime", "2027-01-18T00:00:00.000", 'ss:MergeDown="1" ss:StyleID="day"')
    hour = cell("DateTime", "1899-12-31T09:30:00.000", 'ss:Index="3" ss:StyleID="hour"')
    xml = f"""<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}"><Styles>
    <Style ss:ID="day"><NumberFormat ss:Format="dd/mm/yyyy"/></Style>
    <Style ss:ID="hour"><NumberFormat ss:Format="Short Time"/></Style></Styles>
    <Worksheet ss:Name="Exams"><Table><Column ss:Index="2" ss:Hidden="1"/>
    <Row>{cell("String", "Day")}{secret}{cell("String", "Hour", "", "<Comment><Data>secret</Data></Comment>")}</Row>
    <Row>{day}{hour}</Row><Row>{cell("Number", "12.0", 'ss:Index="3"')}</Row><Row ss:Hidden="1">{secret}</Row>
    </Table></Worksheet><Worksheet ss:Name="secret"><Table><Row>{secret}</Row></Table>
    <WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>"""
    rows = "| Day | Hour |\n| --- | --- |\n| 18/01/2027 | 9:30 |\n| 18/01/2027 | 12 |"
    assert read_file(xml.encode(), "xls").text == f"## Exams\n\n{rows}"


def test_one_column_of_numbers_with_decimal_commas():
    assert read_file(b"Mark\r\n7,5\r\n8\r\n6,25\r\n", "csv").text == "| Mark |\n| --- |\n| 7,5 |\n| 8 |\n| 6,25 |"
