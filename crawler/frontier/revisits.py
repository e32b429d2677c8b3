"""When a page that nobody announces as changed is worth another look."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from crawler.core.model import DAY

REVISIT_PART = 3 / 4  # of a budget, at most, so that discovery never stops
_EARLY_PART = 1 / 2  # up to which pages that are not due yet are added
SAME_VISIT = DAY / 2  # a run that follows so soon goes on with the last one's work, and does not repeat it
_WOBBLE = 1024


def is_due(id: int, idle: float, watched: float, changes: int, most: float) -> bool:
    """`idle` seconds since the last check; `changes` seen in `watched` seconds; never later than `most`."""
    # Pages of one crawl come due over the second half of the period, not all in the same week.
    interval = most * (1 - id % _WOBBLE / _WOBBLE / 2)
    if changes:
        # Checking twice as often as it changes lets the estimate rise as well as fall.
        interval = min(interval, max(DAY, watched / changes / 2))
    return not 0 <= idle < interval  # below zero, the clock was set back


def is_retried(idle: float, pause: float | None, missing: float | None) -> bool:
    """For a URL that is linked and answers 404: soon at first, since that may be a slip, and then ever more rarely.

    `pause` lay between its last two checks. If it was a document, it had been `missing` so long at the last.
    """
    if missing is not None:
        return missing < DAY or idle >= missing
    return pause is None or idle >= max(2 * pause, SAME_VISIT)


class Candidate(NamedTuple):
    """A known URL that a budgeted run may check."""

    id: int
    origin: int
    idle: float
    is_due: bool


def choose_revisits(candidates: Iterable[Candidate], budget: int, starts: int) -> list[int]:
    """Those that are due, then others, as far as each kind's part of the budget reaches. 0 is no budget."""
    due, others = list[Candidate](), list[Candidate]()
    for candidate in candidates:
        (due if candidate.is_due else others).append(candidate)
    if not budget:
        return [candidate.id for candidate in due + others]
    chosen = _in_turns(due, int(budget * REVISIT_PART) - min(starts, budget // 4))
    return chosen + _in_turns(others, int(budget * _EARLY_PART) - starts - len(chosen))


def _in_turns(candidates: list[Candidate], most: int) -> list[int]:
    """One from each site in turn, and the longest unchecked first."""
    places, placed = Counter[int](), []
    for candidate in sorted(candidates, key=lambda each: -each.idle) if most > 0 else ():
        places[candidate.origin] += 1
        placed.append((places[candidate.origin], candidate.id))
    placed.sort(key=lambda pair: pair[0])
    return [id for _, id in placed[:most]]
