"""Reads one page with the browser. It needs no store."""

import asyncio
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from html import escape
from typing import TYPE_CHECKING

from crawler.core.urls import normalize
from crawler.formats.html.page import Page
from crawler.net.browser.messages import Fetch, Miss, Options, Rendered, Served, Subrequest
from crawler.net.browser.resources import Resources, is_transient
from crawler.net.errors import FetchError
from crawler.rendering.evidence import Gain, gain_of, rendering_of, telling_miss
from crawler.rendering.scripts import LONGEST_SHELL, Scripts, is_unwritten, may_write
from crawler.store.rendering import Rendering

if TYPE_CHECKING:
    from crawler.net.browser.chromium import Chromium

_MOST_INSPECTED = 5  # scripts; among more, one is sure to be able to write
_TITLE = re.compile(r"<title\b[^>]*>[^<]*</title>")
_HEADLINE = re.compile(r"# ([^\n\[\]\\*`]+)$", re.MULTILINE)


@dataclass(slots=True)
class Reading:
    page: Page  # the better reading, with the links of both
    html: str | None  # what `page` was read from; None if that is the served page
    gain: Gain
    rendering: Rendering
    cut: bool


class BrowserReader:
    """Playwright is imported, and Chromium started, when the first page is rendered."""

    def __init__(self, options: Options, fetch: Fetch) -> None:
        self._options, self._resources = options, Resources(fetch)
        self._chromium: Chromium | None = None

    async def render(self, served: Served) -> Rendered:
        if self._chromium is None:
            from crawler.net.browser.chromium import Chromium

            self._chromium = Chromium(self._options, self._resources)
        return await self._chromium.render(served)

    async def may_add(self, scripts: Scripts, html: str, url: str) -> bool:
        """Looks at the scripts' code, which is far cheaper than to start the browser."""
        if scripts.writes or len(scripts.sources) > _MOST_INSPECTED:
            return True
        requests = [Subrequest(each, headers={"Accept": "*/*", "Referer": url}) for each in scripts.urls(html, url)]
        return any(
            reply.transient
            if isinstance(reply, FetchError)
            else is_transient(reply.status) or 300 <= reply.status < 400 or (reply.status < 300 and _writes(reply.body))
            for reply in await asyncio.gather(*map(self._resources.code, requests))
        )

    async def read(
        self,
        served: Served,
        plain: Page,
        read_html: Callable[[str], Page],
        *,
        stands_alone: bool = False,
        is_wanted: Callable[[str], bool] = bool,
        earlier: Rendering | None = None,
        harmless: Collection[int] = (),
    ) -> Reading:
        """`plain` is the reading of what was served, which `stands_alone` unless it is a shell or has a route.

        Raises FetchError, also if the page's data did not load.
        """
        rendered = await self.render(served)
        shown = read_html(rendered.html)
        if retitled := _retitled(rendered.html, plain, shown):
            rendered.html, shown = retitled, read_html(retitled)
        gain = gain_of(plain, shown, is_wanted)
        if not _note_moves(served.url, rendered, shown):
            miss = telling_miss(served.url, rendered, shown, gain.added, earlier, harmless)
            if miss and stands_alone and not (earlier or gain.counts or miss.transient):
                miss = None  # what always fails, such as a counter that robots.txt forbids, is how the page is
            _check(rendered, shown, gain, miss)
        links = plain.links | shown.links
        page, html = (
            (plain, None) if gain.hides_more and len(plain.own_text) > LONGEST_SHELL else (shown, rendered.html)
        )
        return Reading(replace(page, links=links), html, gain, rendering_of(rendered, shown), rendered.cut)

    async def close(self) -> None:
        self._resources.close()
        if self._chromium:
            await self._chromium.close()


def _note_moves(url: str, rendered: Rendered, shown: Page) -> bool:
    """Tells `shown` where its scripts went. Returns whether it does nothing but forward."""
    if not shown.canonical and normalize(rendered.address) == url:
        shown.canonical = url  # so it is preferred to the old URLs that a router sends here
    forward = rendered.forward and normalize(rendered.forward)
    if not forward or forward == url:
        return False
    shown.links.setdefault(forward, "")
    if shown.text and not is_unwritten(rendered.html, shown.own_text):
        return False
    shown.refresh = shown.refresh or forward
    return True


def _check(rendered: Rendered, shown: Page, gain: Gain, miss: Miss | None) -> None:
    """Raises FetchError unless what is shown is the page. `miss` is a failed request that is known to matter."""
    is_blank = is_unwritten(rendered.html, shown.own_text)
    if is_blank:
        miss = miss or next(iter(rendered.misses), None)
    if miss:
        what = "JavaScript did not load" if miss.is_script else "JavaScript could not load its data"
        raise FetchError(f"{what}: {miss.reason} for {miss.url[:300]}", transient=miss.transient)
    if is_blank and (shown.text or not gain.links):
        raise FetchError("JavaScript wrote no text")


def _retitled(html: str, shell: Page, shown: Page) -> str | None:
    """Many apps leave the shell's title on every page. The headline then says more."""
    headline = _HEADLINE.match(shown.text)
    if not headline or len(shell.own_text) > LONGEST_SHELL or shown.title != shell.title or headline[1] in shown.title:
        return None
    return _TITLE.sub(lambda _: f"<title>{escape(headline[1])}</title>", html, count=1)


def _writes(code: bytes) -> bool:
    return may_write(code.decode("latin-1"))
