import gzip
from itertools import accumulate, groupby
from pathlib import Path

import pytest

from tests.pdf_files import make_pdf, pages_of, read_pdf, rule, text

HEAD = ("Date", "Hour", "Course", "Room")
EXAMS = [
    ("18/01/2027", "09:00", "Networks", "Hall A"),
    ("18/01/2027", "12:00", "Signals and\nLinear Systems", "Hall B"),
    ("18/01/2027", "15:00", "Algebra", "Hall C"),
    ("19/01/2027", "09:00", "Compilers", "Machine\nLaboratory\nTwo"),
    ("20/01/2027", "12:00", "Robotics", "Hall A"),
    ("20/01/2027", "18:00", "Antennas", "Hall D"),
    ("21/01/2027", "09:00", "Power\nElectronics", "Hall B"),
    ("21/01/2027", "15:00", "Logic", "Hall C"),
]
EDGES = (40, 120, 180, 320, 440)


def drawn(rows, rules="grid", centred=True, head=HEAD, wrapped_last=False, top=30):
    """Equal dates are one merged cell. Spreadsheets draw wrapped cells last."""
    rows = [head, *rows] if head else rows
    tops = list(accumulate((12 * max(cell.count("\n") for cell in row) + 20 for row in rows), initial=top))
    cells = [(n, n + 1, column, row[column]) for n, row in enumerate(rows) for column in range(1, 4)]
    for date, group in groupby(range(len(rows)), lambda n: rows[n][0]):
        covered = list(group)
        cells.append((covered[0], covered[-1] + 1, 0, date))
    page = b""
    for start, stop, column, cell in sorted(cells, key=lambda c: (wrapped_last and "\n" in c[3], c[0], c[2])):
        lines, left, right = cell.split("\n"), EDGES[column], EDGES[column + 1]
        spare = (tops[stop] - tops[start] - 12 * len(lines)) / 2 if centred else 4
        page += text(left + 4, tops[start] + spare + 9, *lines, bold=rows[start] is head)
        if rules != "none":
            page += rule(left, tops[start], right, tops[start]) + rule(left, tops[stop], right, tops[stop])
    return page + b"".join(rule(x, top, x, tops[-1]) for x in EDGES if rules == "grid")


def table(rows, head=HEAD):
    return "\n".join(f"| {' | '.join(row)} |".replace("\n", " ") for row in [head, ["---"] * len(head), *rows])


def undated(rows):
    return [("", *row[1:]) for row in rows]


@pytest.mark.parametrize("wrapped_last", [False, True])
@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("rules", ["grid", "level", "none"])
def test_a_merged_date_stands_in_every_row(rules, centred, wrapped_last):
    assert pages_of(drawn(EXAMS, rules, centred, wrapped_last=wrapped_last)) == [table(EXAMS)]


@pytest.mark.parametrize("head", [HEAD, None], ids=["header repeated", "header once"])
@pytest.mark.parametrize("rules", ["grid", "level", "none"])
def test_the_header_and_a_merged_date_go_over_a_page_end(rules, head):
    pages = drawn(EXAMS[:7], rules, False), drawn(undated(EXAMS[7:]) + EXAMS[:6], rules, False, head)
    assert pages_of(*pages) == [table(EXAMS[:7]), table(EXAMS[7:] + EXAMS[:6])]


def test_a_last_row_alone_on_its_page_with_an_empty_column():
    assert pages_of(drawn(EXAMS[:7]), drawn(undated(EXAMS[7:]), head=None))[1] == table(EXAMS[7:])


def test_a_row_that_a_page_end_cuts_is_whole():
    cut = [*EXAMS[:6], ("21/01/2027", "09:00", "Power", "Hall B")], [("", "", "Electronics", ""), *EXAMS[:3]]
    assert pages_of(*map(drawn, cut)) == [table(EXAMS[:7]), table(EXAMS[:3])]


def test_a_date_that_a_spreadsheet_hides_above_the_page_belongs_to_its_cell():
    hidden = b"q 40 0 400 200 re W n " + text(44, 60, "18/01/2027") + b"Q "
    rows = undated(EXAMS[:3]) + EXAMS[3:5]
    assert pages_of(hidden + drawn(rows, top=80)) == [table(EXAMS[:5])]


def test_a_date_that_sticks_out_of_a_cut_cell_belongs_to_it():
    rows = EXAMS[:4] + undated(EXAMS[4:6])
    page = drawn(rows).replace(rule(40, 206, 120, 206), b"")
    assert pages_of(text(44, 216, "20/01/2027") + page) == [table(EXAMS[:6])]


def test_dates_that_each_stand_between_two_rows():
    rows = [(f"1{n // 2}/01/2027", f"1{n}:00", "Logic", "Hall A") for n in range(6)]
    assert pages_of(drawn(rows, "none", head=None)) == [table(rows, head=[""] * 4)]


def test_a_running_head_in_three_parts_is_no_row():
    head = text(44, 14, "School") + text(184, 14, "Exams") + text(324, 14, "Winter")
    pages = pages_of(*(head + drawn(EXAMS, "none", head=each, top=50) for each in (HEAD, None, None)))
    assert pages == [f"School Exams Winter\n\n{table(EXAMS)}", table(EXAMS), table(EXAMS)]


def test_a_row_of_data_is_never_the_header():
    assert pages_of(drawn(EXAMS, head=None)) == [table(EXAMS, head=[""] * 4)]


def test_another_table_on_the_next_page_keeps_its_own_header():
    head = ("Day", "From", "Meeting", "Place")
    assert pages_of(drawn(EXAMS), drawn(EXAMS, head=head))[1] == table(EXAMS, head)


def test_a_day_over_its_date_is_one_row():
    rows = [("Monday\n18/01/2027", "09:00\n12:00", "Networks", "101\n102"), *EXAMS[3:]]
    assert pages_of(drawn(rows)) == [table(rows)]


def test_a_turned_page():
    page = b"0 1 -1 0 300 0 cm " + drawn(EXAMS)
    assert read_pdf(make_pdf(page).replace(b"500 300]", b"300 500]/Rotate 90")).text == table(EXAMS)


def test_two_spread_lines_are_no_table():
    page = text(40, 80, "Office") + text(300, 80, "Patras") + text(40, 92, "Number 12") + text(300, 92, "4 January")
    assert pages_of(page) == ["Office Patras\nNumber 12 4 January"]


@pytest.mark.parametrize("producer", ["chromium", "libreoffice"])
def test_a_tagged_file_without_rules(producer):
    """Printed from samples/timetable.html."""
    body = gzip.decompress((Path(__file__).parent / f"samples/timetable-{producer}.pdf.gz").read_bytes())
    head = ("Ώρα", "Δευτέρα", "Τρίτη", "Τετάρτη")
    rows = [
        ("09-10", "Φυσική Αίθουσα Α1", "", "Λογική"),
        ("10-11", "Φυσική Αίθουσα Α1", "Άλγεβρα", ""),
        ("11-12", "", "Χημεία", "Αγγλικά"),
        ("12-13", "Σεμινάριο", "Σεμινάριο", "Δίκτυα"),
    ]
    expected = ["## Ωρολόγιο", table(rows, head), "- Τα εργαστήρια\n- Οι ασκήσεις"]
    assert read_pdf(body).text.split("\n\n") == expected


def test_the_lines_of_a_merged_cell_stay_together_though_a_row_is_drawn_between_them():
    page = text(44, 44, "Hour") + text(124, 44, "Monday") + text(44, 64, "9-10") + text(124, 67, "Anatomy")
    page += text(44, 84, "10-11") + text(124, 79, "Hall 3") + text(44, 104, "11-12") + text(124, 104, "Genetics")
    page += b"".join(rule(x, 30, x, 110) for x in (40, 120, 220))
    page += b"".join(rule(40, y, 120 if y == 70 else 220, y) for y in range(30, 111, 20))
    rows = [("9-10", "Anatomy Hall 3"), ("10-11", "Anatomy Hall 3"), ("11-12", "Genetics")]
    assert pages_of(page) == [table(rows, ("Hour", "Monday"))]


def test_a_label_at_the_left_of_a_wide_column_heads_the_numbers_at_its_right():
    rows = [("Coffee", "1.50"), ("Tea", "1.20"), ("Toast", "2.80"), ("Juice", "2.10")]
    page = text(40, 40, "Item") + text(150, 40, "Price")
    page += b"".join(text(40, 55 + 15 * n, a) + text(300, 55 + 15 * n, b) for n, (a, b) in enumerate(rows))
    assert pages_of(page) == [table(rows, ("Item", "Price"))]
