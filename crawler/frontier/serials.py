"""Tells the entries of a register, such as decisions, which may differ in nothing but their number and date.

A page of another kind names each by its number. A calendar's days and weeks are numbered too, but within a year.
"""

import re
from collections.abc import Callable

from crawler.core.model import Content, Task, Yield
from crawler.core.recent import Recent
from crawler.core.urls import path_of
from crawler.frontier.empty_days import says_nothing_is_on
from crawler.frontier.families import family_of
from crawler.frontier.figures import has_serial
from crawler.text.markup import without_links

_MOST_FINDS = 2000  # of one family in a run, in case software makes a page for any number
_FEWEST_LETTERS = 15  # outside headings and links; a folder or a photo has only its number
_LETTER = re.compile(r"[^\W\d_]")


class Serials:
    def __init__(self, link_text: Callable[[int, int], str]) -> None:
        """`link_text` takes the ids of a page and of its link's target."""
        self._link_text = link_text
        self._finds = Recent[int, int](2000)

    def outcome(self, task: Task, page: Content) -> Yield | None:
        """For a page that would be barren. None if it is no such entry."""
        if not (task.suspect and task.finder and page.is_page) or abs(task.suspect) == (family := family_of(task.url)):
            return None
        if says_nothing_is_on(page):
            return None
        body = "".join(line for line in without_links(page.text).splitlines() if not line.startswith("#"))
        if len(_LETTER.findall(body)) < _FEWEST_LETTERS:
            return None
        name = self._link_text(task.finder, task.id)
        if not (_LETTER.search(name) and has_serial(name, page.title, page.text, path_of(page.url))):
            return None
        self._finds.put(family, finds := (self._finds.get(family) or 0) + 1)
        return Yield.TEXT if finds <= _MOST_FINDS else Yield.FIGURES
