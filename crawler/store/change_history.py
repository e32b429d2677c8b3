"""What changed, when, and how often."""

from collections.abc import Iterator

from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.model import DAY, public_id, url_id
from crawler.core.urls import normalize, without_possible_ids
from crawler.store.database import Database
from crawler.store.records import IN_LANGUAGE, LAST_CHECKED, Record, change_records, iso_time
from crawler.store.since import ALWAYS, NOW, Moment, Since, Until

_SINCE = "ch.crawl > ? AND ch.at >= ?"


def parse_since(db: Database, moment: Moment | None, name: str = "--since") -> Since:
    return ALWAYS if moment is None else Since.parse(moment, _latest_crawl(db), name)


def parse_until(db: Database, moment: Moment | None, name: str = "--until") -> Until:
    return NOW if moment is None else Until.parse(moment, _latest_crawl(db), name)


def _latest_crawl(db: Database) -> int:
    return db.value("SELECT max(id) FROM crawls") or 0


def last_ended_crawl(db: Database) -> int:
    """Nothing of it, or of an earlier one, is still to come. 0 if there is none."""
    return db.value("SELECT max(id) FROM crawls WHERE ended IS NOT NULL") or 0


def history(
    db: Database, since: Since, documents: list[int] | None = None, until: Until = NOW, *, minor: bool = False
) -> Iterator[Record]:
    period = f"{_SINCE} AND ch.crawl <= ? AND ch.at <= ?"
    bounds = (since.crawl, since.time, until.crawl, until.time)
    if documents is None:
        return change_records(db, period, *bounds, minor=minor)
    return change_records(db, period + " AND ch.document {in}", *bounds, documents, minor=minor)


def latest_first(db: Database, since: Since, language: str | None) -> Iterator[list[Record]]:
    """The changes of each crawl."""
    for crawl in db.column("SELECT id FROM crawls WHERE id > ? ORDER BY id DESC", since.crawl):
        condition, wanted = f"ch.crawl = ? AND ch.at >= ? {IN_LANGUAGE * bool(language)}", filter(None, [language])
        yield list(change_records(db, condition, crawl, since.time, *wanted))


def last_change_time(db: Database) -> str:
    latest = db.value("SELECT max(at) FROM changes WHERE crawl = (SELECT max(crawl) FROM changes)")
    return iso_time(latest or db.value("SELECT max(started) FROM crawls") or 0) or ""


def spellings_of(written: str) -> list[str]:
    """The URL as it is stored. Without a scheme, both are tried."""
    written = written.strip()
    spellings = [written] if "://" in written.partition("?")[0] else [f"https://{written}", f"http://{written}"]
    urls = [url for url in map(normalize, spellings) if url]
    if not urls or written.startswith("/"):
        raise WrongUsage(f"{written!r} is no http or https URL")
    return urls


def documents_at(db: Database, written: str) -> list[int]:
    """Those that a URL names or once named, however it is spelled."""
    urls = spellings_of(written)
    documents: list[int] = db.column(
        """WITH RECURSIVE reached (document, target) AS (
               SELECT document, target FROM urls WHERE id {in}
               UNION SELECT u.document, u.target FROM reached JOIN urls u ON u.id = reached.target)
           SELECT document FROM reached WHERE document IS NOT NULL
           UNION SELECT document FROM changes WHERE url {in}""",
        list(map(url_id, urls)),
        urls,
    )
    if not documents and (plain := without_possible_ids(urls[-1])) != urls[-1]:  # as copied from a browser
        return documents_at(db, plain)
    if not documents:
        raise CannotRun(f"no document was ever stored under {' or '.join(urls)}")
    return documents


def volatile_records(db: Database, since: Since, limit: int) -> list[Record]:
    """Live documents by their number of changes. Among equals, the one watched for the shortest time is first."""
    rows = db.rows(
        f"""SELECT d.id, d.url, d.kind, d.title, n.changes, d.first_seen, d.last_changed,
                   (SELECT {LAST_CHECKED} FROM urls u WHERE u.id = d.url_id)
            FROM (SELECT document, count(*) AS changes FROM changes ch
                  WHERE change = 'changed' AND {_SINCE} GROUP BY document) n
            JOIN documents d ON d.id = n.document WHERE d.live = 1
            ORDER BY n.changes DESC, d.first_seen DESC, d.url LIMIT ?""",
        since.crawl,
        since.time,
        limit,
    )
    start = max(since.time, db.value("SELECT coalesce(ended, started) FROM crawls WHERE id = ?", since.crawl) or 0)
    return [
        {
            "id": public_id(id),
            "url": url,
            "kind": kind,
            "title": title,
            "changes": changes,
            "days_per_change": round((max(checked or 0, last_changed) - max(first_seen, start)) / DAY / changes, 1),
            "last_changed": iso_time(last_changed),
        }
        for id, url, kind, title, changes, first_seen, last_changed, checked in rows
    ]


def removed_records(db: Database, since: Since, language: str | None = None) -> Iterator[Record]:
    """Documents that are gone, forgotten or merged into another, or that are no longer in the `language`."""
    revised = "revised > ? AND revised_at >= ?"
    elsewhere = "OR language {differs} ?" if language else ""
    rows = db.stream(
        f"""SELECT id, kind, url FROM documents WHERE {revised} AND (live = 0 {elsewhere})
            UNION ALL SELECT document, kind, '' FROM forgotten f
            WHERE {revised} AND NOT EXISTS (SELECT 1 FROM documents d WHERE d.id = f.document) ORDER BY url, id""",
        *(since.crawl, since.time, *filter(None, [language]), since.crawl, since.time),
    )
    return ({"id": public_id(id), "kind": kind, "url": url or None} for id, kind, url in rows)
