"""HTTP on libcurl: to a chosen address, within limits, and ended early when the body is not wanted."""

import asyncio
import errno
import os
import ssl
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass

import pycurl

from crawler.net.errors import BadCertificate, FetchError
from crawler.net.transfer import Reply, Screen, Transfer, too_slow

_CONNECT_SECONDS = 10
_SILENT_SECONDS = 30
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
        transfer = Transfer(screen)
        _aim(curl, message)
        _set_headers(curl, message)
        curl.setopt(pycurl.HEADERFUNCTION, transfer.lines.append)
        curl.setopt(pycurl.WRITEFUNCTION, transfer.write)
        try:
            await self._perform(curl)
        except pycurl.error as error:
            if not transfer.is_whole_despite(str(error)):
                transfer.reply.cut = True
                if not transfer.is_enough_despite(int(error.args[0])):
                    transfer.error = _explain(curl, message.timeout or self._timeout, *error.args)
        reply = transfer.finish(curl)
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


def _explain(curl: pycurl.Curl, timeout: float, code: int, message: str) -> FetchError:
    if code == pycurl.E_PEER_FAILED_VERIFICATION:
        return BadCertificate(f"bad TLS certificate: {message}")
    timed_out = code == pycurl.E_OPERATION_TIMEDOUT
    if code == pycurl.E_COULDNT_CONNECT or (timed_out and not curl.getinfo(pycurl.PRETRANSFER_TIME)):
        return FetchError(
            f"cannot connect: {os.strerror(curl.getinfo(pycurl.OS_ERRNO) or errno.ETIMEDOUT)}", unreachable=True
        )
    if timed_out and curl.getinfo(pycurl.SIZE_DOWNLOAD_T) and curl.getinfo(pycurl.TOTAL_TIME) > timeout * 0.9:
        return too_slow(timeout)
    cause, transient = _CAUSES.get(code, ("timeout" if timed_out else "connection failed", True))
    return FetchError(f"{cause}: {message}", transient=transient)


def _aim(curl: pycurl.Curl, message: Message) -> None:
    address = f"[{message.address}]" if ":" in message.address else message.address
    curl.setopt(pycurl.URL, message.url)
    curl.setopt(pycurl.CONNECT_TO, [] if message.proxy else [f"::{address}:"])


def _set_headers(curl: pycurl.Curl, message: Message) -> None:
    curl.setopt(pycurl.HTTPHEADER, message.headers)
    curl.setopt(pycurl.COOKIE, message.fixed_cookies)
    for cookie in message.cookies:
        curl.setopt(pycurl.COOKIELIST, cookie)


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
