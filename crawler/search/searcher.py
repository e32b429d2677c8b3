"""Answers questions from one store: candidates come from the index, and are then judged by their text."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from crawler.core.model import DAY, public_id
from crawler.search import indexing
from crawler.search.candidates import Candidates
from crawler.search.catalogue import Catalogue
from crawler.search.query import Matcher, Query
from crawler.search.scoring import newer_first, passage_score
from crawler.search.terms import stem_language
from crawler.store import search_index as index
from crawler.store.connect import open_scratch
from crawler.store.database import Database, chunks
from crawler.store.records import Record
from crawler.store.search_sources import document_dates, load_sources
from crawler.text.markup import plain_text

_SPARE = 12  # passages that are read beyond those asked for
_DATED = 200  # candidates among which the newer are preferred


class Searcher:
    """Threads may share it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._scratch: TemporaryDirectory[str] | None = None  # for the index of a store that cannot be written
        self._catalogue: tuple[object, Catalogue] | None = None

    def search(
        self, store: Database, query: Query, limit: int, progress: indexing.Progress | None = None
    ) -> list[Record]:
        if store.writable or indexing.is_current(store, store):
            return self._search(store, store, query, limit, progress)
        with self._lock:
            self._scratch = self._scratch or TemporaryDirectory(prefix="rampilo-")
        with closing(open_scratch(Path(self._scratch.name))) as home:
            return self._search(store, home, query, limit, progress)

    def _search(
        self, store: Database, home: Database, query: Query, limit: int, progress: indexing.Progress | None
    ) -> list[Record]:
        with self._lock:
            indexing.refresh(store, home, progress)
        with store.snapshot(), home.snapshot():
            edition, known = (index.edition(home), home is store), self._catalogue
            if known is None or known[0] != edition:
                known = self._catalogue = edition, Catalogue(index.load_segments(home))
            return _Reading(store, home, known[1], query).best(limit)


class _Reading:
    """One question's."""

    def __init__(self, store: Database, home: Database, catalogue: Catalogue, query: Query) -> None:
        self._store, self._home, self._catalogue, self._query = store, home, catalogue, query
        self._candidates = Candidates(home, catalogue, query)
        self._matchers = {language: Matcher(query, language) for language in catalogue.languages}
        self._days: dict[int, float] = {}

    def best(self, limit: int) -> list[Record]:
        wanted = limit + _SPARE
        candidates, hits, size = self._in_order(wanted), list[Record](), wanted
        while len(hits) < wanted and (some := list(islice(candidates, size))):
            hits += islice(self._read(some), wanted - len(hits))
            size = max(wanted, min(2 * size, _DATED))  # few have had the phrase
        return newer_first(hits, lambda hit: hit["score"], lambda hit: self._days[int(hit["id"], 16)])[:limit]

    def _in_order(self, wanted: int) -> Iterator[int]:
        ranked = self._candidates.best(wanted)
        for some in (some for batch in ranked for some in chunks(batch, max(wanted, _DATED))):
            documents = {candidate: self._catalogue.locate(candidate)[0] for candidate, _ in some}
            dates = document_dates(self._store, set(documents.values()))
            self._days |= {document: date // DAY for document, date in dates.items()}
            dated = [(candidate, score, self._days.get(documents[candidate], 0)) for candidate, score in some]
            yield from (each[0] for each in newer_first(dated, lambda each: each[1], lambda each: each[2]))

    def _read(self, candidates: list[int]) -> Iterator[Record]:
        places = list(map(self._catalogue.locate, candidates))
        entries = index.load_entries(self._home, {document for document, _, _ in places})
        sources = {source.id: source for source in load_sources(self._store, entries)}
        for document, _, number in places:
            entry, source = entries[document], sources.get(document)
            if source is None or (source.content, source.language) != (entry.content, entry.language):
                continue  # a crawl has just revised it
            key, headings, page, place = entry.passages[number - entry.first]
            text = place if isinstance(place, str) else source.text[place[0] : place[1]]
            heading, words = " ".join((source.title, *headings)), plain_text(text)
            if self._query.has_phrases(f"{heading} {words}"):
                language, id = stem_language(source.language), public_id(document)
                weights = self._candidates.weights[language]
                score = passage_score(heading, words, self._matchers[language], weights, self._catalogue.mean_length)
                about = {"url": source.url, "kind": source.kind, "title": source.title, "language": source.language}
                passage = {"headings": list(headings), "page": page, "score": round(score, 4), "text": text}
                yield {"id": id, "chunk": f"{id}-{key}", **about, **passage}
