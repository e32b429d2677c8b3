"""The store's documents, changes and failures as the records that users read."""

import re
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from crawler.core.errors import WrongUsage
from crawler.core.model import Change, Kind, State, digest, public_id
from crawler.store.database import Database
from crawler.store.revisions import PRESUMED_MARK
from crawler.store.since import ALWAYS, Since

Record = dict[str, Any]
_OF_FILE = "c.pages, c.text_layer, c.file_hash, c.format"
_TIMES = ("published", "modified", "first_seen", "last_changed", "last_checked")
PAGE_FIELDS = ("id", "url", "aliases", "presumed_aliases", "title", "language", "text", "content_hash", *_TIMES)
FILE_FIELDS = ("pages", "text_layer", "file", "found_on")  # besides those of a page
LAST_CHECKED = "coalesce(d.confirmed, u.checked)"  # of `documents d` and its own `urls u`
REPORTED = f"change IN ('{Change.NEW}', '{Change.CHANGED}', '{Change.GONE}')"  # a condition on `changes`
IN_LANGUAGE = "AND d.language = ?"  # of `documents d`
FAILING = f"state > 1 AND state IN ({State.FAILED}, {State.GONE})"  # the first half lets SQLite use its index


def iso_time(seconds: float | None) -> str | None:
    return None if seconds is None else _iso_second(int(seconds))


@lru_cache(maxsize=256)
def _iso_second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))


def saved_path(kind: str, file_hash: str, format: str) -> str:
    """Named after its bytes, so that nothing from a site reaches the file system."""
    return f"{Kind(kind).feed}/{file_hash}.{format}"


def language_code(written: str | None) -> str | None:
    """As documents have it: in lower case, and without a region."""
    if written is None:
        return None
    if not (found := re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z\d]+)*", written.strip().lower())):
        raise WrongUsage(f"a language is named by its code, such as el or eo, not {written!r}")
    return found[1]


def all_documents(db: Database, since: Since, language: str | None, kind: str | None = None) -> Iterator[Record]:
    """Records that also say their kind."""
    for each in [str(kind)] if kind else map(str, Kind):
        for record in document_records(db, each, since, language):
            yield {"id": record["id"], "kind": each} | record


def document_records(db: Database, kind: str, since: Since = ALWAYS, language: str | None = None) -> Iterator[Record]:
    """Live documents of one kind that were revised since then, by URL."""
    condition = "d.revised + 0 > ? AND d.revised_at >= ?"  # + 0: the index that gives the order is the better one
    if language is None:
        return _document_records(db, kind, condition, since.crawl, since.time)
    return _document_records(db, kind, f"{condition} {IN_LANGUAGE}", since.crawl, since.time, language)


def records_by_id(db: Database, kind: str, ids: list[int]) -> Iterator[Record]:
    return _document_records(db, kind, "d.id {in}", ids, by_id=True)


def _document_records(
    db: Database, kind: str, condition: str, *parameters: object, by_id: bool = False
) -> Iterator[Record]:
    rows = db.stream(
        f"""SELECT d.id, d.url, d.aliases, d.title, d.language, c.text, d.published, d.modified, d.first_seen,
                   d.last_changed, {LAST_CHECKED}, {"NULL" if kind == Kind.PAGE else _OF_FILE}
            FROM documents d LEFT JOIN contents c ON c.id = d.content LEFT JOIN urls u ON u.id = d.url_id
            WHERE d.live {"+ 0" * by_id} = 1 AND d.kind = ? AND {condition} ORDER BY d.url, d.id""",
        str(kind),
        *parameters,
    )
    is_page = kind == Kind.PAGE
    for id, url, aliases, title, language, text, published, modified, seen, changed, checked, *of_file in rows:
        content_hash = public_id(digest(text, digest(title) if is_page else 0))
        all_aliases, presumed = _aliases(aliases) if aliases else ([], [])
        record: Record = {  # spelt out, which takes half the time of a loop over PAGE_FIELDS
            "id": public_id(id),
            "url": url,
            "aliases": all_aliases,
            "presumed_aliases": presumed,
            "title": title,
            "language": language,
            "text": text,
            "content_hash": content_hash,
            "published": iso_time(published),
            "modified": iso_time(modified),
            "first_seen": iso_time(seen),
            "last_changed": iso_time(changed),
            "last_checked": iso_time(checked),
        }
        if not is_page:
            pages, text_layer, file_hash, format = of_file
            found_on = _found_on(db, "target IN (SELECT id FROM urls WHERE document = ?)", id)
            about = (pages, bool(text_layer), saved_path(kind, file_hash, format), found_on)
            record.update(zip(FILE_FIELDS, about, strict=True))
        yield record


def _aliases(joined: str) -> tuple[list[str], list[str]]:
    """All of them, and the presumed ones."""
    marked = sorted((alias.removeprefix(PRESUMED_MARK), alias[0] == PRESUMED_MARK) for alias in joined.split())
    return [alias for alias, _ in marked], [alias for alias, presumed in marked if presumed]


def document_urls(db: Database, kind: str, language: str | None = None) -> Iterator[str]:
    query = f"SELECT url FROM documents d WHERE live = 1 AND kind = ? {IN_LANGUAGE * bool(language)} ORDER BY url, id"
    return (url for (url,) in db.stream(query, str(kind), *filter(None, [language])))


def plain_pdfs(db: Database) -> set[str]:
    """The ids of those whose text is not Markdown, since no crawl has read them after format 1."""
    query = """SELECT d.id FROM documents d JOIN urls u ON u.id = d.url_id
               WHERE d.live = 1 AND d.kind = ? AND u.read_with IS NULL"""
    return set(map(public_id, db.column(query, Kind.PDF.value)))


def unreported_changes(db: Database, language: str | None = None) -> Iterator[Record]:
    """Those of the last crawl, and of any before it whose output files were never written."""
    first = "SELECT coalesce(reports_from, id) FROM crawls ORDER BY id DESC LIMIT 1"
    return change_records(db, f"ch.crawl >= ({first}) {IN_LANGUAGE * bool(language)}", *filter(None, [language]))


def change_records(db: Database, condition: str, *parameters: object, minor: bool = False) -> Iterator[Record]:
    """The reported changes, or the minor ones, that meet an SQL condition on `changes ch`. Oldest crawl first."""
    wanted = f"change = '{Change.MINOR}'" if minor else REPORTED
    rows = db.stream(
        f"""SELECT ch.change, ch.document, ch.url, d.kind, d.title, ch.crawl, ch.at, ch.diff, ch.reason
            FROM changes ch LEFT JOIN documents d ON d.id = ch.document
            WHERE {wanted} AND {condition} ORDER BY ch.crawl, ch.url, ch.document""",
        *parameters,
    )
    with_diff, with_reason = {Change.CHANGED, Change.MINOR}, {Change.GONE, Change.MINOR}
    for change, id, url, kind, title, crawl, at, diff, reason in rows:
        record = {
            "change": change,
            "id": public_id(id),
            "url": url,
            "kind": kind,
            "title": title,
            "crawl": crawl,
            "at": iso_time(at),
        }
        if change in with_diff:
            record["diff"] = diff
        if change in with_reason:
            record["reason"] = reason
        yield record


def failure_records(db: Database) -> Iterator[Record]:
    rows = db.stream(f"SELECT id, url, reason, attempts FROM urls WHERE {FAILING} ORDER BY url")
    for id, url, reason, attempts in rows:
        yield {"url": url, "reason": reason, "attempts": attempts, "found_on": _found_on(db, "target = ?", id)}


def _found_on(db: Database, condition: str, id: int) -> list[Record]:
    rows = db.rows(f"SELECT url, max(text) FROM referrers WHERE {condition} GROUP BY url ORDER BY url", id)
    return [{"url": url, "text": text} for url, text in rows]
