"""Prepares a PowerPoint 97 to 2003 file for anydoc, which knows neither hidden slides nor tables. See [MS-PPT]."""

from bisect import bisect_left
from collections.abc import Iterator
from struct import iter_unpack, pack, pack_into, unpack_from
from typing import NamedTuple

from olefile import OleFileIO

from crawler.formats.errors import Unreadable
from crawler.formats.office.grid import Cell
from crawler.formats.office.inlines import cell_text

STREAM = "PowerPoint Document"

_ENCRYPTED = 0xF3D1C4DF
_EDIT, _SLIDE_LIST, _SLIDE_ENTRY, _SHOW_INFO, _PLACEHOLDER = 0x0FF5, 0x0FF0, 0x03F3, 0x03F9, 0x0BC3
_TEXT_HEADER, _WIDE_TEXT, _NARROW_TEXT = 0x0F9F, 0x0FA0, 0x0FA8
_GROUP, _SHAPE, _ANCHOR, _OPTIONS = 0xF003, 0xF004, 0xF00F, (0xF00B, 0xF122)
_IS_TABLE, _SHAPE_FLAGS = 0x039F, 0x03BF
_HIDDEN_SLIDE, _HIDDEN_SHAPE = 0x4, 0x20002
_MARGIN_PLACEHOLDERS = range(7, 11)  # date, slide number, footer, header
_HEADER = 8


class _Record(NamedTuple):
    flags: int
    kind: int
    start: int  # of its content
    end: int


def scrub_ppt(file: "OleFileIO[str]") -> dict[str, list[Cell]]:
    """Each table gives way to a key, under which it is returned."""
    if file.exists("Header"):
        raise Unreadable("the file is of PowerPoint 95, which is not read")
    token, last_edit = unpack_from("<II", file.openstream("Current User").read(), 12)
    if token == _ENCRYPTED:
        raise Unreadable("the file is encrypted")
    deck = _Deck(bytearray(file.openstream(STREAM).read()))
    deck.scrub(last_edit)
    file.write_stream(STREAM, bytes(deck.data))
    return deck.tables


class _Deck:
    def __init__(self, data: bytearray) -> None:
        self.data = data
        self.tables: dict[str, list[Cell]] = {}

    def scrub(self, last_edit: int) -> None:
        places = self._directory(last_edit)
        (document,) = unpack_from("<I", self.data, last_edit + _HEADER + 16)
        lists = (each for each in self._children(self._record(places[document]), _SLIDE_LIST) if each.flags >> 4 == 0)
        hidden = False
        for entry in [entry for each in lists for entry in self._children(each)]:
            if entry.kind == _SLIDE_ENTRY:  # the text of the slide's placeholders follows it
                slide = self._record(places[self._number(entry, 0)])
                hidden = any(self._number(info, 10) & _HIDDEN_SLIDE for info in self._children(slide, _SHOW_INFO))
                self._scrub_shapes(slide)
            if hidden:
                self._void(entry)

    def _directory(self, edit: int) -> dict[int, int]:
        """Where each slide lies. Quick saves append to the file, and the latest entry wins."""
        places: dict[int, int] = {}
        while (record := self._record(edit)).kind == _EDIT:
            directory = self._record(self._number(record, 12))
            numbers = (number for (number,) in iter_unpack("<I", self.data[directory.start : directory.end]))
            for head in numbers:
                for offset in range(head >> 20):
                    places.setdefault((head & 0xFFFFF) + offset, next(numbers, 0))
            if not 0 < self._number(record, 8) < edit:
                break
            edit = self._number(record, 8)
        return places

    def _scrub_shapes(self, parent: _Record) -> None:
        for record in self._children(parent):
            own = next(self._children(record, _SHAPE), record) if record.kind == _GROUP else record
            if own.kind == _SHAPE and self._is_left_out(own):
                self._void(record)
            elif record.kind == _GROUP and self._options(own).get(_IS_TABLE, 0) & 1:
                self._replace_table(record)
            else:
                self._scrub_shapes(record)

    def _is_left_out(self, shape: _Record) -> bool:
        roles = (
            self.data[role.start + 4] for part in self._children(shape) for role in self._children(part, _PLACEHOLDER)
        )
        hidden = self._options(shape).get(_SHAPE_FLAGS, 0) & _HIDDEN_SHAPE == _HIDDEN_SHAPE
        return hidden or any(role in _MARGIN_PLACEHOLDERS for role in roles)

    def _replace_table(self, group: _Record) -> None:
        """A table is a group of boxes and lines, and only their places tell its rows and columns."""
        boxes = [
            (unpack_from("<4i", self.data, anchor.start), self._text(shape))
            for shape in self._children(group, _SHAPE)
            for anchor in self._children(shape, _ANCHOR)
        ]
        boxes = [(box, text) for box, text in boxes if box[0] < box[2] and box[1] < box[3]]
        lefts, tops = (sorted({box[side] for box, _ in boxes}) for side in (0, 1))
        cells = []
        for (left, top, right, bottom), text in boxes:
            row, column = bisect_left(tops, top), bisect_left(lefts, left)
            height, width = bisect_left(tops, bottom - 1) - row, bisect_left(lefts, right - 1) - column
            cells += [Cell(row, column, text, max(height, 1), max(width, 1))] if text else []
        key = f"\ue000{len(self.tables)}"
        written = key.encode("utf-16-le")
        atoms = pack("<HHII", 0, _TEXT_HEADER, 4, 4) + pack("<HHI", 0, _WIDE_TEXT, len(written)) + written
        if cells and (rest := group.end - group.start - len(atoms) - _HEADER) >= 0:
            self.tables[key] = cells
            self.data[group.start : group.end - rest] = atoms + pack("<HHI", 0, 0, rest)

    def _text(self, shape: _Record) -> str:
        atoms = (atom for part in self._children(shape) for atom in self._children(part, _WIDE_TEXT, _NARROW_TEXT))
        texts = (
            self.data[atom.start : atom.end].decode("utf-16-le" if atom.kind == _WIDE_TEXT else "latin-1", "replace")
            for atom in atoms
        )
        return cell_text(" ".join(texts))

    def _options(self, shape: _Record) -> dict[int, int]:
        tables = (
            self.data[each.start : each.start + 6 * (each.flags >> 4)] for each in self._children(shape, *_OPTIONS)
        )
        found: dict[int, int] = {}
        for name, value in (option for table in tables for option in iter_unpack("<HI", table)):
            found[name & 0x3FFF] = found.get(name & 0x3FFF, 0) | value
        return found

    def _children(self, parent: _Record, *kinds: int) -> Iterator[_Record]:
        at = parent.start if parent.flags & 0xF == 0xF else parent.end
        while at + _HEADER <= parent.end:
            record = self._record(at)
            at = record.end
            if not kinds or record.kind in kinds:
                yield record

    def _record(self, at: int) -> _Record:
        flags, kind, size = unpack_from("<HHI", self.data, at)
        return _Record(flags, kind, at + _HEADER, min(at + _HEADER + size, len(self.data)))

    def _number(self, record: _Record, offset: int) -> int:
        return int.from_bytes(self.data[record.start + offset : record.start + offset + 4], "little")

    def _void(self, record: _Record) -> None:
        """It becomes a record of no known kind, which readers step over."""
        pack_into("<HH", self.data, record.start - _HEADER, 0, 0)
