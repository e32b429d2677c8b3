"""Downloader middlewares: thin adapters from a request to its job, or to the side queue if it has none.

One that has dealt with a job itself raises IgnoreRequest.
"""

import asyncio
import re
from collections.abc import Awaitable
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import httpproxy, redirect
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http import HtmlResponse, Response
from scrapy.spidermiddlewares.httperror import HttpError

from crawler.core.model import Role
from crawler.core.urls import host_of, normalize, port_of
from crawler.engine.curl_fetcher import typed
from crawler.engine.headers import location_of, wait_of
from crawler.frontier.pacing import retry_delay
from crawler.frontier.workbench import Job
from crawler.net.compression import ENCODINGS, GZIP_MAGIC, Damaged, is_plain_text, unpack
from crawler.net.cookies import Cookies, cookie_line, may_log_out, merged
from crawler.net.errors import FetchError
from crawler.net.proxies import goes_direct, proxies_by_scheme
from crawler.net.transfer import Limit
from crawler.spiders.base import spider_of

_PACKED_ETAG = re.compile(r'-(?:gzip|br|zstd|deflate)"$')


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler, spider = crawler, spider_of(crawler)
        self.dispatcher, self.side_queue = spider.dispatcher, spider.side_queue

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class RobotsMiddleware(_Middleware):
    """Holds each request to the robots.txt of its own name."""

    async def process_request(self, request: Request) -> None:
        job: Job | None = request.meta.get("job")
        if job and job.in_flight:
            self.dispatcher.check_robots(job)
        if (job and (job.in_flight or job.task.role == Role.ROBOTS)) or request.meta.get("dont_obey_robotstxt"):
            return
        if not await self.side_queue.allows(request.url):
            self.dispatcher.forbid(job)


class AliasMiddleware(_Middleware):
    """Resolves the name, pins the download to that address, and drops what another name of the site has fetched."""

    async def process_request(self, request: Request) -> None:
        meta = request.meta
        job: Job | None = meta.get("job")
        if job and job.in_flight:
            meta["address"] = await self.dispatcher.route(job)
        else:
            meta["address"] = await self.side_queue.route(request.url, meta.get("retry_times", 0))


class ConditionalMiddleware(_Middleware):
    """Asks for a known page only if it has changed. One with a callback is needed whole."""

    def process_request(self, request: Request) -> None:
        job: Job | None = request.meta.get("job")
        if job is None or "callbacks" in request.meta:
            return
        etag, date = self.dispatcher.validators(job)
        if etag:
            # Apache marks the ETag of what it packs, and then matches only the unmarked one.
            both = f'{_PACKED_ETAG.sub("", etag)}", {etag}' if _PACKED_ETAG.search(etag) else etag
            request.headers[b"If-None-Match"] = both.encode("latin-1")
        if date:
            request.headers[b"If-Modified-Since"] = date.encode("latin-1")


class CompressionMiddleware(_Middleware):
    """Scrapy's own takes a stream that breaks off for a whole page."""

    def process_response(self, request: Request, response: Response) -> Request | Response:
        encodings, is_page = _encodings_of(response), "job" in request.meta
        is_packed = response.body and (encodings or _is_packed_page(response, response.body))
        if not is_packed or (is_page and response.status >= 300):
            return response
        try:
            body = _unpacked_body(response, encodings, request.meta.get("limit") or Limit(0, 0))
        except Damaged as error:
            if request.method != "GET" or request.headers.get(b"Accept-Encoding") in (None, b"identity"):
                raise FetchError(f"cannot decompress: {error}", transient=True) from error
            # Scripts spoil what they pack in many ways that browsers forgive, and the plain body has none of them.
            plain = request.replace(dont_filter=True)
            plain.headers[b"Accept-Encoding"] = b"identity"
            return plain
        # Not by `replace`, which would hand on a charset that was guessed from the packed bytes.
        parts = response.url, response.status, response.headers, body, response.flags, request
        if is_page:
            return type(response)(*parts, protocol=response.protocol)
        response.headers.pop(b"Content-Encoding", None)
        return typed(Response(*parts, protocol=response.protocol))


class RedirectMiddleware(redirect.RedirectMiddleware):
    """For requests without a job. A page's redirect is followed by the frontier."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler.settings)
        middleware.crawler = crawler
        return middleware

    def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Request | Response:
        if "job" in request.meta:
            return response
        result: Request | Response = super().process_response(request, response)
        if isinstance(result, Request):
            result.dont_filter = True  # a login leads back to its form, and REDIRECT_MAX_TIMES ends a loop
        return result


class ProxyMiddleware(httpproxy.HttpProxyMiddleware):
    """Scrapy's own ignores `all_proxy` and part of `no_proxy`, and speaks TLS to a proxy without a scheme."""

    def __init__(self, auth_encoding: str | None = "latin-1") -> None:
        super().__init__(auth_encoding)
        self.proxies = {scheme: self._get_proxy(url, "http") for scheme, url in proxies_by_scheme().items()}

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        url = None if "proxy" in request.meta else normalize(request.url)
        if url and goes_direct(host_of(url), port_of(url)):
            self._set_proxy_and_creds(request, None, None, None)
        else:
            super().process_request(request)


class BackoffMiddleware(_Middleware):
    """Tells each server's pace how it answers, and puts off what failed for a passing reason."""

    def process_response(self, request: Request, response: Response) -> Response | Awaitable[Request]:
        job, status = request.meta.get("job"), response.status
        if job is None:
            return (status in self.dispatcher.retried_statuses and self._retry(request, f"HTTP {status}")) or response
        wait = wait_of(response) if status >= 400 else None
        try:
            self.dispatcher.answered(job, status, request.meta.get("download_latency", 0), wait)
        except IgnoreRequest as error:
            raise HttpError(response, str(error)) from None  # one kind of it, which errbacks look for
        return response

    def process_exception(self, request: Request, exception: Exception) -> Awaitable[Request] | None:
        if isinstance(exception, FetchError):
            if job := request.meta.get("job"):
                self.dispatcher.failed(job, exception, sent="address" in request.meta)
            elif exception.transient:
                return self._retry(request, str(exception).partition(":")[0], exception.most_retries)
        return None

    def _retry(self, request: Request, reason: str, most: int = 100) -> Awaitable[Request] | None:
        meta, count = request.meta, self.crawler.stats.inc_value
        attempt = meta.get("retry_times", 0) + 1
        if meta.get("dont_retry"):
            return None
        if attempt > min(most, meta.get("max_retry_times", self.dispatcher.retries)):
            count("retry/max_reached")
            return None
        count("retry/count")
        count(f"retry/reason_count/{reason}")
        return asyncio.sleep(
            retry_delay(attempt), request.replace(meta=meta | {"retry_times": attempt}, dont_filter=True)
        )


class CookieMiddleware(_Middleware):
    """What the spider's own requests are given is kept as a login, unless they bring a list in `meta["visit"]`."""

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        super().__init__(crawler)
        self._cookies = Cookies()
        self._jars: dict[object, list[bytes]] = {}  # by meta["cookiejar"]

    def process_request(self, request: Request) -> None:
        meta = request.meta
        if meta.get("dont_merge_cookies"):
            return
        if job := meta.get("job"):
            if (self._cookies.login or b"Cookie" in request.headers) and may_log_out(job.url):
                request.headers.pop(b"Cookie", None)
                return
            by_redirect = not job.task.content and bool(job.task.hops or job.task.target)
            meta["visit"] = [*self._cookies.for_page(_asked(job), only_redirected_to=by_redirect)]
        if request.cookies:
            jar = self._jar(request)
            jar[:] = merged(jar, (), _given_cookies(request))
        meta["sent_cookies"] = [*self._cookies.login, *meta["visit"]] if "visit" in meta else [*self._jar(request)]

    def process_response(self, request: Request, response: Response) -> Response | Request:
        meta = request.meta
        if "sent_cookies" not in meta:
            return response
        held, job = meta.get("set_cookies"), meta.get("job")
        if job and (job.task.role == Role.PAGE or response.status >= 300):
            target = location_of(response)
            if self._cookies.page_answered(_asked(job), response.status, target and target[0], meta["visit"], held):
                return request
        if held is not None:
            jar = self._jar(request)
            jar[:] = merged(jar, meta["sent_cookies"], held)
        return response

    def _jar(self, request: Request) -> list[bytes]:
        meta = request.meta
        if "visit" in meta:
            visit: list[bytes] = meta["visit"]
            return visit
        return self._jars.setdefault(meta["cookiejar"], []) if "cookiejar" in meta else self._cookies.login


def _encodings_of(response: Response) -> list[bytes]:
    """Servers also put character sets, "none" and the like in this header."""
    names = b" ".join(response.headers.getlist(b"Content-Encoding")).lower().replace(b"x-gzip", b"gzip")
    return [name for name in names.replace(b",", b" ").split() if name in ENCODINGS]


def _is_packed_page(response: Response, body: bytes) -> bool:
    """A cache may send its packed copy without the header, or a server may pack that copy again."""
    return isinstance(response, HtmlResponse) and body.startswith(GZIP_MAGIC)


def _unpacked_body(response: Response, encodings: list[bytes], limit: Limit) -> bytes:
    """Raises Damaged."""
    body, is_cut = response.body, "cut" in response.flags
    for encoding in reversed(encodings[-2:]):
        body = _unpacked(body, encoding, limit, is_cut=is_cut)
    return _unpacked(body, b"gzip", limit, is_cut=is_cut) if _is_packed_page(response, body) else body


def _unpacked(body: bytes, encoding: bytes, limit: Limit, *, is_cut: bool) -> bytes:
    if encoding == b"gzip" and is_plain_text(body):  # both a script and its server may claim it
        return body
    body, whole = unpack(body, encoding, limit.size)
    if 0 < limit.size < len(body) and not limit.cuts:
        raise FetchError(f"too large: more than {limit.size} bytes when decompressed")
    if not (whole or limit.cuts or is_cut):
        raise Damaged("the stream breaks off")
    return body


def _asked(job: Job) -> str:
    return (job.task.location and normalize(job.task.location)) or job.task.url


def _given_cookies(request: Request) -> list[bytes]:
    """`Request.cookies`, in either of its forms."""

    def text(value: object) -> str:
        return value.decode(errors="replace") if isinstance(value, bytes) else str(value)

    given, host = request.cookies, urlsplit(request.url).hostname
    return [
        cookie_line(
            text(cookie.get("domain") or host),
            text(cookie["name"]),
            text(cookie["value"]),
            text(cookie.get("path") or "/"),
            subdomains=bool(cookie.get("domain")),
            secure=bool(cookie.get("secure", request.url.startswith("https:"))),
        )
        for cookie in ([{"name": k, "value": v} for k, v in given.items()] if isinstance(given, dict) else given)
    ]
