"""Certificates are verified, and a site is one site in both schemes."""

import socket
import ssl

import pytest
import trustme

from crawler.demo.server import Web
from tests.e2e.harness import HOST, fill


class EitherScheme(ssl.SSLContext):
    """Lets one port speak both HTTP and HTTPS."""

    def wrap_socket(self, listener, **options):
        wrap = super().wrap_socket

        class Listener(socket.socket):
            def accept(self):
                connection, address = super().accept()
                is_handshake = connection.recv(1, socket.MSG_PEEK) == b"\x16"
                return wrap(connection, **options) if is_handshake else connection, address

        return Listener(fileno=listener.detach())


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def web(authority):
    context = EitherScheme(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(HOST).configure_cert(context)
    with Web(tls=context) as running:
        yield running


def test_an_unknown_authority_is_refused(crawl, site):
    fill(site, 1)
    result = crawl(status=1)
    assert "certificate" in result.last_line
    assert result.asked == []


@pytest.fixture
def trusted(crawl, authority, tmp_path):
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    crawl.environment["SSL_CERT_FILE"] = str(tmp_path / "authority.pem")


def test_ssl_cert_file_is_honoured_and_names_are_checked(crawl, site, web, trusted):
    fill(web.add_site(f"lab.{HOST}"), 1)
    fill(site, 1, web.url(f"lab.{HOST}", "/paper.pdf"))
    result = crawl(spider="ece")
    assert result.urls["html"] == [web.url(HOST), web.url(HOST, "/post-0")]
    assert "certificate" in result.failed["/paper.pdf"]
    assert {visit.host for visit in result.visits} == {HOST}


def test_http_and_https_make_one_record(crawl, site, web, trusted):
    plain = web.url(HOST, "/post-0").replace("https:", "http:")
    fill(site, 2, plain)
    result = crawl()
    assert result.urls["html"] == [web.url(HOST, path) for path in ("/", "/post-0", "/post-1")]
    assert result.pages["/post-0"]["aliases"] == [plain]
