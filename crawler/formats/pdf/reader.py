"""The text and metadata of one PDF. Only the child process imports this."""

import re
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from crawler.formats.errors import CRASHED, Unreadable
from crawler.formats.pdf.annotations import Added, added_words, draw_annotations
from crawler.formats.pdf.drawing import read_drawing
from crawler.formats.pdf.layout import lay_out
from crawler.formats.pdf.markdown import markdown_of
from crawler.formats.pdf.model import Page
from crawler.formats.pdf.ocr import recognize
from crawler.formats.pdf.spacing import without_letter_spacing
from crawler.formats.pdf.spelling import tidy
from crawler.formats.pdf.struck import mark_struck
from crawler.formats.pdf.structure import read_bookmarks, read_tags
from crawler.formats.pdf.words import Words
from crawler.formats.reading import Options, Reading
from crawler.text.characters import one_line
from crawler.text.titles import MAX_TITLE, useful_metadata_title

MAX_CHARACTERS = 20_000_000
MAX_LAID_OUT = 100_000  # characters; a page with more is kept as plain lines
PAGES_A_TIME_LIMIT = 500

_STAMP_LENGTH = 40  # scanners and registries stamp a few words on a page that is otherwise a picture
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:([+-])(\d\d)'?(\d\d)?)?")


def read(body: bytes, options: Options) -> Reading:
    max_pages = options.max_pages
    try:
        with closing(pdfium.PdfDocument(body)) as document:
            if len(document) > max_pages:
                raise Unreadable(f"the PDF has too many pages: {len(document)}, more than the limit of {max_pages}")
            pages, lost, text_layer = _read_pages(document, options)
            bookmarks = read_bookmarks(document)
            title = one_line(_metadata(document, "Title"), MAX_TITLE)
            published, modified = (_date(_metadata(document, key)) for key in ("CreationDate", "ModDate"))
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise Unreadable("the PDF is encrypted" if locked else "the PDF is damaged") from error
    named = title if useful_metadata_title(title) else None
    return Reading("pdf", markdown_of(pages, bookmarks), named, len(pages), published, modified, text_layer, lost)


def _read_pages(document: pdfium.PdfDocument, options: Options) -> tuple[list[Page], list[int], bool]:
    """The pages, the numbers of the lost ones, and whether the file has text of its own and is not mostly scans."""
    pages: list[Page] = []
    lost: list[int] = []
    stamps: set[str] = set()
    typed = scanned = characters = 0
    for index in range(len(document)):
        if index and index % PAGES_A_TIME_LIMIT == 0:
            options.keep_alive()
        if (read := _read_or_recognize(document, index, options, stamps)) is None:
            lost.append(index + 1)
        page, text, is_scan = read or (Page(), "", False)
        pages.append(page)
        scanned += is_scan
        typed += bool(text) and not is_scan
        characters += len(text)
        if characters > MAX_CHARACTERS:
            raise Unreadable(f"the PDF has more than {MAX_CHARACTERS} characters")
    options.begin_page(0)
    if lost and len(lost) == len(pages):
        raise Unreadable(CRASHED if options.fatal_pages else "the PDF is damaged")
    return pages, lost, typed > 0 and typed >= scanned


def _read_or_recognize(
    document: pdfium.PdfDocument, index: int, options: Options, stamps: set[str]
) -> tuple[Page, str, bool] | None:
    """The page, its text, and whether it is a scan. None if it cannot be read."""
    if index + 1 in options.fatal_pages:
        return None
    options.begin_page(index + 1)
    try:
        with closing(document[index]) as source:
            page, text = _read_page(source, document.is_tagged())
            is_scan = _is_scan(source, text)
            if is_scan and options.ocr:
                options.keep_alive()
                if recognized := tidy(recognize(source)):
                    return Page(plain=recognized), recognized, True
            added = draw_annotations(source, stamps)
        if added:
            with closing(document[index]) as source:
                page = _annotated(page, text, source, added, document.is_tagged())
        return page, text, is_scan
    except pdfium.PdfiumError:
        return None


def _read_page(source: pdfium.PdfPage, tagged: bool) -> tuple[Page, str]:
    with closing(source.get_textpage()) as textpage:
        words = Words(textpage, read_tags(source) if tagged else {})
        if not (text := words.text.strip()):
            return Page(), ""
        if len(text) <= MAX_LAID_OUT:
            # Coordinates such as infinity must cost no more than this page's layout.
            with suppress(ArithmeticError, LookupError, ValueError):
                box = words.viewed(*source.get_bbox())
                spans, drawing = words.read(), read_drawing(source, words.view)
                mark_struck(spans, drawing, words.middles)
                return Page(lay_out(without_letter_spacing(spans), drawing), box.top, box.bottom), text
        return Page(plain=tidy(text.replace("\ufffe", "\ufffe\n").replace("\x02", "\x02\n"))), text


def _annotated(page: Page, text: str, source: pdfium.PdfPage, added: Added, tagged: bool) -> Page:
    """`page` and `text` were read before the annotations were drawn into `source`."""
    if added is Added.IN_TEXT:
        return _read_page(source, tagged)[0]
    with closing(source.get_textpage()) as textpage:
        return replace(page, stamp=added_words(text, Words(textpage, {}).text))


def _is_scan(page: pdfium.PdfPage, text: str) -> bool:
    if not text:
        return bool(pdfium.raw.FPDFPage_CountObjects(page))  # letters may also be drawn as outlines
    if len(text) > _STAMP_LENGTH:
        return False
    width, height = page.get_size()
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    return any((right - left) * (top - bottom) * 2 > width * height for left, bottom, right, top in boxes)


def _metadata(document: pdfium.PdfDocument, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _date(value: str) -> float | None:
    if not (found := _DATE.match(value)):
        return None
    year, month, day = (int(part or 1) for part in found.group(1, 2, 3))
    hour, minute, second, zone_hours, zone_minutes = (int(part or 0) for part in found.group(4, 5, 6, 8, 9))
    offset = timedelta(hours=zone_hours, minutes=zone_minutes) * (-1 if found[7] == "-" else 1)
    try:
        moment = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    except ValueError:
        return None
    return (moment - offset).timestamp() if 1970 < year < 2200 else None
