"""Keeps the promise of `--since`: whatever alters a document's record also marks the document as revised.

A record's dates, aliases and file come from rows that a crawl writes at any time. They are copied to the document
here, and records show only the copies.
"""

import time

from crawler.core.model import Kind, State
from crawler.store.database import Database, chunks
from crawler.store.versions import pack_old_versions

PRESUMED_MARK = "~"  # before an alias that was never requested
_ALIASES = f"""(
    SELECT {{join}}(CASE WHEN a.state = {State.MIRRORED} AND a.checked IS NULL THEN '{PRESUMED_MARK}' ELSE '' END
                    || a.url, ' ')
    FROM urls a WHERE a.document = d.id AND a.id <> d.url_id)"""
_OF_FILE = ("file_hash", "pages", "text_layer")
_FILE = "FROM contents c WHERE c.id = documents.content"
_FILE_DIFFERS = " OR ".join(f"c.{name} {{differs}} documents.{name}" for name in _OF_FILE)


def conclude(db: Database, crawl: int) -> None:
    """The last step of reconciliation, in its transaction."""
    note_revisions(db, crawl)
    pack_old_versions(db, crawl)


def note_revisions(db: Database, crawl: int) -> None:
    now = time.time()
    for ids in chunks(_suspects(db), 2000):
        rows = db.rows(
            f"""SELECT d.id, d.published, d.modified, d.aliases, u.published, coalesce(u.modified, u.lastmod),
                       {_ALIASES}
                FROM documents d JOIN urls u ON u.id = d.url_id WHERE d.id {{in}} AND d.live + 0 = 1""",
            ids,
        )
        db.execute_many(
            "UPDATE documents SET published = ?, modified = ?, aliases = ?, revised = ?, revised_at = ? WHERE id = ?",
            [(*about[3:], crawl, now, id) for id, *about in rows if _said(*about[:3]) != _said(*about[3:])],
        )
    db.execute(
        f"""UPDATE documents SET ({", ".join(_OF_FILE)}) = (SELECT {", ".join(_OF_FILE)} {_FILE}),
            revised = ?, revised_at = ?
            WHERE live = 1 AND kind {{in}} AND EXISTS (SELECT 1 {_FILE} AND ({_FILE_DIFFERS}))""",
        *(crawl, now, [kind.value for kind in Kind if kind != Kind.PAGE]),
    )


def _suspects(db: Database) -> list[int]:
    """The documents whose copies may be out of date: their dates match no URL's, or they have or had other URLs.

    Reading both tables through costs far less than joining them.
    """
    dated = "coalesce(published, modified) IS NOT NULL"
    return db.column(
        f"""SELECT document FROM (
                SELECT document, published, coalesce(modified, lastmod) AS modified FROM urls
                WHERE document + 0 = id AND ({dated} OR lastmod IS NOT NULL)
                UNION ALL SELECT id, published, modified FROM documents WHERE live + 0 = 1 AND {dated}) dates
            GROUP BY document, published, modified HAVING count(*) = 1
            UNION SELECT document FROM urls WHERE document + 0 <> id
            UNION SELECT id FROM documents WHERE aliases IS NOT NULL OR url_id <> id"""
    )


def _said(published: float | None, modified: float | None, aliases: str | None) -> tuple[object, ...]:
    """The database joins the aliases in any order."""
    return published, modified, sorted((aliases or "").split())
