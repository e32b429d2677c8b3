import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.formats.office.numbers import CellFormats

MONDAY = 46405.65625  # 18 January 2027, 15:45


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (3.0, "General", "3"),
        (1 / 3, "", "0.3333333333"),
        (6971234567890.0, "", "6971234567890"),
        (0.00001, "", "0.00001"),
        (5.0, 'General" ECTS"', "5 ECTS"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.0", "0.0"),
        (0.5, "#.##", ".5"),
        (42.0, "00000", "00042"),
        (2610996000.0, "0000\\-000000", "2610-996000"),
        (-1234567.891, "#,##0.00\\ [$€-408]", "-1,234,567.89 €"),
        (-5.0, "#,##0_);[Red](#,##0)", "(5)"),
        (0.0, '0;-0;"-"', "-"),
        (1234567.0, '0.0,,"M"', "1.2M"),
        (0.125, "0.0%", "12.5%"),
        (12345.0, "0.00E+00", "1.23E+04"),
        (2.75, "# ?/?", "2 3/4"),
        (0.3, "?/8", "2/8"),
        (4.0, '[<5]"fail";0.0', "fail"),
        (7.0, ";;;", ""),
        (7.0, "@", "7"),
        (MONDAY, "dd/mm/yyyy", "18/01/2027"),
        (MONDAY, "d/m/yy\\ h:mm;@", "18/1/27 15:45"),
        (MONDAY, "h:mm AM/PM", "3:45 PM"),
        (MONDAY, "dd.mm.yyyy hh.mm", "18.01.2027 15.45"),
        (MONDAY, "[$-408]dddd d mmmm yyyy", "Δευτέρα 18 Ιανουαρίου 2027"),
        (MONDAY, "[$-el-GR]mmmm yyyy", "Ιανουάριος 2027"),
        (MONDAY, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Monday, January 18, 2027"),
        (MONDAY, "ddd d-mmm", "Mon 18-Jan"),
        (0.375 - 1e-12, "hh:mm", "09:00"),
        (1.5, "[h]:mm", "36:00"),
        (-0.0625, "[h]:mm", "-1:30"),
        (61.25 / 86400, "mm:ss.00", "01:01.25"),
        (1.0, "yyyy-mm-dd", "1900-01-01"),
        (-1.0, "yyyy-mm-dd", "-1"),
    ],
)
def test_a_number_reads_as_shown(value, code, shown):
    assert CellFormats(False, []).number(value, code) == shown


def test_names_are_in_the_language_of_the_workbook():
    formats = CellFormats(True, ["Το πρόγραμμα των εξετάσεων του χειμερινού εξαμήνου"])
    assert formats.number(MONDAY - 1462, "dddd d/m/yyyy") == "Δευτέρα 18/1/2027"


def test_a_format_may_add_to_a_text_or_hide_it():
    assert [CellFormats(False, []).text("a", code) for code in ("", "0.00", '"Dr "@', ";;;")] == ["a", "a", "Dr a", ""]


@given(st.floats(), st.text('0#?.,%/E+-"\\[]$<;@ dmyhs_*8'))
def test_no_format_costs_the_file(value, code):
    assert isinstance(CellFormats(False, []).number(value, code), str)


@pytest.mark.parametrize(
    ("texts", "day"),
    [
        (["Date", "Course", "Room", "Algebra", "Calculus", "Mechanics", "Optics", "Dr Rossi", "Auditorium"], "Monday"),
        (["Salle", "Les examens écrits ont lieu dans la grande salle, et les élèves doivent être à l'heure"], "lundi"),
    ],
)
def test_labels_alone_name_no_language_in_latin_letters(texts, day):
    assert CellFormats(False, texts).number(MONDAY, "dddd") == day
