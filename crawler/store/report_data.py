"""What the report shows. Every list is cut to a length that a person can read, whatever the store's size."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from crawler.store import fates
from crawler.store.change_history import volatile_records
from crawler.store.database import Database, Row
from crawler.store.host_records import host_records
from crawler.store.records import FAILING, Record, change_records
from crawler.store.since import ALWAYS, Since
from crawler.store.status_record import status_record

MOST_ROWS = 200
MOST_REFERRERS = 10
_MOST_EDITS = 20_000  # that are read to find the common ones
_MOST_POINTS = 400


@dataclass(slots=True)
class Curve:
    crawl: int
    points: list[tuple[int, int]]  # requests and new documents so far
    switches: list[Row]  # requests, old strategy, new strategy, yield, reason


@dataclass(slots=True)
class BrokenLink:
    url: str
    reason: str
    pages: int
    found_on: list[Row]  # the first of those pages, with their link texts


@dataclass(slots=True)
class Report:
    status: Record
    curves: list[Curve]
    hosts: list[Record]
    change_counts: dict[str, int]
    changes: dict[str, list[Record]]
    volatile: list[Record]
    broken: list[BrokenLink]
    skipped: dict[str, fates.Skipped]
    files_elsewhere: Counter[str]


def read_report(db: Database, since: Since | None = None) -> Report:
    """Changes are those of the latest crawl, unless `since` is given."""
    status = status_record(db, crawl_limit=10)
    latest = status["crawls"][0]
    since = since or Since(crawl=latest["crawl"] - 1)
    counts: dict[str, int] = dict(
        db.rows(
            "SELECT change, count(*) FROM changes WHERE crawl > ? AND at >= ? GROUP BY change",
            *(since.crawl, since.time),
        )
    )
    return Report(
        status=status,
        curves=_curves(db, latest),
        hosts=host_records(db),
        change_counts=counts,
        changes={change: _changes(db, change, since) for change in ("changed", "gone", "new") if change in counts},
        volatile=volatile_records(db, ALWAYS, 20),
        broken=_broken_links(db),
        skipped=fates.skipped_by_cause(db),
        files_elsewhere=fates.files_out_of_scope(db),
    )


def _curves(db: Database, latest: Record) -> list[Curve]:
    """Of the crawl that found the most documents, and of the latest one if it found any."""
    fruitful = db.column(
        "SELECT crawl FROM progress GROUP BY crawl HAVING sum(documents) > 0 ORDER BY sum(documents) DESC, crawl"
    )
    also = latest["crawl"] if latest["new"] or not latest["ended"] else None
    return [_curve(db, crawl) for crawl in fruitful if crawl in (fruitful[0], also)]


def _curve(db: Database, crawl: int) -> Curve:
    steps = db.rows("SELECT requests, documents FROM progress WHERE crawl = ? ORDER BY at", crawl)
    points = list(accumulate(steps, lambda so_far, step: (so_far[0] + step[0], so_far[1] + step[1]), initial=(0, 0)))
    switches = db.rows("SELECT requests, old, new, yield, reason FROM switches WHERE crawl = ? ORDER BY at", crawl)
    return Curve(crawl, [*points[: -1 : len(points) // _MOST_POINTS + 1], points[-1]], switches)


def _changes(db: Database, change: str, since: Since) -> list[Record]:
    newest = """(ch.crawl, ch.document) IN (
        SELECT crawl, document FROM changes WHERE change = ? AND crawl > ? AND at >= ?
        ORDER BY crawl DESC, url LIMIT ?)"""
    return list(
        change_records(db, newest, change, since.crawl, since.time, _MOST_EDITS if change == "changed" else MOST_ROWS)
    )


def _broken_links(db: Database) -> list[BrokenLink]:
    """The most linked first."""
    rows = db.rows(
        f"""SELECT id, url, reason, (SELECT count(*) FROM referrers WHERE target = urls.id) AS pages
            FROM urls WHERE {FAILING} ORDER BY pages DESC, url LIMIT ?""",
        MOST_ROWS,
    )
    referrers = "SELECT url, text FROM referrers WHERE target = ? ORDER BY url LIMIT ?"
    return [BrokenLink(url, reason, pages, db.rows(referrers, id, MOST_REFERRERS)) for id, url, reason, pages in rows]
