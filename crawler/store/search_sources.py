"""What search reads of the documents. The index may lie in another database, so nothing is joined with it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from crawler.store.database import Database


class Source(NamedTuple):
    id: int
    content: int
    kind: str
    url: str
    title: str
    language: str | None
    text: str


def store_stamp(db: Database) -> str:
    """Differs after a revision. It begins with the last crawl that made one.

    That crawl's end is part of it, since one worker's clock may be behind another's.
    """
    rows = db.rows(
        """SELECT revised, revised_at, (SELECT ended FROM crawls WHERE id = revised) FROM documents
           ORDER BY revised DESC, revised_at DESC LIMIT 1"""
    )
    return " ".join(map(str, (*(rows[0] if rows else [0]), db.value("SELECT max(revised_at) FROM forgotten"))))


def revised_documents(db: Database, stamp: str | None) -> Iterator[tuple[int, int, int, str, str | None]]:
    """Id, whether it is live, content, title and language of each that may have been revised since the stamp."""
    crawl = int(stamp.partition(" ")[0]) if stamp else -1
    return db.stream(
        """SELECT id, live, content, title, language FROM documents WHERE revised >= ?
           UNION ALL SELECT document, 0, 0, '', NULL FROM forgotten WHERE NOT document IN (SELECT id FROM documents)""",
        crawl,
    )


def load_sources(db: Database, documents: Collection[int]) -> list[Source]:
    rows = db.rows(
        """SELECT d.id, d.content, d.kind, d.url, d.title, d.language, c.text
           FROM documents d JOIN contents c ON c.id = d.content WHERE d.id {in} AND d.live + 0 = 1""",
        list(documents),
    )
    return list(map(Source._make, rows))


def document_dates(db: Database, documents: Collection[int]) -> dict[int, float]:
    """The latest that the site gives or at which an edit was seen, else when the document appeared."""
    rows = db.rows(
        "SELECT id, published, modified, first_seen, last_changed FROM documents WHERE id {in}", list(documents)
    )
    return {
        id: max(published or 0, modified or 0, changed if changed > seen else 0) or seen
        for id, published, modified, seen, changed in rows
    }
