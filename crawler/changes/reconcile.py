"""Turns the URLs' answers into documents and changes.

While a crawl runs, it only notes what each URL serves. Documents are decided here, all at once, because only
the whole tells a move from a loss, a mirror from a second document, and an outage from deletions.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain

from crawler.changes.compare import Comparison, Difference
from crawler.changes.copies import Copies
from crawler.changes.decision import choose_homes, ties_of, why_gone
from crawler.changes.doubts import NO_LONGER_LINKED, Doubts
from crawler.changes.frames import Frames
from crawler.changes.outages import Outage
from crawler.changes.whereabouts import Whereabouts, load_whereabouts
from crawler.config.plan import Plan
from crawler.core.model import Crawl, digest, url_id
from crawler.store import answers, documents, doubts, frames, frontier, referrers
from crawler.store.answers import UrlRow
from crawler.store.database import Database, chunks
from crawler.store.documents import Document


class Reconciliation:
    """Call each method in a transaction."""

    def __init__(self, db: Database, crawl: Crawl, plan: Plan) -> None:
        self._db, self._crawl, self._plan = db, crawl, plan
        self._frames = Frames(db, crawl, plan)
        self._copies = Copies(db, plan, self._frames)
        self._comparison = Comparison(db, plan, self._frames)
        self._lost: dict[int, str] = {}
        # A site of the open web may never be finished.
        self._still_searched = {id for id, *_ in frontier.waiting_origins(db)} if plan.scope.bounded else set()

    def run(self) -> list[Outage]:
        """Returns the outages that were held back."""
        db, unfinished = self._db, documents.unfinished_origins(self._db)
        revisited = bool(documents.unsettled_documents(db))
        # Frames are learnt once the false pages are out, so this comparison knows only the earlier ones.
        early = Comparison(db, self._plan, Frames(db, self._crawl, self._plan))
        rulings = Doubts(db, self._crawl, self._plan, early, set(unfinished)).rule()
        self._lost = rulings.lost
        reframed = self._frames.learn()
        old_pages = frames.pages_on(db, reframed) if reframed else ()
        unsettled = sorted({*documents.unsettled_documents(db), *rulings.lost})
        for place in self._rightful_first(load_whereabouts(db, unsettled, set(unfinished))):
            self._settle(place, rulings.lost.get(place.document.id))
        for ids in chunks(old_pages):
            self._reframe(documents.by_id(db, ids))
        for lone in documents.lone_urls(db, unfinished):
            self._add([url for url in lone if url[0] not in self._returning])
        for ids in documents.unclaimed_urls(db, unfinished):
            self._claim(list(answers.rows_by_id(db, ids).values()))
        documents.assign_redirects(db)
        if revisited or old_pages:
            doubts.clear_doubts(db)
            documents.collect_garbage(db)
        return rulings.outages

    def remove_unlinked_files(self) -> None:
        """When a crawl of whole sites has finished, and the referrers are up to date."""
        starts = {url_id(seed.url) for seed in self._plan.seeds}
        for document in documents.by_id(self._db, referrers.unlinked_files(self._db, starts, self._plan.all_media)):
            documents.remove(self._db, self._crawl.id, document, NO_LONGER_LINKED)
            referrers.await_link(self._db, document.id, NO_LONGER_LINKED)

    def _rightful_first(self, places: Iterator[Whereabouts]) -> Iterator[Whereabouts]:
        """A deleted page may lead to the new URL of another, and must not take that from it."""
        strangers = []
        for place in places:
            resembles = partial(self._comparison.resembles, place.document)
            if place.serving and not any(row.document or any(resembles(row)) for row in place.serving):
                strangers.append(place)
            else:
                yield place
        yield from strangers

    def _settle(self, place: Whereabouts, lost: str | None) -> None:
        document = place.document
        serving = [] if lost else [row for row in place.serving if not self._belongs_to_another(row, document)]
        differences = {row.id: self._comparison.between(document, row) for row in serving}
        best = partial(self._copies.best, document=document)
        homes = choose_homes(place.own_end, serving, differences, best, self._copies.alike)
        if homes:
            self._revise(document, home := best(homes), differences[home.id])
        elif reason := lost or why_gone(place, time.time() - self._plan.most_age):
            may_turn_up = place.origin in self._still_searched and not place.is_excluded  # under another URL
            if lost or not may_turn_up:
                documents.remove(self._db, self._crawl.id, document, reason)
                documents.release(self._db, document.id)
            return
        ties = ties_of(place, homes)
        documents.assign(self._db, [(document.id, id) for id in ties.staying] + [(None, id) for id in ties.leaving])

    def _revise(self, document: Document, home: UrlRow, difference: Difference) -> None:
        assert home.content is not None
        known = document.url_id, document.reading, document.shape, document.traits, document.language
        if (home.id, home.content, home.shape, home.traits, home.language) != known:
            [shown] = self._frames.shown([(home.url, home.content)])
            documents.read_again(self._db, document, home)
            is_same = (home.id, shown, home.language) == (document.url_id, document.content, document.language)
            if not is_same or difference.diff is not None:
                about = difference.change, difference.diff, difference.reason
                documents.revise(self._db, self._crawl.id, document, home.url, shown, *about)

    def _reframe(self, pages: list[Document]) -> None:
        for page, shown in zip(pages, self._frames.shown([(page.url, page.reading) for page in pages]), strict=True):
            if shown != page.content:
                documents.revise(self._db, self._crawl.id, page, page.url, shown)

    def _belongs_to_another(self, row: UrlRow, document: Document) -> bool:
        """Whether the content is that of another document, which still has a URL that serves it."""
        if row.fingerprint == document.fingerprint:
            return False
        if row.document not in (None, document.id):
            return True
        return documents.has_other_owner(self._db, row, document.id)

    @cached_property
    def _returning(self) -> dict[int, int]:
        """The ids of gone documents, by the id of their last URL and of the URL that this now leads to."""
        gone = documents.gone_documents(self._db)
        ends = answers.landings(self._db, documents.redirecting_urls_of_the_gone(self._db)) if gone else {}
        by_url = {end.id: gone[id] for id, end in ends.items()} | gone
        return {url: id for url, id in by_url.items() if id not in self._lost}  # what took their place is not they

    def _add(self, urls: list[tuple[int, str, int]]) -> None:
        """Most new URLs are like no other, and simply become documents. Each is an id, a URL and a content."""
        shown = self._frames.shown([(url, content) for _, url, content in urls])
        new = [(id, id, content) for (id, _, _), content in zip(urls, shown, strict=True)]
        documents.create(self._db, self._crawl.id, new)
        documents.assign(self._db, [(id, id) for id, _, _ in urls])

    def _claim(self, rows: list[UrlRow]) -> None:
        """Give URLs with unclaimed content to the documents that have it, or to new ones."""
        known = {each.url_id: each for each in documents.with_shapes(self._db, {row.shape or 0 for row in rows})}
        unowned, owners = [], []
        for group in self._groups(rows, known):
            fresh = [row for row in group if row.id not in known]
            owner = next((known[row.id] for row in group if row.id in known), None)
            if owner is None:
                unowned.append(fresh)
            elif fresh:
                current = [row for row in group if row.id == owner.url_id and row.serves]
                self._revise(owner, self._copies.best(current + fresh, owner), Difference())
                owners += [(owner.id, row.id) for row in fresh]
        documents.assign(self._db, owners + self._create(unowned))

    def _groups(self, rows: list[UrlRow], known: dict[int, Document]) -> Iterator[list[UrlRow]]:
        """The URLs that serve one text. That of a `known` document counts with the document's text."""
        by_shape: defaultdict[int, list[UrlRow]] = defaultdict(list)
        for row in rows:
            by_shape[row.shape or 0].append(row)
        for row in answers.rows_by_id(self._db, known).values():
            document = known[row.id]
            if document.shape in by_shape:
                row.content, row.fingerprint, row.language = document.reading, document.fingerprint, document.language
                by_shape[document.shape].append(row)
        for same_shape in by_shape.values():
            yield from self._copies.alike(same_shape)

    def _create(self, groups: list[list[UrlRow]]) -> list[tuple[int, int]]:
        """A document for each group of URLs. Returns the pairs of document and URL."""
        homes = [self._copies.best(group) for group in groups]
        ids = self._ids_for(groups, homes)
        shown = self._frames.shown([(home.url, home.content or 0) for home in homes])
        documents.create(self._db, self._crawl.id, list(zip(ids, [home.id for home in homes], shown, strict=True)))
        return [(id, row.id) for id, group in zip(ids, groups, strict=True) for row in group]

    def _ids_for(self, groups: list[list[UrlRow]], homes: list[UrlRow]) -> list[int]:
        """A document that returns gets its old id."""
        earlier = [[self._returning[row.id] for row in group if row.id in self._returning] for group in groups]
        taken = documents.taken_ids(self._db, [home.id for home in homes])
        free = documents.gone_among(self._db, list(chain.from_iterable(earlier)))
        ids = []
        for home, candidates in zip(homes, earlier, strict=True):
            returning = next(filter(free.__contains__, [self._returning.get(home.id), *candidates]), None)
            free.discard(returning)
            ids.append(returning or (digest(home.url, self._crawl.id + 1) if home.id in taken else home.id))
        return ids
