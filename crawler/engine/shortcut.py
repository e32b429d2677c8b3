"""Takes a page through the middlewares, the spider and the pipelines in one task.

Scrapy's engine spends five tasks and a dozen Deferreds on that way, a tenth of what a small page costs. It still gets
every failure, and every page that a spider middleware, a callback, a signal handler or the debug log is to see.
"""

import asyncio
import logging

from scrapy import Request, signals
from scrapy.core.engine import ExecutionEngine
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.python.failure import Failure

from crawler.engine.downloader import Downloader
from crawler.engine.tally import Audience, ItemSignals
from crawler.spiders.base import spider_of


class Shortcut:
    def __init__(self, crawler: Crawler) -> None:
        engine = crawler.engine
        assert isinstance(engine.downloader, Downloader)
        self._engine: ExecutionEngine = engine
        self._downloader: Downloader = engine.downloader
        self._audience: Audience = Audience(crawler, signals.response_received)
        is_watched = engine.scraper.spidermw.middlewares or logging.getLogger("scrapy").isEnabledFor(logging.DEBUG)
        self._is_open: bool = not is_watched and not spider_of(crawler).tells_pages_apart
        if self._is_open:
            engine.scraper.signals = ItemSignals(crawler)
        self._tasks: set[asyncio.Task[None]] = set()  # the loop holds them only weakly

    def takes(self, request: Request) -> bool:
        """If so, the request is under way, and the engine waits for it as for its own."""
        if not self._is_open or self._audience or not self._engine._slot:
            return False
        self._engine._slot.add_request(request)
        self._downloader.active.add(request)
        self._tasks.add(asyncio.create_task(self._run(request)))
        return True

    async def _run(self, request: Request) -> None:
        engine = self._engine
        assert engine._slot
        try:
            response = await self._downloader.fetch_page(request, request.meta["job"])
        except Exception:
            failure = Failure()  # type: ignore[no-untyped-call]
            await maybe_deferred_to_future(engine._handle_downloader_output(failure, request))
        else:
            response.request = response.request or request
            await self._scrape(request, response)
        finally:
            self._tasks.discard(asyncio.current_task())
            engine._slot.nextcall.schedule()
            engine._slot.remove_request(request)

    async def _scrape(self, request: Request, response: Response) -> None:
        scraper = self._engine.scraper
        assert request.callback
        try:
            item = await request.callback(response)
        except Exception as error:
            scraper._handle_spider_error(error, request, response)
            return
        if item is not None:
            await scraper.start_itemproc_async(item, response=response)
