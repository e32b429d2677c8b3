"""Blanks out the deleted and hidden characters of a Word 97 to 2003 file, which anydoc would read. See [MS-DOC]."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from struct import iter_unpack, unpack_from

from olefile import OleFileIO

from crawler.formats.errors import Unreadable
from crawler.formats.office.inlines import raised
from crawler.formats.office.limits import check_characters
from crawler.formats.office.margins import field_results

STREAM = "WordDocument"

_WORD_97 = 0xA5EC
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_STYLES, _CHARACTER_PAGES, _PARAGRAPH_PAGES, _PIECES = 0xA2, 0xFA, 0x102, 0x1A2  # where the header points to each
_DELETED, _HIDDEN, _CHARACTER_STYLE = 0x0800, 0x083C, 0x4A30
_HEIGHT, _SUPERSCRIPT = 0x2A48, 1
_SHORT_FORMS = {0x41: _DELETED, 0x5C: _HIDDEN}  # as a piece's own two bytes name them
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_PAGE = 512
_STORY_LENGTHS = 0x4C
_LINE_END = re.compile("[\r\x07\x0b\x0c]")
# Marks of paragraphs, cells and fields stay. The rest becomes the optional hyphen, which shows nothing.
_MARKS = b"\x07\x0c\r\x13\x14\x15"
_NARROW = re.compile(b"[^%b]" % _MARKS)

Span = tuple[int, int]


def scrub_doc(file: "OleFileIO[str]") -> list[str]:
    """Returns the lines of its text boxes, headers and footers, which anydoc does not read."""
    stream = bytearray(file.openstream(STREAM).read())
    (version,), (flags,) = unpack_from("<H", stream), unpack_from("<H", stream, 10)
    if flags & _ENCRYPTED:
        raise Unreadable("the file is encrypted")
    if version != _WORD_97:
        raise Unreadable("the file is of Word 95 or older, which is not read")
    table = file.openstream("1Table" if flags & _SECOND_TABLE else "0Table").read()
    document = _Document(bytes(stream), table)
    pieces = sorted(document.pieces())
    starts = [start for start, *_ in pieces]
    spans = [*document.hidden_spans(), *((start, end) for start, end, _, hidden in pieces if hidden)]
    for change, places in ((_raise, document.raised_spans()), (_blank, spans)):
        for start, end in places:
            for first, last, wide, _ in pieces[max(bisect_right(starts, start) - 1, 0) : bisect_right(starts, end)]:
                change(stream, max(start, first), min(end, last, len(stream)), wide)
    file.write_stream(STREAM, bytes(stream))
    return _other_stories(stream, document)


def _other_stories(stream: bytearray, document: "_Document") -> list[str]:
    """All text is one run of characters: body, footnotes, headers, comments, endnotes, boxes, boxes in headers."""
    ends = list(accumulate(unpack_from("<8I", stream, _STORY_LENGTHS)))
    if ends[2] == ends[1] and ends[7] == ends[5]:
        return []
    wide_text = bytearray()
    for start, end, wide, _ in document.pieces():
        wide_text += stream[start:end] if wide else stream[start:end].decode("cp1252", "replace").encode("utf-16-le")
        check_characters(len(wide_text) // 2)
    stories = (wide_text[2 * ends[first] : 2 * ends[last]] for first, last in ((5, 7), (1, 2)))
    text = "\r".join(story.decode("utf-16-le", "replace") for story in stories)
    return _LINE_END.split(field_results(text.replace("\x1f", "").replace("\x1e", "-")))


def _raise(stream: bytearray, start: int, end: int, wide: bool) -> None:
    """Text of one byte a character has no room for raised digits."""
    if wide and start < end and not (end - start) % 2:
        text = stream[start:end].decode("utf-16-le", "surrogatepass")
        stream[start:end] = raised(text).encode("utf-16-le", "surrogatepass")


def _blank(stream: bytearray, start: int, end: int, wide: bool) -> None:
    if not wide:
        stream[start:end] = _NARROW.sub(b"\x1f", stream[start:end])
        return
    for at in range(start, end - 1, 2):
        if stream[at + 1] or stream[at] not in _MARKS:
            stream[at : at + 2] = b"\x1f\0"


class _Document:
    def __init__(self, stream: bytes, table: bytes) -> None:
        self._stream, self._table = stream, table

    def pieces(self) -> Iterator[tuple[int, int, bool, bool]]:
        """Where the text lies in the stream, whether it has two bytes a character, and whether all of it is hidden."""
        data, at, changes = self._part(_PIECES), 0, []
        while data[at : at + 1] == b"\x01":
            (size,) = unpack_from("<H", data, at + 1)
            changes.append(data[at + 3 : at + 3 + size])
            at += 3 + size
        count = (len(data) - at - 9) // 12
        places = unpack_from(f"<{count + 1}I", data, at + 5) if count > 0 else ()
        for number in range(count):
            offset, change = unpack_from("<IH", data, at + 5 + 4 * (count + 1) + 8 * number + 2)
            wide = not offset & 0x40000000
            start = offset if wide else (offset & 0x3FFFFFFF) // 2
            own = (
                _properties(changes[change >> 1])
                if change & 1
                else {_SHORT_FORMS.get(change >> 1 & 0x7F, 0): change >> 8}
            )
            hidden = _is_on(own, _DELETED, False) or _is_on(own, _HIDDEN, False)
            yield start, start + (places[number + 1] - places[number]) * (1 + wide), wide, hidden

    def hidden_spans(self) -> Iterator[Span]:
        hiding = self._hiding_styles()
        paragraphs = (
            sorted(span for span, data in self._runs(_PARAGRAPH_PAGES) if _number(data) in hiding) if hiding else []
        )
        for (start, end), data in self._runs(_CHARACTER_PAGES):
            own = _properties(data)
            if _is_on(own, _DELETED, False) or _is_on(own, _HIDDEN, own.get(_CHARACTER_STYLE) in hiding):
                yield start, end
            elif _is_on(own, _HIDDEN, True):
                near = paragraphs[max(bisect_right(paragraphs, (start, 0)) - 1, 0) : bisect_right(paragraphs, (end, 0))]
                yield from ((max(start, first), min(end, last)) for first, last in near if last > start)

    def raised_spans(self) -> list[Span]:
        return [span for span, data in self._runs(_CHARACTER_PAGES) if _properties(data).get(_HEIGHT) == _SUPERSCRIPT]

    def _part(self, pointer: int) -> bytes:
        start, size = unpack_from("<II", self._stream, pointer)
        return self._table[start : start + size]

    def _runs(self, pointer: int) -> Iterator[tuple[Span, bytes]]:
        """The runs of characters or the paragraphs, each with its properties."""
        index = self._part(pointer)
        for (number,) in iter_unpack("<I", index[len(index) - len(index) // 8 * 4 :]):
            start = (number & 0x3FFFFF) * _PAGE
            page = self._stream[start : start + _PAGE]
            count, step = page[-1], 1 if pointer == _CHARACTER_PAGES else 13
            edges = unpack_from(f"<{count + 1}I", page)
            for run in range(count):
                at = 2 * page[4 * (count + 1) + run * step]
                if pointer == _CHARACTER_PAGES:
                    data = page[at + 1 : at + 1 + page[at]]
                else:
                    data = page[at + 1 + (not page[at]) :][:2]  # only the number of its style
                yield (edges[run], edges[run + 1]), data if at else b""

    def _hiding_styles(self) -> set[int]:
        data = self._part(_STYLES)
        if len(data) < 6:
            return set()
        header, count, fixed = unpack_from("<HHH", data)
        at, styles = 2 + header, {}
        for number in range(count):
            size = _number(data[at : at + 2])
            style, at = data[at + 2 : at + 2 + size], at + 2 + size
            if size > fixed and (kind := style[2] & 0xF) in (1, 2):  # of paragraphs, or of characters
                part = fixed + 4 + 2 * _number(style[fixed : fixed + 2])  # past its name
                if kind == 1:
                    part += 2 + (_number(style[part : part + 2]) + 1) // 2 * 2  # past what it says of paragraphs
                own = _properties(style[part + 2 : part + 2 + _number(style[part : part + 2])])
                styles[number] = _number(style[2:4]) >> 4, own
        hiding: set[int] = set()
        for _ in styles:  # until every heir is reached
            found = {number for number, (base, own) in styles.items() if _is_on(own, _HIDDEN, base in hiding)}
            if found == hiding:
                break
            hiding = found
        return hiding


def _properties(data: bytes) -> dict[int, int]:
    found, at = {}, 0
    while at + 2 < len(data):
        name = _number(data[at : at + 2])
        size = _OPERAND_SIZES[name >> 13] or data[at + 2] + 1
        found[name] = _number(data[at + 2 : at + 2 + min(size, 4)])
        at += 2 + size
    return found


def _is_on(properties: dict[int, int], name: int, inherited: bool) -> bool:
    """A switch is off, on, as inherited, or the opposite of that."""
    return {0: False, 1: True, 0x81: not inherited}.get(properties.get(name, 0x80), inherited)


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")
