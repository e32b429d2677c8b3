import shutil

import pytest

from crawler.formats.pdf import reader
from tests.pdf_files import lines, make_pdf, make_scan, pages_of, read_pdf, text


def test_pages_and_metadata():
    info = b"<</Title(Guide for students)/CreationDate(D:20240501030000+03'00')/ModDate(D:20241399)>>"
    pdf = read_pdf(b"\r\n" + make_pdf(lines("One"), b"", lines("Three"), extra=(info,), trailer=b"/Info 3 0 R"))
    assert (pdf.text, pdf.title, pdf.pages, pdf.text_layer) == ("One\f\fThree", "Guide for students", 3, True)
    assert (pdf.published, pdf.modified) == (1714521600, None)


def test_a_title_that_a_program_wrote_is_dropped():
    body = make_pdf(lines("Exams"), extra=(b"<</Title(Microsoft Word - a.doc)>>",), trailer=b"/Info 3 0 R")
    assert read_pdf(body).title is None


def test_a_scan_is_marked_even_with_a_stamp():
    plain, stamped = (read_pdf(make_scan(lines("Exams"), stamp)) for stamp in (b"", lines("No. 1234")))
    assert (plain.text, plain.text_layer, stamped.text, stamped.text_layer) == ("", False, "No. 1234", False)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_ocr():
    pdf = read_pdf(make_scan(lines("Exams begin in January")), ocr=True)
    assert (pdf.text, pdf.text_layer) == ("Exams begin in January", False)


def test_a_damaged_page_costs_only_itself():
    body = make_pdf(lines("One"), lines("Two"), lines("Three")).replace(b"6 0 obj\n<<", b"6 0 obj\n[[")
    assert read_pdf(body).text == "One\f\fThree"


def test_a_page_whose_layout_fails_keeps_its_lines(monkeypatch):
    monkeypatch.setattr(reader, "lay_out", lambda *_: 1 / 0)
    assert pages_of(lines("# One", "Two")) == ["\\# One\nTwo"]


def test_type_without_a_size_or_of_any_size():
    odd = b"BT /F 0 Tf 0 0 0 0 0 0 Tm (zero) Tj /F 999999999 Tf 999999999 0 0 999999999 9 9 Tm (huge) Tj ET "
    assert "Exams" in pages_of(odd + text(40, 40, "Exams"))[0]
