"""A document's URLs, and where each of them leads now."""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass

from crawler.core.model import State, Trait, digest
from crawler.core.urls import origin_of
from crawler.store import answers, documents
from crawler.store.answers import UrlRow
from crawler.store.database import Database, chunks
from crawler.store.documents import Document


@dataclass(slots=True)
class Whereabouts:
    document: Document
    rows: list[UrlRow]
    ends: dict[int, UrlRow]  # by row id
    heirs: list[UrlRow]  # new URLs with the same content, when no old one has it

    @property
    def origin(self) -> int:
        return digest(origin_of(self.document.url))

    @property
    def own_end(self) -> UrlRow | None:
        return self.ends.get(self.document.url_id)

    @property
    def serving(self) -> list[UrlRow]:
        return list({end.id: end for end in self.ends.values() if end.serves}.values()) + self.heirs

    @property
    def is_excluded(self) -> bool:
        return self.own_end is not None and self.own_end.state == State.EXCLUDED

    @property
    def has_failed(self) -> bool:
        return not self.serving and self.own_end is not None and self.own_end.state == State.FAILED

    @property
    def is_open(self) -> bool:
        return any(end.state == State.QUEUED for end in self.ends.values())

    @property
    def is_beyond_doubt(self) -> bool:
        """It still has its wording, and no URL of it shows what is short enough to be a notice."""
        if any(row.traits & Trait.SHORT.value for row in (*self.ends.values(), *self.heirs)):
            return False
        return any(row.shape == self.document.shape for row in self.serving)

    def is_at(self, urls: Container[int]) -> bool:
        return any(row.id in urls for row in (*self.ends.values(), *self.heirs))


def load_whereabouts(db: Database, ids: list[int], unfinished: set[int]) -> Iterator[Whereabouts]:
    """Leaves out documents that wait for further answers, and those on `unfinished` origins."""
    for chunk in chunks(ids, 200):
        rows = defaultdict(list)
        for row in documents.urls_of(db, chunk):
            rows[row.document].append(row)
        ends = answers.landings(db, (row for group in rows.values() for row in group))
        for document in documents.by_id(db, chunk):
            own = rows[document.id]
            place = Whereabouts(document, own, {row.id: ends[row.id] for row in own}, [])
            if place.is_open or (place.origin in unfinished and not place.is_excluded):
                continue
            if all(row.shape != document.shape for row in place.serving):
                place.heirs = documents.unclaimed_copies(db, document)
            yield place
