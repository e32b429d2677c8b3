"""The tables of the search index. They are derived, and no part of the store's format.

The index is a few segments, each written once and whole. A segment numbers its passages, and lists for each term its
occurrences. When a document is revised, its passages are struck out, and it enters a new segment.
"""

import sys
from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

import orjson

from crawler.store.database import Database, Row

_TABLES = {
    "search_state": "version INTEGER NOT NULL, stamp TEXT, segments INTEGER NOT NULL, begun DOUBLE PRECISION",
    "search_segments": "id INTEGER PRIMARY KEY, languages TEXT NOT NULL, documents {blob}, lengths {blob}",
    "search_words": """segment INTEGER, term TEXT {bytewise}, passages INTEGER NOT NULL, size INTEGER NOT NULL,
        occurrences {blob}, PRIMARY KEY (segment, term)""",
    "search_entries": """document BIGINT PRIMARY KEY, content BIGINT NOT NULL, title TEXT NOT NULL, language TEXT,
        segment INTEGER NOT NULL, first INTEGER NOT NULL, passages TEXT NOT NULL""",
}
_VERSION = 5  # raise it when terms or passages are made differently, and every index is built again
NUMBER = "I"  # the type code of a passage's number
POSITIONS = 256  # a stored occurrence has its position in the highest byte of that number, so positions wrap around
_POSITION_BYTES = slice(3 if sys.byteorder == "little" else 0, None, 4)


@dataclass(slots=True)
class Segment:
    id: int
    languages: dict[str, int]  # passages, by the language of their stems
    documents: "array[int]"  # by passage
    lengths: "array[int]"  # in words, by passage; 0 once it is struck out

    @property
    def live(self) -> int:
        return len(self.lengths) - self.lengths.count(0)


class Passage(NamedTuple):
    key: str
    headings: Sequence[str]
    page: int | None
    place: Sequence[int] | str  # its start and end in the document's text, or the passage itself if it differs


class Entry(NamedTuple):
    document: int
    content: int
    title: str
    language: str | None
    segment: int
    first: int  # the number of its first passage
    passages: Sequence[Passage]


class TermRow(NamedTuple):
    segment: int
    term: str
    passages: int
    size: int  # occurrences


class Occurrences(NamedTuple):
    numbers: "array[int]"  # of passages in rising order, each as often as the term stands there
    positions: bytearray  # for each of them, which token of the passage it is

    @classmethod
    def unpack(cls, stored: "bytes | array[int]") -> "Occurrences":
        numbers = bytearray(stored)
        positions = numbers[_POSITION_BYTES]
        numbers[_POSITION_BYTES] = bytes(len(positions))
        return cls(array(NUMBER, numbers), positions)


def packed_occurrences(passage: int) -> Iterator[int]:
    """As they are stored, for one token of the passage after the other."""
    return cycle(range(passage, 2**32, 2**32 // POSITIONS))


def is_begun(db: Database) -> bool:
    return db.can_read("search_state") and db.value("SELECT version FROM search_state") == _VERSION


def index_stamp(db: Database) -> str | None:
    """That of the store when the index was last complete. None while the first build is unfinished."""
    return db.value("SELECT stamp FROM search_state") if is_begun(db) else None


def set_stamp(db: Database, stamp: str) -> None:
    db.execute("UPDATE search_state SET stamp = ?", stamp)


def create_index(db: Database) -> None:
    def create() -> None:
        db.exclude_others()
        if not is_begun(db):
            drop_index(db)
            for table, columns in _TABLES.items():
                db.execute(f"CREATE TABLE {table} ({columns})")
            db.execute("INSERT INTO search_state VALUES (?, NULL, 0, {now})", _VERSION)

    if not is_begun(db):
        db.atomically(create)


def drop_index(db: Database) -> None:
    def drop() -> None:
        db.exclude_others()
        for table in _TABLES:
            db.execute(f"DROP TABLE IF EXISTS {table}")

    db.atomically(drop)


def take_turn(db: Database) -> int:
    """Keeps other writers of the index out until the transaction ends. Returns an id for a segment."""
    id: int = db.value("UPDATE search_state SET segments = segments + 1 RETURNING segments")
    return id


def edition(db: Database) -> Row:
    """It differs after every write to the index."""
    return db.rows("SELECT begun, segments FROM search_state")[0]


def load_segments(db: Database) -> list[Segment]:
    return [
        Segment(id, orjson.loads(languages), array("q", documents), array(NUMBER, lengths))
        for id, languages, documents, lengths in db.blob_rows("SELECT * FROM search_segments ORDER BY id")
    ]


def add_segment(db: Database, segment: Segment, entries: Sequence[Entry], terms: Sequence[Row]) -> None:
    """Each of `terms` is a term, the number of passages that have it, its occurrences' number, and their bytes."""
    languages = orjson.dumps(segment.languages).decode()
    db.insert_many("search_segments", [(segment.id, languages, bytes(segment.documents), bytes(segment.lengths))])
    db.insert_many("search_words", [(segment.id, *row) for row in terms])
    db.insert_many(
        "search_entries",
        [(*e[:4], segment.id, e.first, orjson.dumps(e.passages, default=tuple).decode()) for e in entries],
    )


def strike_out(db: Database, segment: Segment, documents: Collection[int]) -> None:
    """Those of the documents that the segment holds."""
    query = "DELETE FROM search_entries WHERE document {in} AND segment = ? RETURNING first, passages"
    if struck := db.rows(query, list(documents), segment.id):
        for first, passages in struck:
            for number in range(first, first + len(orjson.loads(passages))):
                segment.lengths[number] = 0
        db.execute("UPDATE search_segments SET lengths = ? WHERE id = ?", bytes(segment.lengths), segment.id)


def dissolve(db: Database, segment: Segment) -> list[int]:
    """Returns the documents that it held. Until they are indexed again, the index is not complete."""
    db.execute("UPDATE search_state SET stamp = CASE WHEN stamp IS NOT NULL THEN '' END")
    db.execute("DELETE FROM search_words WHERE segment = ?", segment.id)
    db.execute("DELETE FROM search_segments WHERE id = ?", segment.id)
    return db.column("DELETE FROM search_entries WHERE segment = ? RETURNING document", segment.id)


def indexed_versions(db: Database, documents: list[int]) -> dict[int, Row]:
    """The content, title and language of each that is in the index."""
    rows = db.rows("SELECT document, content, title, language FROM search_entries WHERE document {in}", documents)
    return {row[0]: row[1:] for row in rows}


def load_entries(db: Database, documents: Collection[int]) -> dict[int, Entry]:
    rows = db.rows("SELECT * FROM search_entries WHERE document {in}", list(documents))
    return {row[0]: Entry._make((*row[:6], list(map(Passage._make, orjson.loads(row[6]))))) for row in rows}


def find_terms(db: Database, segments: list[int], terms: list[str]) -> list[TermRow]:
    query = "SELECT segment, term, passages, size FROM search_words WHERE segment {in} AND term {in}"
    return list(map(TermRow._make, db.rows(query, segments, terms)))


def terms_beginning(db: Database, segments: list[int], beginning: str) -> list[TermRow]:
    query = "SELECT segment, term, passages, size FROM search_words WHERE segment {in} AND term >= ? AND term < ?"
    return list(map(TermRow._make, db.rows(query, segments, beginning, beginning + "\U0010ffff")))


def occurrences(db: Database, segments: list[int], terms: list[str]) -> dict[tuple[int, str], Occurrences]:
    """By segment and term."""
    query = "SELECT segment, term, occurrences FROM search_words WHERE segment {in} AND term {in}"
    return {(segment, term): Occurrences.unpack(blob) for segment, term, blob in db.blob_rows(query, segments, terms)}
