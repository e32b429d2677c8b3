import pytest

from tests.pdf_files import FONTS, lines, make_pdf, make_scan, read_pdf, stream, text

FORM = text(40, 100, "Name:") + text(40, 130, "Please hand this in at the office.")


def annotated(body, entries, words, box):
    """Every page gets the same annotation."""
    looks = stream(b"BT /F 10 Tf 2 4 Td (%b) Tj ET" % words, b"/Subtype/Form/BBox[0 0 120 14]/Resources<<%b>>" % FONTS)
    annotation = b"/Annots[<<%b/Rect[%d %d %d %d]/AP<</N 90 0 R>>>>]" % (entries, *box, box[0] + 120, box[1] + 14)
    body = body.replace(b"/Type/Page/", b"/Type/Page%b/" % annotation)
    return body.replace(b"trailer\n", b"90 0 obj\n%b\nendobj\ntrailer\n" % looks)


@pytest.mark.parametrize("entries", [b"/Subtype/Widget/FT/Tx", b"/Subtype/Widget", b"/Subtype/FreeText"])
def test_an_answer_stands_beside_its_label(entries):
    read = read_pdf(annotated(make_pdf(FORM), entries, b"Room 14", (70, 196)))
    assert read.text == "Name: Room 14\n\nPlease hand this in at the office."


@pytest.mark.parametrize(
    "entries",
    [b"/Subtype/Widget/FT/Sig", b"/Subtype/Widget/FT/Btn", b"/Subtype/FreeText/F 2", b"/Subtype/Highlight"],
)
def test_signatures_buttons_and_hidden_notes_are_no_text(entries):
    assert "Room" not in read_pdf(annotated(make_pdf(FORM), entries, b"Room 14", (70, 196))).text


@pytest.mark.parametrize("entries", [b"/Subtype/FreeText/Contents(No. 9X4)", b"/Subtype/Stamp"])
def test_a_stamp_at_the_edge_of_every_page_is_kept_once(entries):
    body = make_pdf(text(40, 100, "It was decided."), text(40, 100, "It was signed."))
    assert (
        read_pdf(annotated(body, entries, b"No. 9X4", (300, 280))).text == "It was decided.\n\nNo. 9X4\fIt was signed."
    )


def test_a_stamped_scan_is_still_a_scan():
    stamp = b"Received by the registry and published, No. 9X4"
    read = read_pdf(annotated(make_scan(lines("Grades")), b"/Subtype/FreeText", stamp, (300, 280)))
    assert (read.text, read.text_layer) == (stamp.decode(), False)
