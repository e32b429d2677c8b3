"""One tab, which shows page after page: a new one for each would cost more than the page."""

import asyncio
import time
from contextlib import suppress
from typing import Any, Self

from playwright.async_api import Browser, CDPSession, Error, Page

from crawler.net.browser.messages import Options, Rendered, Served
from crawler.net.browser.page_script import PAGE_SCRIPT
from crawler.net.browser.resources import Resources
from crawler.net.browser.traffic import Event, Traffic
from crawler.net.errors import FetchError

MOST_ROUNDS = 50  # of scrolling to the end, or of pressing a button
_GROWING_TIMEOUTS = 10  # so that a slow page is cut short before it runs out of time and fails

# Seconds after which a page counts as settled although it is still at work:
_STEADY = 3.2  # its text stays the same; just over the longest timer that is waited for
_BARE = 5  # it has next to no text
_POLLING = 8  # its text stays the same, and it only repeats requests
_RESTLESS = 8  # its text goes on changing, without a new request

_TICK = 0.5


class Crashed(FetchError):
    """An earlier page in the same tab may be to blame."""


class Tab:
    def __init__(self, page: Page, session: CDPSession, options: Options, resources: Resources) -> None:
        self.uses = 0
        self._page, self._session, self._options, self._resources = page, session, options, resources
        self._traffic: Traffic | None = None
        self._crashed = asyncio.get_running_loop().create_future()
        self._has_cookies = False
        self._refusals: set[asyncio.Task[None]] = set()
        session.on("Fetch.requestPaused", self._on_request)
        page.on("crash", self._on_crash)
        page.on("close", self._on_crash)

    @classmethod
    async def open(cls, browser: Browser, options: Options, resources: Resources) -> Self:
        """Each has a context, and so a process, of its own."""
        page = await browser.new_page(
            user_agent=options.user_agent,
            locale=options.language,
            service_workers="block",
            accept_downloads=False,
            reduced_motion="reduce",
        )
        await page.add_init_script(PAGE_SCRIPT)
        tab = cls(page, await page.context.new_cdp_session(page), options, resources)
        await tab._session.send("Fetch.enable")
        return tab

    async def render(self, served: Served) -> Rendered:
        """After an error the tab is of no further use."""
        self.uses += 1
        self._traffic = traffic = Traffic(served, self._resources, self._send)
        try:
            await self._navigate(served.url, traffic)
            result, deadline = None, time.monotonic() + _GROWING_TIMEOUTS * self._options.timeout
            while result is None:
                await self._settle(traffic)
                rounds = MOST_ROUNDS if time.monotonic() < deadline else 0
                result = await self._evaluate(f"advance({rounds})", traffic)
        finally:
            self._traffic = None
            traffic.close()
        if 0 < self._options.size < len(result["html"]):
            raise FetchError(f"too large: JavaScript writes more than {self._options.size} characters")
        self._has_cookies = traffic.has_cookies or result["hasCookies"]
        for url in result["garbled"]:
            traffic.note_garbled(url)
        misses = list(traffic.misses.values())
        return Rendered(result["html"], result["forward"], misses, traffic.has_data, result["address"], result["cut"])

    async def close(self) -> None:
        with suppress(Error):
            await self._page.close()

    async def _navigate(self, url: str, traffic: Traffic) -> None:
        try:
            if self._has_cookies:
                await self._call("Network.clearBrowserCookies", {}, traffic)
            if "#" in url and self.uses > 1:  # or the page that is there would only be told of another route
                await self._call("Page.navigate", {"url": "about:blank"}, traffic)
            answer = await self._call("Page.navigate", {"url": url}, traffic)
        except FetchError as error:
            raise Crashed(str(error)) from None
        if answer.get("errorText"):
            raise FetchError(f"the browser refuses the page: {answer['errorText']}")

    async def _settle(self, traffic: Traffic) -> None:
        news = time.monotonic()  # when it last got something that it had not asked for before
        traffic.answered.clear()
        while True:
            scripts, answered = traffic.scripts, len(traffic.answered)
            state = await self._evaluate("settle()", traffic)
            if not traffic.only_polls or len(traffic.answered) > answered:
                news = time.monotonic()
            waited = time.monotonic() - news
            unchanged = min(state["unchanged"], waited)
            if traffic.pending:
                if unchanged > _POLLING or waited > self._options.timeout:
                    return
                await asyncio.wait(traffic.pending, timeout=_TICK)
            elif state["calm"]:
                if traffic.scripts == scripts:  # a module that has just come may not have run yet
                    return
            elif state["busy"] and waited < self._options.timeout:
                continue
            elif unchanged > (_BARE if state["bare"] else _STEADY) or waited > _RESTLESS:
                return

    async def _evaluate(self, call: str, traffic: Traffic) -> Any:
        command = {"expression": f"__rampilo.{call}", "awaitPromise": True, "returnByValue": True}
        answer = await self._call("Runtime.evaluate", command, traffic)
        if details := answer.get("exceptionDetails"):
            said = details.get("exception", {}).get("description") or details["text"]
            raise FetchError(f"JavaScript keeps the page from being read: {said.splitlines()[0][:200]}")
        return answer["result"].get("value")

    async def _call(self, method: str, parameters: Event, traffic: Traffic) -> Event:
        """The time that the page spends waiting for its requests does not count against it."""
        answer, spent = asyncio.ensure_future(self._session.send(method, parameters)), 0.0
        try:
            while not answer.done() and not self._crashed.done() and not traffic.error:
                if spent > self._options.timeout:
                    raise FetchError(f"JavaScript does not end: still running after {self._options.timeout:g} seconds")
                await asyncio.wait([answer, self._crashed], timeout=_TICK, return_when=asyncio.FIRST_COMPLETED)
                spent += 0 if traffic.pending else _TICK
            if traffic.error:
                raise traffic.error
            if self._crashed.done():
                raise Crashed(f"JavaScript crashed its tab: it may need more than {self._options.memory} bytes")
            return answer.result()
        except Error as error:
            raise Crashed(f"the browser failed: {error.message.splitlines()[0]}", transient=True) from None
        finally:
            if not answer.cancel():
                answer.exception()  # or asyncio would log it

    async def _send(self, method: str, parameters: Event) -> None:
        try:
            await self._session.send(method, parameters)
        except Error:  # the page has withdrawn the request, or the browser does not take the answer
            with suppress(Error):
                await self._session.send("Fetch.failRequest", _refusal(parameters))

    def _on_request(self, event: Event) -> None:
        if self._traffic:
            self._traffic.take(event)
        else:
            self._refusals.add(task := asyncio.create_task(self._send("Fetch.failRequest", _refusal(event))))
            task.add_done_callback(self._refusals.discard)

    def _on_crash(self, page: Page) -> None:
        if not self._crashed.done():
            self._crashed.set_result(None)


def _refusal(request: Event) -> Event:
    return {"requestId": request["requestId"], "errorReason": "Aborted"}
