"""Takes a site's frame, or what stands beside the content, out of a page's text."""

from functools import lru_cache
from itertools import pairwise

from crawler.formats.html.fixtures import lists_posts
from crawler.formats.html.frame import TOO_FEW_PAGES, is_repeated
from crawler.formats.html.margin_record import (
    BLOCKS,
    STAMP,
    UNLIKELY,
    Doubt,
    Filling,
    boxes_beside,
    fillings_of,
    found_lines,
    keys_of,
    places_of,
)

_FRAMED_SHARE = 0.6  # of a block's characters; with less, what repeats are the labels of its own values


def without_frame(
    text: str, margins: str, frame: frozenset[int], *, is_start_page: bool, to_compare: bool = False
) -> str:
    """`text` may have been edited since `margins` was made. It only ever loses lines, and never all of them.

    `to_compare` keeps what only a guess leaves out, and none of a sidebar's repeated headings.
    """
    is_alone = TOO_FEW_PAGES in frame and not to_compare
    if not frame or "\n" not in margins:
        return text
    fillings = [each for each in fillings_of(margins) if _is_fixture(each, frame, is_start_page)]
    if not (is_alone or fillings) and frame.isdisjoint(keys_of(margins)):
        return text
    head, *blocks = margins.split("\n")
    rank = int(head.rpartition(" ")[2], 16)
    lines = text.split("\n")
    places = places_of(text, margins)
    filled = {number for each in fillings for number in found_lines(each.marks, places)}
    dropped = set(filled)
    for doubt, *marks in (block.split() for block in blocks if block[0] in (*BLOCKS, UNLIKELY)):
        keys = found_lines(marks, places)
        if doubt == UNLIKELY or (doubt == Doubt.BESIDE and is_alone):
            dropped.update(keys if is_alone else ())
        elif doubt != Doubt.AROUND or not is_start_page:
            repeated = {n: n in filled or is_repeated(key, doubt, frame, rank) for n, key in keys.items()}
            dropped.update(_framed(repeated, lines, by_line=to_compare and doubt == Doubt.BESIDE))
    return without_lines(text, dropped)


def _is_fixture(filling: Filling, frame: frozenset[int], is_start_page: bool) -> bool:
    """The start page keeps its list of news. A small site cannot show that a line with numbers is no stamp."""
    if filling.kind == STAMP:
        return filling.make in frame or TOO_FEW_PAGES in frame
    return lists_posts(filling, frame) and not is_start_page


def without_lines(text: str, numbers: set[int]) -> str:
    return _without(text.split("\n"), numbers) or text if numbers else text


@lru_cache(maxsize=4)  # several steps ask for it, one after another
def without_beside(text: str, margins: str) -> str:
    """What tells a page from another, and from a notice: those have the site's sidebars too."""
    return without_lines(text, {number for box in boxes_beside(text, margins) for number in box.lines})


def without_possible_stamps(text: str, margins: str) -> str:
    """For comparing two pages before their site's frame is known."""
    marks = [mark for each in fillings_of(margins) if each.kind == STAMP for mark in each.marks]
    return without_lines(text, set(found_lines(marks, places_of(text, margins)))) if marks else text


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
    for gap, end in pairwise([-1, *sorted(dropped), len(lines)]):
        start = gap + 1
        while gap >= 0 and start < end and not lines[start]:
            start += 1
        if start > gap + 1 and kept and kept[-1]:  # of the empty lines around a gap, one stays
            kept.append("")
        kept += lines[start:end]
    return "\n".join(kept).strip("\n").removesuffix("\n---").removeprefix("---\n").strip("\n")
