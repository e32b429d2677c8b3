"""Tells the pages of a shop's filters: each lists things that its siblings have listed, and says how many.

That count would make a record of every combination of filters.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from crawler.core.model import Content
from crawler.core.recent import Recent
from crawler.text.markup import LINK_TARGET, without_links
from crawler.text.numbers import split_numbers

_COUNTS_TO_BELIEVE = 4  # different ones, each with just so many links
_MOST_GUESSES = 500
_LONGEST_COUNT = 6  # digits


@dataclass(slots=True)
class _Family:
    # By a number's wording, and by how many links besides the counted ones its page has.
    counts: defaultdict[tuple[str, int], set[int]] = field(default_factory=lambda: defaultdict(set))
    wording: str | None = None  # of the line that is known to count


class Selections:
    def __init__(self) -> None:
        self._families = Recent[int, _Family](200)
        self._lines = Recent[int, str](20_000)  # the URL that first showed each

    def only_counts(self, content: Content, family: int) -> bool | None:
        """Whether a page's one new figure is how many things it found. None if it may be, for all that is known yet."""
        if (known := self._families.get(family)) is None:
            self._families.put(family, known := _Family())
        own = f"{content.url.partition('?')[0]}?".encode()
        listed = len({target for target in LINK_TARGET.findall(content.text.encode()) if not target.startswith(own)})
        has_news = may_count = False
        for line in without_links(content.text).splitlines():
            if len(parts := split_numbers(line)) > 1 and (wording := "#".join(parts[::2])) != known.wording:
                first = self._lines.get(mark := hash((family, line))) or content.url
                self._lines.put(mark, first)
                has_news |= first == content.url
                may_count |= _note_counts(known, wording, parts[1::2], listed)
        return not has_news if known.wording else None if may_count else False


def _note_counts(family: _Family, wording: str, numbers: list[str], listed: int) -> bool:
    """Returns whether one of the numbers could be a count."""
    small = [int(each) for each in numbers if each.isdecimal() and len(each) <= _LONGEST_COUNT and int(each) <= listed]
    for number in small if family.wording is None and len(family.counts) < _MOST_GUESSES else ():
        (counts := family.counts[wording, listed - number]).add(number)
        if len(counts) >= _COUNTS_TO_BELIEVE:
            family.wording = wording
    return bool(small)
