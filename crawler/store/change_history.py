"""What changed, when, and how often."""

from collections.abc import Iterator

from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.model import public_id, url_id
from crawler.core.urls import normalize
from crawler.store.database import Database
from crawler.store.records import Record, change_records, iso_time
from crawler.store.since import ALWAYS, Since

_DAY = 86400
_SINCE = "ch.crawl > ? AND ch.at >= ?"


def parse_since(db: Database, text: str | None) -> Since:
    return ALWAYS if text is None else Since.parse(text, db.value("SELECT max(id) FROM crawls") or 0)


def history(db: Database, since: Since, documents: list[int] | None = None) -> Iterator[Record]:
    if documents is None:
        return change_records(db, _SINCE, since.crawl, since.time)
    return change_records(db, _SINCE + " AND ch.document {in}", since.crawl, since.time, documents)


def documents_at(db: Database, written: str) -> list[int]:
    """Those that a URL names or once named, however it is spelled. Without a scheme, both are tried."""
    spellings = [written] if "://" in written else [f"https://{written}", f"http://{written}"]
    urls = [url for spelling in spellings if (url := normalize(spelling))]
    if not urls:
        raise WrongUsage(f"--url takes an http or https URL, not {written!r}")
    documents: list[int] = db.column(
        """WITH RECURSIVE reached (document, target) AS (
               SELECT document, target FROM urls WHERE id {in}
               UNION SELECT u.document, u.target FROM reached JOIN urls u ON u.id = reached.target)
           SELECT document FROM reached WHERE document IS NOT NULL
           UNION SELECT document FROM changes WHERE url {in}""",
        list(map(url_id, urls)),
        urls,
    )
    if not documents:
        raise CannotRun(f"no document was ever stored under {' or '.join(urls)}")
    return documents


def volatile_records(db: Database, since: Since, limit: int) -> list[Record]:
    """Live documents by their number of changes. Among equals, the one watched for the shortest time is first."""
    rows = db.rows(
        f"""SELECT d.id, d.url, d.kind, d.title, n.changes, d.first_seen, d.last_changed,
                   (SELECT checked FROM urls WHERE id = d.url_id)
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
            "days_per_change": round((max(checked or 0, last_changed) - max(first_seen, start)) / _DAY / changes, 1),
            "last_changed": iso_time(last_changed),
        }
        for id, url, kind, title, changes, first_seen, last_changed, checked in rows
    ]


def removed_records(db: Database, since: Since) -> Iterator[Record]:
    """Documents that are gone, or were merged into another."""
    rows = db.stream(
        "SELECT id, kind, url FROM documents WHERE live = 0 AND revised > ? AND revised_at >= ? ORDER BY url, id",
        since.crawl,
        since.time,
    )
    return ({"id": public_id(id), "kind": kind, "url": url} for id, kind, url in rows)
