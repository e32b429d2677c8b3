"""The figures of a crawl, for its summary, `scrapy status` and the report."""

from collections import Counter
from dataclasses import dataclass

from crawler.core.model import Crawl, State
from crawler.store.crawls import change_counts, counters
from crawler.store.database import Database
from crawler.store.fates import files_out_of_scope, skipped_by_cause
from crawler.store.frontier import count_queued
from crawler.store.mirrors import PRESUMED
from crawler.store.records import FAILING


@dataclass(slots=True)
class Totals:
    documents: Counter[str]  # live ones, by kind
    scans: int  # PDFs without a text layer
    changes: Counter[str]  # in this crawl
    counters: Counter[str]  # requests, pages, saved, unchecked
    queued: int
    skipped: Counter[str]  # URLs that are not kept, by cause
    files_elsewhere: Counter[str]  # linked, and out of scope; by site
    presumed: int  # URLs that stand for their twins, and have never answered
    failures: Counter[str]  # by cause

    @property
    def notes(self) -> list[str]:
        return [name.removeprefix("note: ") for name in self.counters if name.startswith("note: ")]


def read_totals(db: Database, crawl: Crawl) -> Totals:
    failures = Counter[str]()
    parked = db.value(f"SELECT count(*) FROM urls WHERE state > 1 AND state = {State.PARKED}")
    for reason, number in db.rows(f"SELECT reason, count(*) FROM urls WHERE {FAILING} GROUP BY reason"):
        failures[reason.partition(": ")[0]] += number
    return Totals(
        documents=Counter(dict(db.rows("SELECT kind, count(*) FROM documents WHERE live = 1 GROUP BY kind"))),
        scans=db.value(
            """SELECT count(*) FROM documents d JOIN contents c ON c.id = d.content
               WHERE d.live = 1 AND d.kind = 'pdf' AND c.text_layer = 0"""
        ),
        changes=change_counts(db, crawl.id),
        counters=counters(db, crawl.id),
        queued=parked + count_queued(db),
        skipped=Counter({cause: skipped.count for cause, skipped in skipped_by_cause(db).items()}),
        files_elsewhere=files_out_of_scope(db),
        presumed=db.value(f"SELECT count(*) FROM urls WHERE state > 1 AND state = {State.MIRRORED} AND {PRESUMED}"),
        failures=failures,
    )
