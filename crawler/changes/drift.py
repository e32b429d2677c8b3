"""What has moved on many pages of a site at once, and that the site shows to be no edit of theirs.

That many pages agree proves nothing by itself: a deadline is put off on all of them too.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from crawler.changes.addresses import Part, drifting_parts, move_between
from crawler.changes.frames import Frames
from crawler.changes.noise import Excuse
from crawler.core.scope import site_of
from crawler.store import crawls, frames
from crawler.store.database import Database, chunks
from crawler.text.diffs import Hunk
from crawler.text.markup import link_targets, without_targets
from crawler.text.numbers import split_numbers, wording

_MOST_REVISIONS = 2000  # of one site; they are sample enough
_MOST_NEW_PAGES = 200
_LONGEST_COUNT = 6  # digits
_POSTS = r"(?:posts|articles|entries|άρθρα|αναρτήσεις|δημοσιεύσεις|(?:afiŝ|artikol)ojn?|beiträge|artículos)"
_BEFORE_A_COUNT = re.compile(rf"\b{_POSTS}[*: (]+$", re.IGNORECASE)
_AFTER_A_COUNT = re.compile(rf"[* ]+{_POSTS}\b", re.IGNORECASE)


class Drift:
    def __init__(self, db: Database, learnt: Frames) -> None:
        self._db, self._frames = db, learnt
        self._parts = cache(self._drifting_parts)
        self._lost = cache(self._lost_lines)
        self._newest = cache(self._lines_of_newest_pages)

    def of_addresses(self, edits: Sequence[Hunk], url: str) -> Excuse:
        """The lines whose links lead to the same things under another token or host."""

        def drifts(old: str, new: str) -> bool:
            pairs = zip(link_targets(old), link_targets(new), strict=False)
            moves = [move_between(one, other) for one, other in pairs if one != other]
            return bool(moves) and all(move and move.parts <= self._parts(site_of(url)) for move in moves)

        return _excuse(edits, without_targets, drifts)

    def of_counts(self, edits: Sequence[Hunk], url: str, then: float) -> Excuse:
        """The shared lines whose number of posts has risen by as many pages as have appeared with them."""

        def counts_pages(old: str, new: str) -> bool:
            if not (steps := _steps_between(old, new)):
                return False
            since = crawls.next_start(self._db, then)
            newer = sum(seen >= since and not steps.isdisjoint(lines) for seen, lines in self._newest(site_of(url)))
            return newer == len(steps) and self._lost(site_of(url))[hash(old)] > 1

        return _excuse(edits, wording, counts_pages)

    def _revisions(self, site: str) -> Iterator[tuple[str, str]]:
        for pairs in chunks(self._frames.revisions(site)[:_MOST_REVISIONS], 100):
            texts = frames.texts_by_id(self._db, {id for pair in pairs for id in pair})
            yield from ((texts.get(old, ""), texts.get(new, "")) for old, new in pairs)

    def _drifting_parts(self, site: str) -> set[Part]:
        return drifting_parts(self._revisions(site))

    def _lost_lines(self, site: str) -> Counter[int]:
        """Pages, by the hash of a line that they no longer have."""
        lost = (set(old.splitlines()).difference(new.splitlines()) for old, new in self._revisions(site))
        return Counter(hash(line) for lines in lost for line in lines)

    def _lines_of_newest_pages(self, site: str) -> list[tuple[float, set[int]]]:
        pages = frames.newest_pages(self._db, self._frames.origins([site]), _MOST_NEW_PAGES)
        return [(seen, set(map(hash, text.splitlines()))) for seen, text in pages]


def _excuse(edits: Sequence[Hunk], skeleton: Callable[[str], str], is_noise: Callable[[str, str], bool]) -> Excuse:
    """Pairs the lines of one skeleton, in their order."""
    excuse = Excuse(Counter(), Counter())
    for hunk in (hunk for hunk in edits if hunk.removed and hunk.added):
        earlier: defaultdict[str, deque[str]] = defaultdict(deque)
        for line in hunk.removed:
            earlier[skeleton(line)].append(line)
        for line in hunk.added:
            if (candidates := earlier[skeleton(line)]) and is_noise(old := candidates.popleft(), line):
                excuse.went[old] += 1
                excuse.came[line] += 1
    return excuse


def _steps_between(old: str, new: str) -> set[int]:
    """The hashes of the line with each value after the old one, if a number of posts has risen and nothing else.

    A fee or a room goes up by one as easily, in the week of one new page.
    """
    before, after = split_numbers(old), split_numbers(new)
    differing = [place for place, part in enumerate(before) if after[place : place + 1] != [part]]
    if len(before) != len(after) or len(differing) != 1:
        return set()
    [place] = differing
    if not all(side[place].isdecimal() and len(side[place]) <= _LONGEST_COUNT for side in (before, after)):
        return set()
    if not (_BEFORE_A_COUNT.search(after[place - 1]) or _AFTER_A_COUNT.match(after[place + 1])):
        return set()
    if len(values := range(int(before[place]) + 1, int(after[place]) + 1)) > _MOST_NEW_PAGES:
        return set()
    return {hash("".join([*after[:place], str(value), *after[place + 1 :]])) for value in values}
