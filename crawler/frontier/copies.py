"""Pages that stand for another: its print or AMP copy, its entries in another order, or a stub that points to it."""

from collections.abc import Callable, Collection

from crawler.core.model import Content, Omission, Task, url_id
from crawler.core.recent import Recent
from crawler.core.urls import origin_of
from crawler.frontier import junk


class Copies:
    def __init__(self, stored: Callable[[int], Content | None]) -> None:
        """`stored` gives a document's text by its URL's id."""
        self._stored = stored
        self._added = Recent[int, bool](2000)  # the sentences that copies add
        self._listings = Recent[str, int](500)  # their entries, by URL without a query

    def reason(self, task: Task, content: Content, links: Collection[str], canonical: str | None) -> str | None:
        """Why it is no document, if it is one of these."""
        if original := self._reordered(task, content, links) or self._copied(task, content, canonical):
            return f"{Omission.COPY}: {original[:300]}"
        if target := self._forwarded(task, content):
            return f"{Omission.STUB}: {target[:300]}"
        return None

    def _reordered(self, task: Task, content: Content, links: Collection[str]) -> str | None:
        """The URL of the listing that it shows in another order."""
        base, _, query = task.url.partition("?")
        if f"\n{base}?" not in "\n".join(["", *links]):
            return None
        bag = junk.entry_bag(content.text)
        if not query:
            self._listings.put(base, bag)
            return None
        known = self._listings.get(base)
        if known is None:
            original = self._stored(url_id(base))
            self._listings.put(base, known := junk.entry_bag(original.text) if original else 0)
        return base if known == bag else None

    def _copied(self, task: Task, content: Content, canonical: str | None) -> str | None:
        """The URL of the page that it is a print or AMP copy of."""
        if canonical:
            original = self._stored(url_id(canonical))
        elif task.finder and junk.hints_at_copy(task.url):
            original = self._stored(task.finder)
        else:
            return None
        if not original or original.fingerprint == content.fingerprint or not junk.is_copy(content, original):
            return None
        # A sentence that it adds is its own, until another copy on the site has added it too.
        added = [hash((origin_of(task.url), line)) for line in junk.added_sentences(content, original)]
        is_own = not self._was_copy(task, content) and not all(self._added.get(line) for line in added)
        for line in added:
            self._added.put(line, True)
        return None if is_own else original.url

    @staticmethod
    def _was_copy(task: Task, content: Content) -> bool:
        return task.shape == content.shape and (task.reason or "").startswith(Omission.COPY)

    def _forwarded(self, task: Task, content: Content) -> str | None:
        """For a page which only tells that the URL it was found on is another name of a document: that document's."""
        target = junk.only_link(content)
        if not (target and task.finder) or url_id(target) == task.finder:
            return None
        finder, other = self._stored(task.finder), self._stored(url_id(target))
        return target if finder and other and finder.fingerprint == other.fingerprint else None
