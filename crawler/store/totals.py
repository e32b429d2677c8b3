"""The figures of a crawl, for its summary, `scrapy status` and the report."""

from collections import Counter
from dataclasses import dataclass

from crawler.core.model import Crawl, State
from crawler.store.database import Database
from crawler.store.records import FAILING

_SET_ASIDE = {
    State.DEFERRED: "passed over by the link strategy",
    State.CUT: "wait as suspected endless URL spaces",
    State.POSTPONED: "wait, since links of their kind led to nothing",
    State.UNLINKED: "only in the media library (-a media=all takes them)",
}
_LEFT_OUT = f"state > 1 AND state IN ({State.LIMITED}, {State.EXCLUDED}, {State.UNFOLLOWED})"


@dataclass(slots=True)
class Totals:
    documents: Counter[str]  # live ones, by kind
    scans: int  # PDFs without a text layer
    changes: Counter[str]  # in this crawl
    counters: Counter[str]  # requests, pages, saved, unchecked
    queued: int
    skipped: Counter[str]  # URLs that are not kept, by reason
    failures: Counter[str]  # by cause

    @property
    def notes(self) -> list[str]:
        return [name.removeprefix("note: ") for name in self.counters if name.startswith("note: ")]


def read_totals(db: Database, crawl: Crawl) -> Totals:
    def counted(sql: str, *parameters: object) -> Counter[str]:
        return Counter(dict(db.rows(sql, *parameters)))

    skipped, failures, parked = Counter[str](), Counter[str](), 0
    counters = counted("SELECT name, value FROM counters WHERE crawl = ?", crawl.id)
    for name in [name for name in counters if name.startswith("skipped: ")]:
        skipped[name.removeprefix("skipped: ")] = counters.pop(name)
    for state, number in db.rows("SELECT state, count(*) FROM urls WHERE state > 1 GROUP BY state"):
        if state in _SET_ASIDE:
            skipped[_SET_ASIDE[state]] = number
        elif state == State.PARKED:
            parked = number
    for reason, number in db.rows(f"SELECT reason, count(*) FROM urls WHERE {_LEFT_OUT} GROUP BY reason"):
        skipped[reason.partition(": ")[0]] += number
    for reason, number in db.rows(f"SELECT reason, count(*) FROM urls WHERE {FAILING} GROUP BY reason"):
        failures[reason.partition(": ")[0]] += number
    return Totals(
        documents=counted("SELECT kind, count(*) FROM documents WHERE live = 1 GROUP BY kind"),
        scans=db.value(
            """SELECT count(*) FROM documents d JOIN contents c ON c.id = d.content
               WHERE d.live = 1 AND d.kind = 'pdf' AND c.text_layer = 0"""
        ),
        changes=counted("SELECT change, count(*) FROM changes WHERE crawl = ? GROUP BY change", crawl.id),
        counters=counters,
        queued=parked + db.value("SELECT count(*) FROM urls WHERE state = 0"),
        skipped=skipped,
        failures=failures,
    )
