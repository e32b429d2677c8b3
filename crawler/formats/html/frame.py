"""A site's frame: what its pages repeat around their content.

Each page has a record of its margins, the doubtful blocks of its text. The first line of the record names the page's
language, first folder and rank. Each further line is a block: a letter for its kind, and the hash of each line of it.
Where the text has the same line earlier, a dot and the number of those follow the hash.
"""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum
from zlib import crc32

_MOST_LINES = 400  # in one record
_LEAST_PAGES = 3  # that have a line, before it can be the frame
_LEAST_IN_PART = 4  # the same for one language or folder
_ALWAYS_ENOUGH = 5  # pages, for a block that also looks like chrome
_FRAMED_SHARE = 0.6  # of a block's characters; with less, what repeats are the labels of its own values
_BUCKETS = 64
_NAMED = 1 << 32
_FOLDER = re.compile(r"[^/]*//[^/]*/([^/?]*/)?")


class Doubt(StrEnum):
    """Why a block may be frame."""

    AROUND = "a"  # it stands around the content
    NAMED = "n"  # it stands inside, and is named or built like chrome


def margins_of(blocks: list[tuple[str, Doubt | None]], url: str, language: str | None) -> str:
    """The record of a page whose text is these blocks."""
    folder = found[1] or "" if (found := _FOLDER.match(url)) else ""
    rank = min(len(url), 255) << 22 | crc32(url.encode()) >> 10
    record, room = [f"{language or '-'} {crc32(folder.encode()):x} {rank:x}"], _MOST_LINES
    earlier: Counter[str] = Counter()
    last = max((number for number, (_, doubt) in enumerate(blocks) if doubt), default=-1)
    for text, doubt in blocks[: last + 1]:
        lines = text.split("\n")
        if not doubt or len(lines) > 2 * room:
            earlier.update(lines)
            continue
        marks = []
        for line in filter(None, lines):
            count = earlier.get(line, 0)
            marks.append(f"{_hash(line):x}.{count}" if count else f"{_hash(line):x}")
            earlier[line] = count + 1
        room -= len(marks)
        record.append(f"{doubt} {' '.join(marks)}")
    return "\n".join(record)


def learn_frame(margins: Iterable[str], of_start_pages: Iterable[str] = ()) -> frozenset[int]:
    """From the records of all pages of one site, in any order.

    What the start pages lack, such as the frame of one section, is left to the page with the shortest URL that has it.
    """
    parts: dict[tuple[str, str], int] = {}
    part_of, ranks, pages = array("L"), array("L"), 0
    sightings = [array("Q") for _ in range(_BUCKETS)]  # so that only a few are objects at any time
    for record in margins:
        pages += 1
        if not record:
            continue
        language, folder, rank = record.partition("\n")[0].split()
        for key in _keys(record):
            sightings[key % _BUCKETS].append(key << 31 | len(ranks))
        part_of.append(parts.setdefault((language, folder), len(parts)))
        ranks.append(int(rank, 16))
    groups = [(language, f"/{folder}", f"{language}/{folder}") for language, folder in parts]
    sizes = _by_group(part_of, groups)
    at_start = {key for record in of_start_pages for key in _keys(record)}
    frame = set()
    for bucket in sightings:
        owners = defaultdict(list)
        for sighting in bucket:
            owners[sighting >> 31].append(sighting & 0x7FFFFFFF)
        for key, found in owners.items():
            if len(found) > 1 and _is_frame(
                key, len(found), pages, _by_group([part_of[n] for n in found], groups), sizes
            ):
                frame.add(key)
                if key < _NAMED and key not in at_start:
                    frame.add(_kept_by(key, min(ranks[n] for n in found)))
    return frozenset(frame)


def without_frame(text: str, margins: str, frame: frozenset[int], *, is_start_page: bool) -> str:
    """`text` may have been edited since `margins` was made. It only ever loses lines, and never all of them."""
    if not frame or "\n" not in margins or frame.isdisjoint(_keys(margins)):
        return text
    head, *blocks = margins.split("\n")
    rank = int(head.rpartition(" ")[2], 16)
    lines = text.split("\n")
    places = defaultdict(list)
    for number, line in enumerate(lines):
        if line:
            places[_hash(line)].append(number)
    dropped: set[int] = set()
    for block in blocks:
        doubt, *marks = block.split()
        if is_start_page and doubt == Doubt.AROUND:
            continue
        repeated = {}
        for mark in marks:
            digits, _, count = mark.partition(".")
            key = int(digits, 16)
            if len(places[key]) > (index := int(count or 0)):
                named = key | _NAMED in frame and doubt == Doubt.NAMED
                repeated[places[key][index]] = named or (key in frame and _kept_by(key, rank) not in frame)
        dropped.update(_framed(repeated, lines))
    return _without(lines, dropped) or text if dropped else text


def _hash(line: str) -> int:
    return crc32(line.encode(errors="replace"))


def _keys(record: str) -> set[int]:
    return {
        int(mark.partition(".")[0], 16) | (_NAMED if block[0] == Doubt.NAMED else 0)
        for block in record.split("\n")[1:]
        for mark in block[2:].split()
    }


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
    return any(found >= _LEAST_IN_PART and found * 2 > sizes[group] for group, found in counts.items())


def _framed(repeated: dict[int, bool], lines: list[str]) -> list[int]:
    """The lines of one block that go. `repeated` tells by a line's number whether the site repeats it."""
    framed = [number for number, is_repeated in repeated.items() if is_repeated]
    if len(framed) == len(repeated):
        return framed
    if sum(len(lines[number]) for number in framed) < _FRAMED_SHARE * sum(len(lines[number]) for number in repeated):
        return []
    if any(lines[number].lstrip().startswith("```") for number in repeated):
        return []
    # What the page has of its own keeps its heading, its label and its table.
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
