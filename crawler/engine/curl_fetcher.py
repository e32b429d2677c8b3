"""The fetcher that goes to the network."""

import asyncio

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import HtmlResponse, Response
from scrapy.responsetypes import responsetypes

from crawler.core.model import Role
from crawler.core.recent import Recent
from crawler.discovery.sitemaps import MAX_BYTES
from crawler.engine.indexed_headers import IndexedHeaders
from crawler.formats.registry import HTML, Formats
from crawler.formats.sniffing import may_hide_a_document
from crawler.frontier import robots
from crawler.net.errors import BadCertificate, FetchError
from crawler.net.http import Closed, HttpClient, Message, trusted_authorities
from crawler.net.transfer import Limit, Reply

_ERROR_PAGE_BYTES = 2**16  # reading it to its end keeps the connection open
_CERTIFICATE_BYTES = 2**16


class IncompleteChain(BadCertificate):
    """The server's issuer is unknown, perhaps only because it was not sent."""

    def __init__(self, error: BadCertificate, sent: list[bytes]) -> None:
        super().__init__(str(error))
        self.sent = sent


class CurlFetcher:
    """`meta["address"]` is where a request goes. A body that is not wanted is left out, and flagged "unwanted"."""

    def __init__(self, crawler: Crawler, idle_connections: int) -> None:
        self._crawler, settings = crawler, crawler.settings
        size, seconds = settings.getint("DOWNLOAD_MAXSIZE"), settings.getfloat("DOWNLOAD_TIMEOUT")
        page_size, page_seconds = settings.getint("PAGE_MAXSIZE"), settings.getfloat("PAGE_TIMEOUT")
        self._formats = Formats(settings.getlist("SKIP_FORMATS"))
        self._file = Limit(size, seconds)
        self._page = Limit(min(size or page_size, page_size or size), page_seconds)
        self._sitemap = Limit(min(size or MAX_BYTES, MAX_BYTES), seconds)
        self._robots = Limit(robots.MOST_BYTES, page_seconds, cuts=True)
        self._error_page = Limit(_ERROR_PAGE_BYTES, page_seconds, cuts=True)
        self._issuers = Recent[str, asyncio.Task[bytes | None]](1000)  # by host and port
        self._client = HttpClient(
            timeout=seconds,
            verify=settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"),
            ciphers=settings["DOWNLOADER_CLIENT_TLS_CIPHERS"],
            idle_connections=idle_connections,
        )
        crawler.signals.connect(self.close, signals.engine_stopped)

    async def fetch(self, request: Request) -> Response:
        meta, message = request.meta, _message(request)
        search = self._issuers.get(_authority(request.url))
        if search and search.done():
            message.issuers = search.result()
        try:
            reply = await self._client.send(message, lambda reply, head: self._limit_for(request, reply, head))
        except Closed:
            raise DownloadCancelledError from None
        except BadCertificate as error:
            if "local issuer" in str(error) and not (search and search.done()) and meta.get("role") != "certificate":
                raise IncompleteChain(error, [] if search else await self._client.certificates(message)) from None
            raise
        meta["download_latency"], meta["limit"], meta["set_cookies"] = reply.latency, reply.limit, reply.cookies
        meta["wire_bytes"] = reply.bytes_sent, reply.bytes_received
        flags = ["unwanted"] if not reply.limit else ["cut"] if reply.cut else None
        response_class = HtmlResponse if reply.limit is self._page else Response
        response = response_class(request.url, reply.status, None, reply.body, flags, request, protocol="HTTP/1.1")
        response.headers = IndexedHeaders.of(reply.headers)
        return response if "job" in meta else typed(response)

    async def find_issuers(self, request: Request, error: IncompleteChain) -> bool:
        """Whether the request is worth sending again. Call it off the wire, since it makes requests of its own."""
        from crawler.net.certificates import complete_chain

        if (search := self._issuers.get(_authority(request.url))) is None:
            search = asyncio.create_task(complete_chain(error.sent, self._certificate, *trusted_authorities()))
            self._issuers.put(_authority(request.url), search)
        return await asyncio.shield(search) is not None

    async def close(self) -> None:
        await self._client.close()

    async def _certificate(self, url: str) -> bytes:
        meta = {"role": "certificate", "dont_obey_robotstxt": True, "dont_merge_cookies": True, "max_retry_times": 1}
        meta |= {"download_maxsize": _CERTIFICATE_BYTES, "download_timeout": self._page.seconds}
        try:
            return (await self._crawler.engine.download_async(Request(url, meta=meta))).body
        except (IgnoreRequest, DownloadCancelledError) as error:
            raise FetchError(str(error)) from error

    def _limit_for(self, request: Request, reply: Reply, head: bytes) -> Limit | None:
        meta = request.meta
        if "job" not in meta:
            if meta.get("role") == "robots":
                return self._robots
            return Limit(meta.get("download_maxsize", self._file.size), self._file.seconds)
        role = meta["job"].task.role
        if not 200 <= reply.status < 300 or role == Role.HEALTH_CHECK:
            return self._error_page
        if role == Role.ROBOTS:
            return self._robots
        media_type = reply.header(b"Content-Type")
        if role != Role.PAGE:
            return self._sitemap if may_hide_a_document(media_type) else None
        format = self._formats.of_body(media_type, head, request.url, reply.header(b"Content-Disposition"))
        if format is HTML:
            return self._page
        packed = reply.header(b"Content-Encoding") and may_hide_a_document(media_type)
        return self._file if format or packed or ("callbacks" in meta and "only_pages" not in meta) else None


def typed(response: Response) -> Response:
    """Of the class that Scrapy would give it, so that a callback finds `css` and `json`."""
    headers = response.headers.copy()
    headers.pop(b"Content-Encoding", None)
    return response.replace(cls=responsetypes.from_args(headers, response.url, body=response.body))


def _authority(url: str) -> str:
    return url.split("/", 3)[2]


def _message(request: Request) -> Message:
    meta, lines = request.meta, []
    message = Message(request.url, meta["address"], method=request.method, body=request.body)
    for name, values in request.headers.items():
        if (lower := name.lower()) == b"cookie":
            message.fixed_cookies = b"; ".join(values) or None
        elif lower == b"proxy-authorization":
            message.proxy_login = values[-1] if values else None
        elif lower != b"content-length":
            lines += [b"%b: %b" % (name, value.translate(None, b"\r\n\0")) for value in values]
    if request.body:  # or libcurl adds these itself
        lines += [b"Expect:"] if b"Content-Type" in request.headers else [b"Expect:", b"Content-Type:"]
    message.headers, message.cookies = lines, meta.get("sent_cookies", ())
    message.proxy, message.timeout = meta.get("proxy") or "", meta.get("download_timeout")
    return message
