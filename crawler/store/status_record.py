"""Where a spider's crawl stands."""

from crawler.core.errors import CannotRun
from crawler.core.model import Crawl, Kind
from crawler.store.crawls import change_counts, counters, latest_crawls
from crawler.store.database import Database
from crawler.store.leases import LIVE
from crawler.store.records import Record, iso_time
from crawler.store.totals import read_totals

_RATE_SECONDS = 60


def status_record(db: Database, crawl_limit: int = 5) -> Record:
    crawls = latest_crawls(db, crawl_limit)
    if not crawls:
        raise CannotRun("the store holds no crawl yet")
    workers = db.rows(
        f"""SELECT id, started, seen, (SELECT count(*) FROM servers WHERE worker = workers.id)
            FROM workers WHERE {LIVE} ORDER BY started, id"""
    )
    totals = read_totals(db, crawls[0])
    records = [_crawl_record(db, crawl, running=bool(workers) and crawl is crawls[0]) for crawl in crawls]
    return {
        "state": records[0]["state"],
        "queued": totals.queued,
        "requests_per_second": _recent_rate(db, crawls[0]) if records[0]["state"] == "running" else None,
        "documents": {kind.value: totals.documents[kind] for kind in Kind},
        "workers": [
            {"id": id, "started": iso_time(started), "seen": iso_time(seen), "servers": servers}
            for id, started, seen, servers in workers
        ],
        "failures": dict(totals.failures.most_common()),
        "skipped": dict(totals.skipped.most_common()),
        "crawls": records,
    }


def _crawl_record(db: Database, crawl: Crawl, *, running: bool) -> Record:
    counts, changes = counters(db, crawl.id), change_counts(db, crawl.id)
    return {
        "crawl": crawl.id,
        "state": crawl.outcome or ("running" if running else "interrupted"),
        "reason": crawl.reason,
        "revisit": crawl.mode,
        "strategy": crawl.strategy,
        "started": iso_time(crawl.started),
        "ended": iso_time(crawl.ended),
        "requests": counts["requests"],
        "requests_saved": counts["saved"],
        **{change: changes[change] for change in ("new", "changed", "gone")},
    }


def _recent_rate(db: Database, crawl: Crawl) -> float:
    now: float = db.value("SELECT {now}")
    start = max(now - _RATE_SECONDS, crawl.started)
    requests = db.value("SELECT sum(requests) FROM progress WHERE crawl = ? AND at > ?", crawl.id, start) or 0
    return round(requests / max(now - start, 1), 1)
