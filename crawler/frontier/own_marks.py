"""What keeps a page that says just what its siblings say: something in it was made for it by someone.

Endless spaces count, combine a few names, and list the same things over and over.
"""

import re
from urllib.parse import unquote

from crawler.core.model import Content
from crawler.core.recent import Recent
from crawler.core.urls import host_of, path_of
from crawler.frontier.families import area_of, family_of, row_of
from crawler.frontier.figures import names_in, numbers_in_headings
from crawler.text.markup import link_targets
from crawler.text.numbers import plain_words

_LINK = re.compile(r"\[([^\[\]]*)\]\(([^)\s]*)\)")  # its text and its target
_FEWEST_LISTED = 3
_LONG_NUMBER = re.compile(r"\d{4,}")


class OwnMarks:
    def __init__(self) -> None:
        self._seen = Recent[int, bool](20_000)
        self._steady = Recent[int, bool](2000)  # by family: whether a second reading had the same links
        self._first_readings = Recent[str, list[str]](100)

    def has_own_name(self, page: Content) -> bool:
        """Its title has a name from its URL that is new to the area."""
        return self._note(area_of(page.url), names_in(page.title, path_of(page.url)))

    def has_own_list(self, page: Content) -> bool:
        """Under a number of its own it lists things as no sibling has, as a term does its courses."""
        if not (numbers := numbers_in_headings(page.title, page.text)):
            return False
        row, family = row_of(page.url), family_of(page.url)
        named = ((plain_words(text), link) for text, link in _LINK.findall(page.text))
        listed = {" ".join(words) for words, link in named if words and row_of(link) != row}
        is_new = self._note(family, [repr((page.title, numbers))]) & self._note(family, [repr(sorted(listed))])
        return is_new and len(listed) >= _FEWEST_LISTED

    def has_own_link(self, page: Content) -> bool | None:
        """To another site, as a lecture has to its recording. None if the page must be read once more."""
        if not (links := _links_away(page)):
            return False
        family = family_of(page.url)
        if (first := self._first_readings.get(page.url)) is not None:
            self._steady.put(family, first == links)  # an advertisement's link differs at each request
            return first == links
        if self._steady.get(family) is False or not self._note(family, links):
            return False
        if self._steady.get(family) is None:
            self._first_readings.put(page.url, links)
            return None
        return True

    def _note(self, group: int, traits: list[str]) -> bool:
        """Returns whether one is new to the group."""
        marks = [hash((group, trait)) for trait in traits]
        is_new = not all(map(self._seen.get, marks))
        for mark in marks:
            self._seen.put(mark, True)
        return is_new


def _links_away(page: Content) -> list[str]:
    """Without those that software makes from the page's address or date, to share or export it."""
    host = host_of(page.url).removeprefix("www.")
    if not (away := [link for link in link_targets(page.text) if host not in link]):
        return []
    numbers = _LONG_NUMBER.findall(unquote(path_of(page.url)))
    return [link for link in away if not any(number in link.partition("?")[2] for number in numbers)]
