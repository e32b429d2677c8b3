"""Documents, and the changes that happen to them."""

import time
from array import array
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from crawler.core.model import Role, State
from crawler.store.answers import UrlRow
from crawler.store.database import Database, chunks

_CHANGE = """INSERT INTO changes (crawl, document, change, at, url, old_content, new_content, diff)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (crawl, document) DO UPDATE
    SET change = CASE WHEN changes.change = 'new' AND excluded.change = 'changed' THEN 'new' ELSE excluded.change END,
        at = excluded.at, url = excluded.url, new_content = excluded.new_content, diff = excluded.diff"""


@dataclass(slots=True)
class Document:
    id: int
    url_id: int
    content: int
    fingerprint: int
    shape: int
    url: str
    doubted_shape: int | None


def live_documents(db: Database, condition: str, *parameters: object) -> list[Document]:
    query = f"SELECT {', '.join(Document.__dataclass_fields__)} FROM documents WHERE live = 1 AND {condition}"
    return [Document(*row) for row in db.rows(query, *parameters)]


def exist(db: Database) -> bool:
    return bool(db.rows("SELECT 1 FROM documents WHERE live = 1 LIMIT 1"))


def with_shapes(db: Database, shapes: Collection[int]) -> list[Document]:
    """Those that a URL last showed in one of these shapes."""
    return live_documents(
        db, "id IN (SELECT document FROM urls WHERE shape {in} AND document IS NOT NULL)", list(shapes)
    )


def unsettled_documents(db: Database) -> list[int]:
    return db.column("SELECT DISTINCT document FROM urls WHERE dirty = 1 AND document IS NOT NULL ORDER BY document")


def unfinished_origins(db: Database) -> list[int]:
    """Those with documents that are still waiting to be checked."""
    return db.column("SELECT DISTINCT origin FROM urls WHERE state = 0 AND document IS NOT NULL")


def unclaimed_urls(db: Database, leaving_out: list[int], size: int = 500) -> Iterator[list[int]]:
    """Ids of URLs whose content belongs to no document, in runs that keep each shape together."""
    shapes, ids = array("q"), array("q")
    for shape, id in db.stream(
        f"""SELECT shape, id FROM urls WHERE document IS NULL AND content IS NOT NULL AND state = {State.DONE}
            AND NOT origin {{in}} ORDER BY shape""",
        leaving_out,
    ):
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


def taken_ids(db: Database, ids: Collection[int]) -> set[int]:
    return set(db.column("SELECT id FROM documents WHERE id {in}", list(ids)))


def create(db: Database, crawl: int, new: Sequence[tuple[int, UrlRow]]) -> None:
    """Add documents, or bring gone ones back, each with its id and best URL."""
    now = time.time()
    db.execute_many(
        """INSERT INTO documents (id, live, kind, url_id, content, fingerprint, shape, first_seen, last_changed,
                                  changes, revised, revised_at, url, title)
           SELECT ?, 1, kind, ?, id, fingerprint, shape, ?, ?, 0, ?, ?, ?, title FROM contents WHERE id = ?
           ON CONFLICT (id) DO UPDATE SET live = 1, kind = excluded.kind, url_id = excluded.url_id,
               content = excluded.content, fingerprint = excluded.fingerprint, shape = excluded.shape,
               last_changed = excluded.last_changed, revised = excluded.revised, revised_at = excluded.revised_at,
               url = excluded.url, title = excluded.title""",
        [(id, row.id, row.checked, row.checked, crawl, now, row.url, row.content) for id, row in new],
    )
    db.execute_many(_CHANGE, [(crawl, id, "new", now, row.url, None, row.content, None) for id, row in new])


def revise(db: Database, crawl: int, document: Document, row: UrlRow, content: int, diff: str | None = None) -> None:
    """Give a document another URL or content. With a `diff`, that is reported as a change."""
    now = time.time()
    db.execute(
        """UPDATE documents SET url_id = ?, url = ?, content = ?, revised = ?, revised_at = ?,
           (kind, fingerprint, shape, title) = (SELECT kind, fingerprint, shape, title FROM contents WHERE id = ?)
           WHERE id = ?""",
        *(row.id, row.url, content, crawl, now, content, document.id),
    )
    if diff is not None:
        db.execute(
            "UPDATE documents SET last_changed = ?, changes = changes + 1 WHERE id = ?", row.checked, document.id
        )
        db.execute(_CHANGE, crawl, document.id, "changed", now, row.url, document.content, content, diff)


def remove(db: Database, crawl: int, document: Document) -> None:
    now = time.time()
    db.execute("UPDATE documents SET live = 0, revised = ?, revised_at = ? WHERE id = ?", crawl, now, document.id)
    db.execute(_CHANGE, crawl, document.id, "gone", now, document.url, document.content, None, None)


def assign(db: Database, owners: Sequence[tuple[int | None, int]]) -> None:
    """Set (document, URL id) pairs."""
    db.execute_many("UPDATE urls SET document = ?, dirty = 0 WHERE id = ?", owners)


def share_content(db: Database, document: Document) -> None:
    """Its URL showed the document with other noise, which need not be stored."""
    db.execute(
        "UPDATE urls SET content = ?, fingerprint = ?, shape = ? WHERE id = ?",
        *(document.content, document.fingerprint, document.shape, document.url_id),
    )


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


def missing_shapes(db: Database) -> list[tuple[int, str, int]]:
    return db.rows("SELECT id, url, missing_shape FROM origins WHERE missing_shape IS NOT NULL")


def mark_soft_404(db: Database, origin: int, shape: int) -> None:
    db.execute(
        f"""UPDATE urls SET state = {State.GONE}, reason = 'soft 404', attempts = 1, dirty = 1, content = NULL,
            fingerprint = NULL, shape = NULL, etag = NULL, last_modified = NULL
            WHERE shape = ? AND origin = ? AND state = {State.DONE}""",
        shape,
        origin,
    )


def hold_back(db: Database, reason: str, documents: Collection[int], origins: Collection[int] = ()) -> None:
    """Turn the new answers for these documents, and for the rest of `origins`, into failures."""
    conditions = [("document {in}", chunk) for chunk in chunks(documents)]
    for condition, parameter in conditions + [("origin {in}", chunk) for chunk in chunks(origins)]:
        unsettled = f"dirty = 1 AND role = {Role.PAGE} AND {condition}"
        db.execute(
            f"""UPDATE urls SET state = {State.FAILED}, reason = ?, attempts = 1, target = NULL, etag = NULL,
                last_modified = NULL, (content, fingerprint, shape) = (
                    SELECT content, fingerprint, shape FROM documents WHERE id = urls.document)
                WHERE state IN ({State.DONE}, {State.MIRRORED}, {State.GONE}) AND {unsettled}""",
            reason,
            parameter,
        )
        db.execute(f"UPDATE urls SET dirty = 0 WHERE {unsettled}", parameter)


def doubt(db: Database, shapes: dict[int, int]) -> None:
    """`shapes` is by document."""
    db.execute_many("UPDATE documents SET doubted_shape = ? WHERE id = ?", [pair[::-1] for pair in shapes.items()])


def collect_garbage(db: Database) -> None:
    """History keeps the text of old versions, but not their sources."""
    current = "SELECT content FROM urls UNION SELECT content FROM documents WHERE live = 1"
    past = "SELECT content FROM documents UNION SELECT old_content FROM changes UNION SELECT new_content FROM changes"
    db.execute(
        f"DELETE FROM contents WHERE id IN (SELECT id FROM contents EXCEPT SELECT * FROM ({current} UNION {past}) t)"
    )
    db.execute(
        f"""UPDATE contents SET source = NULL
            WHERE id IN (SELECT id FROM contents EXCEPT SELECT * FROM ({current}) t) AND source IS NOT NULL"""
    )
