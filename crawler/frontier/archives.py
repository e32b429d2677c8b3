"""Tells an archive that repeats another page by page, as a sole author's does the blog's."""

from collections.abc import Collection
from enum import Enum, auto

from crawler.core.model import Content
from crawler.core.recent import Recent
from crawler.frontier.junk import entries_of
from crawler.frontier.link_kinds import pager_place


class Showing(Enum):
    """What a later page shows of its archive."""

    ITS_OWN = auto()  # it is worth paging
    NOTHING_YET = auto()
    A_COPY = auto()


class Archives:
    def __init__(self) -> None:
        self._firsts = Recent[int, str](2000)  # the first archive to show each page of entries
        self._repeats = Recent[tuple[str, str, bool], bool](2000)  # an archive, another, and whether at the last page

    def note(self, page: Content, links: Collection[str], *, is_new: bool) -> Showing:
        """A copy shares a page and its last page with another: one that lacks a few old posts differs at its end."""
        if not ((place := pager_place(page.url)) and (entries := entries_of(page))):
            return Showing.ITS_OWN
        archive, number = place
        last = max((other[1] for other in map(pager_place, links) if other and other[0] == archive), default=0)
        if last == number + 1:  # a bare "Next" tells no length
            return Showing.NOTHING_YET
        is_last = last <= number
        mark = hash((number, max(last, number), entries))
        self._firsts.put(mark, first := self._firsts.get(mark) or archive)
        if first != archive and is_new:
            self._repeats.put((archive, first, is_last), True)
            if self._repeats.get((archive, first, not is_last)):
                return Showing.A_COPY
        return Showing.NOTHING_YET if first != archive or is_last else Showing.ITS_OWN
