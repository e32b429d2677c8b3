"""What a document's new content is: a change that its site made, noise, or only another reading."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from crawler.changes.frames import Frames
from crawler.changes.noise import Differences, Evidence, Noise, sort_differences
from crawler.changes.rereading import reread
from crawler.changes.sidebars import numbered_lines, without_unseen_lines
from crawler.changes.spots import recall
from crawler.config.plan import Plan
from crawler.core.model import Change, Content
from crawler.formats.html.margin_record import has_beside
from crawler.formats.html.unframing import without_beside
from crawler.store import answers, documents
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.store.documents import Document
from crawler.text.diffs import render
from crawler.text.lines import shares_most_words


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


def between_files(old: Content, new: Content, again: Callable[[Content], Content]) -> Difference:
    """`again` reads the old file through today's code."""
    if old.file_hash == new.file_hash:
        return Difference()
    old = again(old)
    found = sort_differences(old, new, Evidence())
    if old.text.split() != new.text.split():
        # A file is made by a person, so even its dates and its order are meant.
        return Difference(Change.CHANGED, render(found.everything))
    if not (new.text.strip() and old.text_layer and new.text_layer):
        return Difference(Change.CHANGED, "- (a scanned file)\n+ (another scanned file)")
    return Difference(Change.MINOR, render(found.everything), Noise.SPACES) if found.everything else Difference()


class Comparison:
    def __init__(self, db: Database, plan: Plan, frames: Frames) -> None:
        self._db, self._plan, self._frames = db, plan, frames

    def between(self, document: Document, row: UrlRow) -> Difference:
        if row.fingerprint == document.fingerprint:
            return Difference()
        old, new = self._content(document.reading), self._content(row.content)
        if old.is_page or new.is_page:
            difference = self._between_pages(document, row, old, new)
        else:
            is_outdated = documents.extractor_of(self._db, document.id) != self._plan.extractor
            # The file itself holds what the user's pipelines have taken out.
            is_read_again = is_outdated and not self._plan.pipelines
            difference = between_files(old, new, self._again if is_read_again else lambda same: same)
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
        page = self._content(content)
        return self._frames.bare(replace(page, text=without_beside(page.text, page.margins)), row)

    def _between_pages(self, document: Document, row: UrlRow, old: Content, new: Content) -> Difference:
        now = row.checked or time.time()
        evidence = Evidence(recall(row.unsteady, now), document.confirmed or row.checked_before or now, now)

        def compare(one: Content, other: Content) -> Difference:
            def difference(pair: tuple[Content, Content]) -> Difference:
                before, after = (self._frames.bare(each, row) for each in pair)
                return difference_of(sort_differences(before, after, evidence))

            whole = difference((one, other))
            if whole.change != Change.CHANGED:
                return whole
            may_be_copy = row.id != document.url_id and (has_beside(one.margins) or has_beside(other.margins))
            if may_be_copy and self._frames.own_lines_beside(other, row) <= set(one.text.split("\n")):
                # A copy, as for print, may lack the document's sidebar.
                old, new = (replace(each, text=without_beside(each.text, each.margins)) for each in (one, other))
                if (copy := difference((old, new))).change != Change.CHANGED:
                    return copy
            steady = self._frames.without_refills(one, other, row, evidence.then)
            rest = whole if steady == (one, other) else difference(steady)
            if rest.change == Change.CHANGED and numbered_lines(other):
                hunks = sort_differences(one, other, evidence).edits
                edited = {line.strip() for hunk in hunks for line in (*hunk.removed, *hunk.added)}
                rest = difference(self._frames.without_counters(*steady, row, edited))
            return rest if rest.change == Change.CHANGED else Difference(Change.MINOR, whole.diff, Noise.SIDEBAR)

        stored = compare(old, new)
        if stored.change == Change.REREAD or not (old.is_page and new.is_page):
            return stored
        if answers.load_source(self._db, old.id)[0] == answers.load_source(self._db, new.id)[0]:
            return Difference()
        if not self._plan.pipelines:
            again = self._again(old)
            return stored if again.id == old.id else compare(without_unseen_lines(again, old, new), new)
        # The sources tell whether the site changed, but hold what the user's pipelines have taken out.
        source = self._again(new)
        site = compare(without_unseen_lines(self._again(old), old, source), source)
        if site.change == Change.MINOR:
            return replace(site, diff=stored.diff)
        return stored if site.change == Change.CHANGED else site

    def _again(self, content: Content) -> Content:
        return reread(self._db, self._plan, content)

    def _content(self, id: int | None) -> Content:
        content = answers.load_content(self._db, id)
        assert content is not None
        return content
