"""What has become of one document, given what its URLs show now."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from crawler.changes.compare import Difference
from crawler.changes.whereabouts import Whereabouts
from crawler.core.model import Change, State
from crawler.store.answers import UrlRow


@dataclass(frozen=True, slots=True)
class Ties:
    """The ids of the document's URLs that are settled with it, and of those that are no longer its."""

    staying: set[int]
    leaving: set[int]


def choose_homes(
    own: UrlRow | None,
    serving: Sequence[UrlRow],
    differences: Mapping[int, Difference],
    best: Callable[[Sequence[UrlRow]], UrlRow],
    alike: Callable[[Sequence[UrlRow]], list[list[UrlRow]]],
) -> list[UrlRow]:
    """The URLs at which the document lives on. It follows an edit of any of its copies, but not another page."""

    def is_edit(row: UrlRow) -> bool:
        difference = differences[row.id]
        return difference.resembles or (difference.same_title and own is not None and row.id == own.id)

    unchanged = [row for row in serving if differences[row.id].change != Change.CHANGED]
    changed = [row for row in serving if differences[row.id].change == Change.CHANGED]
    leads = list(filter(is_edit, changed)) if unchanged else changed
    if not leads and not any(row.outdated for row in unchanged):
        return unchanged
    leads, among = (leads, changed) if leads else (unchanged, unchanged)  # a new extractor may tell copies apart
    lead = own if own and own in leads else best(leads)
    return next(group for group in alike(among) if lead in group)


def why_gone(place: Whereabouts, lately: float) -> str | None:
    """For a document without a home.

    It needs evidence at its own URL, and no other URL that served it `lately` and is merely out of reach.
    """
    for id, end in () if place.is_excluded else place.ends.items():
        is_silent = not (end.serves or end.is_empty)
        if is_silent and (id == place.document.url_id or (end.state == State.FAILED and (end.checked or 0) > lately)):
            return None
    own = place.own_end
    if own and own.serves:
        return f"its URL {'now shows' if own.id == place.document.url_id else 'leads to'} another document: {own.url}"
    return (own and own.reason) or "no URL shows it"


def ties_of(place: Whereabouts, homes: Sequence[UrlRow]) -> Ties:
    kept = {row.id for row in homes}
    silent = {id for id, end in place.ends.items() if not (end.serves or end.is_empty)}
    staying = kept | silent | {id for id, end in place.ends.items() if end.id in kept}
    if not homes:
        staying.add(place.document.url_id)
    # A redirect to what has not answered yet stays unsettled, since it will look no different once that does.
    waiting = {id for id in silent if place.ends[id].id != id}
    return Ties(staying - waiting, place.ends.keys() - staying)
