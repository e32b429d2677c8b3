"""Carries the text that a benchmark marks as a page's content over to the page's blocks."""

import re
from collections import defaultdict

_RUN = 3  # words that must follow each other in both


def words_of(text: str) -> list[str]:
    """The target of a Markdown link is no text."""
    return re.findall(r"\w+", re.sub(r"\]\([^)\s]*\)", "]", text).lower())


def label_blocks(blocks: list[list[str]], truth: list[str], preferred: list[bool]) -> list[float]:
    """The share of each block's words that are content. Each word of the truth is given out once.

    Long blocks choose first, and of two alike the preferred one. Short ones match by chance, so they must also stand
    where their neighbours do.
    """
    places = defaultdict(list)
    for size in range(1, _RUN + 1):
        for start in range(len(truth) - size + 1):
            places[tuple(truth[start : start + size])].append(start)
    owners: list[int | None] = [None] * len(truth)
    shares = [0.0] * len(blocks)
    for number in sorted(range(len(blocks)), key=lambda n: (-len(blocks[n]), not preferred[n])):
        words, taken, last = blocks[number], set(), -1
        size = min(len(words), _RUN)
        for start in range(len(words) - size + 1) if words else ():
            free = [
                place
                for place in places.get(tuple(words[start : start + size]), ())[:200]
                if owners[place + size - 1] is None
                and owners[place] in (None, number)
                and (len(words) > _RUN or _has_neighbour(owners, place, number))
            ]
            if free:
                last = next((place for place in free if place > last), free[0])
                owners[last : last + size] = [number] * size
                taken.update(range(start, start + size))
        shares[number] = len(taken) / len(words) if words else 0.0
        if shares[number] < 0.3 and taken:  # a common phrase
            owners = [None if owner == number else owner for owner in owners]
            shares[number] = 0.0
    return shares


def _has_neighbour(owners: list[int | None], place: int, number: int) -> bool:
    near = [owner for owner in owners[max(place - 12, 0) : place + 15] if owner is not None]
    return not near or any(abs(owner - number) <= 10 for owner in near)
