"""Holds back the answers that are not believed yet, and decides when they are.

What is held back becomes a failure: the document stays as it was, and the URL is asked again.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from crawler.changes.compare import Comparison
from crawler.changes.false_pages import Verdict, judge
from crawler.changes.outages import (
    DAYS_ANSWERING,
    DAYS_SILENT,
    SAME_PAGE,
    Outage,
    find_outages,
    is_overdue,
    is_same_sight,
)
from crawler.changes.sightings import is_long_and_reworded, sightings
from crawler.changes.whereabouts import Whereabouts, load_whereabouts
from crawler.config.plan import Plan
from crawler.core.model import (
    FALSE_PAGE,
    FEWEST_IN_OUTAGE,
    NEEDS_BROWSER,
    OUTAGE,
    Change,
    Crawl,
    Revisit,
    State,
    Trait,
    url_id,
)
from crawler.store import answers, documents, doubts
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.store.documents import Document

NO_LONGER_LINKED = "no page links to it any more"


@dataclass(slots=True)
class Rulings:
    outages: list[Outage] = field(default_factory=list)  # held back
    lost: dict[int, str] = field(default_factory=dict)  # documents that are gone whatever their URLs show, and why


class Doubts:
    def __init__(self, db: Database, crawl: Crawl, plan: Plan, comparison: Comparison, unfinished: set[int]) -> None:
        self._db, self._crawl, self._plan, self._comparison = db, crawl, plan, comparison
        self._unfinished, self._now = unfinished, time.time()
        self._missing_shapes = {origin: (name, shape) for origin, name, shape in doubts.missing_shapes(db)}

    def rule(self) -> Rulings:
        doubts.drop_stand_ins(self._db, NO_LONGER_LINKED)
        self._find_soft_404s()
        places = self._places(documents.unsettled_documents(self._db))
        if held := self._hold_false_pages(places.values()):
            places |= self._places([id for id, place in places.items() if place.is_at(held)])
        return self._hold_outages(places.values()) if places else Rulings()

    @cached_property
    def _start_shapes(self) -> set[int | None]:
        return self._shapes_at([seed.url for seed in self._plan.seeds])

    @cached_property
    def _answering(self) -> set[int]:
        return doubts.answering_origins(self._db, self._crawl)

    @cached_property
    def _checked(self) -> Mapping[int, int]:
        return doubts.checked_by_origin(self._db, self._crawl)

    def _places(self, ids: list[int]) -> dict[int, Whereabouts]:
        places = load_whereabouts(self._db, ids, self._unfinished)
        return {place.document.id: place for place in places if not place.is_beyond_doubt}

    def _shapes_at(self, urls: list[str]) -> set[int | None]:
        rows = answers.rows_by_id(self._db, map(url_id, urls)).values()
        return {row.shape for row in answers.landings(self._db, rows).values()}

    def _find_soft_404s(self) -> None:
        for origin, (name, shape) in self._missing_shapes.items():
            # Where a real page, such as the home page, answers for everything, dead links are more URLs of it.
            if shape not in self._start_shapes | self._shapes_at(
                [f"{name}/", *doubts.fallback_pages(self._db, origin)]
            ):
                doubts.mark_soft_404(self._db, origin, shape)

    def _hold_false_pages(self, places: Iterable[Whereabouts]) -> set[int]:
        """Returns their URLs."""
        rows, displaced = doubts.short_pages(self._db, self._unfinished), {}
        for place in places:
            if end := place.own_end:
                displaced[end.id] = place.document
                rows += [end] if is_long_and_reworded(end, place.document) else []
        if not rows:
            return set()
        usual = doubts.usual_traits(self._db, {row.origin for row in rows})
        held: defaultdict[str, list[int]] = defaultdict(list)
        found = sightings(rows, displaced, usual, self._comparison)
        notices = Counter(row.origin for row, seen in found if seen.is_unexplained or seen.is_wall)
        for row, seen in found:
            seen.is_anywhere = self._missing_shapes.get(row.origin, ("", None))[1] == row.shape
            seen.urls = 1 if row.shape in self._start_shapes else seen.urls
            document = displaced.get(row.id)
            if seen.is_unexplained:
                is_edit = seen.is_lone_edit and 2 * notices[row.origin] <= self._checked.get(row.origin, 0)
                seen.is_unexplained = not (is_edit or self._is_explained(row, document, seen.urls))
            verdict, evidence = judge(seen)
            if not self._believes(verdict, document, row):
                held[f"{FALSE_PAGE}: {evidence}"].append(row.id)
                if document:
                    doubts.doubt(self._db, {document.id: row.shape or 0})
        for reason, ids in held.items():
            doubts.hold_urls(self._db, reason, ids)
        return {id for ids in held.values() for id in ids}

    def _is_explained(self, row: UrlRow, document: Document | None, urls: int) -> bool:
        """Outages rule on a page that many show. A known text has moved, and a notice board has news each time."""
        if urls >= FEWEST_IN_OUTAGE or self._is_known(row.shape or 0) or document is None:
            return True
        if row.content and self._comparison.between(document, row).change != Change.CHANGED:  # new selectors cut it
            return True
        return document.doubted_shape not in (None, row.shape) and not is_same_sight(document, self._now)

    def _believes(self, verdict: Verdict, document: Document | None, row: UrlRow) -> bool:
        if verdict in (Verdict.PAGE, Verdict.FALSE):
            return verdict == Verdict.PAGE
        if document is None:
            return bool(row.traits & Trait.DOUBTED) and self._crawl.mode != Revisit.FAILED
        is_seen_again = document.doubted_shape == row.shape and not is_same_sight(document, self._now)
        if verdict == Verdict.DOUBTFUL and is_seen_again:
            return document.doubted_crawl != self._crawl.id
        return self._plan.accepts_loss_of(document.url) or self._is_overdue(document, DAYS_ANSWERING)

    def _hold_outages(self, places: Collection[Whereabouts]) -> Rulings:
        checked = doubts.checked_by_origin(self._db, self._crawl)
        scope, resembles = self._plan.scope, self._comparison.resembles
        findings = find_outages(places, checked, scope, self._is_known, resembles, self._is_too_soon)
        held = {id for outage in findings.outages for id in outage.documents}.union(findings.collapsed)
        rulings = Rulings(lost=self._find_losses(places, held))
        for outage in findings.outages:
            outage.documents = [id for id in outage.documents if id not in rulings.lost]
            if outage.documents:
                rulings.outages.append(outage)
                reason = f"{OUTAGE}: most of the site shows {outage.cause}"
                doubts.hold_documents(self._db, reason, outage.documents, None if outage.lives_on else outage.origin)
        collapsed = {id: shape for id, shape in findings.collapsed.items() if id not in rulings.lost}
        doubts.hold_documents(self._db, f"{SAME_PAGE}: several documents now show it", collapsed)
        doubts.doubt(self._db, collapsed)
        if collapsed:
            doubts.hold_urls(self._db, f"{FALSE_PAGE}: several documents now lead to it", findings.stand_ins)
        return rulings

    def _find_losses(self, places: Iterable[Whereabouts], held: set[int]) -> dict[int, str]:
        """Of the documents that this crawl has not seen, those that are waited for no longer. The rest are noted."""
        unseen = (place for place in places if place.document.id in held or place.has_failed)
        reasons = {place.document.id: self._why_lost(place, is_held=place.document.id in held) for place in unseen}
        doubts.note_missing(self._db, self._crawl, [id for id, reason in reasons.items() if not reason], self._now)
        return {id: reason for id, reason in reasons.items() if reason}

    def _why_lost(self, place: Whereabouts, *, is_held: bool) -> str | None:
        document, own = place.document, place.own_end
        cause = (own and own.reason) or SAME_PAGE
        is_silent = own is not None and own.state == State.FAILED and not cause.startswith(FALSE_PAGE)
        if self._plan.accepts_loss_of(document.url) and (is_held or not is_silent):
            return f"its loss was accepted: {cause}"
        if not is_silent:
            return f"for {DAYS_ANSWERING} days: {cause}" if self._is_overdue(document, DAYS_ANSWERING) else None
        # When nothing else answers either, the fault may be this machine's.
        is_the_sites_fault = place.origin not in self._answering or cause.startswith("HTTP")
        if not self._answering or not is_the_sites_fault or cause.startswith(NEEDS_BROWSER):
            return None
        if self._is_overdue(document, DAYS_SILENT):
            return f"unreachable for {DAYS_SILENT} days: {cause}"
        return None

    def _is_overdue(self, document: Document, days: int) -> bool:
        return is_overdue(document, self._crawl.id, self._now, days)

    def _is_too_soon(self, document: Document) -> bool:
        """Several documents may really have given way to one page. A full crawl confirms that at any time."""
        return self._crawl.mode != Revisit.ALL and is_same_sight(document, self._now)

    def _is_known(self, shape: int) -> bool:
        return any(document.shape == shape for document in documents.with_shapes(self._db, [shape]))
