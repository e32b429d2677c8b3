"""The record of a page's margins: the doubtful blocks of its text, which its site settles.

The first line of the record names the page's language, first folder and rank. Each further line is a block: a letter
for its kind, and the hash of each line of it. Where the text has the same line earlier, a dot and the number of those
follow the hash. A plus sign before it marks a heading.
A last line of the same form may name the unlikely lines, which go only if the site is too small to have a frame.
A crowded page names its first and last links in that form too: they tell whether the site's pages have one template.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple
from zlib import crc32

UNLIKELY, MENU = "u", "m"
NAMED = 1 << 32  # in the key of a line that does not stand around the content
_MOST_LINES = 400  # in one record
_MOST_UNLIKELY = 2000  # lines
_MENU_LINKS = 10  # at each end of a page
_FOLDER = re.compile(r"[^/]*//[^/]*/([^/?]*/)?")


class Doubt(StrEnum):
    """Why a block may be frame."""

    AROUND = "a"  # it stands around the content
    NAMED = "n"  # it stands inside, and is named or built like chrome
    BESIDE = "b"  # it is no part of the content, unless the site shows that it is this page's own


_BESIDE_BLOCK = f"\n{Doubt.BESIDE} "


class Box(NamedTuple):
    """A block beside or around the content, or its part from one heading to the next."""

    keys: list[int]  # the hashes of its lines
    lines: dict[int, str]  # by their numbers in the text, where that is at hand
    is_beside: bool


def margins_of(
    blocks: list[tuple[str, Doubt | None]],
    url: str,
    language: str | None,
    unlikely: Collection[int] = (),
    links: Collection[str] = (),
) -> str:
    """The record of a page whose text is these blocks. `unlikely` are numbers of its lines."""
    folder = found[1] or "" if (found := _FOLDER.match(url)) else ""
    rank = min(len(url), 255) << 22 | crc32(url.encode()) >> 10
    record, room = [f"{language or '-'} {crc32(folder.encode()):x} {rank:x}"], _MOST_LINES
    earlier: Counter[str] = Counter()
    last = max((number for number, (_, doubt) in enumerate(blocks) if doubt), default=-1)
    for text, doubt in blocks[: last + 1]:
        lines = text.split("\n")
        if not doubt or (len(lines) > 2 * room and doubt is not Doubt.BESIDE):
            earlier.update(lines)
            continue
        marks = ["+" * _is_heading(line) + _mark(line, earlier) for line in lines if line]
        room -= len(marks)
        record.append(f"{doubt} {' '.join(marks)}")
    if len(links) >= 2 * _MENU_LINKS:
        ends = (order := list(links))[:_MENU_LINKS] + order[-_MENU_LINKS:]
        record.append(" ".join([MENU, *(f"{_hash(link):x}" for link in ends)]))
    if 0 < len(unlikely) <= _MOST_UNLIKELY:
        record.append(_unlikely_block("\n\n".join([text for text, _ in blocks]), unlikely))
    return "\n".join(record)


def _is_heading(line: str) -> bool:
    """A linked one is a teaser's."""
    return line[0] == "#" and "](" not in line


def _unlikely_block(text: str, numbers: Collection[int]) -> str:
    earlier: Counter[str] = Counter()
    marks = [_mark(line, earlier) for line in text.split("\n")]
    return " ".join([UNLIKELY, *(marks[number] for number in sorted(numbers))])


def _mark(line: str, earlier: Counter[str]) -> str:
    count = earlier.get(line, 0)
    earlier[line] = count + 1
    return f"{_hash(line):x}.{count}" if count else f"{_hash(line):x}"


def has_beside(margins: str) -> bool:
    return _BESIDE_BLOCK in margins


def boxes_beside(text: str, margins: str) -> list[Box]:
    return boxes_of(text, margins, Doubt.BESIDE) if has_beside(margins) else []


def boxes_of(text: str | None, margins: str, kinds: Collection[str] = (Doubt.BESIDE, Doubt.AROUND)) -> list[Box]:
    lines = (text or "").split("\n")
    places, boxes = places_of(lines), []
    for block in (block for block in margins.split("\n")[1:] if block[0] in kinds):
        for marks in filter(None, map(str.split, block[1:].split(" +"))):
            own = {number: lines[number] for number in found_lines(marks, places)}
            if own or text is None:
                boxes.append(Box(list(map(_key, marks)), own, block[0] == Doubt.BESIDE))
    return boxes


def keys_of(record: str) -> set[int]:
    return {
        _key(mark) | (0 if block[0] == Doubt.AROUND else NAMED)
        for block in record.split("\n")[1:]
        if block[0] not in (UNLIKELY, MENU)
        for mark in block[2:].split()
    }


def _key(mark: str) -> int:
    return int(mark.partition(".")[0], 16)


def places_of(lines: list[str]) -> defaultdict[int, list[int]]:
    places = defaultdict(list)
    for number, line in enumerate(lines):
        if line:
            places[_hash(line)].append(number)
    return places


def found_lines(marks: list[str], places: defaultdict[int, list[int]]) -> dict[int, int]:
    """The keys of those lines that the text still has, by their numbers."""
    found = {}
    for mark in marks:
        digits, _, count = mark.partition(".")
        key, index = int(digits, 16), int(count or 0)
        if len(places[key]) > index:
            found[places[key][index]] = key
    return found


def _hash(line: str) -> int:
    return crc32(line.encode(errors="replace"))
