"""Tells endless URL spaces by what they yield, and bounds what one crawl spends on them.

A page is barren if it says nothing, and leads to no document, that its family had not shown already. A URL that
only barren pages link to is suspect. Suspects wait once their group has had too many barren pages in a row; a
document behind one of them clears the groups on the way to it. Nothing here closes a URL for good.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from crawler.core.model import Content, Yield
from crawler.core.recent import Recent
from crawler.core.urls import origin_of, path_of
from crawler.frontier.families import area_of, family_of, groups_of, row_of, subtree_of
from crawler.frontier.figures import Statement, is_of_a_date, statement_of
from crawler.frontier.horizon import Horizon
from crawler.frontier.junk import is_listing
from crawler.frontier.novelty import Novelty
from crawler.frontier.own_marks import OwnMarks
from crawler.frontier.rotation import Rotation
from crawler.frontier.rows import Rows
from crawler.frontier.selections import Counts, Selections
from crawler.frontier.siblings import Likeness, Siblings

PATIENCE = 48  # barren pages in a row, of a family whose pages lead to each other
LISTED_PATIENCE = 144  # the same where other pages list them, and for a whole top directory
FURTHER = 16  # the same in a later crawl, for a group that has had to wait before
_MOST_EARNED = 500  # each document behind a group adds one page to its patience
_RECORD_WEIGHT = 1 / 20  # of a barren page, for one that has new figures and no new words
_GROWING_PATH_WEIGHT = 16
_MOST_NEWCOMERS = 4  # families or rows that are still tried in a group whose patience is spent
_MOST_EQUAL_RECORDS = 2000  # that count as finds in one family
_REPEAT_WEIGHT = 40  # of such a record, for one that is nothing but another over again
_MOST_LINKS_COMPARED = 50


class Past(Enum):
    """What earlier crawls tell of a page."""

    NONE = auto()
    BARREN = auto()  # it was, or it is the next of a group that had to wait
    SAME_WORDING = auto()  # it is such a next page, and they met its wording on the site


class Verdict(NamedTuple):
    outcome: Yield
    suspect: int | None  # for its links: the page's family, negated if the page was suspect too
    says_nothing: bool = False
    is_record: bool = False  # it has the wording of its siblings, and they differ in what they state
    is_combination: bool = False  # of known filters, and it lists known things
    counts_in: str | None = None  # the wording in which it says how many things it lists


class _Comparison(NamedTuple):
    likeness: Likeness | None
    is_record: bool = False
    has_double: bool = False
    is_combination: bool = False


_UNCOMPARED = _Comparison(None)


@dataclass(slots=True)
class _Tally:
    waited_before: bool
    has_waiting: bool
    run: float = 0
    finds: int = 0
    equal_records: int = 0
    newcomers: set[int] = field(default_factory=set)

    def is_spent(self, patience: int) -> bool:
        return self.run >= (FURTHER if self.waited_before else patience + min(self.finds, _MOST_EARNED))


class Traps:
    def __init__(
        self, with_own_text: Callable[[list[int]], list[int]], has_waited: Callable[[int], bool], counts: Counts = tuple
    ) -> None:
        """`with_own_text` picks, from URL ids, those of documents. The others know the earlier crawls."""
        self._has_waited = has_waited
        self._novelty = Novelty(with_own_text)
        self._horizon, self._selections, self._rotation = Horizon(), Selections(counts), Rotation()
        self._rows, self._marks = Rows(), OwnMarks()
        self._tallies = Recent[int, _Tally](5000)
        self._runs = Recent[int, _Tally](5000)  # of families and areas, which the rows that wait must not crowd out
        self._with_files = Recent[int, bool](5000)  # families
        self._selective = Recent[int, bool](10_000)  # families; filters in the path make one of each page
        self._siblings = Recent[tuple[int, bool], Siblings](200)
        self._first_readings = Recent[str, Statement](100)

    def judge(
        self, content: Content, suspect: int | None, links: Iterable[str] = (), *, past: Past = Past.NONE
    ) -> Verdict | None:
        """None if the page must be read once more."""
        if not content.is_page:
            return self._judge_file(content, suspect)
        steady = self._rotation.steady(content, family := family_of(content.url), was_barren=past is not Past.NONE)
        is_known = past is Past.SAME_WORDING
        verdict = self._judge_page(steady, family, suspect, links, is_known=is_known) if steady else None
        if verdict and verdict.suspect is None:
            self._rows.note_fruitful(content.url)
        return verdict

    def _judge_page(
        self, content: Content, family: int, suspect: int | None, links: Iterable[str], *, is_known: bool
    ) -> Verdict | None:
        url = content.url
        selects = (count := self._selections.count_in(content)) is not None
        kin = hash((area_of(url), count)) if selects else family  # those whose shape it is compared with
        doubted = selects or bool(suspect)
        repeats_a_parent = bool(self._novelty.copies_above(content))
        is_old = repeats_a_parent or is_known
        if self._first_readings.get(url) is None:
            self._novelty.note_page(content, kin)
            if not is_old and self._novelty.has_new_text(content, family, doubted=doubted, is_selection=selects):
                return Verdict(Yield.TEXT, None)
        chained = _is_chained(url, family, suspect, links)
        comparison = self._compare(content, family, chained=chained) if doubted or chained else _UNCOMPARED
        if comparison is None:
            return None
        if comparison.likeness is Likeness.SAME and not (is_old or selects):
            if (has_own_link := self._marks.has_own_link(content)) is None:
                return None
            comparison = _Comparison(Likeness.RECORD) if has_own_link else comparison
        if self._is_generated(content, family, comparison, suspect):
            return Verdict(Yield.NOTHING, suspicion(url, Yield.NOTHING, suspect), says_nothing=True)
        # A listing's figures are those of its entries, so only these can make a find of it.
        if not (chained or repeats_a_parent or is_listing(content.text)) and self._is_find(content, comparison, links):
            return Verdict(Yield.TEXT, None, is_record=comparison.is_record)
        outcome = Yield.FIGURES if comparison.likeness is Likeness.RECORD else Yield.NOTHING
        if not repeats_a_parent and self._novelty.shows_further_documents(content, family, is_selection=selects):
            outcome = Yield.LINKS
        says_nothing = self._says_nothing(content, kin, comparison, is_old=is_old)
        is_record, is_combination = comparison.is_record and not selects, comparison.is_combination
        return Verdict(outcome, suspicion(url, outcome, suspect), says_nothing, is_record, is_combination, count)

    def _is_generated(self, content: Content, family: int, comparison: _Comparison, suspect: int | None) -> bool:
        is_stated = suspect is not None and comparison.likeness is not Likeness.SAME
        if is_generated := is_stated and self._horizon.is_generated(family, self._horizon.years_away(content)):
            for tally in (self._tally(family), self._tally(row_of(content.url)), *self._side(content.url)):
                tally.finds = 0  # its records have earned it no patience
        return is_generated

    def _says_nothing(self, content: Content, kin: int, comparison: _Comparison, *, is_old: bool) -> bool:
        if comparison.likeness is not Likeness.SAME:
            return False
        # A listing may have shown all of a short post, so it takes a page that is just like it.
        if is_old or self._novelty.has_siblings_shape(content, kin):
            return True
        is_own = self._marks.has_own_list(content)
        is_own |= comparison.has_double and self._marks.has_own_name(content)
        return comparison.has_double and not (is_own and not self.has_waited_before(content.url))

    def _judge_file(self, content: Content, suspect: int | None) -> Verdict:
        family = family_of(content.url)
        away = self._horizon.years_away(content) if suspect else 0
        repeats = away and not self._novelty.has_new_text(content, family, doubted=True)
        if repeats and self._horizon.is_generated(family, away):
            return Verdict(Yield.NOTHING, None, says_nothing=True)
        self._with_files.put(family, True)
        return Verdict(Yield.TEXT, None)

    def _compare(self, content: Content, family: int, *, chained: bool) -> _Comparison | None:
        """None if the page must be read once more."""
        may_select = (chained and "?" in content.url) or is_listing(content.text) or self._selections.count_in(content)
        only_counts = bool(may_select) and self._selections.only_counts(content)
        if only_counts:
            self._selective.put(family, True)
            return _Comparison(
                Likeness.SAME, has_double=True, is_combination=self._selections.only_combines(content.url)
            )
        statement = statement_of(content.title, content.text, path_of(content.url), chained=chained)
        is_dated = chained and is_of_a_date(content.title, content.text, path_of(content.url))
        key = row_of(content.url) if is_dated else family, chained  # a day is like no month
        if (siblings := self._siblings.get(key)) is None:
            self._siblings.put(key, siblings := Siblings())
        if first := self._first_readings.get(content.url):
            siblings.note_second_reading(first, statement)
        elif siblings.wants_second_reading(statement):
            self._first_readings.put(content.url, statement)
            return None
        has_double = self._novelty.was_stated(content, statement.words)
        likeness = siblings.compare(statement, is_dated=is_dated)
        is_record = likeness is not Likeness.SAME and only_counts is not None and siblings.differ_in(statement)
        return _Comparison(likeness, is_record, has_double)

    def count_barren(self, url: str, outcome: Yield, content: Content | None = None) -> None:
        """For the first visit of a suspect that gave nothing, or a dead link."""
        weight = _RECORD_WEIGHT if outcome == Yield.FIGURES else 1
        row, family, area, *subtrees = map(self._tally, groups := groups_of(url))
        self._runs.put(groups[1], family)
        self._runs.put(groups[2], area)
        for tally in (row, family, area, *self._side(url), *(each for each in subtrees if each.waited_before)):
            tally.run += weight
        # One copy above is an index that moved; two are a growing path. The site's root is too much to hold back.
        if content and len(copies := self._novelty.copies_above(content)) > 1:
            self._tally(subtree_of(copies[copies[0] == origin_of(url)])).run += _GROWING_PATH_WEIGHT

    def has_waited_before(self, url: str) -> bool:
        return any(self._tally(group).waited_before for group in groups_of(url))

    def has_waiting(self, url: str) -> bool:
        return any(self._tally(group).has_waiting for group in groups_of(url))

    def clear(self, url: str) -> list[int]:
        """A document was found at or behind the URL. Returns the groups whose waiting URLs may go on."""
        waiting = [group for group in groups_of(url) if self._tally(group).has_waiting]
        for tally in (*map(self._tally, groups_of(url)), *self._side(url)):
            tally.run, tally.finds, tally.has_waiting, tally.waited_before = 0, tally.finds + 1, False, False
        self._rows.note_fruitful(url)
        return waiting

    def group_to_wait_with(self, url: str, suspect: int) -> int | None:
        """None if the suspect is still worth a request in this crawl."""
        row, family, area, *subtrees = groups_of(url)
        patience = PATIENCE if suspect == -family else LISTED_PATIENCE
        patiences = {row: patience, family: patience}
        is_remote = suspect < 0 or self._selective.get(suspect)
        if abs(suspect) != family:
            self._rows.note_listed(url)
        if side := self._side(url):
            if side[0].is_spent(patience):
                return self._hold(row)
            patiences = {}
        elif self._is_newcomer(row, family):  # one script may serve a gallery and the minutes
            patiences = {row: PATIENCE}
        elif is_remote and not self._with_files.get(family):  # empty folders around a file say nothing of it
            patiences |= {family: PATIENCE} if self._is_newcomer(family, area) else {area: LISTED_PATIENCE}
        patiences |= dict.fromkeys(subtrees, PATIENCE)
        return next((self._hold(group) for group, most in patiences.items() if self._tally(group).is_spent(most)), None)

    def make_wait(self, url: str) -> int:
        """Whatever its family has shown. Returns the group."""
        return self._hold(family_of(url))

    def _hold(self, group: int) -> int:
        self._tally(group).has_waiting = True
        return group

    def _side(self, url: str) -> list[_Tally]:
        """The tally of its side of a row that has led to documents, or none."""
        if (side := self._rows.proven_side(url)) is None:
            return []
        if (tally := self._tallies.get(side)) is None:
            self._tallies.put(side, tally := _Tally(self._tally(row_of(url)).waited_before, has_waiting=False))
        return [tally]

    def _is_newcomer(self, member: int, group: int) -> bool:
        """A family in an area, or a row in a family. An archive's issues may all be read, and no download yet."""
        tally = self._tally(group)
        has_room = not tally.waited_before and len(tally.newcomers) < _MOST_NEWCOMERS
        if has_room and tally.is_spent(LISTED_PATIENCE) and self._tally(member).run < FURTHER:
            tally.newcomers.add(member)
        return member in tally.newcomers and tally.is_spent(LISTED_PATIENCE)

    def _is_find(self, content: Content, comparison: _Comparison, links: Iterable[str]) -> bool:
        """A record that another kind of page lists is a document like any other."""
        if comparison.likeness is not Likeness.EQUAL_RECORD:
            return comparison.likeness is Likeness.RECORD
        # Between siblings, only a title tells it from a pager's last page under any higher number.
        is_chained = _is_chained(content.url, family := family_of(content.url), None, links)
        is_repeat = self._novelty.was_shown(family, content.title if is_chained else content.fingerprint)
        (tally := self._tally(family)).equal_records += _REPEAT_WEIGHT if is_repeat else 1
        return tally.equal_records <= _MOST_EQUAL_RECORDS

    def _tally(self, group: int) -> _Tally:
        if (tally := self._runs.get(group) or self._tallies.get(group)) is None:
            waited = self._has_waited(group)
            self._tallies.put(group, tally := _Tally(waited, waited))
        return tally


def suspicion(url: str, outcome: Yield, suspect: int | None) -> int | None:
    """The `suspect` of a page's links."""
    if outcome in (Yield.TEXT, Yield.LINKS):
        return None
    return family_of(url) if suspect is None else -family_of(url)


def _is_chained(url: str, family: int, suspect: int | None, links: Iterable[str]) -> bool:
    """Whether a sibling led to the page, or it leads to one."""
    if suspect:
        return abs(suspect) == family
    home, slashes = f"{origin_of(url)}/", url.partition("?")[0].count("/")
    alike = [link for link in links if link.startswith(home) and link.partition("?")[0].count("/") == slashes]
    alike.sort(key=lambda link: abs(len(link) - len(url)))
    return any(family_of(link) == family for link in alike[:_MOST_LINKS_COMPARED])
