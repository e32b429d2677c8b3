"""Paragraphs, lists, headings, columns and running lines."""

import textwrap

import pytest

from tests.pdf_files import make_pdf, pages_of, read_pdf, rule, text

FIRST = (
    "Students enrol at the start of each term, within the days that the school has set, and those who miss them may"
    " sit no exam of that term unless the assembly decides otherwise in their case."
)
SECOND = (
    "Marks are given out within thirty days of an exam, and each student may ask to see the paper and to have it"
    " marked again by another member of the staff who teaches a related course."
)


def prose(words, x=40, y=80, width=80):
    return text(x, y, *textwrap.wrap(words, width))


def test_headings_by_their_type():
    page = text(40, 40, "Study guide", size=20) + text(40, 64, "Enrolment", size=14) + prose(FIRST)
    page += text(40, 135, "Marks", bold=True) + prose(SECOND, y=150)
    assert pages_of(page) == [f"# Study guide\n\n## Enrolment\n\n{FIRST}\n\n### Marks\n\n{SECOND}"]


def test_a_bookmark_names_a_heading_that_no_type_sets_off():
    outlines = b"<</First 4 0 R>>", b"<</Title(Enrolment)/Parent 3 0 R/Dest[6 0 R/Fit]>>"
    body = make_pdf(text(40, 60, "Enrolment") + prose(FIRST), extra=outlines)
    assert read_pdf(body.replace(b"/Catalog", b"/Catalog/Outlines 3 0 R")).text == f"# Enrolment\n\n{FIRST}"


def test_a_word_that_a_line_breaks_is_whole():
    page = text(40, 80, "All of the students who come to an exam should read the regu-", "lations before they come.")
    assert pages_of(page) == ["All of the students who come to an exam should read the regulations before they come."]


def test_lists():
    page = text(40, 80, "1. A form") + text(60, 94, "• signed", "• dated") + text(40, 120, "2. A photograph")
    assert pages_of(page) == ["1. A form\n   - signed\n   - dated\n2. A photograph"]


def test_an_item_that_a_page_end_cuts_stays_whole():
    pages = text(40, 230, "• A form that is signed by"), text(46, 70, "the student") + text(40, 84, "• A photograph")
    assert pages_of(*pages) == ["- A form that is signed by the student", "- A photograph"]


@pytest.mark.parametrize("across", [False, True], ids=["drawn column by column", "drawn line by line"])
def test_columns(across):
    places = [
        (x, n, line) for x, words in ((40, FIRST), (270, SECOND)) for n, line in enumerate(textwrap.wrap(words, 34))
    ]
    page = b"".join(text(x, 80 + 12 * n, line) for x, n, line in sorted(places, key=lambda each: each[across]))
    assert " ".join(pages_of(page)[0].split()) == f"{FIRST} {SECOND}"


def test_no_gutter_parts_bullets_from_their_items():
    items = [f"Paper {n} goes to the office of the school" for n in range(7)]
    right = b"".join(text(270, 80 + 14 * n, "•") + text(288, 80 + 14 * n, item) for n, item in enumerate(items))
    assert pages_of(prose(FIRST, width=34) + right) == [FIRST + "\n\n" + "\n".join(f"- {item}" for item in items)]


@pytest.mark.parametrize("number", ["{}", "- {} -", "Page {} of 3"])
def test_a_running_head_stays_once_and_page_numbers_go(number):
    head = text(40, 20, "School of Engineering") + text(400, 20, "Study guide")
    pages = [head + prose(FIRST) + text(240, 285, number.format(n)) for n in (1, 2, 3)]
    assert pages_of(*pages) == [f"School of Engineering Study guide\n\n{FIRST}", FIRST, FIRST]


def test_titles_that_count_with_the_pages_stay():
    pages = pages_of(*(text(40, 30, f"Semester {n}", bold=True) + prose(FIRST) for n in (1, 2, 3)))
    assert pages == [f"# Semester {n}\n\n{FIRST}" for n in (1, 2, 3)]


def test_a_table_of_contents_is_lines():
    entries = [(f"1.{n}", name, n + 3) for n, name in enumerate(["Enrolment", "Exams", "Marks", "Theses"])]
    page = b"".join(text(40, 20 * at, n) + text(80, 20 * at, f"{name}{' .' * 20} {at}") for n, name, at in entries)
    assert pages_of(page) == ["\n".join(f"{n} {name} … {at}" for n, name, at in entries)]


def test_text_that_looks_like_markdown_stays_text():
    assert pages_of(text(40, 80, "# of seats")) == ["\\# of seats"]


def test_struck_words_are_marked_also_where_new_ones_touch_them():
    page = text(40, 50, "Due on 12 March 19 March") + rule(74, 47, 115.6, 47)
    page += text(40, 90, "Fee 4045 euros") + rule(60, 87, 71.1, 87)
    page += text(40, 130, "Underlined") + rule(40, 131.5, 89, 131.5)
    page += text(40, 170, "Before a grid line") + rule(20, 167, 400, 167)
    assert pages_of(page) == ["Due on ~~12 March~~ 19 March\n\nFee ~~40~~45 euros\n\nUnderlined\n\nBefore a grid line"]


def test_a_raised_number_keeps_apart_before_a_comma_and_with_a_sign():
    page = b"BT /F 10 Tf 40 250 Td (At 9) Tj /F 6 Tf 4 Ts (30) Tj /F 10 Tf 0 Ts (, below 10) Tj /F 6 Tf 4 Ts (-3) Tj ET"
    assert pages_of(page) == ["At 9^30, below 10^-3"]


def test_an_application_is_read_after_the_particulars_beside_it():
    request = (
        "I ask that my child be given a place in",
        "the nursery for the coming school year,",
        "and accept its rules.",
    )
    page = text(40, 50, "Surname: ..............", "Name: ..............", "Street: ..............") + text(
        250, 50, *request
    )
    assert pages_of(page) == ["Surname: …\nName: …\nStreet: …\n\n" + " ".join(request)]


def test_outlined_letters_behind_a_text_do_not_strike_it():
    bar = "{0} 203 m {1} 203 l {1} 210 l {2} 210 l {2} 204 l {0} 204 l h f "
    outlines = "".join(bar.format(x, x + 4, x + 3) for x in (45, 50, 55))
    assert pages_of(outlines.encode() + text(40, 100, "Department")) == ["Department"]
