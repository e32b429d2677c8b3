"""Documents, and the changes that happen to them."""

import time
from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from crawler.core.model import Change, State
from crawler.store.answers import UrlRow, url_rows
from crawler.store.database import Database, chunks

# An interrupted crawl settles more than once, and what it has reported stands above what it finds later.
_STANDS = f"""excluded.change = '{Change.REREAD}'
    OR (changes.change = '{Change.NEW}' AND excluded.change <> '{Change.GONE}')
    OR (changes.change = '{Change.CHANGED}' AND excluded.change = '{Change.MINOR}')"""
_CHANGES = """INSERT INTO changes (crawl, document, change, at, url, old_content, new_content, diff, reason)
    {rows} ON CONFLICT (crawl, document) DO UPDATE
    SET at = excluded.at, url = excluded.url, new_content = excluded.new_content, """ + ", ".join(
    f"{name} = CASE WHEN {_STANDS} THEN changes.{name} ELSE excluded.{name} END"
    for name in ("change", "diff", "reason")
)
_CHANGE = _CHANGES.format(rows="VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")
_UNCLAIMED = f"document IS NULL AND content IS NOT NULL AND state = {State.DONE} AND NOT origin {{in}}"


@dataclass(slots=True)
class Document:
    """The schema explains the fields."""

    id: int
    url_id: int
    url: str
    title: str
    content: int
    reading: int
    fingerprint: int
    shape: int
    traits: int = 0
    confirmed: float | None = None
    doubted_shape: int | None = None
    doubted_since: float | None = None
    doubted_crawls: int = 0
    doubted_crawl: int = 0
    language: str | None = None


def by_id(db: Database, ids: Collection[int]) -> list[Document]:
    # + 0: with stale statistics, PostgreSQL would read the whole index of live documents for every few ids.
    query = f"SELECT {', '.join(Document.__dataclass_fields__)} FROM documents WHERE live + 0 = 1 AND id {{in}}"
    return [Document(*row) for row in db.rows(f"{query} ORDER BY id", list(ids))]


def urls_of(db: Database, ids: Collection[int]) -> list[UrlRow]:
    return url_rows(db, "document {in}", list(ids))


def unclaimed_copies(db: Database, document: Document) -> list[UrlRow]:
    """URLs that serve its content, and belong to no document."""
    condition = f"shape = ? AND fingerprint = ? AND document IS NULL AND state = {State.DONE} AND content IS NOT NULL"
    return url_rows(db, condition, document.shape, document.fingerprint)


def extractor_of(db: Database, document: int) -> str | None:
    """That of the crawl in which its text was last read."""
    query = """SELECT extractor FROM crawls WHERE id = (SELECT max(crawl) FROM changes WHERE document = ?)"""
    extractor: str | None = db.value(query, document)
    return extractor


def live_urls(db: Database) -> dict[int, str]:
    """The URL of each document, by the URL's id."""
    return dict(db.stream("SELECT url_id, url FROM documents WHERE live = 1"))


def with_shapes(db: Database, shapes: Collection[int]) -> list[Document]:
    """Those that a URL last showed in one of these shapes."""
    owners = set(db.column("SELECT document FROM urls WHERE shape {in}", list(shapes))) - {None}
    return by_id(db, owners) if owners else []


def unsettled_documents(db: Database) -> list[int]:
    return sorted(set(db.column("SELECT document FROM urls WHERE dirty = 1")) - {None})


def unfinished_origins(db: Database) -> list[int]:
    """Those with documents that are still waiting to be checked."""
    return db.column("SELECT DISTINCT origin FROM urls WHERE state = 0 AND document IS NOT NULL")


def lone_urls(db: Database, leaving_out: list[int]) -> Iterator[list[tuple[int, str, int]]]:
    """Id, URL and content of the unclaimed URLs that share their shape with no other, and their id with no document.

    They come by id, which is the order of most indexes that their documents enter.
    """
    query = f"""SELECT id FROM urls u WHERE {_UNCLAIMED}
        AND NOT EXISTS (SELECT 1 FROM urls o WHERE o.shape = u.shape AND o.id <> u.id)
        AND NOT EXISTS (SELECT 1 FROM documents d WHERE d.id = u.id) ORDER BY id + 0"""
    for ids in chunks(array("q", (id for (id,) in db.stream(query, leaving_out)))):
        yield db.rows("SELECT id, url, content FROM urls WHERE id {in}", ids)


def unclaimed_urls(db: Database, leaving_out: list[int], size: int = 500) -> Iterator[list[int]]:
    """Ids of URLs whose content belongs to no document, in runs that keep each shape together."""
    shapes, ids = array("q"), array("q")
    for shape, id in db.stream(f"SELECT shape, id FROM urls WHERE {_UNCLAIMED} ORDER BY shape", leaving_out):
        shapes.append(shape)
        ids.append(id)
    start = 0
    for end in range(1, len(ids) + 1):
        if end == len(ids) or (end - start >= size and shapes[end] != shapes[end - 1]):
            yield list(ids[start:end])
            start = end


def gone_documents(db: Database) -> dict[int, int]:
    """Their ids, by the id of their last URL."""
    return dict(db.rows("SELECT url_id, id FROM documents WHERE live = 0 ORDER BY revised"))


def redirecting_urls_of_the_gone(db: Database) -> list[UrlRow]:
    return url_rows(db, "target IS NOT NULL AND id IN (SELECT url_id FROM documents WHERE live = 0)")


def taken_ids(db: Database, ids: Collection[int]) -> set[int]:
    return set(db.column("SELECT id FROM documents WHERE id {in}", list(ids)))


def gone_among(db: Database, ids: Collection[int]) -> set[int]:
    return set(db.column("SELECT id FROM documents WHERE live = 0 AND id {in}", list(ids))) if ids else set()


def create(db: Database, crawl: int, new: list[tuple[int, int, int]]) -> None:
    """Add documents, or bring gone ones back, each with its id, its best URL's, and the content that users get."""
    if not new:
        return
    now = time.time()
    db.execute(  # BETWEEN: for =, PostgreSQL would merge each few ids with a whole table
        """INSERT INTO documents (id, content, live, kind, url_id, reading, fingerprint, shape, traits, first_seen,
                                  last_changed, changes, revised, revised_at, url, title, language)
           SELECT t.a, t.c, 1, c.kind, u.id, c.id, c.fingerprint, c.shape, u.traits, u.checked, u.checked, 0, ?, ?,
                  u.url, c.title, u.language
           FROM {triples} t CROSS JOIN urls u CROSS JOIN contents c
           WHERE u.id BETWEEN t.b AND t.b AND c.id BETWEEN u.content AND u.content
           ON CONFLICT (id) DO UPDATE SET live = 1, kind = excluded.kind, url_id = excluded.url_id,
               content = excluded.content, reading = excluded.reading, fingerprint = excluded.fingerprint,
               shape = excluded.shape, traits = excluded.traits, last_changed = excluded.last_changed,
               revised = excluded.revised, revised_at = excluded.revised_at, url = excluded.url,
               title = excluded.title, language = excluded.language, linked = 0""",
        *(crawl, now, new),
    )
    rows = f"SELECT ?, id, '{Change.NEW}', ?, url, NULL, content, NULL, NULL FROM documents WHERE id {{in}}"
    db.execute(_CHANGES.format(rows=rows), crawl, now, [id for id, _, _ in new])


def read_again(db: Database, document: Document, row: UrlRow) -> None:
    """The document is now what this URL shows. `revise` tells users, if that makes a difference to them."""
    db.execute(
        """UPDATE documents SET url_id = ?, reading = ?, traits = ?, language = ?,
           (fingerprint, shape) = (SELECT fingerprint, shape FROM contents WHERE id = ?) WHERE id = ?""",
        *(row.id, row.content, row.traits, row.language, row.content, document.id),
    )


def revise(
    db: Database,
    crawl: int,
    document: Document,
    url: str,
    content: int,
    change: Change = Change.REREAD,
    diff: str | None = None,
    reason: str | None = None,
) -> None:
    """Give a document's record another URL or content."""
    now = time.time()
    db.execute(
        """UPDATE documents SET url = ?, content = ?, revised = ?, revised_at = ?,
           (kind, title) = (SELECT kind, title FROM contents WHERE id = ?) WHERE id = ?""",
        *(url, content, crawl, now, content, document.id),
    )
    if change == Change.CHANGED:
        db.execute(
            """UPDATE documents SET changes = changes + 1,
               last_changed = coalesce((SELECT checked FROM urls WHERE id = url_id), ?) WHERE id = ?""",
            *(now, document.id),
        )
    db.execute(_CHANGE, crawl, document.id, change.value, now, url, document.content, content, diff, reason)


def remove(db: Database, crawl: int, document: Document, reason: str) -> None:
    now = time.time()
    db.execute("UPDATE documents SET live = 0, revised = ?, revised_at = ? WHERE id = ?", crawl, now, document.id)
    db.execute(_CHANGE, crawl, document.id, Change.GONE.value, now, document.url, document.content, None, None, reason)


def release(db: Database, document: int) -> None:
    """Its URLs are no longer its."""
    db.execute("UPDATE urls SET document = NULL, dirty = 0 WHERE document = ?", document)


def assign(db: Database, owners: Sequence[tuple[int | None, int]]) -> None:
    """Set (document, URL id) pairs."""
    if namesakes := [id for document, id in owners if document == id]:  # nearly all, so they share a statement
        db.execute("UPDATE urls SET document = id, dirty = 0 WHERE id {in}", namesakes)
    db.execute_many("UPDATE urls SET document = ?, dirty = 0 WHERE id = ?", [(d, id) for d, id in owners if d != id])


def has_other_owner(db: Database, row: UrlRow, document: int) -> bool:
    """Whether another document has the row's content, and a URL that still serves it."""
    return bool(
        db.rows(
            f"""SELECT 1 FROM urls u JOIN documents d ON d.id = u.document AND d.fingerprint = u.fingerprint
                WHERE u.shape = ? AND u.fingerprint = ? AND u.state = {State.DONE} AND d.id <> ? LIMIT 1""",
            *(row.shape, row.fingerprint, document),
        )
    )


def assign_redirects(db: Database) -> None:
    """A URL that leads to a document is one of its aliases."""
    while db.execute(
        f"""UPDATE urls SET document = (SELECT t.document FROM urls t WHERE t.id = urls.target), dirty = 0
            WHERE target IS NOT NULL AND document IS NULL AND state IN ({State.DONE}, {State.MIRRORED})
            AND EXISTS (SELECT 1 FROM urls t WHERE t.id = urls.target AND t.document IS NOT NULL)"""
    ):
        pass
    db.execute("UPDATE urls SET dirty = 0 WHERE dirty = 1 AND document IS NULL AND content IS NULL")


def collect_garbage(db: Database) -> None:
    """History keeps the text of old versions, but not their sources."""
    db.execute(f"UPDATE urls SET outdated = NULL WHERE outdated IS NOT NULL AND dirty = 0 AND state = {State.DONE}")
    current = """SELECT content FROM urls UNION SELECT outdated FROM urls WHERE outdated IS NOT NULL
                 UNION SELECT reading FROM documents WHERE live = 1"""
    past = "SELECT content FROM documents UNION SELECT old_content FROM changes UNION SELECT new_content FROM changes"
    db.execute(
        f"DELETE FROM contents WHERE id IN (SELECT id FROM contents EXCEPT SELECT * FROM ({current} UNION {past}) t)"
    )
    db.execute(
        f"""UPDATE contents SET source = NULL
            WHERE id IN (SELECT id FROM contents EXCEPT SELECT * FROM ({current}) t) AND source IS NOT NULL"""
    )
