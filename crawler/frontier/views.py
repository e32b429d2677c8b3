"""Tells further views of a page: the same title, words and figures, with links that lead on under other URLs.

A menu item's id or a return address in the URL is handed on to the page's links, so its fingerprint differs.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from crawler.core.model import Content, Omission, Origin, Task, url_id
from crawler.core.recent import Recent
from crawler.frontier.handed_on import fixed_links, lead_alike
from crawler.frontier.junk import is_listing
from crawler.frontier.standing import has_prose
from crawler.text.lines import numbers_by_spot, steady_lines
from crawler.text.markup import plain_text

_VIEW_OF = f"{Omission.VIEW}: "
_MOST_COMPARED = 8  # pages with one text, whose links lead to different things
_CHECKS = 3  # pages of a name that are read twice, besides those that come meanwhile


@dataclass(slots=True)
class _Counters:
    spots: set[str] = field(default_factory=set)
    first_readings: dict[str, dict[str, str]] = field(default_factory=dict)  # by URL
    checks: int = 0


class Views:
    def __init__(self, stored: Callable[[int], Content | None]) -> None:
        """`stored` gives a document's text by its URL's id."""
        self._stored = stored
        self._firsts = Recent[int, int](10_000)  # URL ids by title and shape; 0 once that page is among the texts
        self._counters = Recent[int, _Counters](2000)  # by origin
        self._texts = Recent[int, list[str]](5000)  # the URLs that are kept for each
        self._idle_keys = Recent[int, bool](2000)  # parameters in which views have differed

    def wants_second_reading(self, page: Content, origin: Origin) -> bool:
        """A counter of hits makes two views differ, and moves between two requests for one of them."""
        first_id = self._firsts.get(_key(page, origin))
        if first_id is None or first_id == url_id(page.url) or origin.noise or not has_prose(page.text):
            return False
        if (counters := self._counters.get(origin.id)) is None:
            self._counters.put(origin.id, counters := _Counters())
        numbers = _numbers_by_spot(page) if counters.checks < _CHECKS or page.url in counters.first_readings else {}
        if (first := counters.first_readings.pop(page.url, None)) is not None:
            counters.checks += 1
            counters.spots |= {spot for spot, number in numbers.items() if first.get(spot, number) != number}
        elif numbers:
            counters.first_readings[page.url] = numbers
        return page.url in counters.first_readings

    def reason(self, task: Task, page: Content, origin: Origin) -> str | None:
        """Why it is no document, if it is such a view. Call it for each page that would be kept."""
        noise = origin.noise | counters.spots if (counters := self._counters.get(origin.id)) else origin.noise
        if task.reason and task.reason.startswith(_VIEW_OF) and self._is_still_view(task, page, noise):
            return task.reason
        if (first := self._firsts.get(key := _key(page, origin))) is None:
            self._firsts.put(key, task.id)  # most pages stay alone, and are never compared
            return None
        if first and (earlier := self._stored(first)):
            self._texts.put(hash((key, _mark(earlier, noise))), [earlier.url])
        self._firsts.put(key, 0)
        kept = self._texts.get(mark := hash((key, _mark(page, noise)))) or []
        if task.url in kept:
            return None
        for url in kept:
            if (original := self._stored(url_id(url))) and self._leads_like(page, original):
                return _VIEW_OF + url
        self._texts.put(mark, [task.url, *kept][:_MOST_COMPARED])
        return None

    def _leads_like(self, page: Content, original: Content) -> bool:
        """A few words may be those of two records, unless longer pages have shown that such URLs are views."""
        keys = _differing_keys(page.url, original.url)
        is_sure = has_prose(page.text) or is_listing(page.text) or (keys and self._idle_keys.get(keys))
        if (is_alike := lead_alike(page, original, strictly=not is_sure)) and is_sure and keys:
            self._idle_keys.put(keys, True)
        return is_alike

    def _is_still_view(self, task: Task, page: Content, noise: Collection[str]) -> bool:
        """One that has changed is compared in the next crawl, since its original may not have been read yet."""
        original = self._stored(url_id((task.reason or "").removeprefix(_VIEW_OF)))
        if original is None:
            return False
        has_changed = task.shape != page.shape or (task.fingerprint != page.fingerprint and not noise)
        return has_changed or (_mark(original, noise) == _mark(page, noise) and lead_alike(page, original))


def _differing_keys(url: str, other: str) -> int | None:
    """For two URLs of one script that agree in a further parameter."""
    (script, _, query), (others_script, _, others_query) = url.partition("?"), other.partition("?")
    pairs, others = set(query.split("&")), set(others_query.split("&"))
    keys = {pair.partition("=")[0] for pair in pairs ^ others}
    return hash((script, *sorted(keys))) if script == others_script and pairs & others else None


def _key(page: Content, origin: Origin) -> int:
    return hash((origin.id, page.title, page.shape))


def _numbers_by_spot(page: Content) -> dict[str, str]:
    lines = steady_lines(replace(page, text=plain_text(page.text)), (), ())
    found = (numbers_by_spot(lines, place) for place in range(len(lines)))
    return {spot: number for parts, spots in found for spot, number in zip(spots, parts[1::2], strict=True)}


def _mark(page: Content, noise: Collection[str]) -> int:
    text = plain_text(page.text)
    lines = steady_lines(replace(page, text=text), (), noise) if noise else [text]
    return hash((page.title, *fixed_links(page), *lines))
