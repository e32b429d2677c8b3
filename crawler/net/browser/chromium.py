"""Starts Chromium when the first page needs it, lends out its tabs, and keeps them within their limits."""

import asyncio
import logging
import mmap
import os
import signal
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Browser, Error, Playwright, async_playwright

from crawler.core.model import NEEDS_BROWSER
from crawler.net.browser.messages import Options, Rendered, Served
from crawler.net.browser.resources import Resources
from crawler.net.browser.tab import Crashed, Tab
from crawler.net.errors import FetchError

logger = logging.getLogger(__name__)

_MOST_USES = 200  # of a tab, so that what pages leak does not add up
_IDLE_SECONDS = 5  # a finished page's scripts run on until its tab is reused or closed
_WATCH_SECONDS = 0.5
_CLOSING_SECONDS = 5
_TIMEOUTS_A_PAGE = 15  # in all, with its waiting and scrolling

_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # holds for IP addresses too, and for every protocol but WebRTC's UDP
    "--no-proxy-server",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",  # the shell's spelling
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# This list takes the place of Playwright's.
_DISABLED_FEATURES = (
    *("RenderDocument", "ProactivelySwapBrowsingInstance", "PaintHolding", "BackForwardCache"),  # a third of the CPU
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "Translate", "Prerender2"),  # they would change the page
    *("WebRtcHideLocalIpsWithMdns", "MediaRouter", "DialMediaRouteProvider", "OptimizationHints"),  # they use the net
)


class CannotStart(FetchError):
    """No fault of the page."""


class Chromium:
    def __init__(self, options: Options, resources: Resources) -> None:
        self._options, self._resources = options, resources
        self._turns = asyncio.Semaphore(options.tabs)
        self._starting = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._broken: str | None = None
        self._sandboxed = True
        self._idle: dict[Tab, asyncio.TimerHandle] = {}
        self._busy = 0
        self._chores: set[asyncio.Task[None]] = set()

    async def render(self, served: Served) -> Rendered:
        """Raises FetchError."""
        async with self._turns:
            if self._idle:
                tab, timer = self._idle.popitem()
                timer.cancel()
                with suppress(Crashed):
                    return await self._render_in(tab, served)
            return await self._render_in(await self._new_tab(), served)

    async def close(self) -> None:
        """After a kill nothing is needed: the driver and the browser each end when their pipe closes."""
        self._broken = "the crawl has ended"
        for timer in self._idle.values():
            timer.cancel()
        for chore in self._chores:
            chore.cancel()
        async with self._starting:
            if self._playwright:
                with suppress(Error, TimeoutError):
                    async with asyncio.timeout(_CLOSING_SECONDS):
                        await self._playwright.stop()

    async def _render_in(self, tab: Tab, served: Served) -> Rendered:
        seconds = _TIMEOUTS_A_PAGE * self._options.timeout
        self._busy += 1
        try:
            async with asyncio.timeout(seconds):
                rendered = await tab.render(served)
        except BaseException as error:
            self._retire(tab)
            if isinstance(error, TimeoutError):
                raise FetchError(f"JavaScript does not end: still loading after {seconds:g} seconds") from None
            raise
        finally:
            self._busy -= 1
        if tab.uses < _MOST_USES:
            self._idle[tab] = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._retire, tab)
        else:
            self._retire(tab)
        return rendered

    def _retire(self, tab: Tab) -> None:
        self._idle.pop(tab, None)
        if not self._broken:
            self._begin(tab.close())

    def _begin(self, chore: Coroutine[None, None, None]) -> None:
        self._chores.add(task := asyncio.create_task(chore))
        task.add_done_callback(self._chores.discard)

    async def _new_tab(self) -> Tab:
        # A start that is given up halfway would leave processes that nobody closes.
        browser = await asyncio.shield(self._running_browser())
        if browser is None:
            raise CannotStart(f"{NEEDS_BROWSER}, and the browser does not start: {self._broken}")
        try:
            return await Tab.open(browser, self._options, self._resources)
        except Error as error:
            raise FetchError(f"the browser failed: {_cause(error)}", transient=True) from None

    async def _running_browser(self) -> Browser | None:
        async with self._starting:
            if not self._broken and not (self._browser and self._browser.is_connected()):
                try:
                    self._browser = await self._launch()
                    self._begin(self._watch_memory(self._browser))
                except (Error, OSError) as error:
                    self._broken = _cause(error)
                    logger.warning("%s does not start: %s", self._options.program, self._broken)
            return None if self._broken else self._browser

    async def _launch(self) -> Browser:
        self._playwright = self._playwright or await async_playwright().start()
        if not self._sandboxed:
            return await self._launch_once(self._playwright)
        why = "it cannot be used by root"
        if os.geteuid():
            try:
                return await self._launch_once(self._playwright)
            except Error as error:
                if "sandbox" not in error.message.replace("-sandbox", "").lower():
                    raise
                why = "this system does not allow it"
        self._sandboxed = False
        browser = await self._launch_once(self._playwright)
        logger.warning("Chromium runs without its sandbox, since %s; see docs/scripts.md", why)
        return browser

    async def _launch_once(self, playwright: Playwright) -> Browser:
        return await playwright.chromium.launch(
            executable_path=self._options.program,
            chromium_sandbox=self._sandboxed,
            handle_sigint=False,  # Ctrl-C is the crawl's to handle
            args=[
                *_NO_NETWORK,
                f"--disable-features={','.join(_DISABLED_FEATURES)}",
                f"--js-flags=--max-old-space-size={self._options.memory // 2**20}",
                "--disable-gpu",
            ],
        )

    async def _watch_memory(self, browser: Browser) -> None:
        """The limit that V8 keeps is for its heap, and holds neither for buffers nor for the document."""
        with suppress(Error):
            session = await browser.new_browser_cdp_session()
            while True:
                await asyncio.sleep(_WATCH_SECONDS)
                if not self._busy and not self._idle:
                    continue
                for process in (await session.send("SystemInfo.getProcessInfo"))["processInfo"]:
                    with suppress(OSError):  # it has ended, or this is not Linux
                        if process["type"] == "renderer" and _own_memory(process["id"]) > self._options.memory:
                            os.kill(process["id"], signal.SIGKILL)


def _own_memory(pid: int) -> int:
    _, resident, shared, *_ = Path(f"/proc/{pid}/statm").read_text().split()
    return (int(resident) - int(shared)) * mmap.PAGESIZE


def _cause(error: Exception) -> str:
    """What Chromium said last, if Playwright quotes it."""
    lines = str(error).splitlines() or [repr(error)]
    said = [line.partition("[err] ")[2] for line in lines if "[err] " in line]
    return (said[-1] if said else lines[0])[:300]
