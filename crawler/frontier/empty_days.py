"""Tells the empty days of a calendar that has an end from a row of meetings, which also differ only in their date."""

import re

from crawler.core.model import Content
from crawler.core.recent import Recent
from crawler.frontier.families import family_of
from crawler.frontier.figures import dates_in_headings, day_of
from crawler.text.folding import fold
from crawler.text.markup import without_links

_DAYS_IN_A_ROW = 7
_LONGEST = 600  # characters, with the links
_MOST_WORDS = 30
_NOTHING_IS_ON = fold(
    r"(?:no|there (?:are|were) no|δεν|καμία|κανένα|neniu\w*|ne estas"
    r"|(?:es \w+ )?keine|aucun|pas d|brak|nie)"
    r"\b(?:[^\w]+\w+){0,2}[^\w]+(?:event|εκδ[ηή]λ[ωώ]σ|γεγον|συμβάν|termine|veranstaltung|événement|wydarze)"
)


def says_nothing_is_on(page: Content) -> bool:
    """Below a date, that is all it says."""
    if len(page.text) > _LONGEST or not dates_in_headings(page.title, page.text):
        return False
    lines = [
        line for line in without_links(page.text).splitlines() if not line.startswith("#") and re.search(r"\w", line)
    ]
    is_short = len(lines) == 1 and len(lines[0].split()) <= _MOST_WORDS
    return is_short and re.match(rf"\W*{_NOTHING_IS_ON}", fold(lines[0])) is not None


class DailyRows:
    """People do not meet each day of the week, so a family with a like page for each is a calendar, in any language."""

    def __init__(self) -> None:
        self._days = Recent[tuple[int, int, int, int], bool](10_000)  # by family, year, month and day
        self._daily = Recent[int, bool](2000)

    def has(self, url: str) -> bool:
        return bool(self._daily.get(family_of(url)))

    def note(self, page: Content) -> None:
        """For a page that says what its siblings say."""
        if not (date := next(filter(None, map(day_of, dates_in_headings(page.title, page.text))), None)):
            return
        family, (year, month, day) = family_of(page.url), date
        self._days.put((family, *date), True)
        run = 0
        for other in range(day - _DAYS_IN_A_ROW + 1, day + _DAYS_IN_A_ROW):
            run = run + 1 if self._days.get((family, year, month, other)) else 0
            if run == _DAYS_IN_A_ROW:
                self._daily.put(family, True)
