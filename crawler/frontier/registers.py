"""Tells the entries of a register, such as decisions, which may differ in nothing but their number and date.

So do the days of a calendar. But those are listed by pages that have a date themselves, and are numbered within a year.
"""

import re
from collections.abc import Callable, Collection

from crawler.core.model import Content, Task, Yield
from crawler.core.recent import Recent
from crawler.core.urls import path_of
from crawler.frontier.empty_days import says_nothing_is_on
from crawler.frontier.families import family_of, row_of
from crawler.frontier.figures import dates_in_headings, has_serial, numbers_in_headings, path_has_year
from crawler.frontier.junk import is_listing
from crawler.store import answers, waiting
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.text.markup import without_links

_MOST_FINDS = 2000  # of one family in a run, in case software makes a page for any number
_FEWEST_LETTERS = 15  # outside headings and links; a folder or a photo has only its number
_LETTER = re.compile(r"[^\W\d_]")


class Registers:
    def __init__(self, db: Database, is_daily: Callable[[str], bool]) -> None:
        """`is_daily` tells by a URL whether its family has shown a like page for each day."""
        self._db, self._is_daily = db, is_daily
        self._dated = Recent[int, bool](10_000)  # by URL id
        self._headings = Recent[int, int](10_000)  # the first URL of a family to show these numbers
        self._finds = Recent[int, int](2000)

    def note_barren(self, task: Task, page: Content) -> None:
        """Its text may not be stored, and it may list others."""
        self._dated.put(task.id, bool(dates_in_headings(page.title, page.text)))

    def is_numbered(self, task: Task, page: Content) -> bool:
        """It is like an entry whose number is no date, whatever lists it."""
        is_dated = numbers_in_headings(page.title, page.text) == dates_in_headings(page.title, page.text)
        return page.is_page and not (is_dated or is_listing(page.text)) and self._is_like_an_entry(task, page)

    def outcome(self, task: Task, page: Content, links: Collection[str]) -> Yield | None:
        """For a page that would be barren. None if it is no such entry."""
        if not (task.finder and page.is_page and self._is_like_an_entry(task, page)):
            return None
        finder, family = answers.url_row(self._db, task.finder), family_of(task.url)
        if finder is None or not _can_list(finder.url, task, page, links):
            return None
        if self._may_be_calendar(finder, task):
            name = waiting.link_text(self._db, finder.id, task.id)
            if not has_serial(name, page.title, page.text):
                return None
        self._finds.put(family, finds := (self._finds.get(family) or 0) + 1)
        return Yield.TEXT if finds <= _MOST_FINDS else Yield.FIGURES

    def _may_be_calendar(self, finder: UrlRow, task: Task) -> bool:
        if path_has_year(path_of(finder.url)):
            return True
        if (is_dated := self._dated.get(finder.id)) is not None:
            return is_dated
        if stored := answers.load_content(self._db, finder.content):
            return bool(dates_in_headings(stored.title, stored.text))
        return task.checked is not None or task.waits_with is not None  # an earlier crawl knew, and had its doubts

    def _is_like_an_entry(self, task: Task, page: Content) -> bool:
        """It says something, under a heading that has numbers of its own."""
        if not (numbers := numbers_in_headings(page.title, page.text)) or self._is_daily(task.url):
            return False
        first = self._headings.get(mark := hash((family_of(task.url), *numbers))) or task.id
        self._headings.put(mark, first)
        body = "".join(line for line in without_links(page.text).splitlines() if not line.startswith(("#", "|")))
        return first == task.id and len(_LETTER.findall(body)) >= _FEWEST_LETTERS and not says_nothing_is_on(page)


def _can_list(finder: str, task: Task, page: Content, links: Collection[str]) -> bool:
    """One script may serve a list and its entries, but then these lead no further, as a pager's pages do."""
    if family_of(finder) != family_of(task.url):
        return bool(task.suspect)  # what a document lists is judged by its text
    row, base = row_of(task.url), f"{task.url.partition('?')[0]}?"
    leads_on = any(link != task.url and link.startswith(base) and row_of(link) == row for link in links)
    return row_of(finder) != row and not leads_on and not is_listing(page.text)
