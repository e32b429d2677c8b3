"""How well a passage answers a question: BM25, and more for a sentence that has many of its words."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from crawler.search.query import Matcher

T = TypeVar("T")

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75  # BM25's k1 and b
_SENTENCE_WEIGHT = 0.7
_TITLE_WEIGHT = 0.3
_NEAR_EQUAL = 0.97  # of the better score
_FEW_PASSAGES = 50  # too few to tell the common words of a language
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")


def rarity(passages: int, of_language: int, of_all: int) -> float:
    """The weight of a term that so many passages have. "The" is common even where few pages are in English."""
    among = min(of_all, of_language + _FEW_PASSAGES)
    return math.log(1 + (max(among - passages, 0) + 0.5) / (passages + 0.5))


def damping(length: int, mean_length: float) -> float:
    return _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length / mean_length)


def passage_score(heading: str, text: str, matcher: Matcher, weights: Mapping[str, float], mean_length: float) -> float:
    """`weights` are by stem. A word that only begins like one of the query's counts half."""
    parts = [part.split() for part in (heading, *_SENTENCE_END.split(text))]
    matches = [list(chain.from_iterable(map(matcher.__getitem__, part))) for part in parts]
    damp = damping(sum(map(len, parts)), mean_length)
    everywhere = list(chain.from_iterable(matches))
    counts = Counter(stem for stem, _ in everywhere), Counter(stem for stem, exact in everywhere if exact)
    bm25 = sum(weights[stem] * n * (_SATURATION + 1) / (n + damp) for each in counts for stem, n in each.items()) / 2

    def covered(found: list[tuple[str, bool]]) -> float:
        return sum(weights[stem] * (1 if exact else 0.5) for stem, exact in dict(sorted(found)).items())

    return bm25 + _SENTENCE_WEIGHT * max(map(covered, matches)) + _TITLE_WEIGHT * covered(matches[0])


def newer_first(items: Sequence[T], score: Callable[[T], float], day: Callable[[T], float]) -> list[T]:
    """The best first, but among those that are nearly as good as each other the newest."""
    groups: list[list[T]] = []
    for item in sorted(items, key=score, reverse=True):
        if groups and score(item) >= _NEAR_EQUAL * score(groups[-1][0]):
            groups[-1].append(item)
        else:
            groups.append([item])
    return [item for group in groups for item in sorted(group, key=day, reverse=True)]
