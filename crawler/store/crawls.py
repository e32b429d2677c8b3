"""Crawls, their counters and their strategy switches."""

import math
from collections import Counter
from dataclasses import astuple

from crawler.core.model import Crawl, Outcome, Revisit, Role, State
from crawler.store.database import Database


def latest_crawls(db: Database, limit: int = 1, mode: str | None = None) -> list[Crawl]:
    """Newest first."""
    rows = db.rows(
        """SELECT id, sweep, mode, arguments, extractor, strategy, started, ended, outcome, reason
           FROM crawls WHERE mode = coalesce(?, mode) ORDER BY id DESC LIMIT ?""",
        mode,
        limit,
    )
    return [Crawl(*row) for row in rows]


def add_crawl(db: Database, crawl: Crawl) -> None:
    """If the last crawl's files were never written, as on a full disk, this one reports its changes too."""
    owed = db.value("SELECT reports_from FROM crawls WHERE id = ? AND delivered = 0", crawl.id - 1)
    db.execute("INSERT INTO crawls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?)", *astuple(crawl), owed or crawl.id)


def mark_delivered(db: Database, crawl: int) -> None:
    db.execute("UPDATE crawls SET delivered = 1 WHERE id = ?", crawl)


def crawl_state(db: Database, crawl: int) -> tuple[str | None, str | None, str | None, int]:
    """What other workers may have changed: strategy, outcome, reason, and the pages fetched."""
    return db.rows(
        """SELECT strategy, outcome, reason,
                  coalesce((SELECT value FROM counters WHERE crawl = crawls.id AND name = 'pages'), 0)
           FROM crawls WHERE id = ?""",
        crawl,
    )[0]


def end_crawl(db: Database, crawl: int, outcome: Outcome, reason: str | None = None) -> None:
    db.execute("UPDATE crawls SET ended = {now}, outcome = ?, reason = ? WHERE id = ?", str(outcome), reason, crawl)


def add_counts(db: Database, crawl: int, counts: dict[str, int]) -> None:
    db.execute_many(
        """INSERT INTO counters VALUES (?, ?, ?)
           ON CONFLICT (crawl, name) DO UPDATE SET value = counters.value + excluded.value""",
        [(crawl, name, value) for name, value in sorted(counts.items())],
    )


def counters(db: Database, crawl: int) -> Counter[str]:
    return Counter(dict(db.rows("SELECT name, value FROM counters WHERE crawl = ?", crawl)))


def change_counts(db: Database, crawl: int) -> Counter[str]:
    return Counter(dict(db.rows("SELECT change, count(*) FROM changes WHERE crawl = ? GROUP BY change", crawl)))


def counter_names(db: Database, crawl: int | None = None) -> set[str]:
    """Of one crawl, or of all."""
    return set(db.column("SELECT DISTINCT name FROM counters WHERE crawl = coalesce(?, crawl)", crawl))


def add_progress(db: Database, crawl: int, requests: int, documents: int) -> None:
    db.execute("INSERT INTO progress VALUES (?, {now}, ?, ?)", crawl, requests, documents)


def switch_strategy(db: Database, crawl: int, old: str, new: str, recent_yield: float, reason: str) -> bool:
    """False if another worker was first."""
    if not db.execute("UPDATE crawls SET strategy = ? WHERE id = ? AND strategy = ?", new, crawl, old):
        return False
    requests = counters(db, crawl)["requests"]
    db.execute("INSERT INTO switches VALUES (?, {now}, ?, ?, ?, ?, ?)", crawl, requests, old, new, recent_yield, reason)
    return True


def count_full(db: Database) -> int:
    count: int = db.value("SELECT count(*) FROM crawls WHERE mode = ?", Revisit.ALL.value)
    return count


def page_tally(db: Database, crawl: int) -> tuple[int, int, int]:
    """Pages that this crawl read, pages that failed in it, and live documents."""
    read, failed = db.rows(
        f"""SELECT count(*) FILTER (WHERE state = {State.DONE} AND shape IS NOT NULL),
                   count(*) FILTER (WHERE state = {State.FAILED})
            FROM urls WHERE crawl = ? AND role = {Role.PAGE}""",
        crawl,
    )[0]
    return read, failed, db.value("SELECT count(*) FROM documents WHERE live = 1")


def removed_any(db: Database, crawl: int) -> bool:
    return bool(db.rows("SELECT 1 FROM changes WHERE crawl = ? AND change = 'gone' LIMIT 1", crawl))


def next_start(db: Database, then: float) -> float:
    """When the first crawl after that time began. What it or a later one first saw is new since then."""
    return float(db.value("SELECT min(started) FROM crawls WHERE started > ?", then) or math.inf)
