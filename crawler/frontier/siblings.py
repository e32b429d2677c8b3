"""Pages of one family that have the same wording: are they records, or one page over and over?"""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto

from crawler.frontier.figures import Statement

_TO_BE_CONSTANT = 3  # pages with the same figures, before those count as part of the template
_USUAL_SHARE = 2 / 3
_MOST_REMEMBERED = 2000
_CHECKED_AT = (1, 32)  # the records that are asked for twice


class Likeness(Enum):
    SAME = auto()  # it says what all the others say
    RECORD = auto()  # the others differ, and none has said just this
    EQUAL_RECORD = auto()  # the others differ, and one has said just this


@dataclass(slots=True)
class Siblings:
    _seen: set[int] = field(default_factory=set)
    _usual: dict[bool, tuple[Statement, int]] = field(default_factory=dict)  # with figures, and without
    _varied: set[bool] = field(default_factory=set)
    _wordings: Counter[int] = field(default_factory=Counter)  # of dated pages without figures
    _with_figures: Counter[int] = field(default_factory=Counter)  # records, by wording
    _guesses: int = 0
    _moving: set[int] = field(default_factory=set)  # places of figures that differ between two requests
    _records: int = 0
    _checks: int = 0

    def wants_second_reading(self, statement: Statement) -> bool:
        """A visitor counter would make a record of every empty page."""
        return self._is_check_due and bool(statement.figures) and hash(self._steady(statement)) not in self._seen

    def note_second_reading(self, first: Statement, second: Statement) -> None:
        """Until one is back, the pages that come meanwhile are read twice too."""
        self._checks += self._is_check_due
        if len(first.figures) == len(second.figures) and first.figures != second.figures:
            self._moving |= {place for place, figure in enumerate(first.figures) if figure != second.figures[place]}
            self._usual, self._varied = {}, set()

    def compare(self, statement: Statement, *, is_dated: bool = False) -> Likeness:
        statement = self._steady(statement)
        has_figures = bool(statement.figures)
        usual, count = self._usual.get(has_figures, (statement, 0))
        self._usual[has_figures] = usual, count + 1
        if statement != usual:
            self._varied.add(has_figures)
        if statement.is_guess and self._is_coincidence(statement):
            return Likeness.RECORD
        if is_dated and not has_figures and self._is_commonest(statement.words):
            return Likeness.SAME
        if has_figures not in self._varied and (not has_figures or count >= _TO_BE_CONSTANT):
            return Likeness.SAME
        if hash(statement) in self._seen:
            return Likeness.EQUAL_RECORD
        self._records += 1
        if len(self._seen) < _MOST_REMEMBERED:
            self._seen.add(hash(statement))
            self._with_figures[statement.words] += has_figures
        return Likeness.RECORD

    def differ_in(self, statement: Statement) -> bool:
        return bool(self._steady(statement).figures) in self._varied

    def _is_coincidence(self, statement: Statement) -> bool:
        """Where others state a figure of their own in these words, office 12 may well be at `?id=12`."""
        self._guesses += 1
        return self._guesses <= _TO_BE_CONSTANT or self._with_figures[statement.words] > 1

    def _is_commonest(self, words: int) -> bool:
        """A yearly event does not make records of the empty months around it."""
        if words in self._wordings or len(self._wordings) < _MOST_REMEMBERED:
            self._wordings[words] += 1
        return self._wordings[words] > max(_TO_BE_CONSTANT, self._wordings.total() * _USUAL_SHARE)

    @property
    def _is_check_due(self) -> bool:
        return self._checks < len(_CHECKED_AT) and self._records >= _CHECKED_AT[self._checks]

    def _steady(self, statement: Statement) -> Statement:
        figures = tuple(figure for place, figure in enumerate(statement.figures) if place not in self._moving)
        return statement._replace(figures=figures)
