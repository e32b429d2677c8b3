"""Which differences prove nothing after an upgrade, since they lie where the last extractor did not read.

The stored source, read again, fills that gap only if it came from the very URL: URLs with equal texts share one source,
whatever else their pages showed. And no frame has been learnt from what it adds to the margins.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from crawler.changes.noise import Excuse
from crawler.core.model import Content
from crawler.formats.html.margin_record import BLOCKS, boxes_of
from crawler.text.diffs import Hunk
from crawler.text.lines import lines_of
from crawler.text.markup import link_targets, plain_text

_WORD = re.compile(r"\w+")
_RUN = 3  # words in a row, by which a part of a line is known


def blind_spots(edits: Sequence[Hunk], stored: Content, again: Content, new: Content, *, is_own_source: bool) -> Excuse:
    """`edits` lead from `again`, the source of `stored` as it is read today, to `new`."""
    excuse, known = Excuse(Counter(), Counter()), _Known(stored, again)
    old_margins, new_margins = known.unread_margins(again), known.unread_margins(new)
    for hunk in edits:
        unproven = [line for line in hunk.removed if not known.loses_by(line, hunk.added)]
        excuse.went.update(line for line in unproven if line in old_margins or not is_own_source)
        if is_own_source:
            continue
        proven = set(hunk.removed).difference(unproven)
        if proven.isdisjoint(old_margins):
            excuse.came.update(filter(new_margins.__contains__, hunk.added))
        # Elsewhere, a further line is an edit unless it stands in the place of an unknown one.
        inside = [line for line in hunk.added if line not in new_margins]
        if proven <= old_margins and len(inside) <= sum(line not in old_margins for line in unproven):
            excuse.came.update(inside)
    return excuse


class _Known:
    """What the last extractor read, however today's marks it up or breaks it into lines."""

    def __init__(self, stored: Content, again: Content) -> None:
        lines, today = lines_of(stored), set(lines_of(again))
        self._exact, self._lines, kept = set(lines), set(map(_words, lines)), set(map(_words, today))
        self._targets = {target for line in self._exact - today for target in link_targets(line)}
        recast = [words for words in map(_words, lines) if words not in kept]
        self._recast = f" {' '.join(recast)} "
        self._runs = {run for line in recast for run in _runs(line, _RUN)}

    def unread_margins(self, page: Content) -> set[str]:
        """The lines of the boxes that are mostly unknown."""

        def is_unread(lines: Collection[str]) -> bool:
            return 2 * sum(len(line) for line in lines if _words(line) in self._lines) < sum(map(len, lines))

        boxes = (box.lines.values() for box in boxes_of(page.text, page.margins, BLOCKS))
        return {line for lines in filter(is_unread, boxes) for line in lines}

    def loses_by(self, line: str, added: Sequence[str]) -> bool:
        """Whether something known is lost when the line gives way to those."""
        words, others = _words(line), list(map(_words, added))
        if line in self._exact or self._targets.intersection(link_targets(line)) - set(link_targets("\n".join(added))):
            return True
        if words and (words in self._lines or f" {words} " in self._recast):
            return words not in others
        runs = {run for size in range(1, _RUN + 1) for run in _runs(words, size)} & self._runs
        return any(f" {run} " not in f" {' '.join(others)} " for run in runs if run)


def _words(line: str) -> str:
    return " ".join(_WORD.findall(plain_text(line)))


def _runs(line: str, size: int) -> list[str]:
    """A shorter line is one."""
    words = line.split()
    return [" ".join(words[start : start + size]) for start in range(max(len(words) - size, 0) + 1)]
