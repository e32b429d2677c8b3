"""What a site has shown of the places in its template. Its frame stores that, as entries below all others."""

from collections.abc import Iterable
from enum import IntEnum


class Verdict(IntEnum):
    """Its numbers are stored."""

    ANCHOR = 2  # of a form, by which the lines below it are known
    FIELD = 3  # of a form that does not count among those lines
    OWN = 4  # of a make: it looked like the template's, until a page changed it alone
    RESTING = 5  # it was filled anew once, and has held still since
    FILLED = 6  # anew, when it was last looked at
    FRAME = 7  # it was filled anew in two crawls


class Verdicts:
    def __init__(self, frame: Iterable[int]) -> None:
        marks = [-entry for entry in frame if is_verdict(entry)]
        self._found = {mark & 0xFFFFFFFF: (Verdict(mark >> 32 & 0xFF), mark >> 40) for mark in marks}

    def entries(self) -> set[int]:
        return {-(sweep << 40 | verdict << 32 | place) for place, (verdict, sweep) in self._found.items()}

    def places(self, *verdicts: Verdict) -> set[int]:
        return {place for place, (verdict, _) in self._found.items() if verdict in verdicts}

    def was_filled(self, place: int) -> bool:
        return place in self._found and self._found[place][0] >= Verdict.RESTING

    def note_filled(self, place: int, sweep: int) -> None:
        """An interrupted crawl may find the same twice."""
        is_again = self.was_filled(place) and self._found[place][1] != sweep
        self.note(place, Verdict.FRAME if is_again else Verdict.FILLED, sweep)

    def note(self, place: int, verdict: Verdict | None, sweep: int = 0) -> None:
        """What is frame stays so, since a cache may hold it still for a long time. So does this sweep's finding."""
        known, since = self._found.get(place, (None, 0))
        if known is Verdict.FRAME or (known is Verdict.FILLED and since == sweep):
            return
        if verdict is None:
            self._found.pop(place, None)
        elif verdict is not known or verdict is Verdict.FILLED:
            self._found[place] = verdict, sweep if verdict is Verdict.FILLED else 0


def is_verdict(entry: int) -> bool:
    return -entry >> 32 >= Verdict.ANCHOR
