"""Finds the passages that are worth reading for a question, from the index alone.

The rarest words name the candidates, as far as a budget goes. Commoner ones only add to the best of those.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import chain, pairwise
from operator import itemgetter

from crawler.search.catalogue import NUMBER_MASK, SHIFT, Catalogue
from crawler.search.query import Query, near_stems, root_of
from crawler.search.scoring import rarity
from crawler.search.terms import stem, term
from crawler.store import search_index as index
from crawler.store.database import Database, chunks
from crawler.store.search_index import POSITIONS, Occurrences, TermRow

_NAMING_BUDGET = 40_000  # occurrences
_ADDING_BUDGET = 1_500_000
_MOST_ADDED_TO = 300  # candidates


@dataclass(slots=True)
class _Word:
    """One of the query's words in one language, with the terms that stand for it."""

    weight: float
    size: int
    rows: list[TermRow]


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
        """Candidates with rough scores, the best first. For phrases, more lists follow: all that may have them."""
        scores: dict[int, float] = {}
        rest, spent, most = self._words, 0, max(limit, _MOST_ADDED_TO)
        while rest and (len(scores) < limit or spent + rest[0].size <= _NAMING_BUDGET):
            self._name(rest[0], scores, limit)
            spent, rest = spent + rest[0].size, rest[1:]
        scores = dict(nlargest(most, scores.items(), key=itemgetter(1)))
        if not self._query.phrases:
            yield self._ranked(scores, rest)
            return
        yield self._ranked({each: scores[each] for each in self._with_phrases(among=scores)}, rest)
        for some in chunks((each for each in self._with_phrases() if each not in scores), most):
            yield self._ranked(dict.fromkeys(some, 0.0), self._words)

    def _ranked(self, scores: dict[int, float], words: list[_Word]) -> list[tuple[int, float]]:
        spent, numbers_in = 0, _numbers_by_segment(scores)
        for word in words:
            if (spent := spent + word.size) <= _ADDING_BUDGET:
                self._add(word, scores, numbers_in)
        return sorted(scores.items(), key=itemgetter(1), reverse=True)

    def _add_word(self, language: str, own: str, stems: dict[str, str]) -> float:
        """Returns its weight."""
        typed, languages = stems[own], self._catalogue.languages
        rows, near = self._rows[term(own, language)], self._near_rows(typed, language, stems)
        if self._query.prefix:
            rows = list({*rows, *self._beginning(typed, language)})

        def rarity_of(found: list[TermRow]) -> float:
            return rarity(sum(row.passages for row in found), languages[language], languages.total())

        weight = rarity_of(rows or near)
        for share, found in ((1, rows), (0.5, [row for row in near if row not in rows])):
            if found:
                self._words.append(_Word(share * min(weight, rarity_of(found)), sum(row.size for row in found), found))
        return weight

    def _near_rows(self, typed: str, language: str, stems: Collection[str]) -> list[TermRow]:
        if typed in self._unknown and (root := root_of(typed)):  # a derived word, half a word, or a slip near its end
            return self._beginning(root, language)
        others = [each for each in near_stems(typed, language) if each not in stems]
        return [row for each in others for row in self._rows[term(each, language)]]

    def _beginning(self, letters: str, language: str) -> list[TermRow]:
        return index.terms_beginning(self._db, list(self._catalogue.segments), term(letters, language))

    def _by_segment(self, rows: list[TermRow]) -> "dict[int, list[array[int]]]":
        lists = defaultdict(list)
        found = self._catalogue.occurrences(self._db, rows)
        for row in dict.fromkeys(rows):
            lists[row.segment].append(found[row].numbers)
        return lists

    def _name(self, word: _Word, scores: dict[int, float], limit: int) -> None:
        """Of a word that is too common for the budget, only the passages that have it most often."""
        weight, damping, known = word.weight, self._catalogue.damping, scores.get
        for id, lists in self._by_segment(word.rows).items():
            base, lengths = id << SHIFT, self._catalogue.segments[id].lengths
            counts = _densest(lists, word.size // _NAMING_BUDGET, limit)
            for number, count in counts.items():
                if length := lengths[number]:
                    scores[base + number] = known(base + number, 0) + weight * count / (count + damping[length])

    def _add(self, word: _Word, scores: dict[int, float], numbers_in: dict[int, list[int]]) -> None:
        weight, damping = word.weight, self._catalogue.damping
        for id, lists in self._by_segment([row for row in word.rows if row.segment in numbers_in]).items():
            base, lengths = id << SHIFT, self._catalogue.segments[id].lengths
            for number, count in _counts(lists, numbers_in[id]).items():
                scores[base + number] += weight * count / (count + damping[lengths[number]])

    def _with_phrases(self, among: Collection[int] | None = None) -> Iterator[int]:
        """Those in which the stems of each phrase follow each other. The latest segment first."""
        numbers_in = _numbers_by_segment(among or ())
        for id, segment in reversed(self._catalogue.segments.items()):
            for language in segment.languages:
                phrases = [[term(stem(word, language), language) for word in words] for words in self._query.phrases]
                terms = set(chain.from_iterable(phrases))
                rows = [row for each in terms for row in self._rows[each] if row.segment == id]
                if len(rows) == len(terms):
                    found = {row.term: each for row, each in self._catalogue.occurrences(self._db, rows).items()}
                    numbers = _in_sequence(phrases, found, None if among is None else numbers_in.get(id, []))
                    yield from ((id << SHIFT) + number for number in numbers if segment.lengths[number])


def _in_sequence(phrases: list[list[str]], found: dict[str, Occurrences], numbers: list[int] | None) -> Iterator[int]:
    """Of these passages, or of all."""
    lists = sorted((each.numbers for each in found.values()), key=len)
    if numbers is None:
        numbers = list(dict.fromkeys(lists.pop(0)))
    for each in lists:
        numbers = _among(each, numbers)
    passing = iter(numbers)
    for one, other in chain.from_iterable(map(pairwise, phrases)):
        passing = _where_follows(found[one], found[other], passing)
    return passing


def _where_follows(one: Occurrences, other: Occurrences, numbers: Iterator[int]) -> Iterator[int]:
    """In the next token of the passage, or in the same, as in "e-mail"."""
    for number in numbers:
        after = _positions(other, number)
        for position in _positions(one, number):
            if (position + 1) % POSITIONS in after or position in after:
                yield number
                break


def _positions(found: Occurrences, number: int) -> bytearray:
    numbers, positions = found
    return positions[bisect_left(numbers, number) : bisect_right(numbers, number)]


def _numbers_by_segment(candidates: Collection[int]) -> dict[int, list[int]]:
    numbers = defaultdict(list)
    for candidate in candidates:
        numbers[candidate >> SHIFT].append(candidate & NUMBER_MASK)
    return numbers


def _is_quicker_to_walk(found: "array[int]", numbers: list[int]) -> bool:
    """Than to seek each of the numbers in it."""
    return len(found) < 20 * len(numbers)


def _among(found: "array[int]", numbers: list[int]) -> list[int]:
    if _is_quicker_to_walk(found, numbers):
        return list(filter(set(numbers).intersection(found).__contains__, numbers))
    return [number for number in numbers if found[bisect_right(found, number) - 1] == number]


def _counts(lists: "list[array[int]]", numbers: list[int]) -> Counter[int]:
    """How often each of these numbers occurs, if at all."""
    counts = Counter[int]()
    for found in lists:
        if _is_quicker_to_walk(found, numbers):
            counts.update(filter(set(numbers).__contains__, found))
        else:
            ends = ((number, bisect_right(found, number)) for number in numbers)
            counts.update({n: end - bisect_left(found, n, 0, end) for n, end in ends if found[end - 1] == n})
    return counts


def _densest(lists: "list[array[int]]", step: int, limit: int) -> dict[int, int]:
    """How often each number occurs. With a `step`, only for the commonest in a sample of one occurrence in so many."""
    if step < 1:
        return Counter(chain.from_iterable(lists))
    sample = Counter(chain.from_iterable(numbers[::step] for numbers in lists))
    chosen = [number for number, _ in sample.most_common(max(limit, 1000))]
    if len(lists) > 1:
        return {number: sample[number] * step for number in chosen}
    return {number: bisect_right(lists[0], number) - bisect_left(lists[0], number) for number in chosen}
