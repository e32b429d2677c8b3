"""What a body's declared type and first bytes tell of it."""

import re

XHTML = b"application/xhtml+xml"
XML_TYPES = (b"application/xml", b"text/xml")
UNKNOWN_TYPES = (b"", b"application/octet-stream", b"application/unknown", b"unknown/unknown", b"*/*")

_PDF_HEADER = re.compile(rb"%PDF-\d")
_HTML_PAGE = re.compile(rb"<(?:!doctype|html|head|body|title|p|pre|code|div|h1)[\s>]", re.IGNORECASE)
_XHTML_ROOT = re.compile(rb"[^<]*+(?:<[?!][^<]*+)*+<html\s[^>]*http://www\.w3\.org/1999/xhtml")
_MARKUP = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|body|h1|p|div|table)", re.I
)
_SELF_CLOSED = re.compile(rb"<(?!br\b)([a-z][a-z0-9]*+)(\s[^<>]*)?/>")  # to HTML, </br> is another line break
_CHARSET = re.compile(rb"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_BINARY_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"Rar!", b"RIFF", b"{\\rtf")


def media_type(content_type: bytes) -> bytes:
    return content_type.partition(b";")[0].partition(b",")[0].strip().lower()


def charset_of(content_type: bytes) -> str | None:
    return found[1].decode() if (found := _CHARSET.search(content_type)) else None


def is_pdf(body: bytes) -> bool:
    """Viewers accept the header anywhere in the first kilobyte."""
    header = _PDF_HEADER.search(body, 0, 1024)
    return header is not None and not _HTML_PAGE.search(body, 0, header.start())


def is_binary_file(head: bytes) -> bool:
    """Download scripts send files under the server's default type."""
    return head.startswith(_BINARY_FILES)


def is_xhtml(head: bytes) -> bool:
    return _XHTML_ROOT.match(head) is not None


def is_markup(head: bytes) -> bool:
    return _MARKUP.match(head) is not None


def as_html(content_type: bytes, body: bytes) -> bytes:
    """In XHTML any element may close itself, and an HTML parser would take the rest of the page for its content."""
    return _SELF_CLOSED.sub(rb"<\1\2></\1>", body) if media_type(content_type) in (XHTML, *XML_TYPES) else body


def may_hide_a_document(content_type: bytes) -> bool:
    """For a body whose first bytes tell nothing, because it is compressed."""
    return not media_type(content_type).startswith((b"image/", b"video/", b"audio/", b"font/", b"text/event-stream"))
