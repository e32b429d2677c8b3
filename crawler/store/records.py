"""The store's documents, changes and failures as the records that users read."""

import time
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from crawler.core.model import State, digest, public_id
from crawler.store.database import Database
from crawler.store.since import ALWAYS, Since

Record = dict[str, Any]
_TIMES = ("published", "modified", "first_seen", "last_changed", "last_checked")
PAGE_FIELDS = ("id", "url", "aliases", "title", "language", "text", "content_hash", *_TIMES)
PDF_FIELDS = ("pages", "text_layer", "file", "found_on")  # besides those of a page
PDF_FOLDER = "pdf"
FAILING = f"state > 1 AND state IN ({State.FAILED}, {State.GONE})"  # the first half lets SQLite use its index


def iso_time(seconds: float | None) -> str | None:
    return None if seconds is None else _iso_second(int(seconds))


@lru_cache(maxsize=256)
def _iso_second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))


def pdf_path(file_hash: str) -> str:
    """Named after its bytes, so that nothing from a site reaches the file system."""
    return f"{PDF_FOLDER}/{file_hash}.pdf"


def document_records(db: Database, kind: str, since: Since = ALWAYS) -> Iterator[Record]:
    """Live documents of one kind that were revised since then, by URL."""
    rows = db.stream(
        """SELECT d.id, d.url, (SELECT {join}(a.url, ' ') FROM urls a WHERE a.document = d.id AND a.id <> d.url_id),
                  d.title, c.language, c.text, u.published, coalesce(u.modified, u.lastmod),
                  d.first_seen, d.last_changed, u.checked, c.pages, c.text_layer, c.file_hash
           FROM documents d LEFT JOIN contents c ON c.id = d.content LEFT JOIN urls u ON u.id = d.url_id
           WHERE d.live = 1 AND d.kind = ? AND d.revised > ? AND d.revised_at >= ? ORDER BY d.url, d.id""",
        kind,
        since.crawl,
        since.time,
    )
    for id, url, aliases, title, language, text, *times, pages, text_layer, file_hash in rows:
        content_hash = public_id(digest(text, digest(title) if kind == "html" else 0))
        values = (public_id(id), url, sorted((aliases or "").split()), title, language, text, content_hash)
        record: Record = dict(zip(PAGE_FIELDS, (*values, *map(iso_time, times)), strict=True))
        if kind == "pdf":
            found_on = _found_on(db, "target IN (SELECT id FROM urls WHERE document = ?)", id)
            record.update(zip(PDF_FIELDS, (pages, bool(text_layer), pdf_path(file_hash), found_on), strict=True))
        yield record


def change_records(db: Database, condition: str, *parameters: object) -> Iterator[Record]:
    """Changes that meet an SQL condition on `changes ch`, oldest crawl first."""
    rows = db.stream(
        f"""SELECT ch.change, ch.document, ch.url, d.kind, d.title, ch.crawl, ch.at, ch.diff
            FROM changes ch LEFT JOIN documents d ON d.id = ch.document
            WHERE {condition} ORDER BY ch.crawl, ch.url, ch.document""",
        *parameters,
    )
    for change, id, url, kind, title, crawl, at, diff in rows:
        record = {"change": change, "id": public_id(id), "url": url, "kind": kind, "title": title}
        record |= {"crawl": crawl, "at": iso_time(at)}
        if change == "changed":
            record["diff"] = diff
        yield record


def failure_records(db: Database) -> Iterator[Record]:
    rows = db.stream(f"SELECT id, url, reason, attempts FROM urls WHERE {FAILING} ORDER BY url")
    for id, url, reason, attempts in rows:
        yield {"url": url, "reason": reason, "attempts": attempts, "found_on": _found_on(db, "target = ?", id)}


def _found_on(db: Database, condition: str, id: int) -> list[Record]:
    rows = db.rows(f"SELECT url, max(text) FROM referrers WHERE {condition} GROUP BY url ORDER BY url", id)
    return [{"url": url, "text": text} for url, text in rows]
