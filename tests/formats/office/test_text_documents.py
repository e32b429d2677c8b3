import pytest

from crawler.formats.office.inlines import raised
from crawler.formats.office.margins import field_results, margin_blocks
from tests.office_files import ODF, WORD, archive, make_docx, read_file, relations, sample

RELATION = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def odt(body):
    content = f"<office:document-content {ODF}><office:body><office:text>{body}</office:text></office:body>"
    return archive(
        {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content + "</office:document-content>"}
    )


@pytest.mark.parametrize("format", ["docx", "doc", "odt"])
def test_text_boxes_headers_and_footers_are_kept_and_clauses_keep_their_numbers(format):
    assert read_file(sample(f"statute.{format}"), format).text.replace("\n\n", "\n").split("\n") == [
        "1. Members",
        "   - 1.1 Adults",
        "A remark.",
        "- 1.2 Students",
        "2. Fees",
        "Signed.",
        "In a box",
        "Sailing Club",
        "Valid until 20 March",
    ]


def test_a_header_that_is_switched_off_or_hidden_stays_out():
    section = '<w:headerReference w:type="first" r:id="header"/><w:footerReference w:type="default" r:id="footer"/>'
    footer = run("Office 4") + run(" secret", "<w:vanish/>") + "<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    body = f"<w:body><w:p>{run('Text')}</w:p><w:sectPr>{section}</w:sectPr></w:body>"
    parts = {
        "_rels/.rels": relations(officeDocument="word/document.xml"),
        "word/_rels/document.xml.rels": relations(header="header.xml", footer="footer.xml"),
        "word/document.xml": f"<w:document {WORD} {RELATION}>{body}</w:document>",
        "word/header.xml": f"<w:hdr {WORD}><w:p>{run('Draft')}</w:p></w:hdr>",
        "word/footer.xml": f"<w:ftr {WORD}><w:p>{footer}</w:p></w:ftr>",
    }
    assert read_file(archive(parts)).text == "Text\n\nOffice 4"


def test_page_numbers_go_with_their_labels():
    lines = ["Σελίδα \x13 PAGE \x141\x15 από \x13 NUMPAGES \x149\x15", "Club\t- \x13PAGE\x15 -", "Club"]
    assert margin_blocks(map(field_results, lines)) == ["Club"]


def test_the_answers_in_a_form():
    def field(data):
        marks = (
            f'<w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar>',
            '<w:fldChar w:fldCharType="end"/>',
        )
        return "".join(f"<w:r>{mark}</w:r>" for mark in marks)

    entries = '<w:result w:val="1"/><w:listEntry w:val="Winter"/><w:listEntry w:val="Spring"/>'
    body = field('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>') + run(" Yes ")
    body += (
        field('<w:checkBox><w:default w:val="0"/></w:checkBox>')
        + run(" No ")
        + field(f"<w:ddList>{entries}</w:ddList>")
    )
    body += '<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>'
    assert read_file(make_docx(f"<w:p>{body}</w:p>")).text == "☒ Yes ☐ No Spring✓"


def test_the_words_of_a_shape_do_not_run_into_their_paragraph():
    shape = "<draw:custom-shape><text:p>20 euros</text:p></draw:custom-shape>"
    assert read_file(odt(f"<text:p>Room 1{shape}</text:p>"), "odt").text == "Room 1\n\n20 euros"
    rtf = rb"{\rtf1 Room 1{\shp{\*\shpinst{\shptxt 20 euros\par}}}\par}"
    assert read_file(rtf, "rtf").text == "Room 1\n\n20 euros"


def test_raised_letters():
    assert [raised(text) for text in ("n+1", "nd", "ος")] == ["ⁿ⁺¹", "nd", "ος"]
