"""The hashes by which pages are told apart."""

import hashlib
import re
import string
from itertools import repeat

from crawler.core.model import Content, Kind, digest, utf8
from crawler.formats.html.margin_record import has_beside
from crawler.formats.html.unframing import without_beside
from crawler.formats.reading import Reading
from crawler.formats.registry import FORMATS
from crawler.text.markup import LINK_TARGET

_AFTER_FIRST_LABEL = re.compile(rb"\.[a-zA-Z][\w.:\x80-\xff-]*")
_LABEL = f"{string.ascii_letters}{string.digits}.-".encode() + bytes(range(0x80, 0x100))
_PATH = re.compile(rb"/[\w.%/-]*")
_LONGEST_ERROR_PAGE = 1500  # bytes
_IN_NUMBERS = b"0123456789abcdef.:"
_SPARSE_PAGE = 100  # characters; a PDF page with fewer is mostly picture


def html_content(
    url: str, title: str, text: str, language: str | None, written_links: str, margins: str = ""
) -> Content:
    """Links count as they were written, since the same relative link resolves differently at each URL."""
    whole = title.encode() + b"\n" + utf8(text)
    words = LINK_TARGET.sub(b"]", whole) if written_links else whole
    own = LINK_TARGET.sub(b"]", f"{title}\n{without_beside(text, margins)}".encode()) if has_beside(margins) else words
    fingerprint, shape = digest(words, digest(written_links)), digest(_outline(own))
    return Content(digest(whole), fingerprint, shape, Kind.PAGE.value, url, title, text, language, margins=margins)


def file_content(url: str, reading: Reading, file: bytes) -> Content:
    title, text, file_hash = reading.title or "", reading.text, hashlib.sha256(file).hexdigest()
    words = " ".join(text.split())
    pictures = digest(file_hash) if len(words) < _SPARSE_PAGE * (reading.pages or 0) or not words else 0
    fingerprint, kind = digest(words, pictures), FORMATS[reading.format].kind
    content = Content(digest(f"{title}\0{text}", pictures), fingerprint, fingerprint, kind.value, url, title, text)
    content.language, content.pages, content.text_layer = reading.language, reading.pages, int(reading.text_layer)
    content.file_hash, content.format = file_hash, reading.format
    return content


def _outline(words: bytes) -> bytes:
    """The text without what servers fill in: numbers, nonces, host names, and in an error page the path."""
    if len(words) < _LONGEST_ERROR_PAGE:
        words = _PATH.sub(b"", words)
    # A pattern that starts with a fixed byte is many times faster, so host names are found by their first dot.
    words = b"".join(map(bytes.rstrip, _AFTER_FIRST_LABEL.split(words), repeat(_LABEL)))
    return words.translate(None, _IN_NUMBERS)
