"""Tells the pages of a shop's filters: each lists things that its siblings have listed, and says how many.

That count would make a record of every combination of filters, and filters in the path a family of each.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote

from crawler.core.model import Content, Omission
from crawler.core.recent import Recent
from crawler.core.urls import path_of
from crawler.frontier.families import area_of
from crawler.store import waiting
from crawler.store.database import Database
from crawler.text.markup import LINK_TARGET, without_links
from crawler.text.numbers import plain_words, split_numbers, wording

_COUNTS_TO_BELIEVE = 4  # different ones, each with just so many links
_SHARE_TO_BELIEVE = 2 / 3  # of the pages on which the number could be a count; others match by chance
_MOST_GUESSES = 500
_FOLDERS_COMPARED = 3
_SMALL_NUMBER = re.compile(r"(?<!\d)\d{1,6}(?!\d)")
_ALL = b""  # in place of a folder
_COUNTS_IN = f"{Omission.BARREN}: it counts what it lists in the words "

Counts = Callable[[], Iterable[tuple[str, str]]]  # gives URLs, each with the wording of its count


def reason_for_selection(count: str) -> str:
    """From it later crawls know the count, which they may see at too few values to learn it."""
    return _COUNTS_IN + count


def stored_counts(db: Database) -> Iterable[tuple[str, str]]:
    return ((url, reason.removeprefix(_COUNTS_IN)) for url, reason in waiting.reasons_that_begin(db, _COUNTS_IN))


@dataclass(slots=True)
class _Guess:
    """That a number counts the links into a folder. By how many links there are besides the counted ones."""

    pages: Counter[int] = field(default_factory=Counter)
    counts: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))

    def is_proven_by(self, number: int, links: int) -> bool:
        self.pages[others := links - number] += 1
        self.counts[others].add(number)
        is_usual = self.pages[others] >= _SHARE_TO_BELIEVE * self.pages.total()
        return is_usual and len(self.counts[others]) >= _COUNTS_TO_BELIEVE


class Selections:
    def __init__(self, earlier: Counts) -> None:
        self._earlier: Counts | None = earlier  # until a page may be a selection
        self._guesses = Recent[int, defaultdict[tuple[str, int, bytes], _Guess]](200)  # by area
        self._wordings: Recent[int, set[str]] | None = None  # of the lines that are known to count, by area
        self._words = Recent[int, bool](5000)
        self._lines = Recent[int, str](20_000)  # the URL that first showed each

    def count_in(self, content: Content) -> str | None:
        """The wording of its line that is known to count."""
        for known in (self._wordings and self._wordings.get(area_of(content.url))) or ():
            may_have_it = all(part in content.text for part in known.split("#"))
            if may_have_it and known in map(wording, without_links(content.text).splitlines()):
                return known
        return None

    def only_combines(self, url: str) -> bool:
        """Whether the area's selections have had all the words of its URL. A new category has a name of its own."""
        marks = [hash((area_of(url), word)) for word in plain_words(unquote(path_of(url)))]
        are_known = all(map(self._words.get, marks))
        for mark in marks:
            self._words.put(mark, True)
        return are_known

    def only_counts(self, content: Content) -> bool | None:
        """Whether a page's one new figure is how many things it found. None if it may be, for all that is known yet."""
        for url, count in self._earlier() if self._earlier else ():
            self._believe(area_of(url), count)
        self._earlier = None
        area, links = area_of(content.url), _links_by_folder(content)
        known = (self._wordings and self._wordings.get(area)) or ()
        counts = has_news = may_count = False
        for line in without_links(content.text).splitlines():
            if len(parts := split_numbers(line)) == 1:
                continue
            if (words := "#".join(parts[::2])) in known:
                counts = True
                continue
            first = self._lines.get(mark := hash((area, line))) or content.url
            self._lines.put(mark, first)
            has_news |= first == content.url
            may_count |= bool(plain_words(words)) and self._note_counts(area, words, line, links)
        return not has_news if counts else None if may_count else False

    def _note_counts(self, area: int, words: str, line: str, links: Counter[bytes]) -> bool:
        """Returns whether one of the line's numbers could be a count."""
        if (guesses := self._guesses.get(area)) is None:
            self._guesses.put(area, guesses := defaultdict(_Guess))
        numbers = list(map(int, _SMALL_NUMBER.findall(line)))
        for place, number in enumerate(numbers):
            for folder, listed in links.items():
                has_room = (key := (words, place, folder)) in guesses or len(guesses) < _MOST_GUESSES
                if number <= listed and has_room and guesses[key].is_proven_by(number, listed):
                    self._believe(area, words)
        return any(number <= links[_ALL] for number in numbers)

    def _believe(self, area: int, words: str) -> None:
        self._wordings = self._wordings or Recent(2000)
        self._wordings.put(area, (self._wordings.get(area) or set()) | {words})


def _links_by_folder(content: Content) -> Counter[bytes]:
    """All, and those of its fullest folders: an entry may have further links, to its author or to the basket."""
    own = f"{content.url.partition('?')[0]}?".encode()
    targets = {target for target in LINK_TARGET.findall(content.text.encode()) if not target.startswith(own)}
    folders = Counter(target.partition(b"?")[0].rstrip(b"/").rpartition(b"/")[0] for target in targets)
    return Counter({_ALL: len(targets)} | dict(folders.most_common(_FOLDERS_COMPARED)))
