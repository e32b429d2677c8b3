"""The text and metadata of one PDF. Only the child process imports this."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from crawler.formats.errors import Unreadable
from crawler.formats.pdf.ocr import recognize
from crawler.formats.reading import Options, Reading
from crawler.text.characters import one_line, printable
from crawler.text.titles import MAX_TITLE, useful_metadata_title

MAX_CHARACTERS = 20_000_000

_STAMP_LENGTH = 40  # scanners and registries stamp a few words on a page that is otherwise a picture
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:([+-])(\d\d)'?(\d\d)?)?")
# PDFium marks most hyphens at line ends with U+FFFE; these are the rest.
_BROKEN_WORD = re.compile(r"[-\u2010\xad](?<=[^\W\d_].)\n(?=([^\W\d_]))")
_LOOKALIKE_IN_GREEK = re.compile("[µ∆](?:(?<=[Ά-ώ].)|(?=[µ∆]?[Ά-ώ]))")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def read(body: bytes, options: Options) -> Reading:
    max_pages = options.max_pages
    try:
        with closing(pdfium.PdfDocument(body)) as document:
            if len(document) > max_pages:
                raise Unreadable(f"the PDF has too many pages: {len(document)}, more than the limit of {max_pages}")
            pages, text_layer = _read_pages(document, options.ocr, options.keep_alive)
            title = one_line(_metadata(document, "Title"), MAX_TITLE)
            published, modified = (_date(_metadata(document, key)) for key in ("CreationDate", "ModDate"))
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise Unreadable("the PDF is encrypted" if locked else "the PDF is damaged") from error
    named = title if useful_metadata_title(title) else None
    return Reading("pdf", "\f".join(pages), named, len(pages), published, modified, text_layer)


def tidy(text: str) -> str:
    """One page's text, with its words whole and spelt in the letters that a search would use."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n").replace("\ufffe\n", "")
    text = _BROKEN_WORD.sub(lambda found: "" if found[1].islower() else "-", text)
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), printable(text))
    text = _LOOKALIKE_IN_GREEK.sub(lambda found: "μ" if found[0] == "µ" else "Δ", unicodedata.normalize("NFC", text))
    return "\n".join([line.rstrip() for line in text.split("\n")]).strip()


def _read_pages(document: pdfium.PdfDocument, ocr: bool, before_ocr: Callable[[], None]) -> tuple[list[str], bool]:
    """The text of each page, and whether the file has a text layer: text of its own, and not mostly scans."""
    texts: list[str] = []
    typed = scanned = characters = 0
    for page in document:
        with closing(page):
            text = tidy(page.get_textpage().get_text_range())
            if _is_scan(page, text):
                scanned += 1
                if ocr:
                    before_ocr()
                    text = tidy(recognize(page)) or text
            elif text:
                typed += 1
        texts.append(text)
        characters += len(text)
        if characters > MAX_CHARACTERS:
            raise Unreadable(f"the PDF has more than {MAX_CHARACTERS} characters")
    return texts, typed > 0 and typed >= scanned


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
