"""Certificates are verified, and a site is one site in both schemes."""

import socket
import ssl
from datetime import datetime

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, load_pem_private_key
from cryptography.x509.oid import AuthorityInformationAccessOID

from crawler.demo.replies import redirect
from crawler.demo.server import Reply, Web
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


def test_a_robots_txt_behind_a_bad_certificate_forbids_everything(crawl, site, web, trusted):
    fill(site, 1)
    web.add_site("other.test")
    site["/robots.txt"] = redirect(web.url("other.test", "/robots.txt"))
    assert set(crawl(status=1).asked) == {"/robots.txt"}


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


def serve_only_the_leaf(issuer, host, issuer_url):
    """With a pointer to its issuer's certificate, and without that certificate."""
    whole = issuer.issue_cert(host)
    leaf = x509.load_pem_x509_certificate(whole.cert_chain_pems[0].bytes())
    fields = leaf.issuer, leaf.subject, leaf.public_key(), leaf.serial_number
    builder = x509.CertificateBuilder(*fields, leaf.not_valid_before_utc.replace(tzinfo=None), datetime(2200, 1, 1))
    pointer = x509.AccessDescription(
        AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(issuer_url)
    )
    for extension in leaf.extensions:
        builder = builder.add_extension(extension.value, extension.critical)
    builder = builder.add_extension(x509.AuthorityInformationAccess([pointer]), critical=False)
    signed = builder.sign(load_pem_private_key(issuer.private_key_pem.bytes(), None), SHA256())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.LeafCert(whole.private_key_pem.bytes(), signed.public_bytes(Encoding.PEM), []).configure_cert(context)
    return context


def test_a_missing_intermediate_is_fetched_through_the_guard_and_verified(crawl, web, authority, trusted):
    intermediate = authority.create_child_ca()
    issuers = {"good.test": intermediate, "forged.test": trustme.CA(), "prying.test": intermediate}
    published = web.add_site("ca.test")
    web.add_site("127.0.0.9", address="127.0.0.9", routes=published)
    contexts = {}
    for host, issuer in issuers.items():
        fill(web.add_site(host), 2)
        der = x509.load_pem_x509_certificate(issuer.cert_pem.bytes()).public_bytes(Encoding.DER)
        published[f"/{host}.cer"] = Reply(der, content_type="application/pkix-cert")
        place = web.url("127.0.0.9" if host == "prying.test" else "ca.test", f"/{host}.cer").replace("https:", "http:")
        contexts[host] = serve_only_the_leaf(issuer, host, place)
    web.tls.sni_callback = lambda connection, name, _: setattr(connection, "context", contexts[name])
    result = crawl.of_sites(issuers, DNS_OVERRIDES=dict.fromkeys([*issuers, "ca.test"], "127.0.0.1"))
    assert result.urls["html"] == [web.url("good.test", path) for path in ("/", "/post-0", "/post-1")]
    assert {visit.host for visit in result.visits} == {"good.test", "ca.test"}
    assert sorted(path for path in result.asked if path.endswith(".cer")) == ["/forged.test.cer", "/good.test.cer"]
    assert ["certificate" in record["reason"] for record in result.records("failed.jsonl")] == [True, True]
