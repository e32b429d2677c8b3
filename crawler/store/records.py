"""The store's documents, changes and failures as the records that users read."""

import time
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from crawler.core.model import Change, Kind, State, digest, public_id
from crawler.store.database import Database
from crawler.store.since import ALWAYS, Since

Record = dict[str, Any]
_TIMES = ("published", "modified", "first_seen", "last_changed", "last_checked")
PAGE_FIELDS = ("id", "url", "aliases", "title", "language", "text", "content_hash", *_TIMES)
FILE_FIELDS = ("pages", "text_layer", "file", "found_on")  # besides those of a page
REPORTED = f"change IN ('{Change.NEW}', '{Change.CHANGED}', '{Change.GONE}')"  # a condition on `changes`
FAILING = f"state > 1 AND state IN ({State.FAILED}, {State.GONE})"  # the first half lets SQLite use its index


def iso_time(seconds: float | None) -> str | None:
    return None if seconds is None else _iso_second(int(seconds))


@lru_cache(maxsize=256)
def _iso_second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))


def saved_path(kind: str, file_hash: str, format: str) -> str:
    """Named after its bytes, so that nothing from a site reaches the file system."""
    return f"{Kind(kind).feed}/{file_hash}.{format}"


def document_records(db: Database, kind: str, since: Since = ALWAYS) -> Iterator[Record]:
    """Live documents of one kind that were revised since then, by URL."""
    rows = db.stream(
        """SELECT d.id, d.url, (SELECT {join}(a.url, ' ') FROM urls a WHERE a.document = d.id AND a.id <> d.url_id),
                  d.title, c.language, c.text, u.published, coalesce(u.modified, u.lastmod),
                  d.first_seen, d.last_changed, u.checked, c.pages, c.text_layer, c.file_hash, c.format
           FROM documents d LEFT JOIN contents c ON c.id = d.content LEFT JOIN urls u ON u.id = d.url_id
           WHERE d.live = 1 AND d.kind = ? AND d.revised > ? AND d.revised_at >= ? ORDER BY d.url, d.id""",
        str(kind),
        since.crawl,
        since.time,
    )
    for id, url, aliases, title, language, text, *times, pages, text_layer, file_hash, format in rows:
        content_hash = public_id(digest(text, digest(title) if kind == Kind.PAGE else 0))
        values = (public_id(id), url, sorted((aliases or "").split()), title, language, text, content_hash)
        record: Record = dict(zip(PAGE_FIELDS, (*values, *map(iso_time, times)), strict=True))
        if kind != Kind.PAGE:
            found_on = _found_on(db, "target IN (SELECT id FROM urls WHERE document = ?)", id)
            about = (pages, bool(text_layer), saved_path(kind, file_hash, format), found_on)
            record.update(zip(FILE_FIELDS, about, strict=True))
        yield record


def saved_files(db: Database) -> dict[str, int]:
    """The content of each live file, by the path at which it is saved."""
    rows = db.rows(
        """SELECT d.kind, c.file_hash, c.format, c.id FROM documents d JOIN contents c ON c.id = d.content
           WHERE d.live = 1 AND d.kind {in}""",
        [kind.value for kind in Kind if kind != Kind.PAGE],
    )
    return {saved_path(kind, file_hash, format): content for kind, file_hash, format, content in rows}


def document_urls(db: Database, kind: str) -> Iterator[str]:
    rows = db.stream("SELECT url FROM documents WHERE live = 1 AND kind = ? ORDER BY url, id", str(kind))
    return (url for (url,) in rows)


def unreported_changes(db: Database) -> Iterator[Record]:
    """Those of the last crawl, and of any before it whose output files were never written."""
    first = "SELECT coalesce(reports_from, id) FROM crawls ORDER BY id DESC LIMIT 1"
    return change_records(db, f"ch.crawl >= ({first})")


def change_records(db: Database, condition: str, *parameters: object) -> Iterator[Record]:
    """The reported changes that meet an SQL condition on `changes ch`, oldest crawl first."""
    rows = db.stream(
        f"""SELECT ch.change, ch.document, ch.url, d.kind, d.title, ch.crawl, ch.at, ch.diff
            FROM changes ch LEFT JOIN documents d ON d.id = ch.document
            WHERE {REPORTED} AND {condition} ORDER BY ch.crawl, ch.url, ch.document""",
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
