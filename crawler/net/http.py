"""HTTP on libcurl: to a chosen address, within limits, and ended early when the body is not wanted."""

import asyncio
import errno
import os
import re
import ssl
import time
from base64 import b64decode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import pycurl

from crawler.net.errors import BadCertificate, FetchError

_CONNECT_SECONDS = 10
_SILENT_SECONDS = 30
_SNIFFED_BYTES = 1024
_SNIFFING_SECONDS = 3  # a trickle is judged by what has come
_STATUS_LINE = re.compile(rb"HTTP/\S+\s+(\d{3})", re.IGNORECASE)
_CLOSED_WITHOUT_NOTICE = re.compile(r"unexpected (?:TLS )?EOF", re.IGNORECASE)
_BODY_ERRORS = (pycurl.E_PARTIAL_FILE, pycurl.E_RECV_ERROR, pycurl.E_OPERATION_TIMEDOUT)
_CAUSES = {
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
class Message:
    url: str
    address: str  # where it goes, unless there is a proxy
    headers: Sequence[bytes] = ()
    method: str = "GET"
    body: bytes = b""
    cookies: Sequence[bytes] = ()  # as libcurl lists them; it sends those that fit the URL
    fixed_cookies: bytes | None = None  # `name=value; …`, sent in the same field
    timeout: float | None = None  # in place of the client's
    proxy: str = ""
    proxy_login: bytes | None = None  # the value of Proxy-Authorization
    issuers: bytes | None = None  # in PEM, a verified chain that the server does not send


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
            if self.lines and self.lines[0].startswith(b"30", 9):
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
            self.error = _too_large(limit) if too_large else _too_slow(limit.seconds)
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


def trusted_authorities() -> tuple[str | None, str | None]:
    """The file and the folder that OpenSSL trusts. SSL_CERT_FILE and SSL_CERT_DIR name others."""
    usual = ssl.get_default_verify_paths()
    return os.environ.get("SSL_CERT_FILE") or usual.cafile, os.environ.get("SSL_CERT_DIR") or usual.capath


class HttpClient:
    def __init__(self, *, timeout: float, verify: bool, ciphers: str, idle_connections: int = 400) -> None:
        self._timeout = timeout
        self._multi = pycurl.AsyncCurlMulti()
        self._multi.setopt(pycurl.M_MAXCONNECTS, idle_connections)
        self._idle: list[pycurl.Curl] = []
        self._options: dict[int, object] = {
            pycurl.PROTOCOLS: pycurl.PROTO_HTTP | pycurl.PROTO_HTTPS,
            pycurl.HTTP_VERSION: pycurl.CURL_HTTP_VERSION_1_1,
            pycurl.PATH_AS_IS: True,
            pycurl.NOSIGNAL: True,
            pycurl.PROXY: "",
            pycurl.NOPROXY: "",  # the caller has read the environment already
            pycurl.COOKIEFILE: "",
            pycurl.BUFFERSIZE: 2**16,
            pycurl.CONNECTTIMEOUT: _CONNECT_SECONDS,
            pycurl.TIMEOUT_MS: int(timeout * 1000),
            pycurl.LOW_SPEED_LIMIT: 1,
            pycurl.LOW_SPEED_TIME: _SILENT_SECONDS,
            pycurl.SSL_VERIFYPEER: int(verify),
            pycurl.SSL_VERIFYHOST: 2 * verify,
        }
        file, folder = trusted_authorities()
        if file:
            self._options[pycurl.CAINFO] = file
        # With a folder, libcurl reads the file anew for each connection. The system's two hold the same.
        if folder and (not file or os.environ.get("SSL_CERT_DIR")):
            self._options[pycurl.CAPATH] = folder
        if ciphers and "OpenSSL" in pycurl.version:  # other libraries name them differently
            self._options[pycurl.SSL_CIPHER_LIST] = ciphers

    async def send(self, message: Message, screen: Screen) -> Reply:
        """Redirects are the caller's. Raises FetchError."""
        if self._multi.closed:
            raise Closed
        unusual = _unusual_options(message)
        curl = self._idle.pop() if self._idle and not unusual else self._new_handle(unusual)
        transfer = _Transfer(screen)
        _aim(curl, message)
        curl.setopt(pycurl.HTTPHEADER, message.headers)
        curl.setopt(pycurl.COOKIE, message.fixed_cookies)
        for cookie in message.cookies:
            curl.setopt(pycurl.COOKIELIST, cookie)
        curl.setopt(pycurl.HEADERFUNCTION, transfer.lines.append)
        curl.setopt(pycurl.WRITEFUNCTION, transfer.write)
        try:
            await self._perform(curl)
        except pycurl.error as error:
            if not transfer.is_whole_despite(str(error)):
                transfer.reply.cut = True
                if not transfer.is_enough_despite(int(error.args[0])):
                    transfer.error = self._explain(curl, *error.args)
        if not transfer.screened and not transfer.error:
            transfer.screen()
        reply = transfer.reply
        reply.latency = curl.getinfo(pycurl.STARTTRANSFER_TIME) - curl.getinfo(pycurl.PRETRANSFER_TIME)
        reply.body = b"".join(transfer.chunks) if reply.limit and not transfer.error else b""
        reply.bytes_sent = curl.getinfo(pycurl.REQUEST_SIZE)
        reply.bytes_received = curl.getinfo(pycurl.HEADER_SIZE) + len(reply.body)
        if b"Set-Cookie" in reply.headers:
            reply.cookies = curl.getinfo_raw(pycurl.INFO_COOKIELIST)
        if not unusual:
            curl.setopt(pycurl.COOKIELIST, "ALL")
            curl.unsetopt(pycurl.WRITEFUNCTION)  # or the idle handle would keep the body in memory
            self._idle.append(curl)
        if transfer.error:
            raise transfer.error
        return reply

    async def certificates(self, message: Message) -> list[bytes]:
        """What the message's server presents, in PEM and unchecked. Nothing is sent to it."""
        unchecked = {pycurl.SSL_VERIFYPEER: 0, pycurl.SSL_VERIFYHOST: 0, pycurl.OPT_CERTINFO: 1, pycurl.CONNECT_ONLY: 1}
        curl = self._new_handle(_proxy_options(message) | unchecked)
        _aim(curl, message)
        try:
            await self._perform(curl)
        except pycurl.error:
            return []
        return [pem for fields in curl.getinfo_raw(pycurl.INFO_CERTINFO) for name, pem in fields if name == b"Cert"]

    async def close(self) -> None:
        await self._multi.aclose()

    async def _perform(self, curl: pycurl.Curl) -> None:
        try:
            await self._multi.add_handle(curl)
        except asyncio.CancelledError:
            if self._multi.closed:
                raise Closed from None
            raise

    def _new_handle(self, unusual: dict[int, object]) -> pycurl.Curl:
        curl = pycurl.Curl()
        for option, value in (self._options | unusual).items():
            curl.setopt(option, value)
        return curl

    def _explain(self, curl: pycurl.Curl, code: int, message: str) -> FetchError:
        if code == pycurl.E_PEER_FAILED_VERIFICATION:
            return BadCertificate(f"bad TLS certificate: {message}")
        timed_out = code == pycurl.E_OPERATION_TIMEDOUT
        if code == pycurl.E_COULDNT_CONNECT or (timed_out and not curl.getinfo(pycurl.PRETRANSFER_TIME)):
            return FetchError(
                f"cannot connect: {os.strerror(curl.getinfo(pycurl.OS_ERRNO) or errno.ETIMEDOUT)}", unreachable=True
            )
        if timed_out and curl.getinfo(pycurl.SIZE_DOWNLOAD_T) and curl.getinfo(pycurl.TOTAL_TIME) > self._timeout * 0.9:
            return _too_slow(self._timeout)
        cause, transient = _CAUSES.get(code, ("timeout" if timed_out else "connection failed", True))
        return FetchError(f"{cause}: {message}", transient=transient)


def _aim(curl: pycurl.Curl, message: Message) -> None:
    address = f"[{message.address}]" if ":" in message.address else message.address
    curl.setopt(pycurl.URL, message.url)
    curl.setopt(pycurl.CONNECT_TO, [] if message.proxy else [f"::{address}:"])


def _unusual_options(message: Message) -> dict[int, object]:
    """A handle that has any of these is used once, so that none of them reaches another request."""
    options = _proxy_options(message)
    if message.method == "HEAD":
        options[pycurl.NOBODY] = True
    elif message.method != "GET" or message.body:
        options[pycurl.CUSTOMREQUEST] = message.method
        if message.body or message.method in ("POST", "PUT", "PATCH"):
            options[pycurl.POSTFIELDS] = message.body
    if message.timeout:
        options[pycurl.TIMEOUT_MS] = int(message.timeout * 1000)
    if message.issuers:
        options[pycurl.CAINFO_BLOB] = message.issuers
    return options


def _proxy_options(message: Message) -> dict[int, object]:
    options: dict[int, object] = {pycurl.PROXY: message.proxy} if message.proxy else {}
    if message.proxy_login and message.proxy.startswith("socks"):
        user, _, password = b64decode(message.proxy_login.split()[-1]).partition(b":")
        options |= {pycurl.PROXYUSERNAME: user, pycurl.PROXYPASSWORD: password}
    elif message.proxy_login and message.proxy:
        options[pycurl.PROXYHEADER] = [b"Proxy-Authorization: " + message.proxy_login]
    return options


def _too_slow(seconds: float) -> FetchError:
    return FetchError(f"too slow: not complete after {seconds:g} seconds")


def _too_large(limit: Limit) -> FetchError:
    return FetchError(f"too large: more than {limit.size} bytes")
