"""Servers that a browser reads, and a strict client would not."""

import asyncio
import socketserver
import ssl
import subprocess
import threading
from contextlib import contextmanager

import pytest
import trustme

from crawler import settings
from crawler.net.errors import FetchError
from crawler.net.http import HttpClient, Message
from crawler.net.transfer import Limit

BODY = b"<p>The office is closed tomorrow.</p>" * 100
WHOLE = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(BODY), BODY)


@pytest.fixture
def tls(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    authority.issue_cert("a.test").configure_cert(context)
    return context


@contextmanager
def serving(answer, tls):
    """It closes each connection without TLS's notice."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            while self.rfile.readline().strip():
                pass
            self.wfile.write(answer)

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"https://a.test:{server.server_address[1]}/"
        finally:
            server.shutdown()


async def get(url, ciphers=""):
    client = HttpClient(timeout=30, verify=True, ciphers=ciphers)
    try:
        return await client.send(Message(url, "127.0.0.1"), lambda reply, head: Limit(0, 30))
    finally:
        await client.close()


def fetch(answer, tls):
    with serving(answer, tls) as url:
        reply = asyncio.run(get(url))
    return reply.status, reply.body


@pytest.mark.parametrize("body", [BODY, b"<p>Short.</p>"], ids=["long", "short"])
def test_a_body_without_a_length_ends_with_the_connection(tls, body):
    assert fetch(b"HTTP/1.0 200 OK\r\n\r\n" + body, tls) == (200, body)


@pytest.mark.parametrize(
    "answer",
    [WHOLE[:-1], b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n" % (len(BODY), BODY)],
    ids=["length", "chunks"],
)
def test_a_body_that_was_promised_to_be_longer_fails(tls, answer):
    with pytest.raises(FetchError):
        fetch(answer, tls)


def test_a_request_that_is_too_slow_names_its_own_time_limit():
    async def stall(reader, writer):
        writer.write(WHOLE[:-1])
        await reader.read()
        writer.close()

    async def send():
        client = HttpClient(timeout=30, verify=True, ciphers="")
        async with await asyncio.start_server(stall, "127.0.0.1") as server:
            message = Message(f"http://a.test:{server.sockets[0].getsockname()[1]}/", "127.0.0.1", timeout=0.3)
            try:
                await client.send(message, lambda reply, head: Limit(0, 30))
            finally:
                await client.close()

    with pytest.raises(FetchError, match=r"too slow: not complete after 0\.3 seconds"):
        asyncio.run(send())


def test_a_status_line_may_be_in_lower_case(tls):
    assert fetch(WHOLE.replace(b"HTTP/1.1 200 OK", b"http/1.1 200 ok"), tls) == (200, BODY)


def test_no_key_exchange_is_offered_for_which_old_servers_pick_a_weak_key():
    async def offered(ciphers):
        hello = asyncio.Future()

        async def listen(reader, writer):
            header = await reader.readexactly(5)
            hello.set_result(await reader.readexactly(int.from_bytes(header[3:])))
            writer.close()

        async with await asyncio.start_server(listen, "127.0.0.1") as server:
            with pytest.raises(FetchError):
                await get(f"https://a.test:{server.sockets[0].getsockname()[1]}/", ciphers)
        rest = hello.result()[38:]  # past the header, the version and the random bytes
        rest = rest[1 + rest[0] :]  # past the session id
        return {int.from_bytes(rest[at : at + 2]) for at in range(2, 2 + int.from_bytes(rest[:2]), 2)}

    dhe, ecdhe = 0x009E, 0xC02F  # each with RSA and AES-128-GCM
    assert asyncio.run(offered(settings.DOWNLOADER_CLIENT_TLS_CIPHERS)) & {dhe, ecdhe} == {ecdhe}


@pytest.mark.parametrize("body", [b"", b"Moved"])
def test_a_redirect_needs_no_whole_body(tls, body):
    with serving(b"HTTP/1.1 301 Moved\r\nLocation: /new\r\nContent-Length: 200\r\n\r\n" + body, tls) as url:
        reply = asyncio.run(get(url))
    assert (reply.status, reply.header(b"Location")) == (301, b"/new")


def test_authorities_may_lie_in_a_folder(tls, tmp_path, monkeypatch):
    subprocess.run(["openssl", "rehash", tmp_path], check=True)
    monkeypatch.delenv("SSL_CERT_FILE")
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    assert fetch(WHOLE, tls) == (200, BODY)
