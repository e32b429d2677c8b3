"""Builds the index and keeps it up to date.

The first search builds it, so that a crawl whose result is never searched does not pay for it.
"""

from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from functools import partial
from operator import call

from crawler.search.terms import spellings_in, stem, stem_language, term
from crawler.store import search_index as index
from crawler.store.database import Database, chunks
from crawler.store.search_index import NUMBER, Entry, Occurrences, Passage, Segment, packed_occurrences
from crawler.store.search_sources import Source, load_sources, revised_documents, store_stamp
from crawler.text.chunks import DEFAULT_SIZE, split_document
from crawler.text.markup import plain_text

_SEGMENT_WORDS = 6_000_000  # what a segment holds bounds memory, and how long a crawl may wait for the store
_MOST_TOKENS = 300_000  # remembered with their terms
_SMALL_SEGMENT = 10_000  # passages

Progress = Callable[[int, int], object]  # gets the documents done, and their total


def is_current(store: Database, home: Database) -> bool:
    return index.index_stamp(home) == store_stamp(store)


def refresh(store: Database, home: Database, progress: Progress | None = None) -> None:
    """`home` holds the index. Each segment is a transaction, so an interrupted build goes on where it stopped."""
    stamp, earlier = store_stamp(store), index.index_stamp(home)
    if stamp == earlier:
        return
    index.create_index(home)
    stale, missing = _outdated(store, home, earlier)
    if stale or missing:
        missing += home.atomically(partial(_make_room, home, stale, len(missing)))
    builder, done, complete = _SegmentBuilder(), 0, True
    for documents in chunks(missing, 200):
        if progress:
            progress(done, len(missing))
        for source in load_sources(store, documents):
            builder.add(source)
        done += len(documents)
        if builder.words >= _SEGMENT_WORDS or done == len(missing):
            complete &= builder.write(home)
            builder.clear()
    if progress and missing:
        progress(done, done)
    if complete:
        index.set_stamp(home, stamp)
    else:
        refresh(store, home)


def _outdated(store: Database, home: Database, stamp: str | None) -> tuple[list[int], list[int]]:
    """The documents to strike out, and those to index."""
    stale, missing = [], []
    for rows in chunks(revised_documents(store, stamp), 2000):
        indexed = index.indexed_versions(home, [row[0] for row in rows])
        for id, live, *version in rows:
            if indexed.get(id) != (tuple(version) if live else None):
                stale += [id] * (id in indexed)
                missing += [id] * live
    return stale, missing


def _make_room(db: Database, stale: list[int], arriving: int) -> list[int]:
    """Segments that are mostly struck out, or no larger than the next one, join that. Returns their documents."""
    index.take_turn(db)
    segments, freed = index.load_segments(db), list[int]()
    for segment in segments if stale else ():
        index.strike_out(db, segment, stale)
    for segment in sorted(segments, key=lambda segment: segment.live):
        is_small = segment.live < _SMALL_SEGMENT and len(set(segment.documents)) <= arriving + len(freed)
        if is_small or 2 * segment.live < len(segment.lengths):
            freed += index.dissolve(db, segment)
    return freed


class _Notes(dict[str, Callable[[int], None] | None]):
    """Maps a token to the call that notes an occurrence under its terms, so that the loop over tokens is in C.

    A token without a word has none, and takes no position.
    """

    def __init__(self, language: str, occurrences: "defaultdict[str, array[int]]") -> None:
        self._language, self._occurrences = language, occurrences

    def __missing__(self, token: str) -> Callable[[int], None] | None:
        language = self._language
        lists = [self._occurrences[term(stem(word, language), language)] for word in spellings_in(token)]
        self[token] = lists[0].append if len(lists) == 1 else partial(_append_to_all, lists) if lists else None
        return self[token]


def _append_to_all(lists: "list[array[int]]", number: int) -> None:
    for numbers in lists:
        numbers.append(number)


class _SegmentBuilder:
    def __init__(self) -> None:
        self._occurrences: defaultdict[str, array[int]] = defaultdict(partial(array, NUMBER))
        self._notes: dict[str, _Notes] = {}
        self.clear()

    def clear(self) -> None:
        """Known tokens stay, since folding and stemming them is most of the work."""
        self.words = 0
        self._segment = Segment(0, Counter(), array("q"), array(NUMBER))
        self._entries: list[Entry] = []
        if sum(map(len, self._notes.values())) > _MOST_TOKENS:
            self._notes.clear()
            self._occurrences.clear()
        for numbers in self._occurrences.values():
            del numbers[:]

    def add(self, source: Source) -> None:
        segment, language = self._segment, stem_language(source.language)
        if language not in self._notes:
            self._notes[language] = _Notes(language, self._occurrences)
        note, first, passages, cursor = self._notes[language].__getitem__, len(segment.lengths), [], 0
        chunks = [(c.key, c.headings, c.page, c.text) for c in split_document(source.kind, source.text, DEFAULT_SIZE)]
        # A scan has no text, and is found by its title.
        for number, (key, headings, page, text) in enumerate(chunks or [("", (), None, "")], first):
            tokens = " ".join((source.title, *headings, plain_text(text))).split()
            deque(map(call, filter(None, map(note, tokens)), packed_occurrences(number)), maxlen=0)
            segment.documents.append(source.id)
            segment.lengths.append(len(tokens) or 1)
            self.words += len(tokens)
            start = source.text.find(text, cursor, cursor + 4 * DEFAULT_SIZE)
            cursor = start + len(text) if start >= 0 else max(source.text.find(text[-40:], cursor), cursor)
            passages.append(Passage(key, headings, page, (start, cursor) if start >= 0 else text))
        segment.languages[language] += len(passages)
        self._entries.append(Entry(source.id, source.content, source.title, source.language, 0, first, passages))

    def write(self, db: Database) -> bool:
        """False if another search has meanwhile indexed some of the documents, which are then left to it."""
        terms = [
            (term, len(set(Occurrences.unpack(packed).numbers)), len(packed), packed.tobytes())
            for term, packed in sorted(self._occurrences.items())
            if packed
        ]

        def add() -> bool:
            self._segment.id = index.take_turn(db)
            if index.indexed_versions(db, [entry.document for entry in self._entries]):
                return False
            index.add_segment(db, self._segment, self._entries, terms)
            return True

        return not self._entries or db.atomically(add)
