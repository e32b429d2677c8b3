"""Finds out what an Office or text file really is, and reads it as Markdown."""

import re
from collections.abc import Callable, Iterable, Mapping
from io import BytesIO
from typing import cast
from zipfile import BadZipFile

import anydoc
from olefile import OleFileIO

from crawler.formats import sniffing
from crawler.formats.errors import NotADocument, Unreadable
from crawler.formats.office import doc, plain, ppt
from crawler.formats.office.blocks import Writer
from crawler.formats.office.epub import scrub_epub
from crawler.formats.office.excel_xml import is_excel_xml, read_excel_xml
from crawler.formats.office.grid import Cell
from crawler.formats.office.limits import check_characters
from crawler.formats.office.margins import margin_blocks
from crawler.formats.office.odf import odt_margins, scrub_odf
from crawler.formats.office.ods import read_ods
from crawler.formats.office.ooxml import docx_margins, main_part, scrub_docx, scrub_pptx
from crawler.formats.office.package import Package
from crawler.formats.office.properties import Properties, compound_properties, package_properties
from crawler.formats.office.rtf import rtf_date, rtf_title, scrub_rtf
from crawler.formats.office.sheets import Sheet
from crawler.formats.office.xls import read_xls
from crawler.formats.office.xlsx import read_xlsx
from crawler.formats.reading import Options, Reading
from crawler.formats.registry import FORMATS
from crawler.formats.sniffing import Container
from crawler.text.characters import one_line
from crawler.text.dates import parse_date
from crawler.text.titles import MAX_TITLE, useful_metadata_title

_STREAMS = {doc.STREAM: "doc", "Workbook": "xls", "Book": "xls", ppt.STREAM: "ppt"}
_MAIN_ELEMENT = re.compile(rb"<(?:\w+:)?(document|workbook|presentation)[\s>]")
_OOXML = {b"document": "docx", b"workbook": "xlsx", b"presentation": "pptx"}
_SCRUBBERS = {"docx": scrub_docx, "pptx": scrub_pptx, "odt": scrub_odf, "odp": scrub_odf, "epub": scrub_epub}
_MARGINS = {"docx": docx_margins, "odt": odt_margins}
_SHEET_READERS = {"xlsx": read_xlsx, "ods": read_ods}
_NOTES_AS_QUOTES = ("pptx", "ppt")  # anydoc sets speaker's notes as quotations, of which slides have no others

_Result = tuple[str, list[str], Properties]  # the format, the blocks of Markdown, and what the file says of itself


def read(body: bytes, options: Options) -> Reading:
    if not body:
        raise Unreadable("the file is empty")
    container = sniffing.container_of(body[:1024])
    try:
        format, blocks, properties = _READERS[container](sniffing.unpadded(body) if container else body, options)
    except (Unreadable, MemoryError):
        raise
    except anydoc.EncryptedError as error:
        raise Unreadable("the file is encrypted") from error
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"the file is too large: {error}") from error
    except BadZipFile as error:
        raise Unreadable("the file is damaged: its archive is cut short or corrupt") from error
    except (anydoc.ConvertError, SyntaxError, OSError) as error:  # the latter two are lxml's and olefile's
        raise Unreadable(f"the file is damaged: {one_line(str(error), 120)}") from error
    except Exception as error:  # an offset or a name in it leads nowhere
        raise Unreadable("the file is damaged: its parts do not fit together") from error
    check_characters(sum(map(len, blocks)))
    title = one_line(properties.title, MAX_TITLE)
    published, modified = parse_date(properties.created), parse_date(properties.modified)
    return Reading(
        format, "\n\n".join(blocks), title if useful_metadata_title(title) else None, None, published, modified
    )


def _read_package(body: bytes, options: Options) -> _Result:
    package = Package(body)
    format = _wanted(_package_format(package), options)
    if format in _SHEET_READERS:
        blocks = _sheets(_SHEET_READERS[format](package))
    else:
        _SCRUBBERS[format](package)
        margins = margin_blocks(_MARGINS[format](package)) if format in _MARGINS else []
        blocks = _document(package.repacked(), format) + margins
    return format, blocks, _unless_damaged(lambda: package_properties(package, format))


def _package_format(package: Package) -> str | None:
    if found := _MAIN_ELEMENT.search(package.beginning(main_part(package))):
        return _OOXML[found[1]]
    stated = package.beginning("mimetype").strip().removesuffix(b"-template")
    return next(
        (name for name, each in FORMATS.items() if each.container is Container.ZIP and stated in each.media_types), None
    )


def _read_compound(body: bytes, options: Options) -> _Result:
    with OleFileIO(copy := BytesIO(body)) as file:  # scrubbing writes to the copy
        if file.exists("EncryptedPackage"):
            raise Unreadable("the file is encrypted")
        format = _wanted(next((name for stream, name in _STREAMS.items() if file.exists(stream)), None), options)
        properties = _unless_damaged(lambda: compound_properties(file))
        if format == "xls":
            return format, _workbook(body), properties
        if format == "doc":
            others = margin_blocks(doc.scrub_doc(file))
            return format, _document(copy.getvalue(), format) + others, properties
        tables = ppt.scrub_ppt(file)
        return format, _document(copy.getvalue(), format, tables), properties


def _read_rtf(body: bytes, options: Options) -> _Result:
    blocks = _document(scrub_rtf(body), _wanted("rtf", options))
    return (
        "rtf",
        blocks,
        _unless_damaged(lambda: Properties(rtf_title(body), rtf_date(body, b"creatim"), rtf_date(body, b"revtim"))),
    )


def _read_text(body: bytes, options: Options) -> _Result:
    format, head = options.format, body[:1024]
    if FORMATS[format].container is not Container.TEXT:
        if format == "xls" and is_excel_xml(head):
            return format, _sheets(read_excel_xml(sniffing.unpadded(body))), Properties()
        if sniffing.is_office_html(head, format):
            return format, [plain.read_html(plain.decoded(body, options.charset, format))], Properties()
        if format != "xls" or not sniffing.is_delimited(head):  # exports of databases often go by that name
            raise Unreadable(f"the file is damaged: it is no .{format} file")
        format = _wanted("csv", options)
    text = plain.decoded(body, options.charset, format)
    if format == "md":
        title, markdown = plain.read_markdown(text)
        return format, [markdown], Properties(title)
    return format, plain.csv_blocks(text) if format == "csv" else plain.text_blocks(text), Properties()


_READERS = {
    Container.ZIP: _read_package,
    Container.COMPOUND: _read_compound,
    Container.RTF: _read_rtf,
    None: _read_text,
}


def _wanted(format: str | None, options: Options) -> str:
    if format is None:
        raise NotADocument("an archive of a kind that is not read")
    if format in options.skipped:
        raise NotADocument(f"a .{format} file, and SKIP_FORMATS has {format}")
    return format


def _document(body: bytes, format: str, tables: Mapping[str, list[Cell]] | None = None) -> list[str]:
    document = anydoc.to_document(body, cast("anydoc.Format", format))
    return Writer(document, format not in _NOTES_AS_QUOTES, tables or {}).write()


def _sheets(sheets: Iterable[Sheet]) -> list[str]:
    return [block for sheet in sheets for block in sheet.blocks()]


def _workbook(body: bytes) -> list[str]:
    """xlrd refuses about one in a hundred files that Excel opens. anydoc reads those, with dates in ISO 8601."""
    try:
        return _sheets(read_xls(body))
    except (Unreadable, MemoryError):
        raise
    except Exception:
        return _document(body, "xlsx")


def _unless_damaged(properties: Callable[[], Properties]) -> Properties:
    """Damage to a title or a date should not cost the text."""
    try:
        return properties()
    except Exception:
        return Properties()
