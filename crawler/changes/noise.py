"""Sorts the differences between two versions of a text into edits and noise.

A difference is noise only on evidence about that very spot. What other pages can add to it is in drift.py.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from crawler.changes.spots import FIXED, ROTATING, SHUFFLED, line_spot
from crawler.core.model import Content
from crawler.core.urls import host_of
from crawler.text.diffs import Hunk, differing_spans
from crawler.text.lines import BLANK, blanked, lines_of, shares_most_words, without_hosts
from crawler.text.numbers import split_numbers, wording
from crawler.text.passing import (
    AGE,
    LINK_TOKEN,
    age_fits,
    follows_the_clock,
    is_view_count,
    may_be_a_deadline,
    phrase_around,
    without_tokens,
)

_WORDS_BESIDE_AN_AGE = 3  # as in "Last updated 3 days ago"
_MOST_NUMBERS = 200  # in a line that can be noise
_NONCE = "[A-Za-z]{8,}"
_LIST_ITEM = re.compile(r" *(?:[-*+] |\|)")


class Noise(StrEnum):
    SPACES = "only spaces differ"
    ORDER = "only the order differs"
    MOVING = "it moves from one request to the next"
    CLOCK = "it is the day's date or time"
    AGE = "it is an age"
    VIEWS = "it is a count of views"
    TOKEN = "it is a link's token"
    ADDRESS = "a link has a new token or host, as on other pages"
    COUNT = "it counts the pages that have it"
    FILLED = "the template fills this place"
    SIDEBAR = "a box beside the text was filled anew"
    UNREAD = "the last extractor did not read this part"


@dataclass(frozen=True, slots=True)
class Evidence:
    spots: Collection[str] = ()  # see spots.py
    then: float = 0  # when the old version was last seen
    now: float = 0  # when the new one was read


class Excuse(NamedTuple):
    """Lines of the old and of the new version whose going and coming is no edit."""

    went: Counter[str]
    came: Counter[str]

    @classmethod
    def of(cls, whole: Sequence[Content], pared: Sequence[Content]) -> "Excuse":
        """What the two versions lost in paring."""
        pairs = zip(whole, pared, strict=True)
        return cls(*(Counter(lines_of(one)) - Counter(lines_of(rest)) for one, rest in pairs))

    def rest_of(self, hunks: Iterable[Hunk]) -> list[Hunk]:
        went, came = self.went.copy(), self.came.copy()
        rest = (Hunk(_unspent(hunk.removed, went), _unspent(hunk.added, came), hunk.above) for hunk in hunks)
        return [hunk for hunk in rest if hunk.removed or hunk.added]


def _unspent(lines: list[str], credit: Counter[str]) -> list[str]:
    rest = []
    for line in lines:
        credit[line] -= 1
        rest += [line] * (credit[line] < 0)
    return rest


@dataclass(slots=True)
class Differences:
    edits: list[Hunk] = field(default_factory=list)
    everything: list[Hunk] = field(default_factory=list)  # noise too
    noise: set[Noise] = field(default_factory=set)

    def excuse(self, excuse: Excuse, reason: Noise) -> None:
        if (rest := excuse.rest_of(self.edits)) != self.edits:
            self.edits = rest
            self.noise.add(reason)


class _Version:
    def __init__(self, content: Content, hosts: Collection[str], spots: Collection[str]) -> None:
        self.shown = lines_of(content)
        self._own = without_hosts(self.shown, {host_of(content.url)})
        self._hosts, self._spots = hosts, spots
        self.lines = self._without_other_hosts(self._own)

    def steady(self, place: int) -> str:
        """The line without its moving numbers, and with single spaces."""
        return " ".join(self._without_other_hosts([blanked(self._own, place, self._spots)])[0].split())

    def lists(self) -> list[str]:
        """For each line, the run of like items or rows that it is in, named by the line above that run."""
        names, run, kind = [], "", None
        for place, line in enumerate(self.lines):
            own = _kind_of_item(line)
            if own is None or own != kind:
                run = f"{own} {self.steady(place - 1) if own and place else id(self)}"
            names.append(run)
            kind = own
        return names

    def _without_other_hosts(self, lines: list[str]) -> list[str]:
        return without_hosts(lines, self._hosts) if len(self._hosts) > 1 else lines


def _kind_of_item(line: str) -> str | None:
    """None for a line that is no item, and for one that heads those below it or goes on from the one above."""
    if not (item := _LIST_ITEM.match(line)):
        return None
    words = line[item.end() :]
    if item[0].endswith("|"):
        cells = [cell.strip() for cell in words.split("|")[:-1]]
        is_heading = len(set(filter(None, cells))) < min(len(cells), 2)
        return None if is_heading or not cells or not cells[0] else item[0]
    return None if words.endswith(":") or (words.startswith("**") and words.endswith("**")) else item[0]


@dataclass(slots=True)
class _Span:
    """The lines of one hunk that nothing has explained yet, in their steady form, by place."""

    removed: dict[int, str]
    added: dict[int, str]
    start: int


def sort_differences(old: Content, new: Content, evidence: Evidence) -> Differences:
    hosts = {host_of(old.url), host_of(new.url)}
    before, after = _Version(old, hosts, evidence.spots), _Version(new, hosts, evidence.spots)

    def hunks() -> list[Hunk]:
        return [
            Hunk(
                [before.shown[place] for place in span.removed],
                [after.shown[place] for place in span.added],
                after.shown[above] if (above := next(iter(span.added), span.start) - 1) >= 0 else "",
            )
            for span in spans
            if span.removed or span.added
        ]

    spans = [
        _Span({n: before.steady(n) for n in removed}, {n: after.steady(n) for n in added}, added.start)
        for removed, added in differing_spans(before.lines, after.lines)
    ]
    found = Differences(everything=hunks())
    for span in spans:
        found.noise |= _explain_rewording(span, before, after, evidence) | _explain_nonces(span, before, after)
    found.noise |= _explain_order(spans, before, after, evidence.spots)
    for span in spans:
        found.noise |= _explain_rotation(span, evidence.spots) | _explain_wrapping(span)
    found.edits = hunks()
    return found


def _explain_rewording(span: _Span, before: _Version, after: _Version, evidence: Evidence) -> set[Noise]:
    """Pairs the lines of one wording, in their order."""
    found: set[Noise] = set()
    earlier: defaultdict[str, deque[int]] = defaultdict(deque)
    for place, line in span.removed.items() if span.added else ():
        earlier[_skeleton(line)].append(place)
    for place, line in list(span.added.items()) if earlier else ():
        if not (candidates := earlier.get(_skeleton(line))):
            continue
        old = candidates.popleft()
        if (noise := noise_between(span.removed[old], line, evidence)) is None:
            continue
        if not noise and before.lines[old] == after.lines[place]:  # it has moved
            continue
        found |= noise or {Noise.SPACES if before.lines[old].split() == after.lines[place].split() else Noise.MOVING}
        del span.removed[old], span.added[place]
    return found


def noise_between(old: str, new: str, evidence: Evidence) -> set[Noise] | None:
    """What explains every difference between two lines of one wording. None if something is left."""
    found: set[Noise] = set()
    if LINK_TOKEN.findall(old) != LINK_TOKEN.findall(new):
        found.add(Noise.TOKEN)
    old, new = without_tokens(old), without_tokens(new)
    for earlier, later in zip(AGE.finditer(old), AGE.finditer(new), strict=False):
        if earlier[0] != later[0]:
            beside = phrase_around(new[: later.start()], " ", new[later.end() :]).split()
            may_be_meant = len(beside) > _WORDS_BESIDE_AN_AGE or may_be_a_deadline(later[0])
            if may_be_meant and not age_fits(earlier[0], later[0], evidence.now - evidence.then):
                return None
            found.add(Noise.AGE)
    old_parts, parts = split_numbers(AGE.sub("~", old)), split_numbers(AGE.sub("~", new))
    if old_parts[::2] != parts[::2] or (len(parts) > 2 * _MOST_NUMBERS and old_parts != parts):
        return None
    for n in range(1, len(parts), 2):
        if old_parts[n] == parts[n]:
            continue
        if is_view_count("".join(parts[:n]), old_parts[n], parts[n], "".join(parts[n + 1 :])):
            found.add(Noise.VIEWS)
        elif follows_the_clock(old_parts[n], parts[n], evidence.then, evidence.now):
            found.add(Noise.CLOCK)
        else:
            return None
    return found


def _skeleton(line: str) -> str:
    return wording(AGE.sub("~", without_tokens(line)))


def _explain_order(spans: list[_Span], before: _Version, after: _Version, spots: Collection[str]) -> set[Noise]:
    """A line may move inside its list. Under another heading or label it says something else."""
    removed, added = [span.removed for span in spans], [span.added for span in spans]
    if not (moved := _all_lines(removed) & _all_lines(added)):
        return set()
    restless = {line for line in moved if line_spot(SHUFFLED, line) in spots or line_spot(ROTATING, line) in spots}

    def movers(groups: list[dict[int, str]], lists: list[str]) -> list[tuple[dict[int, str], int, tuple[str, str]]]:
        """Each with its group, its place, and what must be the same on the other side."""
        found = ((lines, place, line) for lines in groups for place, line in lines.items() if line in moved)
        return [(lines, place, (line, "" if line in restless else lists[place])) for lines, place, line in found]

    sides = movers(removed, before.lists()), movers(added, after.lists())
    both = Counter(key for _, _, key in sides[0]) & Counter(key for _, _, key in sides[1])
    for side in sides:
        left = both.copy()
        for lines, place, key in side:
            if left[key]:
                left[key] -= 1
                del lines[place]
    return {Noise.ORDER} if both else set()


def _all_lines(groups: list[dict[int, str]]) -> set[str]:
    return {line for lines in groups for line in lines.values()}


def _explain_rotation(span: _Span, spots: Collection[str]) -> set[Noise]:
    """A line that comes and goes may also stand where an unknown one stood, unless that is itself with an edit."""
    came, went = (_rotating(lines, spots) for lines in (span.added, span.removed))
    if not came and not went:
        return set()
    replaced = _likely_replaced(span, came, went)
    earlier, later = " ".join((went | replaced).values()), " ".join(came.values())
    fixed = {word for word in later.split() if line_spot(FIXED, word) in spots}
    if replaced and shares_most_words(earlier, later) and not fixed <= set(earlier.split()):
        return set()
    for place in came:
        del span.added[place]
    for place in went | replaced:
        del span.removed[place]
    return {Noise.MOVING}


def _rotating(lines: dict[int, str], spots: Collection[str]) -> dict[int, str]:
    return {place: line for place, line in lines.items() if line_spot(ROTATING, line) in spots} if spots else {}


def _likely_replaced(span: _Span, came: dict[int, str], went: dict[int, str]) -> dict[int, str]:
    """The old wording of an edited line beside a rotating one stays in the diff."""
    others = [line for place, line in span.added.items() if place not in came]
    unknown = [(place, line) for place, line in span.removed.items() if place not in went]
    unknown.sort(key=lambda each: any(shares_most_words(each[1], line) for line in others))
    return dict(unknown[: max(len(came) - len(went), 0)])


def _explain_nonces(span: _Span, before: _Version, after: _Version) -> set[Noise]:
    """A random token that moves is not always a number: now and then it has no digit."""
    found = set()
    for (old, earlier), (new, later) in list(zip(span.removed.items(), span.added.items(), strict=False)):
        is_as_long = len(before.lines[old]) == len(after.lines[new])
        if later.count(BLANK) == 1 and is_as_long and re.fullmatch(re.escape(later).replace(BLANK, _NONCE), earlier):
            del span.removed[old], span.added[new]
            found.add(Noise.MOVING)
    return found


def _explain_wrapping(span: _Span) -> set[Noise]:
    if not span.removed or " ".join(span.removed.values()) != " ".join(span.added.values()):
        return set()
    if list(span.removed.values()) == list(span.added.values()):  # they have moved past a line that stayed
        return set()
    span.removed.clear()
    span.added.clear()
    return {Noise.SPACES}
