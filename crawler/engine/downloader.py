"""Scrapy's downloader, without the queues and clocks that the frontier keeps already, and on libcurl."""

from scrapy import Request, signals
from scrapy.core.downloader.middleware import DownloaderMiddlewareManager
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import HtmlResponse, Response
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.misc import build_from_crawler
from twisted.internet.defer import Deferred

from crawler.core.model import Role
from crawler.discovery.sitemaps import MAX_BYTES
from crawler.formats.registry import HTML, Formats
from crawler.formats.sniffing import may_hide_a_document
from crawler.frontier import robots
from crawler.net.http import Closed, HttpClient, Limit, Reply

_PROXY_LOGIN = b"Proxy-Authorization"
_ERROR_PAGE_BYTES = 2**16  # reading it to its end keeps the connection open


class CurlDownloader:
    """`meta["address"]` is where a request goes. A body that is not wanted is left out, and flagged "unwanted"."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, settings = crawler, crawler.settings
        self.active: set[Request] = set()
        self.middleware = build_from_crawler(DownloaderMiddlewareManager, crawler)
        self._most_requests = settings.getint("CONCURRENT_REQUESTS")
        self._most_bytes = settings.getint("RESPONSE_MAX_ACTIVE_SIZE")
        size, seconds = settings.getint("DOWNLOAD_MAXSIZE"), settings.getfloat("DOWNLOAD_TIMEOUT")
        page_size, page_seconds = settings.getint("PAGE_MAXSIZE"), settings.getfloat("PAGE_TIMEOUT")
        self._formats = Formats(settings.getlist("SKIP_FORMATS"))
        self._file = Limit(size, seconds)
        self._page = Limit(min(size or page_size, page_size or size), page_seconds)
        self._sitemap = Limit(min(size or MAX_BYTES, MAX_BYTES), seconds)
        self._robots = Limit(robots.MOST_BYTES, page_seconds, cuts=True)
        self._error_page = Limit(_ERROR_PAGE_BYTES, page_seconds, cuts=True)
        self._client = HttpClient(
            timeout=seconds,
            verify=settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
            ciphers=settings["DOWNLOADER_CLIENT_TLS_CIPHERS"],
            cookies=settings.getbool("COOKIES_ENABLED"),
        )
        crawler.signals.connect(self._client.close, signals.engine_stopped)

    def fetch(self, request: Request) -> Deferred[Response | Request]:
        self.active.add(request)
        return deferred_from_coro(self._fetch(request))

    def needs_backout(self) -> bool:
        """Responses count until they are collected, so their size stops nothing once none is being worked on."""
        if 0 < self._most_requests <= len(self.active):
            return True
        engine = self._crawler.engine
        full = 0 < self._most_bytes <= engine.response_active_size
        return full and bool(self.active or (engine.scraper.slot and not engine.scraper.slot.is_idle()))

    async def stop(self) -> int:
        """End the downloads that are under way."""
        await self._client.close()
        return len(self.active)

    def close(self) -> None:
        """The client closes with the engine."""

    async def _fetch(self, request: Request) -> Response | Request:
        try:
            return await self.middleware.download_async(self._download, request)
        except Closed:
            raise DownloadCancelledError from None
        finally:
            self.active.remove(request)

    async def _download(self, request: Request) -> Response:
        meta, role = request.meta, request.meta["job"].task.role
        headers = {name: b"%b: %b" % (name, values[-1]) for name, values in dict.items(request.headers) if values}
        proxy_login = headers.pop(_PROXY_LOGIN, None)
        reply = await self._client.get(
            request.url,
            list(headers.values()),
            lambda reply, head: self._limit_for(request.url, role, reply, head),
            meta["address"],
            meta.get("proxy") or "",
            [proxy_login] if proxy_login else [],
        )
        meta["download_latency"], meta["limit"] = reply.latency, reply.limit
        response_class = HtmlResponse if reply.limit is self._page else Response
        flags = ["unwanted"] if not reply.limit else ["cut"] if reply.cut else None
        response = response_class(request.url, reply.status, None, reply.body, flags, request, protocol="HTTP/1.1")
        dict.update(response.headers, reply.headers)  # they are in the form that Headers keeps already
        return response

    def _limit_for(self, url: str, role: int, reply: Reply, head: bytes) -> Limit | None:
        if not 200 <= reply.status < 300 or role == Role.HEALTH_CHECK:
            return self._error_page
        if role == Role.ROBOTS:
            return self._robots
        media_type = reply.header(b"Content-Type")
        if role != Role.PAGE:
            return self._sitemap if may_hide_a_document(media_type) else None
        format = self._formats.of_body(media_type, head, url)
        if format is HTML:
            return self._page
        packed = reply.header(b"Content-Encoding") and may_hide_a_document(media_type)
        return self._file if format or packed else None
