"""Tells a list of links that a template fills from one that an editor keeps, by the pages that it leads to."""

import re
import time
from collections.abc import Collection
from functools import lru_cache

from crawler.changes.places import Links, lists_in
from crawler.core.model import DAY, Content, State, url_id
from crawler.formats.html.frame import MOST_BY_HAND
from crawler.formats.html.unframing import without_lines
from crawler.store import answers, crawls, frames
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.text.markup import without_links, without_targets
from crawler.text.numbers import plain_words

_WORD = re.compile(r"\w+")
_NEIGHBOURS = 2  # the previous post and the next
_LONGEST_LAG = 30 * DAY  # of a cache


class LinkLists:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._lists_at = lru_cache(maxsize=2000)(self._load_lists)

    def are_alike(self, place: int, own: Links) -> bool:
        """The pages that it leads to have such a list too, of just its length."""
        lists = (self._lists_at(target).get(place) for target in own.targets)
        return all(each and len(each.targets) == len(own.targets) for each in lists)

    def is_group(self, place: int, old: Links, new: Links, url: str) -> bool:
        """A few pages that all name each other and nothing else, as courses do that must be taken together.

        So do the latest posts of a category, but the one that they have pushed out goes on naming them.
        """
        members = _paths({url, *new.targets})

        def named_by(target: str) -> set[str]:
            return _paths({target, *theirs.targets}) if (theirs := self._lists_at(target).get(place)) else set()

        is_closed = 1 < len(new.targets) <= MOST_BY_HAND and all(named_by(each) == members for each in new.targets)
        return is_closed and all(members.isdisjoint(named_by(each)) for each in old.targets - new.targets)

    def follow_the_site(self, old: Collection[Links], new: Collection[Links], then: float) -> bool:
        """Whether a new, deleted, moved or reworded post explains how a template's lists differ from those seen then.

        A new post pushes another out. Only an editor makes a short list longer, or the last post gets a neighbour.
        """
        before, after = ({url for each in side for url in each.targets} for side in (old, new))
        if before == after:
            return _words(new) - _words(old) <= set[str]().union(*map(self._words_at, after))
        if max(len(before), _NEIGHBOURS) < len(after) <= MOST_BY_HAND + 1:
            return False
        since = max(min(then, time.time() - _LONGEST_LAG), crawls.next_start(self._db, 0))
        if any(
            frames.margins_if_newer(self._db, url_id(url), since) and self._is_named_back(url) for url in after - before
        ):
            return True
        ends = answers.landings(self._db, self._rows(before - after)).values()
        return any(end.state == State.GONE or end.url in after for end in ends)

    def last_seen(self, url: str) -> float:
        return next((row.checked_before for row in self._rows([url]) if row.checked_before), time.time())

    def _is_named_back(self, url: str) -> bool:
        """A template puts a new post into the lists of the posts that it gives that post. An editor need not."""
        targets = (target for each in self._lists_at(url).values() for target in each.targets)
        return any(_paths({url}) <= _paths(set(each.targets)) for to in targets for each in self._lists_at(to).values())

    def _words_at(self, url: str) -> set[str]:
        """Outside that page's own lists."""
        if not (page := self._page(url)):
            return set()
        listed = {number for each in self._lists_at(url).values() for number in each.lines}
        return set(_WORD.findall(f"{page.title} {without_lines(page.text, listed)}".lower()))

    def _load_lists(self, url: str) -> dict[int, Links]:
        return lists_in(page) if (page := self._page(url)) else {}

    def _page(self, url: str) -> Content | None:
        ends = answers.landings(self._db, self._rows([url])).values()
        return next((answers.load_content(self._db, end.content) for end in ends), None)

    def _rows(self, urls: Collection[str]) -> Collection[UrlRow]:
        return answers.rows_by_id(self._db, map(url_id, urls)).values()


def _paths(urls: set[str]) -> set[str]:
    """The same under each name of the site, and before a redirect that adds a slash."""
    return {url.split("/", 3)[-1].rstrip("/") for url in urls}


def _words(lists: Collection[Links]) -> set[str]:
    """Beside a post's link may stand its age or its count of comments."""
    words = set[str]()
    for each in lists:
        text = "\n".join(each.lines.values()).lower()
        beside = without_links(text) if each.make else ""
        words |= set(_WORD.findall(without_targets(text))) - set(_WORD.findall(beside)) | set(plain_words(beside))
    return words
