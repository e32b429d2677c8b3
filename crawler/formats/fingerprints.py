"""The hashes by which pages are told apart."""

import hashlib
import re
import string

from crawler.core.model import Content, digest

LINK_TARGET = re.compile(rb"\]\(([^)\s]*)\)")
_AFTER_FIRST_LABEL = re.compile(rb"\.[a-zA-Z][\w.:\x80-\xff-]*")
_LABEL = f"{string.ascii_letters}{string.digits}.-".encode() + bytes(range(0x80, 0x100))
_PATH = re.compile(rb"/[\w.%/-]*")
_LONGEST_ERROR_PAGE = 1500  # bytes
_IN_NUMBERS = b"0123456789abcdef.:"
_SPARSE_PAGE = 100  # characters; a PDF page with fewer is mostly picture


def html_content(url: str, title: str, text: str, language: str | None, written_links: str) -> Content:
    """Links count as they were written, since the same relative link resolves differently at each URL."""
    whole = title.encode() + b"\n" + text.encode()
    words = LINK_TARGET.sub(b"]", whole) if written_links else whole
    fingerprint, shape = digest(words, digest(written_links)), digest(_outline(words))
    return Content(digest(whole), fingerprint, shape, "html", url, title, text, language)


def pdf_content(
    url: str, title: str, text: str, language: str | None, pages: int, text_layer: bool, file: bytes
) -> Content:
    file_hash = hashlib.sha256(file).hexdigest()
    words = " ".join(text.split())
    pictures = digest(file_hash) if len(words) < _SPARSE_PAGE * pages else 0
    fingerprint = digest(words, pictures)
    id = digest(f"{title}\0{text}", pictures)
    return Content(id, fingerprint, fingerprint, "pdf", url, title, text, language, pages, int(text_layer), file_hash)


def _outline(words: bytes) -> bytes:
    """The text without what servers fill in: numbers, nonces, host names, and in an error page the path."""
    if len(words) < _LONGEST_ERROR_PAGE:
        words = _PATH.sub(b"", words)
    # A pattern that starts with a fixed byte is many times faster, so host names are found by their first dot.
    words = b"".join([part.rstrip(_LABEL) for part in _AFTER_FIRST_LABEL.split(words)])
    return words.translate(None, _IN_NUMBERS)
