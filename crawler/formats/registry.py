"""The formats that are read, and all that the rest of the crawler needs to know of each."""

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import unquote

from crawler.core.model import Kind
from crawler.formats import sniffing
from crawler.formats.sniffing import Container


@dataclass(frozen=True, slots=True)
class Format:
    name: str  # also the extension of a saved file
    kind: Kind
    media_types: tuple[bytes, ...]
    extensions: tuple[str, ...] = ()
    reader: str | None = None  # "module:function" of a FileReader. It runs in the sandbox, and is imported only there
    paged: bool = False  # form feeds separate its pages
    may_be_page: bool = False  # sites show such files as pages, under the file's own name
    container: Container | None = None


def _file(container: Container, extensions: str, *media_types: bytes, may_be_page: bool = False) -> Format:
    names, reader = tuple(extensions.split()), "crawler.formats.office.reader:read"
    return Format(names[0], Kind.FILE, media_types, names, reader, may_be_page=may_be_page, container=container)


_OOXML, _ODF = b"application/vnd.openxmlformats-officedocument.", b"application/vnd.oasis.opendocument."

HTML = Format("html", Kind.PAGE, (b"text/html", sniffing.XHTML))
PDF = Format(
    "pdf", Kind.PDF, (b"application/pdf", b"application/x-pdf"), ("pdf",), "crawler.formats.pdf.reader:read", paged=True
)
_TXT = _file(Container.TEXT, "txt", b"text/plain", may_be_page=True)
_FILES = (
    _file(Container.ZIP, "docx docm dotx", _OOXML + b"wordprocessingml.document"),
    _file(Container.COMPOUND, "doc", b"application/msword", b"application/vnd.ms-word"),
    _file(Container.ZIP, "odt ott", _ODF + b"text"),
    _file(Container.RTF, "rtf", b"application/rtf", b"text/rtf", b"application/x-rtf"),
    _file(Container.ZIP, "xlsx xlsm xltx", _OOXML + b"spreadsheetml.sheet"),
    _file(Container.COMPOUND, "xls", b"application/vnd.ms-excel", b"application/msexcel", b"application/x-msexcel"),
    _file(Container.ZIP, "ods", _ODF + b"spreadsheet"),
    _file(Container.TEXT, "csv tsv", b"text/csv", b"application/csv", b"text/x-csv", b"text/tab-separated-values"),
    _file(Container.ZIP, "pptx ppsx pptm potx", _OOXML + b"presentationml.presentation"),
    _file(Container.COMPOUND, "ppt pps", b"application/vnd.ms-powerpoint"),
    _file(Container.ZIP, "odp", _ODF + b"presentation"),
    _file(Container.ZIP, "epub", b"application/epub+zip"),
    _TXT,
    _file(Container.TEXT, "md markdown", b"text/markdown", b"text/x-markdown", may_be_page=True),
)
FORMATS = {each.name: each for each in (HTML, PDF, *_FILES)}

_BY_EXTENSION = {extension: each for each in FORMATS.values() for extension in each.extensions}
_BY_TYPE = {media_type: each for each in _FILES for media_type in each.media_types}
_NEVER_PAGES = frozenset(
    """
    ai apng avif bmp cdr drw dwg dxf eps gif heic ico jfif jpe jpeg jpg png ps psd svg svgz tga tif tiff webp wmf xcf
    3gp asf asx avi flv m2ts m3u8 m4v mkv mov mp4 mpeg mpg ogv qt rm rmvb srt swf vob vtt webm wmv
    aac aif aiff au flac m3u m4a mid midi mp3 oga ogg opus pls ra ram wav wma
    7z apk arj bin bz2 cab deb dll dmg exe gz img ipa iso jar lz lzma msi rar rpm tar tbz2 tgz torrent whl xz zip zst
    accdb djvu dvi ics mdb mobi odf odg vcf xlsb
    css eot js mjs otf ttf wasm webmanifest woff woff2
    """.split()  # noqa: SIM905
)
_SERVER_SCRIPTS = frozenset({"", "php", "asp", "aspx", "ashx", "jsp", "cgi", "cfm", "do", "action"})


def extension_of(url: str) -> str:
    """In lower case, or empty. `url` may be relative."""
    _, dot, extension = url.partition("?")[0].rpartition("/")[2].partition(";")[0].rpartition(".")
    return unquote(extension).lower() if dot else ""


def named_file(url: str) -> Format | None:
    """The format of file that the URL's extension promises."""
    return _BY_EXTENSION.get(extension_of(url))


class Formats:
    """Those that one crawl reads."""

    def __init__(self, skipped: Collection[str] = ()) -> None:
        self.files = [each for each in FORMATS.values() if each is not HTML and each.name not in skipped]
        unread = (FORMATS[name] for name in FORMATS.keys() & skipped if not FORMATS[name].may_be_page)
        self._unread = _NEVER_PAGES | {extension for each in unread for extension in each.extensions}

    def unread_extension(self, url: str) -> str | None:
        """The URL's extension, if that shows it to be nothing that is read."""
        return extension if (extension := extension_of(url)) in self._unread else None

    def of_body(self, content_type: bytes, head: bytes, url: str, disposition: bytes = b"") -> Format | None:
        """By the first kilobyte, then the file's name, then the declared type. None if it is nothing that is read.

        Which kind of zip or compound file it is, only its reader can tell.
        """
        media_type, attached = sniffing.media_type(content_type), sniffing.attached_name(disposition)
        if sniffing.is_pdf(head):
            found: Format | None = PDF
        elif container := sniffing.container_of(head):
            found = self._in_container(container, media_type, head, attached or url)
        elif media_type in HTML.media_types and not attached:
            found = None if sniffing.is_picture_or_archive(head) else HTML
        else:
            found = _without_signature(media_type, head, attached or url)
        return found if found is HTML or found in self.files else None

    def _in_container(self, container: Container, media_type: bytes, head: bytes, name: str) -> Format | None:
        promised = named_file(name) or _BY_TYPE.get(media_type)
        if promised and promised.container is container:
            return promised
        if promised is None or promised.container is Container.TEXT:
            if extension_of(name) in _NEVER_PAGES or (container is Container.ZIP and not sniffing.is_package(head)):
                return None
        elif promised.container is Container.ZIP and container is Container.COMPOUND:
            return promised  # that is how Office stores an encrypted one
        return next((each for each in self.files if each.container is container), None)


def _without_signature(media_type: bytes, head: bytes, name: str) -> Format | None:
    promised = named_file(name) or _BY_TYPE.get(media_type)
    if media_type in sniffing.XML_TYPES and sniffing.is_xhtml(head):
        return HTML
    if promised and sniffing.is_office_html(head, promised.name):
        return promised
    if sniffing.is_markup(head) and not (promised and promised.may_be_page and media_type not in HTML.media_types):
        return HTML if promised or media_type in sniffing.UNKNOWN_TYPES + PDF.media_types + HTML.media_types else None
    return _as_promised(media_type, head, name)


def _as_promised(media_type: bytes, head: bytes, name: str) -> Format | None:
    """The bytes do not tell, so the name and the declared type do."""
    named = named_file(name)
    promised = named or _BY_TYPE.get(media_type)
    if media_type in PDF.media_types:
        return PDF
    if sniffing.is_picture_or_archive(head):
        return None
    if media_type in HTML.media_types and not (named and named.container):
        return HTML
    if promised is None or promised is PDF:
        return None
    if promised.container is Container.TEXT:
        return _text_format(named, _BY_TYPE.get(media_type), head, name)
    return promised  # its reader says what is wrong with it


def _text_format(named: Format | None, typed: Format | None, head: bytes, name: str) -> Format | None:
    """Servers call any text that they do not know text/plain, so that type alone proves little."""
    if not sniffing.is_text(head) or sniffing.is_for_machines(name, head):
        return None
    if named is None and typed is _TXT and (extension_of(name) not in _SERVER_SCRIPTS or sniffing.is_code(head)):
        return None
    return typed if named in (None, _TXT) and typed and typed.container is Container.TEXT else named
