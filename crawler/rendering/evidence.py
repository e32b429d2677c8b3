"""Compares a page as the browser shows it with the page as it was served, and as it was shown last time."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from urllib.parse import urlsplit

from crawler.core.model import digest
from crawler.formats.html.page import Page
from crawler.net.browser.messages import Miss, Rendered
from crawler.store.rendering import Rendering

_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_WORD = re.compile(r"\w+(?:[@.:/-]\w+)*")

# In words that the served page does not have:
_LEAST_GAIN = 3  # fewer are a date, or the label of a button
_ERROR_MESSAGE = 20
_NOTICE = 40

_LEAST_PAIRS = 4  # of words that it has, but not side by side
_SHRINKING = 0.98


@dataclass(frozen=True, slots=True)
class Gain:
    added: int  # words
    lost: int
    address: bool  # scripts write an e-mail address to keep it from robots
    links: bool
    pairs: int  # a timetable may name nothing but the days and courses that the text above it names

    @property
    def hides_more(self) -> bool:
        """As when a script cuts a table into pages."""
        return self.added < min(self.lost, _NOTICE)

    @property
    def counts(self) -> bool:
        says_more = self.added >= _LEAST_GAIN or self.pairs >= _LEAST_PAIRS or self.address
        return self.links or (says_more and not self.hides_more)


def gain_of(plain: Page, shown: Page, is_wanted: Callable[[str], bool]) -> Gain:
    """Words and their pairs are compared as sets, so a table of contents that repeats the headings adds none."""
    old, new = _words_by_line(plain), _words_by_line(shown)
    before, after = set(chain.from_iterable(old)), set(chain.from_iterable(new))
    pairs = sum(map(before.issuperset, _pairs(new) - _pairs(old)))
    growth = sum(map(len, new)) - sum(map(len, old))  # lines that a script only joins have new pairs too
    added = after - before
    links = any(map(is_wanted, shown.links.keys() - plain.links.keys()))
    return Gain(len(added), len(before - after), any("@" in word for word in added), links, min(pairs, growth))


def _words_by_line(page: Page) -> list[list[str]]:
    return [_WORD.findall(line) for line in _LINK_TARGET.sub("]", page.text).casefold().split("\n")]


def _pairs(lines: list[list[str]]) -> set[tuple[str, str]]:
    return set(chain.from_iterable(map(pairwise, lines)))


def miss_key(miss: Miss) -> int:
    """Without the query, which often holds the time."""
    return digest(miss.url.partition("?")[0])


def rendering_of(rendered: Rendered, shown: Page) -> Rendering:
    return Rendering(digest(shown.text), len(shown.text), frozenset(map(miss_key, rendered.misses)))


def telling_miss(
    url: str, rendered: Rendered, shown: Page, added: int, earlier: Rendering | None, harmless: Collection[int] = ()
) -> Miss | None:
    """The failed request that the text cannot be trusted without.

    Nearly every real page has some request that fails, so it takes a sign that this one mattered.
    `added` is Gain.added. `harmless` are requests that other pages were seen to do without.
    """
    if earlier and earlier.text == digest(shown.text):
        return None
    misses = sorted(rendered.misses, key=lambda miss: (not _is_own(miss, url), not miss.transient, miss.is_script))
    if shown.role == "missing":  # its data is gone, and it says so
        return next((miss for miss in misses if _is_outage(miss, url)), None)
    if earlier:
        shrank = len(shown.text) < _SHRINKING * earlier.length
        miss = _first_new([miss for miss in misses if miss_key(miss) not in harmless], url, earlier, shrank=shrank)
        if miss or not shrank:
            return miss
    return next((miss for miss in misses if _explains_brevity(miss, url, added, has_data=rendered.has_data)), None)


def _first_new(misses: Sequence[Miss], url: str, earlier: Rendering, *, shrank: bool) -> Miss | None:
    """Of those that did not fail last time, one that could be why the text differs."""
    new = (miss for miss in misses if miss_key(miss) not in earlier.misses)
    return next((miss for miss in new if miss.transient or shrank or _is_refused(miss, url)), None)


def _explains_brevity(miss: Miss, url: str, added: int, *, has_data: bool) -> bool:
    is_only_data = not miss.is_script and not has_data
    return (added < _NOTICE and _is_outage(miss, url)) or (added < _ERROR_MESSAGE and is_only_data)


def _is_outage(miss: Miss, url: str) -> bool:
    return miss.transient and _is_own(miss, url)


def _is_refused(miss: Miss, url: str) -> bool:
    return not miss.is_script and miss.reason == "HTTP 403" and _is_own(miss, url)


def _is_own(miss: Miss, url: str) -> bool:
    own, other = ((urlsplit(each).hostname or "").split(".")[-2:] for each in (url, miss.url))
    return own == other
