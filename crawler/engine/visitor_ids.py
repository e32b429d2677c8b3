"""Tells a visitor's id in a link from a document's, by asking for the link with and without it."""

import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from functools import reduce

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawler.config.plan import Plan
from crawler.core.model import digest
from crawler.core.recent import Recent
from crawler.core.scope import site_of
from crawler.core.urls import possible_visitor_ids, without_pair, without_possible_ids
from crawler.discovery.entries import Entry
from crawler.engine.headers import SUCCESS, content_type_of, html_of
from crawler.formats.errors import Unreadable
from crawler.formats.html.page import read_page
from crawler.formats.registry import HTML
from crawler.frontier.families import area_of, family_of
from crawler.frontier.skipping import reason_to_skip
from crawler.net.errors import FetchError
from crawler.text.markup import plain_text

logger = logging.getLogger(__name__)

_IDS_TO_BELIEVE = 2  # that a family does without; one may name the document that it shows by default
_FAMILIES_TO_BELIEVE = 3  # that do without one id, before the other links of its page are taken to
_IDS_OF_A_LIST = 3  # on one page, which is then judged by what its families did before only after many more
_IDS_TO_BELIEVE_OF_LISTS = 6
_LONGEST_SHELL = 50  # characters of a page whose scripts fetch the document
_MOST_TRIALS = 8  # in one top directory, that show a document's id or nothing at all


@dataclass(slots=True)
class _Family:
    needs_id: bool = False
    did_without: set[str] = field(default_factory=set)


class VisitorIds:
    def __init__(self, plan: Plan, download: Callable[[Request], Awaitable[Response]]) -> None:
        self._plan, self._download = plan, download
        self._families = Recent[tuple[int, str], _Family](5000)  # by the id's key too
        self._trials = Recent[int, int](2000)  # by top directory
        self._turns = Recent[str, asyncio.Lock](2000)  # by site, so that pages learn from each other's trials

    async def among(self, links: Iterable[str], page_url: str) -> dict[str, list[str]]:
        """The pairs that are a visitor's id, each with those of its links that lead elsewhere without it."""
        site, by_pair = site_of(page_url), defaultdict[str, list[str]](list)
        for url in links:
            for pair in possible_visitor_ids(url):
                by_pair[pair] += [url] if site_of(url) == site else []
        if not any(by_pair.values()):
            return {}
        if (turn := self._turns.get(site)) is None:
            self._turns.put(site, turn := asyncio.Lock())
        is_list = len(by_pair) >= _IDS_OF_A_LIST
        async with turn:
            found = {pair: await self._exceptions(pair, urls, is_list=is_list) for pair, urls in by_pair.items()}
        return {pair: urls for pair, urls in found.items() if urls is not None}

    async def target(self, url: str, source: str) -> str:
        """That of a redirect, without a visitor's id."""
        if without_possible_ids(url) == source:
            return source
        for pair in await self.among([url], url):
            url = without_pair(url, pair)
        return url

    async def listed(self, entries: list[Entry], list_url: str) -> list[Entry]:
        """Those of a sitemap or feed, without visitors' ids. An id that only one entry has is its document's."""
        counts = Counter(pair for entry in entries for pair in possible_visitor_ids(entry.url))
        shared = [entry.url for entry in entries if any(counts[pair] > 1 for pair in possible_visitor_ids(entry.url))]
        ids = {pair: set(exceptions) for pair, exceptions in (await self.among(shared, list_url)).items()}

        def bare(url: str) -> str:
            pairs = (pair for pair in possible_visitor_ids(url) if pair in ids and url not in ids[pair])
            return reduce(without_pair, pairs, url)

        return [entry._replace(url=bare(entry.url)) for entry in entries]

    async def _exceptions(self, pair: str, urls: list[str], *, is_list: bool) -> list[str] | None:
        """None unless most families of these links do without the pair."""
        key, verdicts = pair.partition("=")[0], dict[int, bool | None]()
        for url in urls:
            if (family := family_of(url)) not in verdicts:
                if (known := self._families.get((family, key))) is None:
                    self._families.put((family, key), known := _Family())
                is_settled = sum(needs is False for needs in verdicts.values()) >= _FAMILIES_TO_BELIEVE
                is_settled |= len(known.did_without) >= (_IDS_TO_BELIEVE_OF_LISTS if is_list else _IDS_TO_BELIEVE)
                is_settled |= known.needs_id or pair in known.did_without
                verdicts[family] = known.needs_id if is_settled else await self._try(url, pair, known)
        votes = Counter(verdicts.values())
        if votes[False] <= votes[True]:
            return None
        return [url for url in urls if verdicts[family_of(url)]]

    async def _try(self, url: str, pair: str, family: _Family) -> bool | None:
        """Whether the link needs the pair. None if the site does not tell."""
        trials = self._trials.get(area := area_of(url)) or 0
        if trials >= _MOST_TRIALS or reason_to_skip(self._plan, url, 1):
            return None
        try:
            needs = await self._differs(url, without_pair(url, pair))
        except (FetchError, Unreadable) as error:
            logger.debug("Could not tell whose id %s holds: %s", url, error)
            needs = None
        if needs is False:
            family.did_without.add(pair)
        else:
            family.needs_id = bool(needs)
            self._trials.put(area, trials + 1)
        return needs

    async def _differs(self, url: str, bare: str) -> bool | None:
        plain, marked = await self._lines(bare), await self._lines(url)
        if not marked:
            return False if marked is None and plain else None  # robots.txt often forbids visitors' ids
        if not plain or len(marked) != len(plain):
            return True
        # A line that differs between two readings, such as a clock's, tells nothing.
        again = plain if marked == plain else await self._lines(bare) or plain
        return any(first == last != other for first, other, last in zip(plain, marked, again, strict=False))

    async def _lines(self, url: str) -> list[str] | None:
        """What a new visitor is shown, which is nothing if no document is there. None if it may not be requested."""
        try:
            response = await self._download(Request(url, meta={"visit": [], "verbatim_url": True}))
        except IgnoreRequest:
            return None
        if response.status >= 500 or response.status == 429:
            raise FetchError(f"HTTP {response.status}")
        if response.status not in SUCCESS:
            return []
        if self._plan.formats.of_body(content_type_of(response), response.body[:1024], response.url) is not HTML:
            return [str(digest(response.body))]
        page = read_page(html_of(response).text, url)
        may_be_shell = len(text := page.own_text) < _LONGEST_SHELL and not any(map(possible_visitor_ids, page.links))
        return [] if may_be_shell or page.role == "missing" else [page.title, *plain_text(text).splitlines()]
