"""What a document's new content is: a change that its site made, noise, or only another reading."""

import time
from dataclasses import dataclass, replace

from crawler.changes.blind_spots import blind_spots
from crawler.changes.drift import Drift
from crawler.changes.frames import Frames
from crawler.changes.noise import Differences, Evidence, Excuse, Noise, sort_differences
from crawler.changes.rereading import reread
from crawler.changes.spots import recall
from crawler.config.plan import Plan
from crawler.core.model import Change, Content
from crawler.formats.html.unframing import without_beside
from crawler.store import answers, documents
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.store.documents import Document
from crawler.text.diffs import render
from crawler.text.lines import lines_of, shares_most_words


@dataclass(frozen=True, slots=True)
class Difference:
    change: Change = Change.REREAD
    diff: str | None = None
    reason: str | None = None
    same_title: bool = True
    resembles: bool = True  # the new text can be an edit of the old


def difference_of(found: Differences) -> Difference:
    if found.edits:
        return Difference(Change.CHANGED, render(found.edits))
    if found.noise:
        return Difference(Change.MINOR, render(found.everything), "; ".join(sorted(found.noise)))
    return Difference()


def _without_blind_spots(found: Differences, row: UrlRow, stored: Content, again: Content, new: Content) -> Differences:
    is_own_source = not row.outdated or stored.url == row.url
    if found.edits and not (is_own_source and again is stored):
        found.excuse(blind_spots(found.edits, stored, again, new, is_own_source=is_own_source), Noise.UNREAD)
    return found


def _without_beside(page: Content) -> Content:
    return replace(page, text=without_beside(page.text, page.margins))


class Comparison:
    def __init__(self, db: Database, plan: Plan, frames: Frames) -> None:
        self._db, self._plan, self._frames = db, plan, frames
        self._drift = Drift(db, frames)

    def between(self, document: Document, row: UrlRow) -> Difference:
        if row.fingerprint == document.fingerprint:
            return Difference()
        old, new = self._last_seen(document, row), self._content(row.content)
        between = self._between_pages if old.is_page or new.is_page else self._between_files
        difference = between(document, row, old, new)
        if difference.change != Change.CHANGED:
            return difference
        return replace(difference, same_title=old.title == new.title, resembles=shares_most_words(old.text, new.text))

    def resembles(self, document: Document, row: UrlRow) -> tuple[bool, bool]:
        """Whether the URL's text can be an edit of the document's, and whether it has the same title."""
        if row.shape == document.shape or row.content is None:
            return row.shape == document.shape, row.shape == document.shape
        old, new = (self.bare(id, row) for id in (document.reading, row.content))
        return shares_most_words(old.text, new.text), old.title == new.title

    def bare(self, content: int, row: UrlRow) -> Content:
        """Without the frame of the URL's site, and without the prose beside its content."""
        return self._frames.bare(_without_beside(self._content(content)), row)

    def _last_seen(self, document: Document, row: UrlRow) -> Content:
        """The document may have gone through a new extractor before this copy has."""
        is_copy = row.document == document.id and row.id != document.url_id
        own_past = answers.load_content(self._db, row.outdated) if is_copy and row.outdated else None
        return own_past or self._content(document.reading)

    def _between_files(self, document: Document, row: UrlRow, stored: Content, new: Content) -> Difference:
        if stored.file_hash == new.file_hash:
            return Difference()
        is_outdated = row.outdated or documents.extractor_of(self._db, document.id) != self._plan.extractor
        # The file itself holds what the user's pipelines have taken out.
        old = self._again(stored) if is_outdated and not self._plan.pipelines else stored
        # A file is made by a person, so even its dates and its order are meant.
        hunks = sort_differences(old, new, Evidence()).everything
        if old.text.split() != new.text.split():
            return difference_of(_without_blind_spots(Differences(hunks, hunks), row, stored, old, new))
        if not (new.text.strip() and old.text_layer and new.text_layer):
            return Difference(Change.CHANGED, "- (a scanned file)\n+ (another scanned file)")
        return Difference(Change.MINOR, render(hunks), Noise.SPACES) if hunks else Difference()

    def _between_pages(self, document: Document, row: UrlRow, stored: Content, new: Content) -> Difference:
        if not (stored.is_page and new.is_page):
            return difference_of(self._sort(document, row, stored, new))
        before, after = self._frames.bare_pair(stored, new, row)
        if lines_of(before) == lines_of(after):
            return Difference()
        if answers.load_source(self._db, stored.id)[0] == answers.load_source(self._db, new.id)[0]:
            return Difference()
        again = self._again(stored)  # of the same text, a new extractor may doubt other blocks
        old = stored if (again.id, again.margins) == (stored.id, stored.margins) else again
        source = self._again(new) if self._plan.pipelines else new
        site = difference_of(_without_blind_spots(self._sort(document, row, old, source), row, stored, old, source))
        if not self._plan.pipelines or site.change == Change.REREAD:
            return site
        # The sources tell whether the site changed, but hold what the user's pipelines have taken out.
        shown = difference_of(self._sort(document, row, stored, new))
        return replace(site, diff=shown.diff) if site.change == Change.MINOR and shown.diff else shown

    def _sort(self, document: Document, row: UrlRow, old: Content, new: Content) -> Differences:
        now = row.checked or time.time()
        evidence = Evidence(recall(row.unsteady, now), document.confirmed or row.checked_before or now, now)
        found = sort_differences(*self._frames.bare_pair(old, new, row), evidence)
        if found.edits and row.id != document.url_id and (copy := self._as_copy(found, row, old, new)):
            return copy
        pair, steps = (
            (old, new),
            {Noise.FILLED: self._frames.without_fillings, Noise.SIDEBAR: self._frames.without_refills},
        )
        for reason, pare in steps.items():
            if found.edits and (steady := pare(*pair, row, evidence.then)) != pair:
                found.excuse(Excuse.of(pair, steady), reason)
                if lines_of(steady[0]) == lines_of(steady[1]):  # the diff had the page's own lines move past a box
                    found = Differences([], found.everything, found.noise | {reason})
                pair = steady
        found.excuse(self._drift.of_addresses(found.edits, row.url), Noise.ADDRESS)
        found.excuse(self._drift.of_counts(found.edits, row.url, evidence.then), Noise.COUNT)
        return found

    def _as_copy(self, found: Differences, row: UrlRow, old: Content, new: Content) -> Differences | None:
        """A copy, as for print, may lack the document's sidebar. None if more than that was edited."""
        if not self._frames.own_lines_beside(new, row) <= set(old.text.split("\n")):
            return None
        sidebars = Excuse.of((old, new), (_without_beside(old), _without_beside(new)))
        if sidebars.rest_of(found.edits):
            return None
        rest = sidebars.rest_of(found.everything)
        return Differences([], rest, found.noise if rest else set())

    def _again(self, content: Content) -> Content:
        return reread(self._db, self._plan, content)

    def _content(self, id: int | None) -> Content:
        content = answers.load_content(self._db, id)
        assert content is not None
        return content
