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
        ("utf-8", "iso-8859-1"),
        ("iso-8859-7", "ISO-8859-7"),
        ("utf-8", "nonsense"),
    ],
)
def test_encodings(encoding, charset):
    assert read_file(CSV.encode(encoding), "csv", charset=charset).text == TABLE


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
