"""What a body's declared type and first bytes tell of it."""

import re
from enum import Enum, auto

XHTML = b"application/xhtml+xml"
XML_TYPES = (b"application/xml", b"text/xml")
UNKNOWN_TYPES = (b"", b"application/octet-stream", b"application/unknown", b"unknown/unknown", b"*/*")

_PDF_HEADER = re.compile(rb"%PDF-\d")
_HTML_PAGE = re.compile(rb"<(?:!doctype|html|head|body|title|p|pre|code|div|h1)[\s>]", re.IGNORECASE)
_XHTML_ROOT = re.compile(rb"[^<]*+(?:<[?!][^<]*+)*+<html\s[^>]*http://www\.w3\.org/1999/xhtml")
_MARKUP = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|html|head|body|h1|p|div|table|br\b)", re.I
)
_SELF_CLOSED = re.compile(rb"<(?!br\b)([a-z][a-z0-9]*+)(\s[^<>]*)?/>")  # to HTML, </br> is another line break
_MEDIA_TYPE = re.compile(rb"(?:^|,)\s*+([\w.+-]++/[\w.+-]++)(?:[^,\"]|\"[^\"]*+\")*+")
_CHARSET = re.compile(rb"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)
_PICTURES_AND_ARCHIVES = (b"\xff\xd8\xff", b"\x89PNG", b"GIF8", b"Rar!", b"RIFF")
_FILE_NAME = re.compile(rb"filename(\*?)\s*=\s*(?:\"([^\"]*)|([^;]*))", re.IGNORECASE)
_PACKAGE_PART = re.compile(
    rb"\[Content_Types\]|mimetype|(?:content|meta|settings|styles)\.xml"
    rb"|(?:_rels|docProps|customXml|word|xl|ppt|META-INF|Configurations2|Thumbnails|OEBPS)/"
)
_FIRST_ENTRY_NAME = 30  # its offset in a zip
_OFFICE_HTML = {
    "doc": re.compile(rb"<html[^>]*schemas-microsoft-com:office"),
    "xls": re.compile(rb"<table|<html[^>]*schemas-microsoft-com:office", re.IGNORECASE),
}
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_MANY_CONTROLS = 8
_FIELDS = re.compile(rb"[;,\t][^\r\n]*")
_CODE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:#!|<|\{|\[\s*[\[\]{\"]|/[*/]|-----BEGIN )")
_FOR_MACHINES = re.compile(r"/\.well-known/|/(?:robots|ads|app-ads|security|sitemap[\w-]*)\.txt$", re.IGNORECASE)
_ROBOTS_RULES = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+#.*+)*+\s*+user-agent\s*:", re.IGNORECASE)


class Container(Enum):
    """What a file's first bytes can tell. Several formats share each."""

    ZIP = auto()
    COMPOUND = auto()  # of Office 97 to 2003
    RTF = auto()
    TEXT = auto()


_SIGNATURES = {b"PK\x03\x04": Container.ZIP, b"\xd0\xcf\x11\xe0": Container.COMPOUND, b"{\\rt": Container.RTF}


def media_type(content_type: bytes) -> bytes:
    """Of several, the last holds, as in browsers."""
    found: list[bytes] = _MEDIA_TYPE.findall(content_type) or [content_type.partition(b";")[0].strip()]
    return found[-1].lower()


def charset_of(content_type: bytes) -> str | None:
    return found[1].decode() if (found := _CHARSET.search(content_type)) else None


def attached_name(disposition: bytes) -> str:
    """The file name of a Content-Disposition header as a path, or empty. Only its ASCII is of use."""
    if not disposition or not (names := _FILE_NAME.findall(disposition)):
        return ""
    _, quoted, bare = max(names)  # filename* wins
    name: str = (quoted or bare).decode("latin-1").strip(" '").replace("?", "_").replace(";", "_")
    return f"/{name}" if "." in name else ""


def container_of(head: bytes) -> Container | None:
    return _SIGNATURES.get(unpadded(head)[:4])


def unpadded(body: bytes) -> bytes:
    """A download script may print a byte order mark or a blank line before the file."""
    return body.lstrip(b"\xef\xbb\xbf \t\r\n")


def is_package(zip_head: bytes) -> bool:
    """Whether a zip begins as documents do, so that an archive of something else need not be downloaded."""
    return _PACKAGE_PART.match(unpadded(zip_head), _FIRST_ENTRY_NAME) is not None


def is_office_html(head: bytes, format: str) -> bool:
    """Web applications export HTML under the names of Word and Excel files, and those programs open it."""
    return format in _OFFICE_HTML and unpadded(head).startswith(b"<") and _OFFICE_HTML[format].search(head) is not None


def is_text(head: bytes) -> bool:
    return head.startswith((b"\xff\xfe", b"\xfe\xff")) or not _CONTROL.search(head)


def is_delimited(head: bytes) -> bool:
    """Whether it is text of several lines that each have several fields."""
    return is_text(head) and not is_code(head) and len(_FIELDS.findall(head)) > 1


def is_code(head: bytes) -> bool:
    """Scripts, JSON, XML and keys are sent as text/plain too."""
    return _CODE.match(head) is not None


def is_for_machines(url: str, head: bytes) -> bool:
    return bool(_FOR_MACHINES.search(url.partition("?")[0]) or _ROBOTS_RULES.match(head))


def is_pdf(body: bytes) -> bool:
    """Viewers accept the header anywhere in the first kilobyte."""
    header = _PDF_HEADER.search(body, 0, 1024)
    return header is not None and not _HTML_PAGE.search(body, 0, header.start())


def is_picture_or_archive(head: bytes) -> bool:
    """Download scripts send files under the server's default type."""
    return head.startswith(_PICTURES_AND_ARCHIVES)


def is_binary_data(head: bytes) -> bool:
    """Of whatever format, once it is unpacked. A page may have a stray control character, but not most of them."""
    if _HTML_PAGE.search(head) or is_text(head):
        return False
    return len(set(_CONTROL.findall(head))) >= _MANY_CONTROLS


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
