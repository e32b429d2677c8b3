"""Tells a site's template from its content where no tag does: by what changed on most pages at once."""

import re
from collections import Counter

from crawler.core.diffs import Hunk
from crawler.core.numbers import wording

FEWEST_PAGES = 3
_MOST = 0.6
_CLOCK = re.compile(r"^(?!\|).*\d:\d\d")  # not in a table, where a time is an appointment


class Template:
    def __init__(self, samples: list[list[Hunk]], pages: float) -> None:
        """`samples` are the differences of the pages that differ, among so many `pages` that were checked."""

        def on_most_pages(counts: Counter[str]) -> set[str]:
            return {line for line, count in counts.items() if count >= FEWEST_PAGES and count > _MOST * pages}

        added, removed, clocks = Counter[str](), Counter[str](), Counter[str]()
        for hunks in samples:
            fresh = {line for hunk in hunks for line in hunk.added}
            added.update(fresh)
            removed.update({line for hunk in hunks for line in hunk.removed})
            clocks.update({wording(line) for line in fresh if _CLOCK.match(line)})
        self._lines = on_most_pages(added) | on_most_pages(removed)
        # Pages that were read on different days show different dates in the same line.
        self._wordings = set(map(wording, on_most_pages(added))) | on_most_pages(clocks)
        self._wordings = {words for words in self._wordings if not words.startswith("|")}
        if sum(map(bool, samples)) >= max(FEWEST_PAGES, _MOST * pages):
            self._lines |= added.keys() & removed.keys()  # a rotating block: what leaves one page enters another

    def explains(self, hunk: Hunk) -> bool:
        return all(line in self._lines or wording(line) in self._wordings for line in hunk.removed + hunk.added)
