"""Counts what a crawl finds in each place of a site's template, on the pages that it knew.

Behind a cache, what the template fills in holds still from one request to the next, like a page's own line. But it is
replaced on most pages at once, where an editor works on one or a few.
"""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from crawler.changes.places import Line, by_place, is_by_anchor
from crawler.text.lines import shares_most_words
from crawler.text.numbers import wording
from crawler.text.passing import names_a_day, names_a_recent_day

MOST_EDITED = 4  # pages, that count as a few on any site
_FEWEST_PAGES = 3
_STEADY = 0.75  # of the pages that have a form, for it to be steady
_MEANT = re.compile(  # a phone number, opening hours, an address to write to, a price, a file
    r"""\+\d\d | \b\d{3}[ -]\d{3} | \b[2-9]\d{9}\b | \d[:.]\d\d\ ?[-\u2013]\ ?\d\d?[:.]\d\d | \((?:tel|mailto):
      | (?<![\w:./-])\d\d?\ ?(?:[ap]m\ ?)?[-\u2013]\ ?\d\d?(?:[ap]m)?(?![\w°/-])
      | [€$£] | \b(?:e[uŭ]r(?:os?|ojn?)?|ευρώ)\b | \.(?:pdf|docx?|xlsx?|odt)\)""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]+")


class Revisit(NamedTuple):
    """A page that was read again."""

    id: int  # of its new content
    old: list[Line]
    new: list[Line]
    language: str | None
    is_start: bool
    is_edited: bool  # in its content, which renews its cache and its "last updated"
    weight: float = 1  # the pages that it stands for


@dataclass(slots=True)
class Tally:
    """What became of one place."""

    box: str
    still: float = 0  # pages
    moves: list[tuple[str, str]] = field(default_factory=list)  # old and new lines, on pages that were not edited
    languages: defaultdict[str | None, float] = field(default_factory=lambda: defaultdict(float))  # pages
    forms: set[int] = field(default_factory=set)
    stamps: set[int] = field(default_factory=set)
    at_start: str | None = None  # the line that the start page has kept
    move_at_start: tuple[str, str] | None = None
    further: list[tuple[str, str]] = field(default_factory=list)  # the start page's move, though it has news or a gap

    def add(self, old: Line | None, new: Line | None, page: Revisit) -> None:
        if old and new:
            self.languages[page.language] += page.weight
            self.forms.update((old.form, new.form))
            self.stamps.update(filter(None, (old.stamp, new.stamp)))
        if old and new and old.text == new.text:
            self.still += page.weight
            self.at_start = old.text if page.is_start else self.at_start
            return
        move = old.text if old else "", new.text if new else ""
        self.move_at_start = move if page.is_start else self.move_at_start
        if old and new and not page.is_edited:
            self.moves.append(move)
        elif page.is_start:
            self.further.append(move)

    @property
    def has_moved_at_start(self) -> bool:
        return self.move_at_start is not None

    @property
    def is_numeric(self) -> bool:
        """Only numbers have moved, on most pages."""
        return 2 * sum(wording(old) == wording(new) for old, new in self.moves) > len(self.moves)

    def is_akin_to(self, at_start: tuple[str, str]) -> bool:
        """Other pages have half the words of one of these lines. A notice may stand where a course has its teacher."""
        others = list(self.moves)
        if self.move_at_start in others:
            others.remove(self.move_at_start)
        known = {word for move in others for line in move for word in _WORD.findall(line)}
        lines = (set(_WORD.findall(line)) for line in at_start if line)
        return any(2 * len(words & known) >= len(words) for words in lines)

    @property
    def is_dealt_to_start(self) -> bool:
        """The start page has kept its line by chance, since other pages have got that one."""
        return any(new == self.at_start for _, new in self.moves)

    def has_turned(self, *, before: bool, is_stamp: bool) -> bool:
        """One line in place of one other is an edit of the frame. Two servers swap names on only half of the pages."""
        replaced, moves = len(self.moves) + len(self.further), {*self.moves, *self.further}
        if replaced < _FEWEST_PAGES - (is_stamp or (before and self.has_moved_at_start)):
            return False
        if before or any((new, old) in moves for old, new in moves):
            is_most = 3 * replaced > self.still or (before and self.has_moved_at_start)
        else:
            is_most = replaced > self.still and len(moves) > 1
        return is_most and 2 * self._meant(moves) <= len(moves)

    def _meant(self, moves: set[tuple[str, str]]) -> int:
        """A template keeps the same words of its line on all pages. An editor keeps each page's own."""
        kept = {move: frozenset(move[0].split()).intersection(move[1].split()) for move in moves}
        pages = Counter(kept.values())
        return sum(self._is_meant(*move) or (pages[kept[move]] == 1 and shares_most_words(*move)) for move in moves)

    def _is_meant(self, old: str, new: str) -> bool:
        """Such a line is edited on all pages at once, and a deadline is put off."""
        is_dated = not self.stamps and names_a_day(new) and wording(old) == wording(new)
        return bool(_MEANT.search(new)) or (is_dated and not names_a_recent_day(new, time.time()))


def steady_forms(revisits: Iterable[Revisit]) -> dict[int, bool]:
    """Those that several pages have, and keep. The start page's are anchors; the others may come and go with a page."""
    having, keeping, at_start = Counter[int](), Counter[int](), set[int]()
    for page in revisits:
        old, new = ({line.form for line in side if line.form} for side in (page.old, page.new))
        having.update(old | new)
        keeping.update(old & new)
        at_start.update(old & new if page.is_start else ())
    return {form: form in at_start for form, n in keeping.items() if n >= max(_FEWEST_PAGES, _STEADY * having[form])}


def tallies_of(revisits: Iterable[Revisit], steady: Mapping[int, bool]) -> dict[int, Tally]:
    """A line may be too short to be read in one of the start page's versions."""
    tallies: dict[int, Tally] = {}
    for page in revisits:
        old, new = by_place(page.old, steady), by_place(page.new, steady)
        for place in old.keys() | new.keys() if page.is_start else old.keys() & new.keys():
            if place not in tallies:
                tallies[place] = Tally((new.get(place) or old[place]).box)
            tallies[place].add(old.get(place), new.get(place), page)
    return tallies


def of_the_template(
    turned: Collection[int], tallies: Mapping[int, Tally], revisits: Sequence[Revisit], *, is_whole: bool
) -> set[int]:
    """Those of the places that most pages have, and that moved on the start page too, which has no course's room.

    A crawl that is not of the whole site picks the edited pages, so it may conclude nothing further.
    """
    pages = defaultdict[str | None, float](float)
    for page in revisits:
        pages[page.language] += page.weight
    common = {place for place in turned if any(2 * n > pages[key] for key, n in tallies[place].languages.items())}
    loose = [(each, move) for place, each in tallies.items() if is_by_anchor(place) and (move := each.move_at_start)]

    def is_at_start(place: int) -> bool:
        tally = tallies[place]
        if (is_whole and tally.is_dealt_to_start) or (tally.has_moved_at_start and not is_by_anchor(place)):
            return True
        # Beside a subtitle that the start page lacks, the same line has another position.
        moves = (move for each, move in loose if each is tally or (is_whole and each.box == tally.box))
        return is_by_anchor(place) and any(map(tally.is_akin_to, moves))

    found = set(filter(is_at_start, common))
    languages = {page.language for page in revisits if page.is_start}
    translated = {place for place in common if is_whole and languages.isdisjoint(tallies[place].languages)}
    return found | _counterparts(translated, found - translated, tallies)


def _counterparts(translated: set[int], found: set[int], tallies: Mapping[int, Tally]) -> set[int]:
    """Another language's template fills as many places of each kind. Of more, it is not plain which are an editor's."""

    def kind(place: int) -> tuple[bool, bool]:
        return is_by_anchor(place), tallies[place].is_numeric

    known = Counter(map(kind, found))
    counts = Counter((language, kind(place)) for place in translated for language in tallies[place].languages)
    return {
        place
        for place in translated
        if any(counts[language, kind(place)] <= known[kind(place)] for language in tallies[place].languages)
    }
