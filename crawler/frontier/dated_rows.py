"""Pages that differ only in the date or number of their heading: a row of meetings has an end, and a calendar has none.

Such a page is barren at first. Once no URL of its family is left, it is read again and kept. Its stored reason says
which of the two steps it is at, so that `why` can tell, and another run or worker can go on.
"""

from collections.abc import Callable

from crawler.core.model import Content, Omission, Task
from crawler.core.urls import path_of
from crawler.frontier.empty_days import DailyRows, says_nothing_is_on
from crawler.frontier.families import family_of, row_of
from crawler.frontier.figures import is_dated_entry
from crawler.store import waiting
from crawler.store.database import Database

_AWAITS_END = f"{Omission.BARREN}: but for the date in its heading; it is kept once its row of pages has shown an end"
_NUMBERED = _AWAITS_END.replace("date", "number")
_HAS_ENDED = "its row of pages has an end"


def queue_ended_rows(db: Database, crawl: int) -> int:
    if not (dated := waiting.answered_with(db, [_AWAITS_END, _NUMBERED])):
        return 0
    unreached = waiting.unreached(db, {origin for *_, origin in dated})
    # A calendar's days end where its months wait, but the calendar says nothing of a register in the same script.
    groups: dict[str, Callable[[str], int]] = {_AWAITS_END: family_of, _NUMBERED: row_of}
    endless = {reason: set(map(groups[reason], unreached)) for reason in {reason for _, _, reason, _ in dated}}
    ended = [id for id, url, reason, _ in dated if groups[reason](url) not in endless[reason]]
    return waiting.queue_with(db, crawl, _HAS_ENDED, ended)


def is_of_ended_row(task: Task) -> bool:
    return task.reason == _HAS_ENDED


class DatedRows:
    def __init__(self) -> None:
        self._daily = DailyRows()

    def reason_for_barren(self, page: Content, *, is_numbered: bool) -> str:
        """It tells `queue_ended_rows` of a page that may be a meeting's."""
        if not page.is_page or not is_dated_entry(page.title, page.text, path_of(page.url)) or says_nothing_is_on(page):
            return _NUMBERED if is_numbered else Omission.BARREN.value
        self._daily.note(page)
        return Omission.BARREN.value if self._daily.has(page.url) else _AWAITS_END

    def is_daily(self, url: str) -> bool:
        return self._daily.has(url)

    def has_proved_a_calendar(self, task: Task) -> bool:
        """The first days of a calendar were taken for meetings, before a whole week had been seen."""
        return is_of_ended_row(task) and self._daily.has(task.url)
