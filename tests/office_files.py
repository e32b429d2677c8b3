"""Small Office files for tests: samples that LibreOffice saved, and packages written by hand."""

import gzip
import zipfile
from io import BytesIO
from pathlib import Path

from crawler.formats.office.reader import read
from crawler.formats.reading import Options, Reading

_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
SHEET = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_ODF_SPACES = {"office": "office", "table": "table", "text": "text", "draw": "drawing", "style": "style"}
ODF = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in _ODF_SPACES.items())


def sample(name: str) -> bytes:
    return gzip.decompress((Path(__file__).parent / "formats/office/samples" / f"{name}.gz").read_bytes())


def read_file(body: bytes, format: str = "docx", **options) -> Reading:
    return read(body, Options(1, False, lambda: None, format, **options))


def archive(parts: dict[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return packed.getvalue()


def relations(**targets: str) -> str:
    """Each relationship has its type for an id."""
    entries = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATION}/{kind}" Target="{to}"/>' for kind, to in targets.items()
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{entries}</Relationships>'
    )


def make_docx(body: str) -> bytes:
    document = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return archive({"_rels/.rels": relations(officeDocument="word/document.xml"), "word/document.xml": document})


def make_xlsx(sheet: str, options: str = "", parts: dict[str, str] | None = None) -> bytes:
    """Style 1 is the system's short date."""
    entry = f'<sheet xmlns:r="{_RELATION}" name="One" sheetId="1" r:id="worksheet"/>'
    return archive(
        {
            "_rels/.rels": relations(officeDocument="xl/workbook.xml"),
            "xl/workbook.xml": f"<workbook {SHEET}><sheets>{entry}</sheets>{options}</workbook>",
            "xl/_rels/workbook.xml.rels": relations(worksheet="/xl/sheet.xml", styles="styles.xml"),
            "xl/styles.xml": f'<styleSheet {SHEET}><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>',
            "xl/sheet.xml": f"<worksheet {SHEET}>{sheet}</worksheet>",
            **(parts or {}),
        }
    )


def make_ods(rows: str, styles: str = "") -> bytes:
    table = f'<table:table table:name="One">{rows}</table:table>'
    sheet = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    styles = f"<office:automatic-styles>{styles}</office:automatic-styles>"
    content = f"<office:document-content {ODF}>{styles}{sheet}</office:document-content>"
    return archive({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def make_epub(*chapters: str, parts: dict[str, str] | None = None) -> bytes:
    items = "".join(
        f'<item id="c{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in range(len(chapters))
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    about = '<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Fabeloj</dc:title></metadata>'
    pages = (f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{chapter}</body></html>' for chapter in chapters)
    return archive(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>',
            "book.opf": f"<package>{about}<manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"{n}.xhtml": page for n, page in enumerate(pages)},
            **(parts or {}),
        }
    )
