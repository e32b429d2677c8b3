"""What a user searches for, and how well a word of a text matches it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, product, starmap

from crawler.core.errors import WrongUsage
from crawler.search.terms import spellings_in, stem, words_of

MOST_WORDS = 200
_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_ROOT = 5  # letters. Words that begin alike are often forms that the stemmer kept apart
_MAY_LACK_HAT = re.compile("([cghjs](?!x)h?|(?<=[ae])u(?!x))")
_SHORTEST_HATLESS = 4  # letters. In shorter words a hat tells too much: si, ŝi
_MOST_HATTED = 64


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...]  # folded; any of them may match
    phrases: tuple[tuple[str, ...], ...] = ()  # a passage must have them all
    prefix: bool = False  # whether longer words that begin with the words count

    @classmethod
    def parse(cls, text: str, *, prefix: bool = False) -> "Query":
        if (count := len(set(words_of(text)))) > MOST_WORDS:
            raise WrongUsage(f"a question may have {MOST_WORDS} different words, and this one has {count:,}")
        words = tuple(dict.fromkeys(spellings_in(text)))[: 2 * MOST_WORDS]
        phrases = (tuple(words_of(quoted)) for quoted in _QUOTED.findall(text))
        return cls(words, tuple(dict.fromkeys(filter(None, phrases))), prefix)

    def has_phrases(self, text: str) -> bool:
        if not self.phrases:
            return True
        spaced = f" {' '.join(filter(None, map(_folded, text.split())))} "
        return all(f" {' '.join(phrase)} " in spaced for phrase in self.phrases)

    def stems(self, language: str) -> dict[str, str]:
        """Each stem once, with a word that has it."""
        return {stem(word, language): word for word in self.words}


@lru_cache(maxsize=100_000)
def _folded(token: str) -> str:
    return " ".join(words_of(token))


@lru_cache(maxsize=50_000)
def _stemmed(token: str, language: str) -> tuple[tuple[str, str], ...]:
    return tuple((word, stem(word, language)) for word in spellings_in(token))


def near_stems(word: str, language: str) -> list[str]:
    """What the stemmer may have made of another form of the word."""
    lengths = range(max(_ROOT, len(word) - _ROOT), len(word) + 1) if word.isalpha() else ()
    return list(dict.fromkeys([*(word[:length] for length in lengths), *_hatted_stems(word, language)]))


def root_of(word: str) -> str | None:
    return word[:_ROOT] if len(word) >= _ROOT and word.isalpha() else None


def _hatted_stems(word: str, language: str) -> list[str]:
    """Of the Esperanto words that it may stand for, if it was typed without hats or in the h-system."""
    if language != "eo" or len(word) < _SHORTEST_HATLESS:
        return []
    parts = enumerate(_MAY_LACK_HAT.split(word))
    choices = [(part, f"{part[0]}x") if at % 2 else (part,) for at, part in parts]
    return [stem("".join(each), language) for each in islice(product(*choices), 1, _MOST_HATTED)]


class Matcher(dict[str, tuple[tuple[str, bool], ...]]):
    """Maps a token of a text to the query's stems that it matches, each with whether it does so exactly."""

    def __init__(self, query: Query, language: str) -> None:
        self.language, self.stems, self._prefix = language, query.stems(language), query.prefix
        self._roots = {word[:_ROOT]: each for each, word in self.stems.items() if word.isalpha()}
        self._hatted = {hatted: each for each, word in self.stems.items() for hatted in _hatted_stems(word, language)}

    def __missing__(self, token: str) -> tuple[tuple[str, bool], ...]:
        found = self[token] = tuple(filter(None, starmap(self._match, _stemmed(token, self.language))))
        return found

    def _match(self, word: str, own: str) -> tuple[str, bool] | None:
        if own in self.stems:
            return own, True
        for each, typed in self.stems.items() if self._prefix else ():
            if word.startswith(typed):
                return each, True
        return (near, False) if (near := self._hatted.get(own) or self._roots.get(word[:_ROOT])) else None
