"""The record of a page's margins: the doubtful blocks of its text, which its site settles.

The first line of the record names the page's language, first folder and rank. Each further line is a block: a letter
for its kind, and the hash of each line of it. Where the text has the same line earlier, a dot and the number of those
follow the hash. A plus sign before it marks a heading.
A last line of the same form may name the unlikely lines, which go only if the site is too small to have a frame.
A crowded page names its first and last links in that form too: they tell whether the site's pages have one template.
A filling, which is a line with numbers or a box of links, has a further line of the record. That names its make, which
is the same on all pages that have it, then the page and those that it leads to, and then its lines.
A field, which is a line with a label, has one too, with the hash of the label and that of the line.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import compress, count, repeat
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

from crawler.formats.html.measures import FILE_EXTENSIONS
from crawler.text.markup import LINK_TARGET
from crawler.text.numbers import wording

UNLIKELY, MENU, STAMP, FIELD = "u", "m", "t", "f"
_MAKE = 1 << 33  # in the key of a filling's make
_DIGITS_OF_MARK = re.compile(r" \+?([0-9a-f]+)")
_LABELLED = re.compile(r"(?:- )?([^\W\d][^:\[\n]{0,40}): [^\[]{1,200}")
_FIELD = re.compile(rf"\n{FIELD} (\w+) (\w+)")
_FILLING = re.compile(r"\n([lt]) (\w+) (\S+) (.*)")
_TO_CALL_OR_VISIT = re.compile(r"\+\d|\d{3}[ -]\d{3}|\d{10}|\d[:.]\d\d ?[-\u2013] ?\d\d?[:.]\d\d|\((?:tel|mailto):")
_TO_A_FILE = re.compile(rf"\.(?:{FILE_EXTENSIONS})[)?]", re.IGNORECASE)
NAMED = 1 << 32  # in the key of a line that does not stand around the content
_MOST_LINES = 400  # in one record
_MOST_UNLIKELY = 2000  # lines
_LONGEST_STAMP = 1000  # characters
_MENU_LINKS = 10  # at each end of a page
_FOLDER = re.compile(r"[^/]*//[^/]*/([^/?]*/)?")


class Doubt(StrEnum):
    """Why a block may be frame."""

    AROUND = "a"  # it stands around the content
    NAMED = "n"  # it stands inside, and is named or built like chrome
    BESIDE = "b"  # it is no part of the content, unless the site shows that it is this page's own
    LOOSE = "s"  # the same, and so short that its numbers may be a stamp's; the record has it as beside
    LEADS = "l"  # it follows the text, and only links to other pages


BLOCKS = (Doubt.AROUND, Doubt.NAMED, Doubt.BESIDE)  # the kinds whose lines are counted over the site
_BESIDE_BLOCK = f"\n{Doubt.BESIDE} "


class Box(NamedTuple):
    """A block beside or around the content, or its part from one heading to the next."""

    keys: list[int]  # the hashes of its lines
    lines: dict[int, str]  # by their numbers in the text, where that is at hand
    is_beside: bool


class Leads(NamedTuple):
    """A box of links to other pages of the site."""

    make: str  # how it is built and headed
    urls: list[str]
    is_labelled: bool


class Filling(NamedTuple):
    kind: str  # STAMP or Doubt.LEADS
    make: int
    pages: list[int]  # this one, and those that it leads to
    marks: list[str]


def margins_of(
    blocks: list[tuple[str, Doubt | None]],
    url: str,
    language: str | None,
    unlikely: Collection[int] = (),
    links: Collection[str] = (),
    leads: Sequence[Leads] = (),
) -> str:
    """The record of a page whose text is these blocks. `unlikely` are numbers of its lines."""
    folder = found[1] or "" if (found := _FOLDER.match(url)) else ""
    rank = min(len(url), 255) << 22 | crc32(url.encode()) >> 10
    record, room = [f"{language or '-'} {crc32(folder.encode()):x} {rank:x}"], _MOST_LINES
    earlier: Counter[str] = Counter()
    makes = {tuple(map(_page, each.urls)): each.make for each in reversed(leads)} if leads else {}
    last = max((number for number, (_, doubt) in enumerate(blocks) if doubt), default=-1)
    for text, doubt in blocks[: last + 1]:
        lines, kind = text.split("\n"), Doubt.BESIDE if doubt is Doubt.LOOSE else doubt
        if not doubt or (len(lines) > 2 * room and kind is not Doubt.BESIDE):
            earlier.update(lines)
            continue
        marks = ["+" * _is_heading(line) + _mark(line, earlier) for line in lines if line]
        room -= len(marks)
        if kind in BLOCKS:
            record.append(f"{kind} {' '.join(marks)}")
        if kind in (Doubt.AROUND, Doubt.BESIDE) and ": " in text:
            labelled = filter(None, map(_LABELLED.fullmatch, lines))
            record += [f"{FIELD} {_hash(line[1]):x} {_hash(line[0]):x}" for line in labelled]
        if doubt is Doubt.LOOSE:
            record += _stamps(list(filter(None, lines)), marks)
        if leads and "](" in text:
            record += _lists(text, marks, url, makes)
    if len(links) >= 2 * _MENU_LINKS:
        ends = (order := list(links))[:_MENU_LINKS] + order[-_MENU_LINKS:]
        record.append(" ".join([MENU, *(f"{_hash(link):x}" for link in ends)]))
    if 0 < len(unlikely) <= _MOST_UNLIKELY:
        record.append(_unlikely_block("\n\n".join([text for text, _ in blocks]), unlikely))
    return "\n".join(record)


def _stamps(lines: list[str], marks: list[str]) -> Iterator[str]:
    for line, mark in zip(lines, marks, strict=True):
        if len(line) <= _LONGEST_STAMP and (make := _make_of_stamp(line)):
            yield f"{STAMP} {make} 0 {mark}"


@lru_cache(maxsize=256)  # a site's pages repeat their loose lines
def _make_of_stamp(line: str) -> str | None:
    """A phone number, opening hours or a file are none, though every page may have its own."""
    may_be_stamp = any(map(str.isdigit, line)) and not (_TO_CALL_OR_VISIT.search(line) or _TO_A_FILE.search(line))
    return f"{_hash(wording(line)):x}" if may_be_stamp else None


def _lists(text: str, marks: list[str], url: str, makes: dict[tuple[str, ...], str]) -> list[str]:
    """A block is known as a box of links by where they lead."""
    targets = tuple(_page(target.decode()) for target in LINK_TARGET.findall(text.encode(errors="replace")))
    if targets not in makes:
        return []
    pages = ",".join(dict.fromkeys([_page(url), *targets]))
    return [f"{Doubt.LEADS} {_hash(makes[targets]):x} {pages} {' '.join(marks)}"]


def _page(url: str) -> str:
    """The same under each name of the site, and before a redirect that adds a slash."""
    return f"{_hash(unquote(url.split('/', 3)[-1]).rstrip('/')):x}"


def fillings_of(record: str) -> list[Filling]:
    return [
        Filling(kind, _MAKE | int(make, 16), [int(page, 16) for page in pages.split(",")], marks.split())
        for kind, make, pages, marks in _FILLING.findall(record)
    ]


def fields_of(record: str) -> dict[str, int]:
    """The key of each line whose label the page has once, by that label's hash."""
    keys: dict[str, int | None] = {}
    for label, key in _FIELD.findall(record):
        keys[label] = None if label in keys else int(key, 16)
    return {label: key for label, key in keys.items() if key is not None}


def _is_heading(line: str) -> bool:
    """A linked one is a teaser's."""
    return line[0] == "#" and "](" not in line


def _unlikely_block(text: str, numbers: Collection[int]) -> str:
    earlier: Counter[str] = Counter()
    marks = [_mark(line, earlier) for line in text.split("\n")]
    return " ".join([UNLIKELY, *(marks[number] for number in sorted(numbers))])


def _mark(line: str, earlier: Counter[str]) -> str:
    before = earlier.get(line, 0)
    earlier[line] = before + 1
    return f"{_hash(line):x}.{before}" if before else f"{_hash(line):x}"


def has_beside(margins: str) -> bool:
    return _BESIDE_BLOCK in margins


def boxes_beside(text: str, margins: str) -> list[Box]:
    return boxes_of(text, margins, Doubt.BESIDE) if has_beside(margins) else []


def boxes_of(text: str | None, margins: str, kinds: Collection[str] = (Doubt.BESIDE, Doubt.AROUND)) -> list[Box]:
    lines = (text or "").split("\n")
    places, boxes = places_of(text or "", margins), []
    for block in (block for block in margins.split("\n")[1:] if block[0] in kinds and block[0] in BLOCKS):
        for marks in filter(None, map(str.split, block[1:].split(" +"))):
            own = {number: lines[number] for number in found_lines(marks, places)}
            if own or text is None:
                boxes.append(Box(list(map(_key, marks)), own, block[0] == Doubt.BESIDE))
    return boxes


def keys_of(record: str) -> set[int]:
    return {
        _key(mark) | (0 if block[0] == Doubt.AROUND else NAMED)
        for block in record.split("\n")[1:]
        if block[0] in BLOCKS
        for mark in block[2:].split()
    }


def _key(mark: str) -> int:
    return int(mark.partition(".")[0], 16)


def places_of(text: str, record: str) -> defaultdict[int, list[int]]:
    """The numbers of the lines that the record names, by their hashes. They are few, and a text may be long."""
    named = set(map(int, _DIGITS_OF_MARK.findall(record), repeat(16))) - {0}  # 0 is an empty line's
    hashes = list(map(crc32, text.encode(errors="replace").split(b"\n")))
    places = defaultdict(list)
    for number in compress(count(), map(named.__contains__, hashes)):
        places[hashes[number]].append(number)
    return places


def found_lines(marks: list[str], places: defaultdict[int, list[int]]) -> dict[int, int]:
    """The keys of those lines that the text still has, by their numbers."""
    found = {}
    for mark in marks:
        digits, _, before = mark.partition(".")
        key, index = int(digits, 16), int(before or 0)
        if len(places[key]) > index:
            found[places[key][index]] = key
    return found


def _hash(line: str) -> int:
    return crc32(line.encode(errors="replace"))
