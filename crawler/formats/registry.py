"""Whether a body is a page or a PDF, by its declared type and its first bytes."""

import re
from typing import Literal

from crawler.formats.sandbox import is_pdf

_XHTML = b"application/xhtml+xml"
_PAGE_TYPES = (b"text/html", _XHTML)
_XML_TYPES = (b"application/xml", b"text/xml")
_XHTML_ROOT = re.compile(rb"[^<]*+(?:<[?!][^<]*+)*+<html\s[^>]*http://www\.w3\.org/1999/xhtml")
_PDF_TYPES = (b"application/pdf", b"application/x-pdf")
_UNKNOWN_TYPES = (b"", b"application/octet-stream", b"application/unknown", b"unknown/unknown", b"*/*")
_MARKUP = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|body|h1|p|div|table)", re.I
)
_SELF_CLOSED = re.compile(rb"<(?!br\b)([a-z][a-z0-9]*+)(\s[^<>]*)?/>")  # to HTML, </br> is another line break
# Download scripts send files under the server's default type.
_OTHER_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"Rar!", b"RIFF", b"{\\rtf")


def kind_of(content_type: bytes, head: bytes) -> Literal["html", "pdf"] | None:
    media_type = _media_type(content_type)
    if is_pdf(head):
        return "pdf"
    if media_type in _PAGE_TYPES:
        return None if head.startswith(_OTHER_FILES) else "html"
    if media_type in _XML_TYPES and _XHTML_ROOT.match(head):
        return "html"
    if media_type in _UNKNOWN_TYPES + _PDF_TYPES and _MARKUP.match(head):
        return "html"
    return "pdf" if media_type in _PDF_TYPES else None


def as_html(content_type: bytes, body: bytes) -> bytes:
    """In XHTML any element may close itself, and an HTML parser would take the rest of the page for its content."""
    return _SELF_CLOSED.sub(rb"<\1\2></\1>", body) if _media_type(content_type) in (_XHTML, *_XML_TYPES) else body


def may_hide_a_document(content_type: bytes) -> bool:
    """For a body whose first bytes tell nothing, because it is compressed."""
    return not _media_type(content_type).startswith((b"image/", b"video/", b"audio/", b"font/", b"text/event-stream"))


def _media_type(content_type: bytes) -> bytes:
    return content_type.partition(b";")[0].partition(b",")[0].strip().lower()
