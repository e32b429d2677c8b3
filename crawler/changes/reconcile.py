"""Turns the URLs' answers into documents and changes.

While a crawl runs, it only notes what each URL serves. Documents are decided here, all at once, because only
the whole tells a move from a loss, a mirror from a second document, and an outage from deletions.
"""

import time
from collections import defaultdict
from functools import cache

from crawler.changes.compare import Comparison, Difference
from crawler.changes.noise import steady_lines
from crawler.changes.outages import SAME_PAGE, Outage, find_outages
from crawler.changes.whereabouts import Whereabouts, load_whereabouts
from crawler.config.plan import Plan
from crawler.core.model import Crawl, State, digest, url_id
from crawler.core.urls import host_of, origin_of
from crawler.store import answers, documents, frontier, origins
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.store.documents import Document


class Reconciliation:
    def __init__(self, db: Database, crawl: Crawl, plan: Plan) -> None:
        self._db, self._crawl, self._plan = db, crawl, plan
        self._comparison = Comparison(db, crawl)
        self._start_origins = {origin_of(seed.url) for seed in plan.seeds}
        # A site of the open web may never be finished.
        self._still_searched = {id for id, _, _ in frontier.waiting_origins(db)} if plan.scope.bounded else set()
        self._is_further_name = cache(lambda origin: origins.load_origins(db, [origin])[0].site is not None)

    def run(self) -> list[Outage]:
        """Returns the outages that were held back. Call it in a transaction."""
        self._find_soft_404s()
        unfinished = documents.unfinished_origins(self._db)
        outages: list[Outage] = []
        if unsettled := documents.unsettled_documents(self._db):
            outages, lost = self._hold_outages_back(unsettled, set(unfinished))
            for place in load_whereabouts(self._db, documents.unsettled_documents(self._db), set(unfinished)):
                self._settle(place, is_lost=place.document.id in lost)
        gone = documents.gone_documents(self._db)
        for ids in documents.unclaimed_urls(self._db, unfinished):
            self._claim(list(answers.rows_by_id(self._db, ids).values()), gone)
        documents.assign_redirects(self._db)
        if unsettled:
            documents.collect_garbage(self._db)
        return outages

    def _find_soft_404s(self) -> None:
        starts = {row.shape for row in self._landings([seed.url for seed in self._plan.seeds])}
        for origin, name, shape in documents.missing_shapes(self._db):
            # Where the home page answers for everything, dead links are simply more URLs of it.
            if shape not in starts | {row.shape for row in self._landings([f"{name}/"])}:
                documents.mark_soft_404(self._db, origin, shape)

    def _landings(self, urls: list[str]) -> list[UrlRow]:
        return list(answers.landings(self._db, answers.rows_by_id(self._db, map(url_id, urls)).values()).values())

    def _hold_outages_back(self, unsettled: list[int], unfinished: set[int]) -> tuple[list[Outage], set[int]]:
        """Returns the outages, or else the documents whose loss the user accepts."""
        checked = {origin: len(pages) for origin, pages in self._comparison.checked.items()}
        places = load_whereabouts(self._db, unsettled, unfinished)
        findings = find_outages(places, checked, self._plan.scope, self._is_known_shape)
        if self._plan.accept_loss:
            return [], {*findings.collapsed, *(id for outage in findings.outages for id in outage.documents)}
        by_cause: defaultdict[str, list[Outage]] = defaultdict(list)
        for outage in findings.outages:
            by_cause[outage.cause].append(outage)
        for cause, alike in by_cause.items():
            held, sites = [id for outage in alike for id in outage.documents], [outage.origin for outage in alike]
            documents.hold_back(self._db, f"outage: most of the site shows {cause}", held, sites)
        documents.hold_back(self._db, f"{SAME_PAGE}: several documents now show it", findings.collapsed)
        documents.doubt(self._db, findings.collapsed)
        return findings.outages, set()

    def _is_known_shape(self, shape: int) -> bool:
        return any(document.shape == shape for document in documents.with_shapes(self._db, [shape]))

    def _settle(self, place: Whereabouts, *, is_lost: bool) -> None:
        document, own = place.document, place.own_end
        noise = self._comparison.noise(row.origin for row in place.rows)
        serving = [] if is_lost else [row for row in place.serving if not self._belongs_to_another(row, document)]
        differences = {row.id: self._comparison.between(document, row, noise) for row in serving}
        homes = [row for row in serving if differences[row.id].diff is None]
        # An edit stays with its URL even if a stale copy remains. Only another page altogether leaves it.
        edited = own if own and own.id in differences and differences[own.id].diff else None
        if serving and (not homes or (edited and differences[edited.id].same_title)):
            lead = edited or self._best(serving, document)
            homes = next(group for group in self._alike(serving) if lead in group)
        if homes:
            best = self._best(homes, document)
            self._rehome(document, best, differences[best.id])
        elif is_lost or self._is_gone(place):
            if place.origin in self._still_searched:  # it may yet turn up under another URL
                return
            documents.remove(self._db, self._crawl.id, document)
            documents.assign(self._db, [(None, row.id) for row in place.rows])
            return
        kept = {row.id for row in homes}
        staying = kept | {id for id, end in place.ends.items() if end.id in kept or not (end.serves or end.is_empty)}
        if not homes:
            staying.add(document.url_id)
        leaving = place.ends.keys() - staying
        # A redirect to what has not answered yet stays unsettled, since it will look no different once that does.
        staying -= {id for id, end in place.ends.items() if end.id != id and not (end.serves or end.is_empty)}
        documents.assign(self._db, [(document.id, id) for id in staying] + [(None, id) for id in leaving])

    def _rehome(self, document: Document, best: UrlRow, difference: Difference) -> None:
        assert best.content is not None
        moved = best.id != document.url_id
        if difference.diff is not None or difference.refresh or moved:
            documents.revise(self._db, self._crawl.id, document, best, best.content, difference.diff)
        elif best.content != document.content:
            documents.share_content(self._db, document)

    def _belongs_to_another(self, row: UrlRow, document: Document) -> bool:
        """Whether the content is that of another document, which still has a URL that serves it."""
        if row.fingerprint == document.fingerprint:
            return False
        if row.document not in (None, document.id):
            return True
        return documents.has_other_owner(self._db, row, document.id)

    def _is_gone(self, place: Whereabouts) -> bool:
        """It needs evidence at its own URL, and no other URL that served it lately and is merely out of reach."""
        lately = time.time() - self._plan.most_age
        return not any(
            id == place.document.url_id or (end.state == State.FAILED and (end.checked or 0) > lately)
            for id, end in place.ends.items()
            if not (end.serves or end.is_empty)
        )

    def _claim(self, rows: list[UrlRow], gone: dict[int, int]) -> None:
        """Give URLs with unclaimed content to the documents that have it, or to new ones."""
        by_shape: defaultdict[int, list[UrlRow]] = defaultdict(list)
        for row in rows:
            by_shape[row.shape or 0].append(row)
        known = {document.url_id: document for document in documents.with_shapes(self._db, by_shape)}
        for row in answers.rows_by_id(self._db, known).values():
            document = known[row.id]
            if document.shape in by_shape:
                row.content, row.fingerprint = document.content, document.fingerprint
                by_shape[document.shape].append(row)
        groups = [group for same_shape in by_shape.values() for group in self._alike(same_shape)]
        taken = documents.taken_ids(self._db, [row.id for row in rows])
        new, owners = [], []
        for group in groups:
            owner = next((known[row.id] for row in group if row.id in known), None)
            fresh = [row for row in group if row.id not in known]
            if not fresh:
                continue
            current = [row for row in group if owner and row.id == owner.url_id and row.serves]
            best = self._best(current + fresh, owner)
            if owner is None:
                returning = next((gone.pop(row.id) for row in group if row.id in gone), None)
                id = returning or (digest(best.url, self._crawl.id + 1) if best.id in taken else best.id)
                new.append((id, best))
            elif best.id != owner.url_id and best.content:
                documents.revise(self._db, self._crawl.id, owner, best, best.content)
            owners += [(owner.id if owner else id, row.id) for row in fresh]
        documents.create(self._db, self._crawl.id, new)
        documents.assign(self._db, owners)

    def _alike(self, rows: list[UrlRow]) -> list[list[UrlRow]]:
        """Group the URLs that serve the same text, apart from noise and their host names."""
        if len(rows) == 1:
            return [rows]
        groups: defaultdict[int | None, list[UrlRow]] = defaultdict(list)
        for row in rows:
            groups[row.fingerprint].append(row)
        hosts = {host_of(row.url) for row in rows}
        noise = self._comparison.noise(row.origin for row in rows)
        if len(groups) == 1 or not (noise or len({row.origin for row in rows}) > 1):
            return list(groups.values())
        merged: defaultdict[int | None, list[UrlRow]] = defaultdict(list)
        for fingerprint, group in groups.items():
            content = answers.load_content(self._db, group[0].content)
            steady = content and content.kind == "html" and digest("\n".join(steady_lines(content, hosts, noise)))
            merged[steady or fingerprint] += group
        return list(merged.values())

    def _best(self, rows: list[UrlRow], document: Document | None) -> UrlRow:
        def rank(row: UrlRow) -> tuple[object, ...]:
            current = document is not None and row.id == document.url_id
            wanted = (row.canonical, current, origin_of(row.url) in self._start_origins)
            plain = (not self._is_further_name(row.origin), row.url.startswith("https"), "?" not in row.url)
            return (*(not quality for quality in wanted + plain), len(row.url), row.url)

        return rows[0] if len(rows) == 1 else min(rows, key=rank)
