"""Finds the passages that are worth reading for a question, from the index alone.

The rarest words name the candidates, as far as a budget goes. Commoner ones only add to the best of those.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import chain
from operator import itemgetter

from crawler.search.query import Query, near_stems, root_of
from crawler.search.scoring import damping, rarity
from crawler.search.terms import stem, term
from crawler.store import search_index as index
from crawler.store.database import Database, chunks
from crawler.store.search_index import Segment, TermRow

_NAMING_BUDGET = 40_000  # occurrences
_ADDING_BUDGET = 1_500_000
_MOST_ADDED_TO = 300  # candidates
_SHIFT = 32  # a candidate is its segment and its number there, in one integer
_NUMBER_MASK = 2**_SHIFT - 1


class Catalogue:
    """The segments, which stay in memory from one question to the next."""

    def __init__(self, segments: list[Segment]) -> None:
        self.segments = {segment.id: segment for segment in segments}
        self.languages = sum((Counter(segment.languages) for segment in segments), Counter[str]())
        live = sum(segment.live for segment in segments)
        self.mean_length = sum(sum(segment.lengths) for segment in segments) / live if live else 1
        # A passage that is struck out has the length 0, and scores nothing.
        lengths = set(chain.from_iterable(segment.lengths for segment in segments))
        self.damping = {length: damping(length, self.mean_length) for length in lengths if length}

    def locate(self, candidate: int) -> tuple[int, int, int]:
        """Its document, its segment, and its number there."""
        segment, number = candidate >> _SHIFT, candidate & _NUMBER_MASK
        return self.segments[segment].documents[number], segment, number


@dataclass(slots=True)
class _Word:
    """One of the query's words in one language, with the terms that stand for it."""

    weight: float
    size: int
    terms: defaultdict[int, list[str]] = field(default_factory=lambda: defaultdict(list))  # by segment


class Candidates:
    def __init__(self, db: Database, catalogue: Catalogue, query: Query) -> None:
        self._db, self._catalogue, self._query = db, catalogue, query
        self.weights: dict[str, dict[str, float]] = {}  # by language and stem
        self._words: list[_Word] = []
        self._rows: defaultdict[str, list[TermRow]] = defaultdict(list)
        stems = {language: query.stems(language) for language in catalogue.languages}
        forms = {
            word: {term(each, code) for code in stems for each in (stem(word, code), *near_stems(word, code))}
            for word in query.words
        }
        for row in index.find_terms(db, list(catalogue.segments), list(set[str]().union(*forms.values()))):
            self._rows[row.term].append(row)
        self._unknown = {word for word, terms in forms.items() if self._rows.keys().isdisjoint(terms)}
        for language, own in stems.items():
            self.weights[language] = {each: self._add_word(language, each, own) for each in own}
        self._words.sort(key=lambda word: (-word.weight, word.size))

    def best(self, limit: int) -> Iterator[list[tuple[int, float]]]:
        """Candidates with rough scores, the best first. For phrases, more lists follow: all with their words."""
        scores: dict[int, float] = {}
        rest, spent, most = self._words, 0, max(limit, _MOST_ADDED_TO)
        while rest and (len(scores) < limit or spent + rest[0].size <= _NAMING_BUDGET):
            self._name(rest[0], scores, limit)
            spent, rest = spent + rest[0].size, rest[1:]
        scores = dict(nlargest(most, scores.items(), key=itemgetter(1)))
        if not self._query.phrases:
            yield self._ranked(scores, rest)
            return
        yield self._ranked({each: scores[each] for each in self._with_phrase_words(among=scores)}, rest)
        for some in chunks((each for each in self._with_phrase_words() if each not in scores), 10 * most):
            yield self._ranked(dict.fromkeys(some, 0.0), self._words)

    def _ranked(self, scores: dict[int, float], words: list[_Word]) -> list[tuple[int, float]]:
        spent = 0
        for word in words:
            if (spent := spent + word.size) <= _ADDING_BUDGET:
                self._add(word, scores)
        return sorted(scores.items(), key=itemgetter(1), reverse=True)

    def _add_word(self, language: str, own: str, stems: dict[str, str]) -> float:
        """Returns its weight."""
        typed, rows = stems[own], self._rows[term(own, language)]
        if self._query.prefix:
            longer = index.terms_beginning(self._db, list(self._catalogue.segments), term(typed, language))
            rows = list({*rows, *longer})
        others = [each for each in near_stems(typed, language) if each not in stems]
        near = [row for each in others for row in self._rows[term(each, language)]]
        if typed in self._unknown and (root := root_of(typed)):  # a derived word, half a word, or a slip near its end
            near = index.terms_beginning(self._db, list(self._catalogue.segments), term(root, language))
        languages = self._catalogue.languages
        weight = rarity(sum(row.passages for row in rows or near), languages[language], languages.total())
        for share, found in ((1, rows), (0.5, [row for row in near if row not in rows])):
            if found:
                own_weight = rarity(sum(row.passages for row in found), languages[language], languages.total())
                word = _Word(share * min(weight, own_weight), sum(row.size for row in found))
                for row in found:
                    word.terms[row.segment].append(row.term)
                self._words.append(word)
        return weight

    def _name(self, word: _Word, scores: dict[int, float], limit: int) -> None:
        """Of a word that is too common for the budget, only the passages that have it most often."""
        weight, damping, known = word.weight, self._catalogue.damping, scores.get
        for id, terms in word.terms.items():
            base, lengths = id << _SHIFT, self._catalogue.segments[id].lengths
            lists = list(index.occurrences(self._db, id, terms))
            counts = _densest(lists, word.size // _NAMING_BUDGET, limit)
            for number, count in counts.items():
                if length := lengths[number]:
                    scores[base + number] = known(base + number, 0) + weight * count / (count + damping[length])

    def _add(self, word: _Word, scores: dict[int, float]) -> None:
        for id, terms in word.terms.items():
            if not (numbers := [each & _NUMBER_MASK for each in scores if each >> _SHIFT == id]):
                continue
            lengths, counts = self._catalogue.segments[id].lengths, Counter[int]()
            for found in index.occurrences(self._db, id, terms):
                if len(found) < len(numbers):
                    counts.update(found)
                else:
                    counts.update({n: bisect_right(found, n) - bisect_left(found, n) for n in numbers})
            for number in numbers:
                damped = counts[number] + self._catalogue.damping[lengths[number]]
                scores[(id << _SHIFT) + number] += word.weight * counts[number] / damped

    def _with_phrase_words(self, among: Collection[int] | None = None) -> Iterator[int]:
        """The latest segment first."""
        words = set(chain.from_iterable(self._query.phrases))
        for id, segment in reversed(self._catalogue.segments.items()):
            for language in segment.languages:
                terms = list({term(stem(word, language), language) for word in words})
                lists = sorted(index.occurrences(self._db, id, terms), key=len)
                if len(lists) < len(terms):
                    continue
                if among is None:
                    numbers = sorted(set(lists[0]).intersection(*lists[1:]))
                else:
                    numbers = [each & _NUMBER_MASK for each in among if each >> _SHIFT == id]
                    numbers = [n for n in numbers if all(bisect_right(f, n) > bisect_left(f, n) for f in lists)]
                yield from ((id << _SHIFT) + number for number in numbers if segment.lengths[number])


def _densest(lists: "list[array[int]]", step: int, limit: int) -> dict[int, int]:
    """How often each number occurs. With a `step`, only for the commonest in a sample of one occurrence in so many."""
    if step < 1:
        return Counter(chain.from_iterable(lists))
    sample = Counter(chain.from_iterable(numbers[::step] for numbers in lists))
    chosen = [number for number, _ in sample.most_common(max(limit, 1000))]
    if len(lists) > 1:
        return {number: sample[number] * step for number in chosen}
    return {number: bisect_right(lists[0], number) - bisect_left(lists[0], number) for number in chosen}
