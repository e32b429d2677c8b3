"""One answer as it comes in from libcurl: its headers, and as much of its body as is wanted."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import pycurl

from crawler.net.errors import FetchError

_SNIFFED_BYTES = 1024
_SNIFFING_SECONDS = 3  # a trickle is judged by what has come
_STATUS_LINE = re.compile(rb"HTTP/\S+\s+(\d{3})", re.IGNORECASE)
_CLOSED_WITHOUT_NOTICE = re.compile(r"unexpected (?:TLS )?EOF", re.IGNORECASE)
_BODY_ERRORS = (pycurl.E_PARTIAL_FILE, pycurl.E_RECV_ERROR, pycurl.E_OPERATION_TIMEDOUT)


@dataclass(frozen=True, slots=True)
class Limit:
    size: int  # bytes; 0 for any
    seconds: float  # for the body
    cuts: bool = False  # past it the body just ends, and the request does not fail


@dataclass(slots=True)
class Reply:
    status: int = 0
    headers: dict[bytes, list[bytes]] = field(default_factory=dict)  # names in Title-Case
    body: bytes = b""
    latency: float = 0
    bytes_sent: int = 0
    bytes_received: int = 0
    cut: bool = False  # the body was ended early
    limit: Limit | None = None  # None if the body was not wanted
    cookies: list[bytes] | None = None  # if it set any: the message's and its own

    def header(self, name: bytes) -> bytes:
        values = self.headers.get(name)
        return values[-1] if values else b""

    @property
    def announced_size(self) -> int:
        length = self.header(b"Content-Length")[:20]
        return int(length) if length.isdigit() else 0

    @property
    def ends_with_connection(self) -> bool:
        return not self.header(b"Content-Length") and b"chunked" not in self.header(b"Transfer-Encoding").lower()


# Sees the headers and the first bytes. Returns the body's limit, or None to end the download.
Screen = Callable[[Reply, bytes], Limit | None]


class Transfer:
    def __init__(self, screen: Screen) -> None:
        self.reply = Reply()
        self.lines: list[bytes] = []
        self.chunks: list[bytes] = []
        self.error: FetchError | None = None
        self.screened = False
        self._screen, self._size, self._deadline = screen, 0, time.monotonic() + _SNIFFING_SECONDS

    def write(self, chunk: bytes) -> int | None:
        """Any number but the chunk's length ends the transfer."""
        self.chunks.append(chunk)
        self._size += len(chunk)
        if not self.screened:
            if self.lines and self.lines[0].startswith(b"30", 9):  # as in "HTTP/1.1 301"
                self.screen()
                if self._size < self.reply.announced_size:  # the rest of a redirect's body is not worth a wait
                    return 0
            elif self._size < _SNIFFED_BYTES and time.monotonic() < self._deadline:
                return None
            else:
                self.screen()
        limit = self.reply.limit
        if limit is None or self.error:
            return 0
        too_large = 0 < limit.size < self._size
        if not too_large and time.monotonic() < self._deadline:
            return None
        if not limit.cuts:
            self.error = _too_large(limit) if too_large else too_slow(limit.seconds)
        return 0

    def is_whole_despite(self, error: str) -> bool:
        """Many servers end a body by closing the connection, without the notice that TLS asks for."""
        if not self.chunks or not _CLOSED_WITHOUT_NOTICE.search(error):
            return False
        if not self.screened:
            self.screen()
        return self.reply.ends_with_connection

    def is_enough_despite(self, code: int) -> bool:
        """The transfer was ended on purpose, or only the body is missing of an answer whose status says it all."""
        if code == pycurl.E_WRITE_ERROR:
            return self.screened
        if not self.screened and self.lines and self.lines[-1].isspace() and code in _BODY_ERRORS:
            self.screen()
        return 300 <= self.reply.status < 400

    def finish(self, curl: pycurl.Curl) -> Reply:
        if not self.screened and not self.error:
            self.screen()
        reply = self.reply
        reply.latency = curl.getinfo(pycurl.STARTTRANSFER_TIME) - curl.getinfo(pycurl.PRETRANSFER_TIME)
        reply.body = b"".join(self.chunks) if reply.limit and not self.error else b""
        reply.bytes_sent = curl.getinfo(pycurl.REQUEST_SIZE)
        reply.bytes_received = curl.getinfo(pycurl.HEADER_SIZE) + len(reply.body)
        if b"Set-Cookie" in reply.headers:
            reply.cookies = curl.getinfo_raw(pycurl.INFO_COOKIELIST)
        return reply

    def screen(self) -> None:
        self.screened, reply = True, self.reply
        is_first = True
        for line in self.lines:
            name, colon, value = line.partition(b":")
            if is_first and (status := _STATUS_LINE.match(line)):  # a proxy's answer or a 100 may come before
                reply.status, reply.headers = int(status[1]), {}
            elif colon:
                reply.headers.setdefault(name.strip().title(), []).append(value.strip())
            is_first = line.isspace()
        reply.limit = limit = self._screen(reply, b"".join(self.chunks)[:_SNIFFED_BYTES])
        if limit:
            self._deadline = time.monotonic() + limit.seconds
            if not limit.cuts and 0 < limit.size < max(self._size, reply.announced_size):
                self.error = _too_large(limit)


def too_slow(seconds: float) -> FetchError:
    return FetchError(f"too slow: not complete after {seconds:g} seconds")


def _too_large(limit: Limit) -> FetchError:
    return FetchError(f"too large: more than {limit.size} bytes")
