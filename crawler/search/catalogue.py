"""What of the index stays in memory from one question to the next."""

from collections import Counter, OrderedDict
from collections.abc import Collection
from itertools import chain
from threading import Lock

from crawler.search.scoring import damping
from crawler.store import search_index as index
from crawler.store.database import Database
from crawler.store.search_index import Occurrences, Segment, TermRow

SHIFT = 32  # a candidate is its segment and its number there, in one integer
NUMBER_MASK = 2**SHIFT - 1
_MOST_KEPT = 10_000_000  # occurrences, of five bytes each
_WORTH_KEEPING = 200


class Catalogue:
    """The segments, and the occurrences of the common words that were last asked for. Threads may share it."""

    def __init__(self, segments: list[Segment]) -> None:
        self.segments = {segment.id: segment for segment in segments}
        self.languages = sum((Counter(segment.languages) for segment in segments), Counter[str]())
        live = sum(segment.live for segment in segments)
        self.mean_length = sum(sum(segment.lengths) for segment in segments) / live if live else 1
        # A passage that is struck out has the length 0, and scores nothing.
        lengths = set(chain.from_iterable(segment.lengths for segment in segments))
        self.damping = {length: damping(length, self.mean_length) for length in lengths if length}
        self._kept: OrderedDict[TermRow, Occurrences] = OrderedDict()
        self._size, self._lock = 0, Lock()

    def locate(self, candidate: int) -> tuple[int, int, int]:
        """Its document, its segment, and its number there."""
        segment, number = candidate >> SHIFT, candidate & NUMBER_MASK
        return self.segments[segment].documents[number], segment, number

    def occurrences(self, db: Database, rows: Collection[TermRow]) -> dict[TermRow, Occurrences]:
        with self._lock:
            found = {row: self._kept[row] for row in rows if row in self._kept}
        if missing := [row for row in rows if row not in found]:
            segments, terms = list({row.segment for row in missing}), list({row.term for row in missing})
            loaded = index.occurrences(db, segments, terms)
            found |= {row: loaded[row.segment, row.term] for row in missing}
        with self._lock:
            for row in (row for row in rows if row.size >= _WORTH_KEEPING):
                self._size += row.size * (row not in self._kept)
                self._kept[row] = found[row]
                self._kept.move_to_end(row)
            while self._size > _MOST_KEPT:
                self._size -= self._kept.popitem(last=False)[0].size
        return found
