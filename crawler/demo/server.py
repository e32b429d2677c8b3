"""Real HTTP servers on loopback addresses, with virtual hosts and a log of what they were asked.

with Web() as web:
    routes = web.add_site("example.test", "www.example.test", address="127.0.0.2")
    routes["/"] = page("Home", "<p>Hello</p>")
    routes["/old"] = redirect("/")
    routes["/clock"] = lambda visit: page("Clock", f"<p>{visit.time}</p>")
    crawl(web.url("example.test"), dns_overrides=web.addresses)
"""

import hashlib
import socket
import socketserver
import ssl
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from typing import Self
from urllib.parse import unquote


@dataclass(slots=True)
class Reply:
    """A body that is an iterable of bytes is sent chunked, piece by piece; if it raises OSError, the line is cut."""

    body: str | bytes | Iterable[bytes] = b""
    status: int = 200
    content_type: str | None = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)
    etag: bool = True  # send one, and answer 304 to it
    delay: float = 0


@dataclass(slots=True)
class Visit:
    """One request, as the server saw it."""

    time: float  # on the monotonic clock
    host: str  # without the port
    address: str
    path: str  # as sent, with its query
    headers: Message
    in_flight: int  # requests to this address that await an answer, this one included
    status: int | None = None  # until it is answered

    @property
    def user_agent(self) -> str:
        return self.headers.get("User-Agent", "")


NOT_FOUND = Reply("<title>Not found</title><h1>Not found</h1>", status=404)
HANG_UP = Reply(status=0)  # closes the connection without an answer

Route = Reply | Callable[[Visit], Reply]
# Keys are paths with their query, percent-encoded or not; then paths alone; then "*" for all others.
Routes = dict[str, Route]


class Web:
    """Sites on any number of loopback addresses, all on one free port. Everything may be edited while it runs."""

    def __init__(self, *, latency: float = 0, tls: ssl.SSLContext | None = None) -> None:
        self.latency = latency
        self.gate: Callable[[Visit], Reply | None] | None = None  # a reply from here replaces the route's
        self.sites: dict[str, Routes] = {}
        self.addresses: dict[str, str] = {}  # the value for DNS_OVERRIDES
        self.log: list[Visit] = []
        self.tls = tls
        self._in_flight = Counter[str]()
        self._lock = threading.Lock()
        self._listeners = {"127.0.0.1": _Listener(self, "127.0.0.1", 0)}
        self.port: int = self._listeners["127.0.0.1"].server_address[1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def add_site(self, *names: str, address: str = "127.0.0.1", routes: Routes | None = None) -> Routes:
        """Serve one route table under these names. A name that is already in use moves here."""
        if address not in self._listeners:
            self._listeners[address] = _Listener(self, address, self.port)
        routes = {} if routes is None else routes
        for name in names:
            self.sites[name], self.addresses[name] = routes, address
        return routes

    def url(self, name: str, path: str = "/") -> str:
        return f"{'https' if self.tls else 'http'}://{name}:{self.port}{path}"

    def close(self) -> None:
        while self._listeners:
            self._listeners.popitem()[1].close()

    def answer(self, address: str, path: str, headers: Message) -> Reply:
        host = headers.get("Host", "").lower().removesuffix(f":{self.port}")
        with self._lock:
            self._in_flight[address] += 1
            visit = Visit(time.monotonic(), host, address, path, headers, self._in_flight[address])
            self.log.append(visit)
        try:
            reply = (self.gate and self.gate(visit)) or self._routed(visit)
            time.sleep(self.latency + reply.delay)
        finally:
            # Before the answer is sent, or a client's next request could be counted beside it.
            with self._lock:
                self._in_flight[address] -= 1
        reply = _validated(reply, headers.get("If-None-Match"))
        visit.status = reply.status
        return reply

    def _routed(self, visit: Visit) -> Reply:
        routes, bare = self.sites.get(visit.host, {}), visit.path.partition("?")[0]
        keys = (visit.path, unquote(visit.path), bare, unquote(bare), "*")
        route = next((routes[key] for key in keys if key in routes), NOT_FOUND)
        return route(visit) if callable(route) else route


def _validated(reply: Reply, known_etag: str | None) -> Reply:
    body = reply.body.encode() if isinstance(reply.body, str) else reply.body
    headers = dict(reply.headers)
    if reply.etag and reply.status == 200 and isinstance(body, bytes):
        headers.setdefault("ETag", f'"{hashlib.sha256(body).hexdigest()[:16]}"')
        if headers["ETag"] == known_etag:
            return Reply(status=304, content_type=None, headers=headers)
    return Reply(body, reply.status, reply.content_type, headers)


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = True
    request_queue_size = 128

    def __init__(self, web: Web, address: str, port: int) -> None:
        self.web, self.address = web, address
        self.address_family = socket.AF_INET6 if ":" in address else socket.AF_INET
        super().__init__((address, port), _Handler)
        if web.tls:
            self.socket = web.tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def close(self) -> None:
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)  # on Linux this wakes the thread at once
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Listener

    def handle(self) -> None:
        with suppress(OSError):  # a crawler may leave at any moment
            super().handle()

    def do_GET(self) -> None:
        reply = self.server.web.answer(self.server.address, self.path, self.headers)
        if reply.status == HANG_UP.status:
            self.close_connection = True
            return
        headers = {"Content-Type": reply.content_type} if reply.content_type else {}
        if not isinstance(reply.body, str | bytes):
            headers["Transfer-Encoding"] = "chunked"
        elif reply.status != 304:
            headers["Content-Length"] = str(len(reply.body))
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if isinstance(reply.body, bytes):
            self.wfile.write(reply.body)
        elif not isinstance(reply.body, str):
            for piece in filter(None, reply.body):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
            self.wfile.write(b"0\r\n\r\n")

    def log_message(self, format: str, *args: object) -> None:
        """`Web.log` has it."""
