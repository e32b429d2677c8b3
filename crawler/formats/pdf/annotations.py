"""Text that was put on a page afterwards: a registry's stamp, a typed-in date, the answers in a form."""

import ctypes
from collections import Counter
from enum import IntEnum

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from crawler.formats.pdf.spelling import tidy

_WITH_TEXT = (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WIDGET)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_NO_ANSWERS = ("Sig", "Btn")  # a signature's box is small print over a name in large type
_EDGE = 35  # points
_LONGEST_STAMP = 200  # characters
_MOST_ANNOTATIONS = 2000  # on a page


class Added(IntEnum):
    NOTHING = 0
    AT_EDGE = 1  # in the layout it would join a running header or a table
    IN_TEXT = 2


def draw_annotations(page: pdfium.PdfPage, stamps: set[str]) -> Added:
    """Into the document, in memory. They show once the page is opened again. `stamps` are those of earlier pages."""
    count = raw.FPDFPage_GetAnnotCount(page)
    places = [_place_of(page, number, stamps) for number in range(count if count <= _MOST_ANNOTATIONS else 0)]
    if not any(places):
        return Added.NOTHING
    for number in reversed(range(count)):
        if not places[number]:  # its frame and colour would pass for a table's
            raw.FPDFPage_RemoveAnnot(page, number)
    return max(places) if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS else Added.NOTHING


def added_words(before: str, after: str) -> str:
    unmatched = Counter(before.split())
    added = []
    for word in after.split():
        unmatched[word] -= 1
        if unmatched[word] < 0:
            added.append(word)
    return tidy(" ".join(added))


def _place_of(page: pdfium.PdfPage, number: int, stamps: set[str]) -> Added:
    annotation, box = raw.FPDFPage_GetAnnot(page, number), raw.FS_RECTF()
    try:
        if not _shows_text(annotation) or not raw.FPDFAnnot_GetRect(annotation, box):
            return Added.NOTHING
        wording = _entry(annotation, b"Contents")
    finally:
        raw.FPDFPage_CloseAnnot(annotation)
    left, bottom, right, top = page.get_bbox()
    x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
    if min(x - left, right - x, y - bottom, top - y) >= _EDGE:
        return Added.IN_TEXT
    if wording and wording in stamps:  # which spares the page a second reading
        return Added.NOTHING
    stamps.add(wording)
    return Added.AT_EDGE


def _shows_text(annotation: object) -> bool:
    if raw.FPDFAnnot_GetSubtype(annotation) not in _WITH_TEXT or raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
        return False
    has_states = raw.FPDFAnnot_HasKey(annotation, b"AS")  # as a check box has, whose type its group may hold
    return not has_states and _entry(annotation, b"FT") not in _NO_ANSWERS


def _entry(annotation: object, key: bytes) -> str:
    """Empty if it is long."""
    value = (ctypes.c_ushort * _LONGEST_STAMP)()
    raw.FPDFAnnot_GetStringValue(annotation, key, value, ctypes.sizeof(value))
    return bytes(value).decode("utf-16-le", "replace").rstrip("\0")
