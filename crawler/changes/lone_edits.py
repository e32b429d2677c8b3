"""Finds the lines that look like frame, since several pages have them, and that one page has lost or got by itself.

Many courses have the status "Elective", and many pages one editor.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from crawler.changes.turnover import MOST_EDITED, Revisit

_Key = tuple[str, str]  # a line's box and its text


class LoneEdit(NamedTuple):
    went: set[str]
    came: set[str]


def lone_edits(revisits: Sequence[Revisit], *, is_whole: bool) -> dict[int, LoneEdit]:
    """By the id of the new content.

    A page that is read late, or from a cache, catches up with an edit of the frame alone too. But then no other page
    has its old line any more, or nearly all have its new one.
    """
    sides = [
        ({(each.box, each.text) for each in page.old}, {(each.box, each.text) for each in page.new})
        for page in revisits
    ]
    stayed, having = defaultdict[_Key, float](float), defaultdict[str, float](float)
    for page, (old, new) in zip(revisits, sides, strict=True):
        for key in old & new:
            stayed[key] += page.weight
        for box in {box for box, _ in old | new}:
            having[box] += page.weight
    half = sum(page.weight for page in revisits) / 2
    edits = defaultdict[str, list[tuple[Revisit, list[_Key], list[_Key]]]](list)
    for page, (old, new) in zip(revisits, sides, strict=True):
        for box in {box for box, text in old ^ new if (box, text) in stayed}:
            went, came = ([key for key in side if key[0] == box] for side in (old - new, new - old))
            edits[box].append((page, went, came))
    found = defaultdict[int, LoneEdit](lambda: LoneEdit(set(), set()))
    for box, pages in edits.items():
        if len(pages) > min(MOST_EDITED, having[box] / 2) or any(page.is_start for page, *_ in pages):
            continue
        for page, went, came in pages:
            lost, got = ([key for key in side if key in stayed] for side in (went, came))
            is_rare = all(stayed[key] <= half for key in lost + got)
            if (lost and got) or (is_rare and (lost or (is_whole and not went))):
                found[page.id].went.update(text for _, text in lost)
                found[page.id].came.update(text for _, text in got)
    return dict(found)
