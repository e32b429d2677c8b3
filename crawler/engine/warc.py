"""With `-s WARC=1`, archives the requests and responses of a run in one file."""

import os
import secrets
import string
import time
from contextlib import suppress
from http.client import responses
from io import BytesIO
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, Response

from crawler.core.errors import CannotRun
from crawler.core.extras import require_extra
from crawler.core.urls import origin_of, path_of
from crawler.spiders.base import spider_of

_SECRETS = (b"authorization", b"proxy-authorization", b"cookie", b"set-cookie", b"set-cookie2")
_LEFT_OUT = (*_SECRETS, b"transfer-encoding")  # the body is no longer in chunks


class WarcMiddleware:
    """Stands next to the downloader, where it sees redirects, retries, and bodies that are still compressed."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._name = f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{secrets.token_hex(4)}.warc.gz"
        self._size = 0

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("WARC"):
            raise NotConfigured
        require_extra("warcio", "warc")
        return cls(crawler)

    def process_response(self, request: Request, response: Response) -> Response:
        path = Path(self._crawler.settings["DATA_DIR"], self._crawler.spidercls.name, "warc", self._name)
        records = _records(request, response, opening=None if self._size else self._name)
        try:
            if not self._size:
                path.parent.mkdir(parents=True, exist_ok=True)
            # One write for each exchange, so that a killed crawl leaves whole records.
            with path.open("ab") as file:
                file.write(records)
            self._size += len(records)
        except OSError as error:
            with suppress(OSError):
                os.truncate(path, self._size)
            spider_of(self._crawler).worker.abort(CannotRun(f"cannot write {path}: {error.strerror}"))
        return response


def _records(request: Request, response: Response, opening: str | None) -> bytes:
    """`opening` is the name of the file that these records begin, if they do."""
    from warcio.statusandheaders import StatusAndHeaders  # type: ignore[import-untyped]
    from warcio.warcwriter import BufferWARCWriter  # type: ignore[import-untyped]

    writer = BufferWARCWriter(gzip=True, warc_version="1.1")

    def record(kind: str, first_line: str, headers: Headers, body: bytes, fields: dict[str, str]) -> Any:
        http_headers = StatusAndHeaders(first_line, _public(headers))
        return writer.create_warc_record(
            request.url, kind, BytesIO(body), len(body), http_headers=http_headers, warc_headers_dict=fields
        )

    if opening:
        writer.write_record(writer.create_warcinfo_record(opening, {"software": "Rampilo"}))
    fields = {}
    if "unwanted" in response.flags:
        fields["WARC-Truncated"] = "unspecified"
    elif "cut" in response.flags:
        fields["WARC-Truncated"] = "length"  # a long error page or robots.txt is read only in part
    if "address" in request.meta and not request.meta.get("proxy"):
        fields["WARC-IP-Address"] = request.meta["address"]
    sent = Headers({"Host": origin_of(request.url).partition("://")[2]})
    sent.update(request.headers)
    # Readers know only this version, so an HTTP/2 exchange is written in it too.
    status_line = f"HTTP/1.1 {response.status} {responses.get(response.status, 'Unknown')}"
    writer.write_request_response_pair(
        record("request", f"{request.method} {path_of(request.url)} HTTP/1.1", sent, request.body, {}),
        record("response", status_line, response.headers, response.body, fields),
    )
    contents: bytes = writer.get_contents()
    return contents


def _public(headers: Headers) -> list[tuple[str, str]]:
    """warcio takes only ASCII, so other bytes are percent-encoded."""
    return [
        (quote(name), quote(value, safe=string.punctuation + " "))
        for name, values in headers.items()
        if name.lower() not in _LEFT_OUT
        for value in values
    ]
