"""What a file says of its own structure: tags and bookmarks."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from crawler.formats.pdf.model import Tag, TaggedCell

MAX_BOOKMARKS = 50_000
_WIDEST_SPAN = 1000
_LEVELS = {f"H{level}": level for level in range(1, 7)} | {"H": 1, "Title": 1}
_BLOCKS = {"P", "LI", "Caption", "TOCI", *_LEVELS}

Bookmarks = dict[int, list[tuple[str, int]]]  # the titles and levels that lead to each page


class _Element(NamedTuple):
    """One that is yet to be read, with what it inherits."""

    handle: Any
    tag: Tag | None = None
    table: int = 0
    row: int = 0
    place: int = 0
    siblings: int = 1


def read_tags(page: pdfium.PdfPage) -> dict[int, Tag]:
    """By the number that marks a text in the page's content."""
    if not (tree := raw.FPDF_StructTree_GetForPage(page)):
        return {}
    tags: dict[int, Tag] = {}
    name, numbers = ctypes.create_string_buffer(32), count(1)
    try:
        roots = range(raw.FPDF_StructTree_CountChildren(tree))
        waiting = [_Element(raw.FPDF_StructTree_GetChildAtIndex(tree, n)) for n in roots]
        while waiting:
            if not (handle := (element := waiting.pop()).handle):
                continue
            length = raw.FPDF_StructElement_GetType(handle, name, len(name))
            role = name.raw[: length - 2].decode("utf-16-le", "replace") if 2 < length <= len(name) else ""
            tag, table, row = _handed_down(element, role, numbers)
            children = raw.FPDF_StructElement_CountChildren(handle)
            for n in reversed(range(children)):
                if child := raw.FPDF_StructElement_GetChildAtIndex(handle, n):
                    waiting.append(_Element(child, tag, table, row, n, children))
                elif tag and (mark := raw.FPDF_StructElement_GetChildMarkedContentID(handle, n)) >= 0:
                    tags[mark] = tag
    finally:
        raw.FPDF_StructTree_Close(tree)
    return tags


def _handed_down(element: _Element, role: str, numbers: Iterator[int]) -> tuple[Tag | None, int, int]:
    """The tag, table and row of its children."""
    handle, tag, table, row, place, siblings = element
    if role == "Table":
        table, row = next(numbers), 0
    elif role == "TR":
        row = next(numbers)
    elif role in ("TD", "TH") and row:
        tag = Tag(next(numbers), 0, TaggedCell(table, row, place, siblings, *_spans(handle)))
    elif role in _BLOCKS and not (tag and tag.level):
        tag = Tag(next(numbers), _LEVELS.get(role, 0), tag.cell if tag else None)
    return tag, table, row


def _spans(cell: Any) -> tuple[int, int]:
    """How many rows and columns it covers."""
    spans, number = {b"RowSpan": 1, b"ColSpan": 1}, ctypes.c_float()
    for n in range(raw.FPDF_StructElement_GetAttributeCount(cell)):
        attributes = raw.FPDF_StructElement_GetAttributeAtIndex(cell, n)
        for name in spans:
            value = raw.FPDF_StructElement_Attr_GetValue(attributes, name)
            if raw.FPDF_StructElement_Attr_GetNumberValue(value, number) and 1 < number.value < _WIDEST_SPAN:
                spans[name] = int(number.value)
    return spans[b"RowSpan"], spans[b"ColSpan"]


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
