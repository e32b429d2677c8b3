"""What a response's status and headers say."""

import re
from urllib.parse import quote

from ada_url import join_url
from scrapy.http import HtmlResponse, Response

from crawler.core.urls import normalize
from crawler.formats.sniffing import as_html
from crawler.frontier.pacing import retry_after

SUCCESS = (200, 201, 203)
REDIRECTS = (301, 302, 303, 307, 308)
GONE = (300, 401, 404, 410)  # Apache's mod_speling says 300 for a missing file whose name is like others
_LOGIN = re.compile(r"//(?:[^/]*@)?")
_PRINTABLE = bytes(range(0x20, 0x7F))


def header_of(response: Response, name: bytes) -> str | None:
    values = response.headers.getlist(name)
    return values[-1].decode("latin-1").replace("\0", "")[:4000] if values else None


def escaped_header_of(response: Response, name: bytes) -> str | None:
    """For one that holds an address, which servers send as raw bytes in any encoding."""
    header = header_of(response, name)
    return header and quote(header.encode("latin-1"), _PRINTABLE)


def wait_of(response: Response) -> float | None:
    """The seconds that Retry-After asks for."""
    return retry_after(header_of(response, b"Retry-After"), header_of(response, b"Date"))


def content_type_of(response: Response) -> bytes:
    return (header_of(response, b"Content-Type") or "").encode("latin-1")


def html_of(response: Response) -> HtmlResponse:
    body = as_html(content_type_of(response), response.body)
    if isinstance(response, HtmlResponse) and body is response.body:
        return response
    return response.replace(cls=HtmlResponse, body=body)


def location_of(response: Response) -> tuple[str, str] | None:
    """A redirect's target: normalized, and as it was written, but for a password."""
    written = escaped_header_of(response, b"Location") if response.status in REDIRECTS else None
    url = normalize(written, response.url) if written else None
    return (url, _LOGIN.sub("//", join_url(response.url, written).partition("#")[0], 1)) if url and written else None
