"""Carries the text that a benchmark marks as a page's content over to the page's blocks."""

import re
from collections import defaultdict
from collections.abc import Iterator

_RUN = 3  # words that must follow each other in both
_MOST_PLACES = 200  # of one run, that are tried
_LEAST_SHARE = 0.3  # below it, a block only has a common phrase


def words_of(text: str) -> list[str]:
    """The target of a Markdown link is no text."""
    return re.findall(r"\w+", re.sub(r"\]\([^)\s]*\)", "]", text).lower())


def label_blocks(blocks: list[list[str]], truth: list[str], preferred: list[bool]) -> list[float]:
    """The share of each block's words that are content. Each word of the truth is given out once.

    Long blocks choose first, and of two alike the preferred one. Short ones match by chance, so they must also stand
    where their neighbours do.
    """
    claims, shares = _Claims(truth), [0.0] * len(blocks)
    for number in sorted(range(len(blocks)), key=lambda n: (-len(blocks[n]), not preferred[n])):
        if matched := claims.take(number, blocks[number]):
            if (share := matched / len(blocks[number])) < _LEAST_SHARE:
                claims.give_back(number)
            else:
                shares[number] = share
    return shares


class _Claims:
    """Which block has each word of the truth."""

    def __init__(self, truth: list[str]) -> None:
        self._owners: list[int | None] = [None] * len(truth)
        self._places = defaultdict(list)
        for size in range(1, _RUN + 1):
            for place, run in enumerate(_runs(truth, size)):
                self._places[run].append(place)

    def take(self, block: int, words: list[str]) -> int:
        """Each run at the next free place, or else the first. Returns how many of the words found one."""
        size, matched, last = min(len(words), _RUN), set(), -1
        for start, run in enumerate(_runs(words, size)):
            free = [place for place in self._places.get(run, ())[:_MOST_PLACES] if self._is_free(place, size, block)]
            if len(words) <= _RUN:
                free = [place for place in free if self._has_neighbour(place, block)]
            if free:
                last = next((place for place in free if place > last), free[0])
                self._owners[last : last + size] = [block] * size
                matched.update(range(start, start + size))
        return len(matched)

    def give_back(self, block: int) -> None:
        self._owners = [None if owner == block else owner for owner in self._owners]

    def _is_free(self, place: int, size: int, block: int) -> bool:
        """A block's runs overlap."""
        return self._owners[place + size - 1] is None and self._owners[place] in (None, block)

    def _has_neighbour(self, place: int, block: int) -> bool:
        near = [owner for owner in self._owners[max(place - 12, 0) : place + 15] if owner is not None]
        return not near or any(abs(owner - block) <= 10 for owner in near)


def _runs(words: list[str], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[offset:] for offset in range(size)), strict=False)
