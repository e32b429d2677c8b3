"""Tells a site's template from its content where no tag does: by what changed on many pages at once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from crawler.changes.diffs import Hunk
from crawler.text.numbers import wording

FEWEST_PAGES = 3
_MOST = 0.6
_LONGEST_COUNTER_LINE = 120
_TIME = re.compile(r"(\d\d?):(\d\d)")
_COUNTED = re.compile(
    r"\b(?:view|visit|hits?\b|read|download|προβολ|επισκ[εέ]|εμφαν[ιί]σ|διαβάστηκε|λήψεις|vizit|legit|vidit|besuch|aufruf)",
    re.IGNORECASE,
)
_COUNTS = r"""(?: views | visits | visitors | hits | downloads | προβολ(?:ές|ών) | επισκέ(?:ψεις|ψεων|πτες) | επισκεπτών
    | εμφανίσεις | λήψεις | vizitoj | vizitantoj | besucher | aufrufe )"""
_ONLY_A_COUNTER = re.compile(
    rf"""(?: (?:(?:total|page|post|site|σύνολο|συνολικές)\ )? {_COUNTS} :?\ ?[\d.,]+ | [\d.,]+\ {_COUNTS}
           | (?:you\ are\ visitor|vi\ estas\ (?:la\ )?vizitanto|είστε\ ο\ επισκέπτης)\ (?:n\w+\.?\ )?[\d.,]+
           | (?:this\ page\ (?:was|has\ been)\ )?(?:read|viewed|visited)\ [\d.,]+\ times | διαβάστηκε\ [\d.,]+\ φορές
         )\.?""",
    re.IGNORECASE | re.VERBOSE,
)
# What time alone changes, and too slowly to show in a second request: an age, and a link's nonce or timestamp.
_PASSING = re.compile(
    r"""\b(?:\d+|an?|one)\ \w+\ ago\b | \b(?:πριν(?:\ από)?|antaŭ|antaux|vor|il\ y\ a|hace)\ \d+\ \w+
      | (?<=[?&]) (?: (?:[\w-]{0,20}(?:nonce|csrf|token|signature|expires)|x-amz-[a-z]+)=[^&)\s]*
                    | (?:_|t|ts|time|timestamp|v|ver)=1\d{9}(?:\d{3})?\b | [0-9a-f]{32}=1\b )""",
    re.IGNORECASE | re.VERBOSE,
)


class Template:
    def __init__(self, samples: list[list[Hunk]], pages: float, seconds: float) -> None:
        """`samples` are the differences of the pages that differ, among so many `pages`, read within `seconds`."""

        def is_most(count: int) -> bool:
            return count >= FEWEST_PAGES and count > _MOST * pages

        added, removed, counters = Counter[str](), Counter[str](), Counter[str]()
        plain_counters: set[str] = set()  # these need no other page to confirm them
        minutes: defaultdict[str, list[int]] = defaultdict(list)
        for hunks in samples:
            fresh = {line for hunk in hunks for line in hunk.added}
            added.update(fresh)
            removed.update({line for hunk in hunks for line in hunk.removed})
            risen = set(_risen_counters(hunks))
            counters.update(set(map(wording, risen)))
            plain_counters.update(wording(line) for line in risen if _ONLY_A_COUNTER.fullmatch(line))
            for words, time in {wording(line): _TIME.search(line) for line in fresh}.items():
                if time:
                    minutes[words].append(60 * int(time[1]) + int(time[2]))
        self._lines = {line for counts in (added, removed) for line, count in counts.items() if is_most(count)}
        if is_most(sum(map(bool, samples))):
            self._lines |= added.keys() & removed.keys()  # a rotating block: what leaves one page enters another
        wordings = [
            # Pages that were read on different days show different dates in the same line.
            *(wording(line) for line, count in added.items() if is_most(count)),
            *(words for words, times in minutes.items() if is_most(len(times)) and _is_clock(times, seconds)),
            *(words for words, count in counters.items() if count >= FEWEST_PAGES),
            *plain_counters,
        ]
        self._wordings = {words for words in wordings if not words.startswith("|")}  # a table's rows are all alike

    def explains(self, hunk: Hunk) -> bool:
        removed, added = ([_PASSING.sub("", line) for line in self._own(lines)] for lines in (hunk.removed, hunk.added))
        return removed == added

    def _own(self, lines: list[str]) -> list[str]:
        return [line for line in lines if line not in self._lines and wording(line) not in self._wordings]


def _is_clock(minutes: list[int], seconds: float) -> bool:
    """A clock's readings lie as close together as the requests did. Hours that someone edited do not."""
    ordered = sorted(minutes)
    widest_gap = max(later - earlier for earlier, later in zip(ordered, [*ordered[1:], ordered[0] + 1440], strict=True))
    return 1440 - widest_gap <= seconds / 60 + 2


def _risen_counters(hunks: list[Hunk]) -> Iterator[str]:
    """A cached page, or one that counts each visitor once, does not give its counter away when asked twice."""
    for hunk in hunks:
        earlier = {wording(line): line for line in hunk.removed}
        for line in hunk.added:
            old = earlier.get(wording(line))
            if old and len(line) <= _LONGEST_COUNTER_LINE and _COUNTED.search(line):
                before, after = (re.findall(r"\d+", re.sub(r"(?<=\d)[.,](?=\d{3})", "", text)) for text in (old, line))
                if len(before) == len(after) == 1 and int(before[0]) < int(after[0]):
                    yield line
