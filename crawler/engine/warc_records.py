"""One exchange as WARC records."""

import string
from http.client import responses
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from scrapy import Request
from scrapy.http import Headers, Response

_SECRETS = (b"authorization", b"proxy-authorization", b"cookie", b"set-cookie", b"set-cookie2")
_LEFT_OUT = (*_SECRETS, b"transfer-encoding")  # the body is no longer in chunks
_NOT_MODIFIED = "http://netpreserve.org/warc/1.1/revisit/server-not-modified"


class Capture(NamedTuple):
    date: str
    payload_digest: str


def exchange_records(
    request: Request, response: Response, earlier: Capture | None, opening: str | None
) -> tuple[bytes, Capture]:
    """`earlier` is what a 304 confirms. `opening` is the name of the file that these records begin, if they do."""
    from warcio.statusandheaders import StatusAndHeaders  # type: ignore[import-untyped]
    from warcio.warcwriter import BufferWARCWriter  # type: ignore[import-untyped]

    writer = BufferWARCWriter(gzip=True, warc_version="1.1")
    parts = urlsplit(request.url)
    host = parts.netloc.rpartition("@")[2]
    url = parts._replace(netloc=host, fragment="").geturl() if parts.fragment or "@" in parts.netloc else request.url

    def record(kind: str, first_line: str, headers: Headers, body: bytes, fields: dict[str, str]) -> Any:
        http_headers = StatusAndHeaders(first_line, _public(headers))
        return writer.create_warc_record(
            url, kind, BytesIO(body), len(body), http_headers=http_headers, warc_headers_dict=fields
        )

    if opening:
        writer.write_record(writer.create_warcinfo_record(opening, {"software": "Rampilo"}))
    fields = _fields(request, response)
    if earlier:  # without the 304's own headers, which a player would replay in place of the page
        answer = writer.create_revisit_record(url, earlier.payload_digest, url, earlier.date, warc_headers_dict=fields)
        answer.rec_headers.replace_header("WARC-Profile", _NOT_MODIFIED)
    else:  # readers know only this version, so an HTTP/2 exchange is written in it too
        status_line = f"HTTP/1.1 {response.status} {responses.get(response.status, 'Unknown')}"
        answer = record("response", status_line, response.headers, response.body, fields)
    sent = Headers({"Host": host})
    sent.update(request.headers)
    sent.pop(b"Content-Length", None)
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    # A request's body is left out, since a login's holds the password.
    cut = {"WARC-Truncated": "unspecified"} if request.body else {}
    writer.write_request_response_pair(record("request", f"{request.method} {target} HTTP/1.1", sent, b"", cut), answer)
    return writer.get_contents(), Capture(answer.rec_headers["WARC-Date"], answer.rec_headers["WARC-Payload-Digest"])


def _fields(request: Request, response: Response) -> dict[str, str]:
    fields = {}
    if "unwanted" in response.flags:
        fields["WARC-Truncated"] = "unspecified"
    elif "cut" in response.flags:
        fields["WARC-Truncated"] = "length"  # a long error page or robots.txt is read only in part
    if "address" in request.meta and not request.meta.get("proxy"):
        fields["WARC-IP-Address"] = request.meta["address"]
    return fields


def _public(headers: Headers) -> list[tuple[str, str]]:
    """warcio takes only ASCII, so other bytes are percent-encoded."""
    return [
        (quote(name), quote(value, safe=string.punctuation + " "))
        for name, values in headers.items()
        if name.lower() not in _LEFT_OUT
        for value in values
    ]
