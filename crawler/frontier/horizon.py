"""Tells dated pages that software makes for any date, such as a weekly event's or a month's export.

Each has figures of its own, like the records of an archive. But no archive reaches years into the future.
"""

import time

from crawler.core.model import Content
from crawler.core.recent import Recent
from crawler.core.urls import path_of
from crawler.frontier.figures import year_of

YEARS = 2  # before and after this one, in which even such pages are documents


class Horizon:
    def __init__(self) -> None:
        self._year = time.gmtime().tm_year
        self._generated = Recent[int, bool](5000)

    def years_away(self, content: Content) -> int:
        """Negative for the past, and 0 for a page that is near or has no date."""
        year = year_of(content.title, content.text, path_of(content.url)) or self._year
        return year - self._year if abs(year - self._year) > YEARS else 0

    def is_generated(self, family: int, years_away: int) -> bool:
        """Call it for a page with no new words that would count as a record all the same."""
        if years_away > 0:
            self._generated.put(family, True)
        return years_away != 0 and bool(self._generated.get(family))
