"""The fetcher that runs a page's scripts. What they ask for goes through the engine, like any other request."""

from functools import cached_property
from typing import TYPE_CHECKING

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Headers, HtmlResponse, Response, TextResponse

from crawler.core.errors import WrongUsage
from crawler.core.urls import host_of
from crawler.net.browser.install import NO_BROWSER, find_browser
from crawler.net.browser.messages import Options, Served, Subrequest
from crawler.net.errors import FetchError
from crawler.net.transfer import Reply

if TYPE_CHECKING:
    from crawler.rendering.reader import BrowserReader

_LEAST = {"RENDER_TABS": 1, "RENDER_TIMEOUT": 1, "RENDER_MEMORY": 2**27}


class BrowserFetcher:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, settings = crawler, crawler.settings
        for name, least in _LEAST.items():
            if not str(settings[name]).replace(".", "", 1).isdecimal() or settings.getfloat(name) < least:
                raise WrongUsage(f"{name} must be a number, and at least {least}: {settings[name]}")
        if settings["RENDER_BROWSER"]:
            find_browser(settings["RENDER_BROWSER"])  # a wrong path is refused before the crawl
        crawler.signals.connect(self.close, signals.spider_closed)

    @cached_property
    def reader(self) -> "BrowserReader | None":
        """None if no browser is installed."""
        settings = self._crawler.settings
        if (program := find_browser(settings["RENDER_BROWSER"])) is None:
            return None
        from crawler.rendering.reader import BrowserReader

        languages = Headers(settings.getdict("DEFAULT_REQUEST_HEADERS")).get("Accept-Language") or b""
        options = Options(
            program,
            settings["USER_AGENT"],
            languages.decode("latin-1").replace(";", ",").partition(",")[0].strip(" *") or None,
            int(settings.getfloat("RENDER_TABS")),
            settings.getfloat("RENDER_TIMEOUT"),
            int(settings.getfloat("RENDER_MEMORY")),
            settings.getint("PAGE_MAXSIZE"),
        )
        return BrowserReader(options, self._subrequest)

    async def fetch(self, request: Request) -> Response:
        """The page as the browser shows it. Any other answer is passed on as it came."""
        if self.reader is None:
            raise FetchError(NO_BROWSER)
        meta = {name: value for name, value in request.meta.items() if name not in ("fetcher", "job")}
        response = await self._crawler.engine.download_async(request.replace(meta=meta))
        if response.status != 200 or not isinstance(response, HtmlResponse):
            return response
        return with_html(response, (await self.reader.render(as_served(response, response.url))).html)

    async def close(self) -> None:
        if reader := vars(self).get("reader"):
            await reader.close()

    async def _subrequest(self, asked: Subrequest) -> Reply:
        settings = self._crawler.settings
        keeps_cookies = settings.getbool("COOKIES_ENABLED")
        headers = {name: value for name, value in asked.headers.items() if keeps_cookies or name.lower() != "cookie"}
        # The browser follows redirects and keeps cookies itself, and a page that fails is tried again as a whole.
        meta = {"dont_redirect": True, "dont_retry": True, "visit": [], "verbatim_url": True}
        meta |= {
            "download_maxsize": settings.getint("PAGE_MAXSIZE"),
            "download_timeout": settings.getfloat("RENDER_TIMEOUT"),
        }
        try:
            request = Request(asked.url, method=asked.method, headers=headers, body=asked.body, meta=meta)
            response = await self._crawler.engine.download_async(request)
        except (IgnoreRequest, ValueError) as error:
            raise FetchError(str(error)) from None
        except (DownloadCancelledError, RuntimeError):  # the latter once the spider has closed
            raise FetchError("the crawl was stopped", transient=True) from None
        return Reply(response.status, {name: list(values) for name, values in response.headers.items()}, response.body)


def as_served(response: TextResponse, url: str) -> Served:
    jar = response.request.meta.get("visit", ()) if response.request else ()
    cookies = tuple(filter(None, (_set_cookie(line, host_of(url).encode()) for line in jar)))
    return Served(url, response.body, response.encoding, cookies)


def with_html(response: TextResponse, html: str | None) -> TextResponse:
    """Without validators: that a shell is unchanged says nothing about its data. None keeps the served HTML."""
    headers = response.headers.copy()
    for name in (b"Etag", b"Last-Modified", b"Content-Length", b"Content-Encoding"):
        headers.pop(name, None)
    if html is None:
        return response.replace(headers=headers)
    headers[b"Content-Type"] = b"text/html; charset=utf-8"
    return response.replace(headers=headers, body=html, encoding="utf-8", flags=[*response.flags, "rendered"])


def _set_cookie(line: bytes, host: bytes) -> bytes | None:
    """From a line of libcurl's jar. The browser itself refuses a domain that is not the page's."""
    domain, subdomains, path, secure, _, name, value = line.removeprefix(b"#HttpOnly_").split(b"\t", 6)
    parts = [b"%b=%b; Path=%b" % (name, value, path), *([b"Secure"] if secure == b"TRUE" else [])]
    if subdomains == b"TRUE":
        return b"; ".join([*parts, b"Domain=" + domain])
    return b"; ".join(parts) if domain == host else None
