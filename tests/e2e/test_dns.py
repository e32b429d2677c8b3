"""Crawls with a real name server and a real proxy. Every address here is a loopback server of the test's own."""

import base64
import json
import select
import socket
import socketserver
import sqlite3
import ssl
import threading
from collections import Counter
from contextlib import closing, suppress
from itertools import cycle
from urllib.parse import urlsplit

import pytest
import trustme

from crawler.demo.replies import redirect
from crawler.demo.server import Web
from tests.e2e.harness import HOST, article, fill, wait_until
from tests.e2e.mirror_web import directory, kept_titles, routes_for
from tests.name_server import NameServer

NEWS = directory("Club", "/news/", 30)
OPEN_WEB = ("-a", "strategy=keyword", "-a", "keyword=http")


@pytest.fixture
def dns(crawl, web):
    """Takes the place of DNS_OVERRIDES."""
    with NameServer() as server:
        crawl.settings["DNS_SERVERS"] = server.setting
        web.addresses = _Forgetful()
        yield server


class _Forgetful(dict):
    def __setitem__(self, name, address):
        pass


@pytest.fixture
def ipv6(web):
    try:
        web.add_site(address="::1")
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")


class _Proxy(socketserver.StreamRequestHandler):
    """Takes every name to the server's `target`."""

    def handle(self):
        method, url, _ = self.rfile.readline().decode().split()
        headers = list(iter(self.rfile.readline, b"\r\n"))
        self.server.urls.append(url)
        if self.server.login and b"Proxy-Authorization: Basic %b\r\n" % self.server.login not in headers:
            self.wfile.write(b"HTTP/1.1 407 Log in\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            return
        with socket.create_connection(self.server.target) as server, suppress(OSError):
            if method == "CONNECT":
                self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                kept = b"".join(header for header in headers if not header.startswith(b"Proxy-"))
                server.sendall(b"GET %b HTTP/1.1\r\n%bConnection: close\r\n\r\n" % (urlsplit(url).path.encode(), kept))
            other = {server: self.connection, self.connection: server}
            while data := (source := select.select(list(other), [], [])[0][0]).recv(2**16):
                other[source].sendall(data.replace(b"\r\nServer:", b"\r\nConnection: close\r\nServer:"))


@pytest.fixture
def proxy(web, crawl):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Proxy) as server:
        server.daemon_threads, server.urls, server.login, server.target = True, [], None, ("127.0.0.1", web.port)
        server.netloc = "{}:{}".format(*server.server_address)
        crawl.environment["http_proxy"] = f"http://{server.netloc}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def add_mirrors(web, *names, address="127.0.0.2"):
    routes = web.add_site(*names, address=address, routes=routes_for(NEWS))
    routes["/"] = article("Home", "/news/", *map(web.url, names))


def assert_fetched_about_once(result):
    assert kept_titles(result) == Counter([*NEWS.values(), "Home", "Home index /news/"])
    assert sum(path.startswith("/news/page") for path in result.asked) <= 1.4 * len(NEWS)


def test_names_that_are_cnames_of_one_server_are_one_site_and_asked_for_once(web, crawl, dns):
    add_mirrors(web, HOST, "alias.test")
    dns.records |= {HOST: "edge.test", "alias.test": HOST, "edge.test": ["127.0.0.2"]}
    assert_fetched_about_once(crawl(*OPEN_WEB, spider="esperanto"))
    assert sorted(name for name, kind in dns.questions if kind == "A") == ["alias.test", HOST]


def test_names_with_rotating_addresses_are_one_site(web, crawl, dns):
    addresses = ["127.0.0.2", "127.0.0.3", "127.0.0.4"]
    for address in addresses:
        add_mirrors(web, HOST, "alias.test", address=address)
    turns = cycle([addresses[1:], addresses[::-1]])
    dns.ttl, dns.records = 0, {HOST: addresses, "alias.test": lambda: next(turns)}
    assert_fetched_about_once(crawl(*OPEN_WEB, spider="esperanto"))


@pytest.mark.parametrize("retries", [0, 1])
def test_a_dead_address_of_a_name_is_passed_over(web, crawl, dns, retries):
    paths = fill(web.add_site(HOST, address="127.0.0.4"), 5)
    dns.records[HOST] = ["127.0.0.2", "127.0.0.3", "127.0.0.4"]
    with socket.socket() as first, socket.socket() as second:  # bound and not listening, so they refuse
        first.bind(("127.0.0.2", web.port))
        second.bind(("127.0.0.3", web.port))
        result = crawl(RETRY_TIMES=retries)
    assert (set(result.pages), result.failed) == ({"/", *paths}, {})


def test_a_neighbour_that_is_down_does_not_take_a_name_with_a_second_address_along(web, crawl, dns):
    routes = web.add_site(HOST, address="127.0.0.3", routes={"/": article("Home", web.url("down.test"), "/later")})
    web.add_site("spare.test", address="127.0.0.3", routes={"/": article("Spare")})
    routes["/later"] = article("Later", web.url("spare.test"))
    dns.records |= {HOST: ["127.0.0.3"], "down.test": ["127.0.0.2"], "spare.test": ["127.0.0.2", "127.0.0.4"]}
    web.add_site(address="127.0.0.4")
    allowed = {"allowed.test": "127.0.0.2,127.0.0.4"}
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.2", web.port))
        running = crawl.start(*OPEN_WEB, spider="esperanto", RETRY_TIMES=1, DNS_OVERRIDES=allowed)
        web.gate = lambda visit: wait_until(lambda: "Leaving" in running.err) if visit.path == "/later" else None
        assert "Spare" in kept_titles(running.finish())


def test_a_name_that_moves_during_a_crawl_is_followed_when_its_ttl_ends(web, crawl, dns):
    routes = web.add_site(HOST, address="127.0.0.2")
    web.add_site(address="127.0.0.3")
    paths = fill(routes, 200)
    dns.ttl, dns.records[HOST], web.latency = 1, lambda: ["127.0.0.3" if web.log else "127.0.0.2"], 0.3
    running = crawl.start()
    running.wait_for(lambda: web.log and web.log[-1].address == "127.0.0.3")
    web.latency = 0
    result = running.finish()
    assert (set(result.pages), result.failed) == ({"/", *paths}, {})


def test_a_site_that_has_moved_between_crawls_is_found_at_its_new_address(web, crawl, dns):
    fill(web.add_site(HOST, address="127.0.0.2"), 3)
    web.add_site(address="127.0.0.3")
    dns.records[HOST] = ["127.0.0.2"]
    crawl()
    dns.records[HOST] = ["127.0.0.3"]
    result = crawl()
    assert {visit.address for visit in result.visits} == {"127.0.0.3"}
    assert (len(result.pages), result.changes) == (4, {})


def test_a_site_is_asked_at_its_last_address_when_dns_fails(web, crawl, dns):
    routes = web.add_site(HOST, address="127.0.0.2")
    fill(routes, 2)
    dns.records[HOST] = ["127.0.0.2"]
    crawl()
    fill(routes, 3)
    dns.failing = {HOST}
    assert crawl().changes == {"/": "changed", "/post-2": "new"}
    [store] = crawl.data_dir.glob("*/*.sqlite")
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("UPDATE unresolved SET since = since - 4 * 86400")
    assert crawl(status=1).asked == []


@pytest.mark.usefixtures("ipv6")
def test_names_and_a_literal_address_on_ipv6_are_one_site(web, crawl, dns):
    add_mirrors(web, HOST, "[::1]", address="::1")
    dns.records[HOST] = ["::1"]
    result = crawl(*OPEN_WEB, spider="esperanto")
    assert_fetched_about_once(result)
    assert {(visit.host, visit.address) for visit in result.visits} == {(HOST, "::1"), ("[::1]", "::1")}


@pytest.mark.parametrize("mode", ["verified", "address"])
def test_two_ports_of_one_address_may_be_two_sites(web, crawl, dns, mode):
    dns.records[HOST] = ["127.0.0.1"]
    with Web() as other:
        other.add_site(HOST, routes={"/": article("Other", "/a"), "/a": article("Other a")})
        web.add_site(HOST, routes={"/": article("Home", "/a", other.url(HOST)), "/a": article("Home a")})
        result = crawl(*OPEN_WEB, spider="esperanto", ALIAS_MODE=mode)
    assert set(kept_titles(result)) == {"Home", "Home a", "Other", "Other a"}


def test_an_international_name_is_one_name_in_all_its_spellings(web, crawl, dns):
    encoded = "ĉeĥio.test".encode("idna").decode()
    spellings = [web.url(name, "/a") for name in ("ĈEĤIO.test", encoded, "ĉeĥio.test.")]
    web.add_site(encoded, routes={"/": article("Home", *spellings), "/a": article("A")})
    dns.records[encoded] = ["127.0.0.1"]
    result = crawl(url=web.url("ĉeĥio.test"))
    assert result.urls["html"] == [web.url(encoded), web.url(encoded, "/a")]
    assert result.asked.count("/a") == 1
    assert crawl(url=web.url("ĉeĥio.test"), DNS_OVERRIDES={"Ĉeĥio.test": "127.0.0.1"}).changes == {}


def test_localhost_is_crawled_without_dns(web, crawl, dns):
    fill(web.add_site("localhost"), 2)
    assert len(crawl(url=web.url("localhost")).pages) == 3
    assert dns.questions == []


def test_an_override_wins_over_dns(web, crawl, dns):
    fill(web.add_site(HOST, address="127.0.0.2"), 2)
    web.add_site(address="127.0.0.3")
    dns.records[HOST] = ["127.0.0.3"]
    assert {visit.address for visit in crawl(DNS_OVERRIDES={HOST: "127.0.0.2"}).visits} == {"127.0.0.2"}


def test_dead_names_are_listed_as_failed_and_tried_again_next_time(web, crawl, dns):
    dead = {"missing.test": "name not found", "broken.test": "no answer from DNS"}
    web.add_site(HOST, routes={"/": article("Home", *map(web.url, dead))})
    dns.records[HOST], dns.failing = ["127.0.0.1"], {"broken.test"}
    failed = crawl(*OPEN_WEB, spider="esperanto").records("failed.jsonl")
    assert {row["url"]: row["reason"].split(":")[0] for row in failed} == {web.url(n): r for n, r in dead.items()}
    for name in dead:
        dns.records[name], dns.failing = ["127.0.0.1"], set()
        web.add_site(name, routes={"/": article(name[:4])})
    result = crawl(*OPEN_WEB, spider="esperanto")
    assert (set(kept_titles(result)), result.failed) == ({"Home", "miss", "brok"}, {})


def test_a_dead_start_name_ends_the_crawl_and_is_named(crawl, dns):
    assert f"name not found: {HOST}" in crawl(status=1).last_line


def test_links_redirects_and_dns_answers_do_not_lead_to_another_private_address(web, crawl, dns):
    web.add_site("inner.test", "127.0.0.9", address="127.0.0.9", routes={"*": article("Inner")})
    web.add_site("detour.test", routes={"/robots.txt": redirect(web.url("inner.test", "/robots.txt"))})
    dns.records |= {HOST: ["127.0.0.1"], "detour.test": HOST, "inner.test": ["127.0.0.9"], "cname.test": "inner.test"}
    targets = [web.url(name) for name in ("127.0.0.9", "inner.test", "cname.test")]
    respelled = [web.url(name) for name in ("2130706441", "0x7f.9")]
    routes = web.add_site(HOST, routes={"/away": redirect(web.url("127.0.0.9", "/behind"))})
    routes["/"] = article("Home", "/away", web.url("detour.test"), *targets, *respelled)
    result = crawl(*OPEN_WEB, spider="esperanto")
    assert {visit.address for visit in result.visits} == {"127.0.0.1"}
    refused = {row["url"] for row in result.records("failed.jsonl") if "private address refused" in row["reason"]}
    assert refused >= set(targets)


def test_an_address_that_an_earlier_command_allowed_is_refused_by_the_next(web, crawl, dns):
    web.add_site("inner.test", address="127.0.0.9", routes={"/": article("Inner")})
    web.add_site(HOST, routes={"/": article("Home", web.url("inner.test"))})
    dns.records |= {HOST: ["127.0.0.1"], "inner.test": ["127.0.0.9"]}
    assert "Inner" in kept_titles(crawl(*OPEN_WEB, spider="esperanto", DNS_OVERRIDES={"other.test": "127.0.0.9"}))
    assert {visit.address for visit in crawl(*OPEN_WEB, spider="esperanto").visits} == {"127.0.0.1"}


@pytest.mark.parametrize("local_dns", [True, False])
def test_through_a_proxy_every_document_is_kept_once(web, crawl, dns, proxy, local_dns):
    add_mirrors(web, HOST, "alias.test")
    dns.records = dict.fromkeys([HOST, "alias.test"] if local_dns else [], ("127.0.0.2",))
    result = crawl(*OPEN_WEB, spider="esperanto")
    assert kept_titles(result) == Counter([*NEWS.values(), "Home", "Home index /news/"])
    assert len(proxy.urls) == len(result.visits)
    if local_dns:
        assert_fetched_about_once(result)
    assert len(json.loads(crawl.command("hosts", "--format", "json", spider="esperanto").out)) == 2


def test_no_proxy_names_the_hosts_that_are_reached_directly(web, site, crawl, proxy):
    fill(site, 2)
    crawl.environment["no_proxy"] = HOST
    assert (len(crawl().pages), proxy.urls) == (3, [])


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxys_password_goes_to_the_proxy_and_nowhere_else(crawl, proxy, tmp_path, scheme):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(HOST).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    proxy.login = base64.b64encode(b"anna:s3cret@word")
    crawl.environment |= {f"{scheme}_proxy": f"http://anna:s3cret%40word@{proxy.netloc}"}
    crawl.environment["SSL_CERT_FILE"] = str(tmp_path / "ca.pem")
    with Web(tls=context if scheme == "https" else None) as web:
        fill(web.add_site(HOST), 2)
        proxy.target = ("127.0.0.1", web.port)
        result = crawl(url=web.url(HOST), LOG_LEVEL="DEBUG", WARC=1)
    assert len(result.pages) == 3
    assert not any("Proxy-Authorization" in visit.headers for visit in web.log)
    written = result.err.encode() + b"".join(path.read_bytes() for path in result.folder.rglob("*") if path.is_file())
    assert b"s3cret" not in written
    assert proxy.login not in written


def test_a_proxy_that_refuses_ends_the_crawl_and_is_named(site, crawl, proxy):
    fill(site, 2)
    proxy.login = b"unknown"
    line = crawl(status=1).last_line
    assert "407" in line or "proxy" in line


@pytest.mark.parametrize("override", ["named.test:127.0.0.1", "other.test:443:[::1], named.test:80:127.0.0.1"])
def test_overrides_may_be_written_as_for_curl(web, crawl, override):
    posts = fill(web.add_site("named.test"), 2)
    assert set(crawl(url=web.url("named.test"), DNS_OVERRIDES=override).pages) == {"/", *posts}


def test_a_new_name_gets_all_its_retries_while_others_resolve(crawl, web, dns, tmp_path):
    for host in (HOST, "late.test"):
        web.add_site(host)["/"] = article(host)
    dns.records["*"], dns.failing = ["127.0.0.1"], {"late.test"}
    (seeds := tmp_path / "seeds.txt").write_text(f"{web.url(HOST)}\n{web.url('late.test')}")
    running = crawl.start("-a", f"seeds={seeds}", url=None, RETRY_TIMES=3)
    running.wait_for(lambda: dns.questions.count(("late.test", "A")) >= 3)
    dns.failing = set()
    assert len(running.finish().records("html.jsonl")) == 2
