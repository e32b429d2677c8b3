"""Scrapy's download handler for HTTP and HTTPS, on libcurl."""

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from crawler.core import robots
from crawler.core.model import Role
from crawler.extract.media import kind_of, may_hide_a_document
from crawler.extract.sitemaps import MAX_BYTES
from crawler.net.http import HttpClient, Limit, Reply

_PROXY_LOGIN = b"Proxy-Authorization"
_ERROR_PAGE_BYTES = 2**16  # reading it to its end keeps the connection open


class CurlHandler(BaseDownloadHandler):
    """`meta["address"]` is where a request goes. A body that is not wanted is left out, and flagged "unwanted"."""

    lazy = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        size, seconds = settings.getint("DOWNLOAD_MAXSIZE"), settings.getfloat("DOWNLOAD_TIMEOUT")
        page_size, page_seconds = settings.getint("PAGE_MAXSIZE"), settings.getfloat("PAGE_TIMEOUT")
        self._file = Limit(size, seconds)
        self._page = Limit(min(size or page_size, page_size or size), page_seconds)
        self._sitemap = Limit(min(size or MAX_BYTES, MAX_BYTES), seconds)
        self._robots = Limit(robots.MOST_BYTES, page_seconds, cuts=True)
        self._error_page = Limit(_ERROR_PAGE_BYTES, page_seconds, cuts=True)
        self._client = HttpClient(
            timeout=seconds,
            verify=settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
            cookies=settings.getbool("COOKIES_ENABLED"),
        )

    async def download_request(self, request: Request) -> Response:
        meta, role = request.meta, request.meta["job"].task.role
        headers = {name: b"%b: %b" % (name, values[-1]) for name, values in dict.items(request.headers) if values}
        proxy_login = headers.pop(_PROXY_LOGIN, None)
        reply = await self._client.get(
            request.url,
            list(headers.values()),
            lambda reply, head: self._limit_for(role, reply, head),
            meta["address"],
            meta.get("proxy") or "",
            [proxy_login] if proxy_login else [],
        )
        meta["download_latency"] = reply.latency
        if reply.limit and not reply.limit.cuts:
            meta["download_maxsize"] = reply.limit.size  # holds for decompression too
        response_class = HtmlResponse if reply.limit is self._page else Response
        flags = None if reply.limit else ["unwanted"]
        response = response_class(request.url, reply.status, None, reply.body, flags, request, protocol="HTTP/1.1")
        dict.update(response.headers, reply.headers)  # they are in the form that Headers keeps already
        return response

    async def close(self) -> None:
        await self._client.close()

    def _limit_for(self, role: int, reply: Reply, head: bytes) -> Limit | None:
        if not 200 <= reply.status < 300 or role == Role.CANARY:
            return self._error_page
        if role == Role.ROBOTS:
            return self._robots
        media_type = reply.header(b"Content-Type")
        if role != Role.PAGE:
            return self._sitemap if may_hide_a_document(media_type) else None
        kind = kind_of(media_type, head)
        if kind == "html":
            return self._page
        packed = reply.header(b"Content-Encoding") and may_hide_a_document(media_type)
        return self._file if kind or packed else None
