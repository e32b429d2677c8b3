"""One download serves both the frontier and a spider's own request for the same page, whichever asks first.

The other may ask much later, so responses wait in a temporary file.
"""

import asyncio
import os
import pickle
from tempfile import TemporaryFile
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from crawler.core.model import Role, digest
from crawler.core.urls import normalize
from crawler.engine.curl_fetcher import typed
from crawler.engine.headers import content_type_of
from crawler.net.compression import pack_source, unpack_source
from crawler.net.transfer import Limit
from crawler.spiders.base import spider_of

_MOST_BYTES = 2**29  # then it starts anew, and a page may be downloaded twice
_LARGEST_BODY = 2**25
_NO_PART_OF_THE_QUESTION = (b"Referer", b"If-None-Match", b"If-Modified-Since")

_Key = tuple[int, bool]  # what was asked, and whether the frontier asked


class SharedDownloads:
    """Stands next to the downloader, where a request has all its headers and cookies."""

    def __init__(self, crawler: Crawler) -> None:
        self._spider, settings = spider_of(crawler), crawler.settings
        self._file_size = settings.getint("DOWNLOAD_MAXSIZE")
        self._page_size = min(filter(None, [settings.getint("PAGE_MAXSIZE"), self._file_size]), default=0)
        self._under_way: dict[_Key, asyncio.Event] = {}
        self._kept: dict[_Key, tuple[int, int]] = {}  # length and offset
        self._file, self._end = TemporaryFile(buffering=0), 0  # noqa: SIM115
        crawler.signals.connect(self._close, signals.engine_stopped)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        request.meta.pop("shared_as", None)
        if (question := self._question(request)) is None:
            return None
        is_page = "job" in request.meta
        if is_page or not request.dont_filter:
            if other := self._under_way.get((question, not is_page)):
                if is_page:  # its turn will have passed, so if nothing is shared it waits for another
                    self._spider.dispatcher.release(request.meta["job"], sent=False)
                await other.wait()
            if response := self._take((question, not is_page), request):
                return response
        task, key = asyncio.current_task(), (question, is_page)
        if task and key not in self._under_way:
            self._under_way[key], request.meta["shared_as"] = asyncio.Event(), key
            task.add_done_callback(lambda _: self._settle(request))  # a cancelled request passes no middleware
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        if request.method != "GET":  # it may have logged in, or changed a page
            self._forget_all()
        elif (key := request.meta.get("shared_as")) and self._is_worth_keeping(request, response):
            self._keep(key, response, request.meta.get("download_latency", 0))
        self._settle(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._settle(request)

    def _question(self, request: Request) -> int | None:
        """None unless it is a plain GET for a page, or of the spider's own for what could be one."""
        meta, url = request.meta, normalize(request.url)
        is_ours = meta["job"].task.role == Role.PAGE if "job" in meta else not meta.keys() & {"role", "visit"}
        if not is_ours or request.method != "GET" or request.body or "fetcher" in meta:
            return None
        if url is None or not self._spider.worker.plan.scope.follows(url):
            return None
        headers = sorted(pair for pair in request.headers.items() if pair[0] not in _NO_PART_OF_THE_QUESTION)
        cookies = sorted(line.split(b"\t")[-2:] for line in meta.get("sent_cookies", ()))  # name and value
        return digest(repr((url, headers, cookies, meta.get("proxy"))))

    def _is_worth_keeping(self, request: Request, response: Response) -> bool:
        if response.status != 200 or response.flags or len(response.body) > _LARGEST_BODY:
            return False
        if "job" in request.meta:
            # Only a callback would ask for it, and must then get its cookies too, as those of a form.
            return self._spider.has_own_items and b"Set-Cookie" not in response.headers
        # Before the crawl begins, a session may not be logged in yet.
        return bool(self._spider.worker.buffer.counts["pages"] or not request.meta.get("sent_cookies"))

    def _keep(self, key: _Key, response: Response, latency: float) -> None:
        data = pack_source(pickle.dumps((dict(response.headers.items()), response.body, latency)))
        if self._end + len(data) > _MOST_BYTES:
            self._forget_all()
        try:
            is_whole = os.pwrite(self._file.fileno(), data, self._end) == len(data)
        except OSError:  # a full disk only costs a second download
            is_whole = False
        if is_whole:
            self._kept[key] = len(data), self._end
            self._end += len(data)

    def _take(self, key: _Key, request: Request) -> Response | None:
        """Once, since a page that is read again is read to see whether it moves."""
        if (place := self._kept.pop(key, None)) is None:
            return None
        meta = request.meta
        headers, body, latency = pickle.loads(unpack_source(os.pread(self._file.fileno(), *place)))
        response = Response(request.url, 200, headers, body, ["shared"], request, protocol="HTTP/1.1")
        is_page = "job" in meta and b"html" in content_type_of(response).lower()
        size = self._page_size if is_page else meta.get("download_maxsize", self._file_size)
        if 0 < size < len(body):
            return None
        meta["limit"], meta["download_latency"] = Limit(size, 0), latency
        if "job" not in meta:
            return typed(response)
        self._spider.dispatcher.release(meta["job"], sent=False)
        return response.replace(cls=HtmlResponse) if is_page else response

    def _settle(self, request: Request) -> None:
        if key := request.meta.pop("shared_as", None):
            self._under_way.pop(key).set()

    def _forget_all(self) -> None:
        self._kept.clear()
        self._end = 0

    def _close(self) -> None:
        self._file.close()
