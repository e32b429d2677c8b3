"""Which places of one site's pages its template fills by itself, and which are each page's own and must be watched."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from crawler.changes.link_lists import LinkLists
from crawler.changes.lone_edits import LoneEdit, lone_edits
from crawler.changes.places import Line, Links, by_place, is_by_anchor, lines_around, lists_in, make_of, place_of
from crawler.changes.turnover import MOST_EDITED, Revisit, Tally, of_the_template, steady_forms, tallies_of
from crawler.changes.verdicts import Verdict, Verdicts
from crawler.core.model import Content
from crawler.formats.html.frame import TOO_FEW_PAGES
from crawler.formats.html.unframing import without_lines

_DIGITS = re.compile(r"\d+")


class Reread(NamedTuple):
    old: Content
    new: Content
    is_start: bool
    weight: float = 1  # the pages that it stands for


@dataclass(slots=True)
class _ListTally:
    make: int | None = None
    still: float = 0  # pages
    followed: int = 0  # a new or a deleted post
    redealt: int = 0  # most of its links, for no such reason
    edited: int = 0  # fewer of them


class Template:
    def __init__(self, earlier: frozenset[int], lists: LinkLists) -> None:
        """`earlier` is the stored frame."""
        self._earlier, self._lists, self._verdicts = earlier, lists, Verdicts(earlier)
        self._lone: dict[int, LoneEdit] = {}
        self._has_other_lists = False
        self._fillings: set[int] = set()  # the forms that this crawl has found in filled places
        self.watched: set[int] = set()  # the makes that are left out of the text on a guess, and compared all the same
        self.regrouped: set[int] = set()  # the contents with an edited list of a group
        self._take_stock()

    def learn(self, differing: Iterable[Reread], same: Iterable[Reread], sweep: int, *, is_whole: bool) -> None:
        """`is_whole` tells that these pages are most of the site."""
        lists = defaultdict[int, _ListTally](_ListTally)
        revisits = [self._count(page, lists) for page in differing]
        texts = ([[line.text for line in side] for side in (page.old, page.new)] for page in revisits)
        if not (self._filled or self._has_other_lists or any(old != new for old, new in texts)):
            return
        revisits += [self._count(page, lists) for page in same]
        self._judge_lines(revisits, sweep, is_whole)
        self._judge_lists(lists, sweep, is_whole)
        self._take_stock()
        self._lone = lone_edits([self._without_places(page, self._filled) for page in revisits], is_whole=is_whole)

    def applied_to(self, frame: frozenset[int]) -> frozenset[int]:
        """With the verdicts, and without the makes that they have shown to be the pages' own."""
        return frame.difference(map(make_of, self._verdicts.places(Verdict.OWN))) | self._verdicts.entries()

    @property
    def fills_any(self) -> bool:
        return bool(self._filled)

    def without_filled(self, page: Content, is_start: bool, *, surely: bool = False) -> Content:
        """`surely` keeps what only one crawl has found filled anew."""
        return _without(page, self._lines_in(self._framed if surely else self._filled, page, is_start))

    def without_fillings(self, old: Content, new: Content, is_start: bool, then: float) -> tuple[Content, Content]:
        """Without all that the template has put in by itself since then."""
        went, came = (self._lines_in(self._filled, each, is_start) for each in (old, new))
        # A page's own line may put a filling out of its place, and other pages show it in theirs.
        for _, before, after in self._replaced(old, new) if self._fillings else ():
            if before.form in self._fillings or after.form in self._fillings:
                went.add(before.number)
                came.add(after.number)
        for earlier, later in () if is_start else self._lists_of_posts(old, new):
            if earlier != later and self._lists.follow_the_site(earlier, later, then):
                went.update(number for each in earlier for number in each.lines)
                came.update(number for each in later for number in each.lines)
        return _without(old, went), _without(new, came)

    def restored(self, whole: tuple[Content, Content], bare: tuple[Content, Content]) -> tuple[Content, Content]:
        """The `bare` versions, with the lines put back that this page has replaced, lost or got by itself.

        A value is frame whenever enough pages happen to show it. It would seem to come and go, or hide an edit.
        """
        kept = [set(each.text.split("\n")) for each in bare]
        back = set[int](), set[int]()
        for side, texts in enumerate(self._lone.get(whole[1].id, ())):
            back[side].update(line.number for line in lines_around(whole[side]) if line.text in texts)
        for place, old, new in self._replaced(*whole):
            is_shown = old.form == new.form and (old.text in kept[0] or new.text in kept[1])
            if is_shown or place in self._filled:
                back[0].add(old.number)
                back[1].add(new.number)
        # A line that both have may count as frame in one, where its box is shorter or stands elsewhere.
        counts = [Counter(each.text.split("\n")) for each in whole]
        shared = {line.text for line in lines_around(whole[0])} & {line.text for line in lines_around(whole[1])}
        odd = {text for text in shared & (kept[0] ^ kept[1]) if counts[0][text] == counts[1][text]}
        return _with(bare[0], whole[0], back[0], odd), _with(bare[1], whole[1], back[1], odd)

    def _lines_in(self, places: set[int], page: Content, is_start: bool) -> set[int]:
        """The start page keeps its lists."""
        if not places:
            return set()
        lines, lists = by_place(lines_around(page), self._steady), {} if is_start else lists_in(page)
        numbers = {lines[place].number for place in lines.keys() & places}
        return numbers.union(*(lists[place].lines for place in lists.keys() & places))

    def _lists_of_posts(self, old: Content, new: Content) -> Iterator[tuple[list[Links], list[Links]]]:
        """Each in its two versions. The first and the last post head their one neighbour otherwise."""
        before, after = lists_in(old), lists_in(new)
        shared = before.keys() & after.keys()
        for place in shared:
            if self._is_of_posts(place, before[place], after[place], new.url):
                yield [before[place]], [after[place]]
        went, came = ([side[place] for place in side.keys() - shared if side[place].make] for side in (before, after))
        if any(each.make in self._earlier for each in went + came):
            yield went, came

    def _take_stock(self) -> None:
        anchors, self._framed = self._verdicts.places(Verdict.ANCHOR), self._verdicts.places(Verdict.FRAME)
        self._steady = {form: form in anchors for form in self._verdicts.places(Verdict.ANCHOR, Verdict.FIELD)}
        self._filled = self._framed | self._verdicts.places(Verdict.FILLED)

    def _replaced(self, old: Content, new: Content) -> Iterator[tuple[int, Line, Line]]:
        before, after = (by_place(lines_around(each), self._steady) for each in (old, new))
        pairs = ((place, before[place], after[place]) for place in before.keys() & after.keys())
        return (each for each in pairs if each[1].text != each[2].text)

    def _is_of_posts(self, place: int, old: Links, new: Links, url: str) -> bool:
        if self._verdicts.was_filled(place):
            return True
        is_likely = new.make in self._earlier or self._lists.are_alike(place, new)
        return is_likely and not self._lists.is_group(place, old, new, url)

    def _count(self, page: Reread, tallies: defaultdict[int, _ListTally]) -> Revisit:
        """Adds its lists to `tallies`."""
        old, new, is_start, weight = page
        lines, lists = lines_around(old), lists_in(old)
        new_lines, new_lists = (lines, lists) if old is new else (lines_around(new), lists_in(new))
        self._has_other_lists |= _texts(lists) != _texts(new_lists)
        for place in () if is_start else lists.keys() & new_lists.keys():
            before, after, tally = lists[place], new_lists[place], tallies[place]
            tally.make = after.make
            if before.targets == after.targets or not self._is_of_posts(place, before, after, new.url):
                tally.still += weight
                if before.targets != after.targets and self._lists.is_group(place, before, after, new.url):
                    self.regrouped.add(new.id)
            elif self._lists.follow_the_site([before], [after], self._lists.last_seen(new.url)):
                tally.followed += 1
            elif 2 * len(before.targets & after.targets) < len(before.targets) == len(after.targets):
                tally.redealt += 1
            else:
                tally.edited += 1
        is_edited = old is not new and _gist(old, lines) != _gist(new, new_lines)
        return Revisit(new.id, lines, new_lines, new.language, is_start, is_edited, weight)

    def _judge_lines(self, revisits: list[Revisit], sweep: int, is_whole: bool) -> None:
        verdicts = self._verdicts
        by_anchor = set(filter(is_by_anchor, self._filled))
        steady = steady_forms(self._without_places(page, by_anchor) for page in revisits) | self._steady
        tallies = tallies_of(revisits, steady)
        turned = {
            place
            for place, tally in tallies.items()
            if tally.has_turned(before=verdicts.was_filled(place), is_stamp=self._has_stamp(tally))
        }
        filled = of_the_template(turned, tallies, revisits, is_whole=is_whole)
        filled.update(place for place in turned if verdicts.was_filled(place))
        for place, tally in tallies.items():
            self.watched |= tally.stamps
            if place in filled:
                verdicts.note_filled(place, sweep)
                self._fillings |= tally.forms
            elif tally.moves and (tally.still or place in turned):
                verdicts.note(place, None, sweep)
                for make in tally.stamps & self._earlier if place not in self._framed else ():
                    verdicts.note(place_of(make), Verdict.OWN)
            elif is_whole and verdicts.was_filled(place):
                verdicts.note(place, Verdict.RESTING, sweep)
        for form, is_anchor in steady.items() if any(map(is_by_anchor, filled)) else ():
            verdicts.note(form, Verdict.ANCHOR if is_anchor else Verdict.FIELD)

    def _judge_lists(self, tallies: dict[int, _ListTally], sweep: int, is_whole: bool) -> None:
        verdicts = self._verdicts
        for place, tally in tallies.items():
            self.watched.update(filter(None, [tally.make]))
            replaced, is_known = tally.followed + tally.redealt + tally.edited, verdicts.was_filled(place)
            is_many = replaced > MOST_EDITED or (tally.redealt and (is_known or tally.make in self._earlier))
            if is_many and replaced * (3 if is_known else 1) > tally.still:
                verdicts.note_filled(place, sweep)
            elif tally.followed or (is_known and (replaced or is_whole)):
                verdicts.note(place, Verdict.RESTING, sweep)
            elif replaced and tally.make in self._earlier:
                verdicts.note(place, Verdict.OWN)

    def _has_stamp(self, tally: Tally) -> bool:
        return bool(tally.stamps) and (TOO_FEW_PAGES in self._earlier or not tally.stamps.isdisjoint(self._earlier))

    def _without_places(self, page: Revisit, places: set[int]) -> Revisit:
        def rest(lines: list[Line]) -> list[Line]:
            taken = {line for place, line in by_place(lines, self._steady).items() if place in places}
            return [line for line in lines if line not in taken]

        return page._replace(old=rest(page.old), new=rest(page.new)) if places else page


def _texts(lists: dict[int, Links]) -> list[str]:
    return [line for each in lists.values() for line in each.lines.values()]


def _gist(page: Content, around: list[Line]) -> list[str]:
    """The words of its content, without what a cache renews there too: numbers and links."""
    numbers = {line.number for line in around}
    lines = (line for n, line in enumerate(page.text.split("\n")) if line and n not in numbers and "](" not in line)
    return [_DIGITS.sub("", line) for line in lines]


def _with(bare: Content, whole: Content, numbers: set[int], less: set[str]) -> Content:
    """`bare` has some of the lines of `whole`. It gets those with these numbers too, and loses some others."""
    if not (numbers or less):
        return bare
    left, lines = Counter(bare.text.split("\n")), whole.text.split("\n")
    kept = []
    for number, line in enumerate(lines):
        if number in numbers or (left[line] > 0 and line not in less):
            left[line] -= 1
            kept.append(line)
    return replace(bare, text="\n".join(kept))


def _without(page: Content, numbers: set[int]) -> Content:
    return replace(page, text=without_lines(page.text, numbers)) if numbers else page
