"""The formats that are read, and all that the rest of the crawler needs to know of each."""

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import unquote

from crawler.core.model import Kind
from crawler.formats import sniffing


@dataclass(frozen=True, slots=True)
class Format:
    name: str  # also the extension of a saved file
    kind: Kind
    media_types: tuple[bytes, ...]
    extensions: tuple[str, ...] = ()
    reader: str | None = None  # "module:function" of a FileReader. It runs in the sandbox, and is imported only there
    paged: bool = False  # form feeds separate its pages
    may_be_page: bool = False  # sites show such files as pages, under the file's own name


HTML = Format("html", Kind.PAGE, (b"text/html", sniffing.XHTML))
PDF = Format(
    "pdf", Kind.PDF, (b"application/pdf", b"application/x-pdf"), ("pdf",), "crawler.formats.pdf.reader:read", paged=True
)
FORMATS = {each.name: each for each in (HTML, PDF)}

_BY_EXTENSION = {extension: each for each in FORMATS.values() for extension in each.extensions}
_NEVER_PAGES = frozenset(
    """
    ai apng avif bmp cdr drw dwg dxf eps gif heic ico jfif jpe jpeg jpg png ps psd svg svgz tga tif tiff webp wmf xcf
    3gp asf asx avi flv m2ts m3u8 m4v mkv mov mp4 mpeg mpg ogv qt rm rmvb srt swf vob vtt webm wmv
    aac aif aiff au flac m3u m4a mid midi mp3 oga ogg opus pls ra ram wav wma
    7z apk arj bin bz2 cab deb dll dmg exe gz img ipa iso jar lz lzma msi rar rpm tar tbz2 tgz torrent whl xz zip zst
    accdb csv djvu doc docm docx dotx dvi epub ics mdb mobi odf odg odp ods odt potx pps ppsx ppt pptm pptx rtf vcf
    xls xlsb xlsm xlsx
    css eot js mjs otf ttf wasm webmanifest woff woff2
    """.split()  # noqa: SIM905
)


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
        read = {extension for each in self.files for extension in each.extensions}
        self._unread = (_NEVER_PAGES | _BY_EXTENSION.keys()) - read

    def unread_extension(self, url: str) -> str | None:
        """The URL's extension, if that shows it to be nothing that is read."""
        return extension if (extension := extension_of(url)) in self._unread else None

    def of_body(self, content_type: bytes, head: bytes, url: str, disposition: bytes = b"") -> Format | None:
        """By the declared type and the first kilobyte. None if it is nothing that is read."""
        found = _identify(sniffing.media_type(content_type), head)
        return found if found is HTML or found in self.files else None


def _identify(media_type: bytes, head: bytes) -> Format | None:
    if sniffing.is_pdf(head):
        return PDF
    if media_type in HTML.media_types:
        return None if sniffing.is_binary_file(head) else HTML
    if media_type in sniffing.XML_TYPES and sniffing.is_xhtml(head):
        return HTML
    if media_type in sniffing.UNKNOWN_TYPES + PDF.media_types and sniffing.is_markup(head):
        return HTML
    return PDF if media_type in PDF.media_types else None
