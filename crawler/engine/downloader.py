"""Scrapy's downloader, without the queues and clocks that the frontier keeps already."""

import asyncio

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpErrorMiddleware
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.misc import build_from_crawler
from twisted.internet.defer import Deferred

from crawler.engine.curl_fetcher import CurlFetcher, IncompleteChain
from crawler.engine.middleware_chain import MiddlewareChain
from crawler.engine.tally import DownloadTally, counter_of
from crawler.frontier.workbench import Job
from crawler.net.errors import FetchError
from crawler.net.fetcher import Fetcher
from crawler.net.open_files import room_for_connections
from crawler.spiders.base import spider_of

_MOST_STAND_INS = 20
_MOST_IDLE_CONNECTIONS = 400
_OF_A_PAGE = ("job", "callbacks", "only_pages", "links", "followed", "was_read")
_OF_ONE_DOWNLOAD = ("address", "download_latency", "limit", "set_cookies", "sent_cookies")


class Downloader:
    """A request whose job is in flight has had its turn in the frontier. Any other waits in the side queue."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._spider, settings = crawler, spider_of(crawler), crawler.settings
        self.active: set[Request] = set()
        self.middleware = build_from_crawler(MiddlewareChain, crawler)
        room = room_for_connections() // 2
        self._most_requests = min(settings.getint("CONCURRENT_REQUESTS") or room, room)
        self._most_bytes = settings.getint("RESPONSE_MAX_ACTIVE_SIZE")
        self._curl = CurlFetcher(crawler, min(room, _MOST_IDLE_CONNECTIONS))
        self._tally, self._count = DownloadTally(crawler), counter_of(crawler)
        self._http_errors = build_from_crawler(HttpErrorMiddleware, crawler)

    def fetch(self, request: Request) -> Deferred[Response | Request]:
        self.active.add(request)
        job: Job | None = request.meta.get("job")
        if job and job.request_id == request.id:
            return deferred_from_coro(self.fetch_page(request, job))
        task = asyncio.create_task(self._fetch_other(request))
        task.add_done_callback(lambda _: self.active.discard(request))  # also if it is cancelled before it begins
        return Deferred.fromFuture(task)

    def needs_backout(self) -> bool:
        """Responses count until they are collected, so their size stops nothing once none is being worked on."""
        if self._most_requests <= len(self.active):
            return True
        engine = self._crawler.engine
        full = 0 < self._most_bytes <= engine.response_active_size
        return full and bool(self.active or (engine.scraper.slot and not engine.scraper.slot.is_idle()))

    async def stop(self) -> int:
        """End the downloads that are under way."""
        self._spider.side_queue.close()
        await self._curl.close()
        return len(self.active)

    def close(self) -> None:
        """The fetcher closes with the engine."""

    async def fetch_page(self, first: Request, job: Job) -> Response:
        """A request that a middleware returns stands in for the page, unless it has a callback of its own."""
        request, worker = first, self._spider.worker
        try:
            for _ in range(_MOST_STAND_INS):
                result = await self.middleware.download_page(self._download, request)
                if isinstance(result, Response):
                    self._count("response_received_count")
                    return result
                self._spider.dispatcher.release(job, sent="limit" in request.meta)
                if result.callback not in (None, first.callback):
                    self._crawler.engine.crawl(result)
                    worker.abandon(job, FetchError("replaced by a middleware's request", transient=True))
                    raise IgnoreRequest("replaced by a middleware's request")
                request = result.replace(callback=first.callback, meta=first.meta | result.meta)
                self._prepare(request)
            raise IgnoreRequest(f"replaced {_MOST_STAND_INS} times")
        finally:
            self.active.remove(first)

    async def _fetch_other(self, request: Request) -> Response | Request:
        for key in _OF_A_PAGE:  # it was given a page's meta
            request.meta.pop(key, None)
        self._prepare(request)
        scheduled = request.meta.pop("scheduled", False)
        result = await self.middleware.download_async(self._download, request)
        if isinstance(result, Response):
            self._count("response_received_count")
            result.request = result.request or request
        if isinstance(result, Response) and scheduled:
            self._http_errors.process_spider_input(result)
        return result

    def _prepare(self, request: Request) -> None:
        for key in _OF_ONE_DOWNLOAD:
            request.meta.pop(key, None)
        self._spider.default_headers.add_to(request)

    async def _download(self, request: Request) -> Response:
        meta = request.meta
        job: Job | None = meta.get("job")
        fetcher: Fetcher | None = meta.get("fetcher")
        if fetcher:
            if job:
                self._spider.dispatcher.release(job, sent=False)
            return await fetcher.fetch(request)
        try:
            return await (self._send_page(request, job) if job and job.in_flight else self._send_other(request))
        except IncompleteChain as error:
            if not await self._curl.find_issuers(request, error):
                raise
        return await self._send_other(request)

    async def _send_page(self, request: Request, job: Job) -> Response:
        async with job.queue.server.wire:
            job.on_wire = True
            try:
                return await self._tally.counted(self._curl, request)
            finally:
                job.on_wire = False

    async def _send_other(self, request: Request) -> Response:
        side_queue, address = self._spider.side_queue, request.meta["address"]
        async with side_queue.turn(request.url, address):
            response = await self._tally.counted(self._curl, request)
        if "job" not in request.meta:
            side_queue.heard(request.url, address, response)
        return response
