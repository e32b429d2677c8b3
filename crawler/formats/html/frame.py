"""A site's frame: what its pages repeat around their content.

Each page has a record of its margins, the doubtful blocks of its text. The first line of the record names the page's
language, first folder and rank. Each further line is a block: a letter for its kind, and the hash of each line of it.
Where the text has the same line earlier, a dot and the number of those follow the hash. A plus sign
before it marks a heading.
A last line of the same form may name the unlikely lines, which go only if the site is too small to have a frame.
A crowded page names its first and last links in that form too: they tell whether the site's pages have one template.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

_MOST_LINES = 400  # in one record
_LEAST_PAGES = 3  # that have a line, before it can be the frame
_LEAST_IN_PART = 4  # the same for one language or folder, unless they are all the pages of a language
_ALWAYS_ENOUGH = 5  # pages, for a block that also looks like chrome
_FRAMED_SHARE = 0.6  # of a block's characters; with less, what repeats are the labels of its own values
_MOST_UNLIKELY = 2000  # lines
_BUCKETS = 64
_MENU_LINKS = 10  # at each end of a page
_MENU_SHARE = 0.15  # of those links; where fewer are repeated, the pages have no template in common
_MOST_MENUS = 5000  # pages; they are sample enough
_UNLIKELY, _MENU = "u", "m"
TOO_FEW_PAGES = -1  # in a frame: the site cannot tell what is a page's own, and a page has something to leave out
_NAMED = 1 << 32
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
        record.append(" ".join([_MENU, *(f"{_hash(link):x}" for link in ends)]))
    if 0 < len(unlikely) <= _MOST_UNLIKELY:
        record.append(_unlikely_block("\n\n".join([text for text, _ in blocks]), unlikely))
    return "\n".join(record)


def _is_heading(line: str) -> bool:
    """A linked one is a teaser's."""
    return line[0] == "#" and "](" not in line


def _unlikely_block(text: str, numbers: Collection[int]) -> str:
    earlier: Counter[str] = Counter()
    marks = [_mark(line, earlier) for line in text.split("\n")]
    return " ".join([_UNLIKELY, *(marks[number] for number in sorted(numbers))])


def _mark(line: str, earlier: Counter[str]) -> str:
    count = earlier.get(line, 0)
    earlier[line] = count + 1
    return f"{_hash(line):x}.{count}" if count else f"{_hash(line):x}"


def learn_frame(margins: Iterable[str], of_start_pages: Collection[str] = ()) -> frozenset[int]:
    """From the records of all pages of one site, in any order.

    What the start pages lack, such as the frame of one section, is left to the page with the shortest URL that has it.
    """
    parts: dict[tuple[str, str], int] = {}
    part_of, ranks, pages = array("L"), array("L"), 0
    sightings = [array("Q") for _ in range(_BUCKETS)]  # so that only a few are objects at any time
    needs_site, menus = False, list[str]()
    for record in margins:
        pages += 1
        needs_site |= pages < _LEAST_PAGES and _needs_site(record)
        if not record:
            continue
        if pages <= _MOST_MENUS and (menu := record.partition(f"\n{_MENU} ")[2]):
            menus.append(menu.partition("\n")[0])
        language, folder, rank = record.partition("\n")[0].split()
        for key in _keys(record):
            sightings[key % _BUCKETS].append(key << 31 | len(ranks))
        part_of.append(parts.setdefault((language, folder), len(parts)))
        ranks.append(int(rank, 16))
    groups = [(language, f"/{folder}", f"{language}/{folder}") for language, folder in parts]
    sizes = _by_group(part_of, groups)
    at_start = set[int]().union(*map(_keys, of_start_pages))
    widgets = {
        key | _NAMED for each in of_start_pages for box in boxes_of(None, each, Doubt.BESIDE) for key in box.keys
    }
    is_small = needs_site if pages < _LEAST_PAGES else _is_patchwork(menus, min(pages, _MOST_MENUS))
    frame = {TOO_FEW_PAGES} if is_small else set()
    for key, found in _repeated(sightings):
        if key in widgets or _is_frame(key, len(found), pages, _by_group([part_of[n] for n in found], groups), sizes):
            frame.add(key)
            if (key not in at_start or key & _NAMED) and _needs_keeper(key, len(found), pages):
                frame.add(_kept_by(key, min(map(ranks.__getitem__, found))))
    return frozenset(frame)


def _is_patchwork(menus: list[str], pages: int) -> bool:
    """Most of its pages are crowded, each with menus of its own, as where a host keeps copies from other sites."""
    counts = Counter(mark for menu in menus for mark in menu.split())
    repeated = sum(count for count in counts.values() if count >= _ALWAYS_ENOUGH or 2 * count > len(menus))
    return 2 * len(menus) > pages and repeated < _MENU_SHARE * counts.total()


def _repeated(sightings: "list[array[int]]") -> Iterator[tuple[int, list[int]]]:
    """Each key that several pages have, with their numbers."""
    for bucket in sightings:
        owners = defaultdict(list)
        for sighting in bucket:
            owners[sighting >> 31].append(sighting & 0x7FFFFFFF)
        yield from (pair for pair in owners.items() if len(pair[1]) > 1)


def without_frame(
    text: str, margins: str, frame: frozenset[int], *, is_start_page: bool, to_compare: bool = False
) -> str:
    """`text` may have been edited since `margins` was made. It only ever loses lines, and never all of them.

    `to_compare` keeps what only a guess leaves out, and none of a sidebar's repeated headings.
    """
    is_alone = TOO_FEW_PAGES in frame and not to_compare
    if not frame or "\n" not in margins or (not is_alone and frame.isdisjoint(_keys(margins))):
        return text
    head, *blocks = margins.split("\n")
    rank = int(head.rpartition(" ")[2], 16)
    lines = text.split("\n")
    places = _places(lines)
    dropped: set[int] = set()
    for doubt, *marks in map(str.split, blocks):
        keys = _found(marks, places)
        if doubt in (_UNLIKELY, _MENU) or (doubt == Doubt.BESIDE and is_alone):
            dropped.update(keys if is_alone else ())
        elif doubt != Doubt.AROUND or not is_start_page:
            repeated = {n: _is_repeated(key, doubt, frame, rank) for n, key in keys.items()}
            dropped.update(_framed(repeated, lines, by_line=to_compare and doubt == Doubt.BESIDE))
    return without_lines(text, dropped)


def without_lines(text: str, numbers: set[int]) -> str:
    return _without(text.split("\n"), numbers) or text if numbers else text


def has_beside(margins: str) -> bool:
    return _BESIDE_BLOCK in margins


@lru_cache(maxsize=4)  # several steps ask for it, one after another
def without_beside(text: str, margins: str) -> str:
    """What tells a page from another, and from a notice: those have the site's sidebars too."""
    return without_lines(text, {number for box in boxes_beside(text, margins) for number in box.lines})


def boxes_beside(text: str, margins: str) -> list[Box]:
    return boxes_of(text, margins, Doubt.BESIDE) if has_beside(margins) else []


def boxes_of(text: str | None, margins: str, kinds: Collection[str] = (Doubt.BESIDE, Doubt.AROUND)) -> list[Box]:
    lines = (text or "").split("\n")
    places, boxes = _places(lines), []
    for block in (block for block in margins.split("\n")[1:] if block[0] in kinds):
        for marks in filter(None, map(str.split, block[1:].split(" +"))):
            own = {number: lines[number] for number in _found(marks, places)}
            if own or text is None:
                boxes.append(Box(list(map(_key, marks)), own, block[0] == Doubt.BESIDE))
    return boxes


def _key(mark: str) -> int:
    return int(mark.partition(".")[0], 16)


def _places(lines: list[str]) -> defaultdict[int, list[int]]:
    places = defaultdict(list)
    for number, line in enumerate(lines):
        if line:
            places[_hash(line)].append(number)
    return places


def _found(marks: list[str], places: defaultdict[int, list[int]]) -> dict[int, int]:
    """The keys of those lines that the text still has, by their numbers."""
    found = {}
    for mark in marks:
        digits, _, count = mark.partition(".")
        key, index = int(digits, 16), int(count or 0)
        if len(places[key]) > index:
            found[places[key][index]] = key
    return found


def _is_repeated(key: int, doubt: str, frame: frozenset[int], rank: int) -> bool:
    """And not left to the page of this rank."""
    if doubt != Doubt.AROUND and key | _NAMED in frame:
        return doubt != Doubt.BESIDE or _kept_by(key | _NAMED, rank) not in frame
    return key in frame and _kept_by(key, rank) not in frame


def _needs_site(record: str) -> bool:
    return f"\n{_UNLIKELY} " in record or has_beside(record)


def _hash(line: str) -> int:
    return crc32(line.encode(errors="replace"))


def _keys(record: str) -> set[int]:
    return {
        _key(mark) | (0 if block[0] == Doubt.AROUND else _NAMED)
        for block in record.split("\n")[1:]
        if block[0] not in (_UNLIKELY, _MENU)
        for mark in block[2:].split()
    }


def _needs_keeper(key: int, count: int, pages: int) -> bool:
    """Of what is named like chrome, only a section's part is worth keeping."""
    return key < _NAMED or 2 * count <= pages


def _kept_by(key: int, rank: int) -> int:
    return (rank + 1) << 33 | key


def _by_group(parts: Iterable[int], groups: list[tuple[str, str, str]]) -> Counter[str]:
    """Pages by language, by folder, and by both."""
    counts: Counter[str] = Counter()
    for part, count in Counter(parts).items():
        for group in groups[part]:
            counts[group] += count
    return counts


def _is_frame(key: int, count: int, pages: int, counts: Counter[str], sizes: Counter[str]) -> bool:
    if key & _NAMED and (count >= _ALWAYS_ENOUGH or count * 2 > pages):
        return True
    if count >= _LEAST_PAGES and count * 2 > pages:
        return True
    return any(
        (found >= _LEAST_IN_PART and found * 2 > sizes[group])
        or (found == sizes[group] == _LEAST_PAGES and "/" not in group and group != "-")
        for group, found in counts.items()
    )


def _framed(repeated: dict[int, bool], lines: list[str], *, by_line: bool) -> list[int]:
    """The lines of one block that go. `repeated` tells by a line's number whether the site repeats it."""
    framed = [number for number, is_repeated in repeated.items() if is_repeated]
    if by_line or len(framed) == len(repeated):
        return framed
    if sum(len(lines[number]) for number in framed) < _FRAMED_SHARE * sum(len(lines[number]) for number in repeated):
        return []
    if any(lines[number].lstrip().startswith("```") for number in repeated):
        return []
    return _not_needed(repeated, lines)


def _not_needed(repeated: dict[int, bool], lines: list[str]) -> list[int]:
    """What the page has of its own keeps its heading, its label and its table."""
    going, needed, in_table = [], False, False
    for number in sorted(repeated, reverse=True):
        line = lines[number]
        in_table = line.startswith("|") and (in_table or not repeated[number])
        introduces = line.startswith("#") or line.rstrip().endswith(":")
        if repeated[number] and not in_table and not (needed and introduces):
            going.append(number)
        needed = not repeated[number] or in_table or (needed and not introduces)
    return going


def _without(lines: list[str], dropped: set[int]) -> str:
    kept: list[str] = []
    after_gap = False
    for number, line in enumerate(lines):
        if number in dropped:
            after_gap = True
        elif line or not after_gap or (kept and kept[-1]):
            kept.append(line)
            after_gap = after_gap and not line
    return "\n".join(kept).strip("\n").removesuffix("\n---").removeprefix("---\n").strip("\n")
