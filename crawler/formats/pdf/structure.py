"""What a file says of its own structure: tags and bookmarks."""

import ctypes
from collections import defaultdict
from itertools import count
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from crawler.formats.pdf.model import Tag

MAX_BOOKMARKS = 50_000
_LEVELS = {f"H{level}": level for level in range(1, 7)} | {"H": 1, "Title": 1}
_BLOCKS = {"P", "LI", "TD", "TH", "Caption", "TOCI", *_LEVELS}

Bookmarks = dict[int, list[tuple[str, int]]]  # the titles and levels that lead to each page


def read_tags(page: pdfium.PdfPage) -> dict[int, Tag]:
    """By the number that marks a text in the page's content."""
    if not (tree := raw.FPDF_StructTree_GetForPage(page)):
        return {}
    tags: dict[int, Tag] = {}
    name, blocks = ctypes.create_string_buffer(32), count()
    try:
        roots = range(raw.FPDF_StructTree_CountChildren(tree))
        waiting: list[tuple[Any, Tag | None]] = [(raw.FPDF_StructTree_GetChildAtIndex(tree, n), None) for n in roots]
        while waiting:
            element, tag = waiting.pop()
            if not element:
                continue
            length = raw.FPDF_StructElement_GetType(element, name, len(name))
            role = name.raw[: length - 2].decode("utf-16-le", "replace") if 2 < length <= len(name) else ""
            if role in _BLOCKS and not (tag and tag.level):
                tag = Tag(next(blocks), _LEVELS.get(role, 0))
            for n in range(raw.FPDF_StructElement_CountChildren(element)):
                if child := raw.FPDF_StructElement_GetChildAtIndex(element, n):
                    waiting.append((child, tag))
                elif tag and (mark := raw.FPDF_StructElement_GetChildMarkedContentID(element, n)) >= 0:
                    tags[mark] = tag
    finally:
        raw.FPDF_StructTree_Close(tree)
    return tags


def read_bookmarks(document: pdfium.PdfDocument) -> Bookmarks:
    found: Bookmarks = defaultdict(list)
    for _, bookmark in zip(range(MAX_BOOKMARKS), document.get_toc(), strict=False):
        try:
            title, target = bookmark.get_title(), bookmark.get_dest()
        except UnicodeDecodeError:
            continue
        if target and (page := target.get_index()) is not None:
            found[page].append((title, bookmark.level + 1))
    return found
