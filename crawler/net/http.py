"""HTTP on libcurl: to a chosen address, within limits, and ended early when the body is not wanted."""

import asyncio
import errno
import os
import re
import ssl
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import pycurl

from crawler.net.errors import FetchError

_CONNECT_SECONDS = 10
_SILENT_SECONDS = 30
_SNIFFED_BYTES = 1024
_SNIFFING_SECONDS = 3  # a trickle is judged by what has come
_OPEN_CONNECTIONS = 400  # well below the usual limit of 1024 open files
_STATUS_LINE = re.compile(rb"HTTP/\S+\s+(\d{3})", re.IGNORECASE)
_CLOSED_WITHOUT_NOTICE = re.compile(r"unexpected (?:TLS )?EOF", re.IGNORECASE)
_CAUSES = {
    pycurl.E_PEER_FAILED_VERIFICATION: ("bad TLS certificate", False),
    pycurl.E_SSL_CACERT_BADFILE: ("cannot read the CA certificates", False),
    pycurl.E_SSL_CONNECT_ERROR: ("TLS failed", True),
    pycurl.E_PARTIAL_FILE: ("body cut off", True),
    pycurl.E_URL_MALFORMAT: ("malformed URL", False),
    pycurl.E_UNSUPPORTED_PROTOCOL: ("not an HTTP answer", False),
    pycurl.E_COULDNT_RESOLVE_PROXY: ("proxy not found", False),
}


class Closed(Exception):
    """The client was closed before the answer came."""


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
    cut: bool = False  # the body was ended early
    limit: Limit | None = None  # None if the body was not wanted

    def header(self, name: bytes) -> bytes:
        values = self.headers.get(name)
        return values[-1] if values else b""

    @property
    def ends_with_connection(self) -> bool:
        return not self.header(b"Content-Length") and b"chunked" not in self.header(b"Transfer-Encoding").lower()


# Sees the headers and the first bytes. Returns the body's limit, or None to end the download.
Screen = Callable[[Reply, bytes], Limit | None]


class _Transfer:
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
            if self._size < _SNIFFED_BYTES and time.monotonic() < self._deadline:
                return None
            self.screen()
        limit = self.reply.limit
        if limit is None or self.error:
            return 0
        too_large = 0 < limit.size < self._size
        if not too_large and time.monotonic() < self._deadline:
            return None
        if not limit.cuts:
            self.error = _too_large(limit) if too_large else _too_slow(limit.seconds)
        return 0

    def is_whole_despite(self, error: str) -> bool:
        """Many servers end a body by closing the connection, without the notice that TLS asks for."""
        if not self.chunks or not _CLOSED_WITHOUT_NOTICE.search(error):
            return False
        if not self.screened:
            self.screen()
        return self.reply.ends_with_connection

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
            length = reply.header(b"Content-Length")[:20]
            if not limit.cuts and 0 < limit.size < max(self._size, int(length) if length.isdigit() else 0):
                self.error = _too_large(limit)


class HttpClient:
    def __init__(self, *, timeout: float, verify: bool, ciphers: str, cookies: bool) -> None:
        self._timeout = timeout
        self._multi = pycurl.AsyncCurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, _OPEN_CONNECTIONS)
        self._share = pycurl.CurlShare()
        self._share.setopt(pycurl.SH_SHARE, pycurl.LOCK_DATA_COOKIE)
        self._idle: list[pycurl.Curl] = []
        self._options: dict[int, object] = {
            pycurl.PROTOCOLS: pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS,
            pycurl.HTTP_VERSION: pycurl.CURL_HTTP_VERSION_1_1,
            pycurl.PATH_AS_IS: True,
            pycurl.NOSIGNAL: True,
            pycurl.NOPROXY: "",  # the caller has read the environment already
            pycurl.BUFFERSIZE: 2**16,
            pycurl.CONNECTTIMEOUT: _CONNECT_SECONDS,
            pycurl.TIMEOUT_MS: int(timeout * 1000),
            pycurl.LOW_SPEED_LIMIT: 1,
            pycurl.LOW_SPEED_TIME: _SILENT_SECONDS,
            pycurl.SSL_VERIFYPEER: int(verify),
            pycurl.SSL_VERIFYHOST: 2 * verify,
        }
        if authorities := os.environ.get("SSL_CERT_FILE") or ssl.get_default_verify_paths().cafile:
            self._options[pycurl.CAINFO] = authorities
        if ciphers and "OpenSSL" in pycurl.version:  # other libraries name them differently
            self._options[pycurl.SSL_CIPHER_LIST] = ciphers
        if cookies:
            self._options |= {pycurl.SHARE: self._share, pycurl.COOKIEFILE: ""}

    async def get(
        self,
        url: str,
        headers: Sequence[bytes],
        screen: Screen,
        address: str,
        proxy: str = "",
        proxy_headers: Sequence[bytes] = (),
    ) -> Reply:
        """Connects to `address`, or else to `proxy`. Redirects are the caller's. Raises FetchError."""
        if self._multi.closed:
            raise Closed
        curl = self._idle.pop() if self._idle else self._new_handle()
        transfer = _Transfer(screen)
        curl.setopt(pycurl.URL, url)
        curl.setopt(pycurl.HTTPHEADER, headers)
        curl.setopt(pycurl.PROXY, proxy)
        if proxy:
            curl.setopt(pycurl.PROXYHEADER, proxy_headers)
        curl.setopt(pycurl.CONNECT_TO, [] if proxy else [f"::[{address}]:" if ":" in address else f"::{address}:"])
        curl.setopt(pycurl.HEADERFUNCTION, transfer.lines.append)
        curl.setopt(pycurl.WRITEFUNCTION, transfer.write)
        try:
            await self._multi.add_handle(curl)
        except asyncio.CancelledError:
            if self._multi.closed:
                raise Closed from None
            raise
        except pycurl.error as error:
            if not transfer.is_whole_despite(str(error)):
                transfer.reply.cut = True
                if error.args[0] != pycurl.E_WRITE_ERROR or not transfer.screened:
                    transfer.error = self._explain(curl, *error.args)
        if not transfer.screened and not transfer.error:
            transfer.screen()
        reply = transfer.reply
        reply.latency = curl.getinfo(pycurl.STARTTRANSFER_TIME) - curl.getinfo(pycurl.PRETRANSFER_TIME)
        reply.body = b"".join(transfer.chunks) if reply.limit and not transfer.error else b""
        curl.unsetopt(pycurl.WRITEFUNCTION)  # or the idle handle would keep the body in memory
        self._idle.append(curl)
        if transfer.error:
            raise transfer.error
        return reply

    async def close(self) -> None:
        await self._multi.aclose()

    def _new_handle(self) -> pycurl.Curl:
        curl = pycurl.Curl()
        for option, value in self._options.items():
            curl.setopt(option, value)
        return curl

    def _explain(self, curl: pycurl.Curl, code: int, message: str) -> FetchError:
        timed_out = code == pycurl.E_OPERATION_TIMEDOUT
        if code == pycurl.E_COULDNT_CONNECT or (timed_out and not curl.getinfo(pycurl.PRETRANSFER_TIME)):
            return FetchError(
                f"cannot connect: {os.strerror(curl.getinfo(pycurl.OS_ERRNO) or errno.ETIMEDOUT)}", unreachable=True
            )
        if timed_out and curl.getinfo(pycurl.SIZE_DOWNLOAD_T) and curl.getinfo(pycurl.TOTAL_TIME) > self._timeout * 0.9:
            return _too_slow(self._timeout)
        cause, transient = _CAUSES.get(code, ("timeout" if timed_out else "connection failed", True))
        return FetchError(f"{cause}: {message}", transient=transient)


def _too_slow(seconds: float) -> FetchError:
    return FetchError(f"too slow: not complete after {seconds:g} seconds")


def _too_large(limit: Limit) -> FetchError:
    return FetchError(f"too large: more than {limit.size} bytes")
