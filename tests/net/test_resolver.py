import asyncio
import socket
import time
from types import SimpleNamespace

import pytest

from crawler.net import resolver as resolver_module
from crawler.net.errors import FetchError
from crawler.net.resolver import Resolver, split_port
from tests.name_server import NameServer


@pytest.fixture
def dns():
    with NameServer() as server:
        yield server


@pytest.fixture
def make(dns, tmp_path):
    """A resolver whose start URLs are at `own`."""

    def make(*own, overrides=None, hosts="", timeout=20):
        (tmp_path / "hosts").write_text(hosts)
        return Resolver(overrides or {}, own, [dns.address], timeout, tmp_path / "hosts")

    return make


@pytest.fixture
def clock(monkeypatch):
    """Adding to `ahead` lets that many seconds pass for the cache."""
    clock = SimpleNamespace(ahead=0, time=time.time, monotonic=lambda: time.monotonic() + clock.ahead)
    monkeypatch.setattr(resolver_module, "time", clock)
    return clock


@pytest.fixture
def run():
    with asyncio.Runner() as runner:
        yield runner.run


def test_an_answer_is_kept_for_its_ttl_and_no_longer(dns, make, clock, run):
    dns.ttl, dns.records["a.test"] = 1000, ["127.0.0.2"]
    resolver = make("a.test")
    assert run(resolver.resolve("a.test")) == ["127.0.0.2"]
    dns.records["a.test"] = ["127.0.0.3"]
    clock.ahead = 800
    assert run(resolver.resolve("a.test")) == ["127.0.0.2"]
    clock.ahead = 1001
    assert run(resolver.resolve("a.test")) == ["127.0.0.3"]


def test_many_requests_for_one_name_share_one_lookup(dns, make, run):
    dns.records["a.test"] = ["127.0.0.2"]
    resolver = make("a.test")

    async def many():
        return await asyncio.gather(*(resolver.resolve("a.test") for _ in range(50)))

    assert run(many()) == [["127.0.0.2"]] * 50
    assert dns.questions.count(("a.test", "A")) == 1


def test_a_chain_of_cnames_is_followed(dns, make, run):
    dns.records |= {"a.test": "b.test", "b.test": "c.test", "c.test": ["127.0.0.2"]}
    assert run(make("a.test").resolve("a.test")) == ["127.0.0.2"]


def test_addresses_come_in_one_order_with_ipv4_first(dns, make, run):
    dns.records["a.test"] = ["127.0.0.4", "127.0.0.2", "127.0.0.3"]
    assert run(make("a.test").resolve("a.test")) == ["127.0.0.2", "127.0.0.3", "127.0.0.4"]
    assert run(make(overrides={"b.test": ["::1", "127.0.0.2"]}).resolve("b.test")) == ["127.0.0.2", "::1"]


def test_a_name_may_have_only_ipv6(dns, make, run):
    dns.records["a.test"] = ["::1"]
    assert run(make("a.test").resolve("a.test")) == ["::1"]


def test_a_name_server_that_ignores_ipv6_questions_is_good_enough(dns, make, run):
    dns.records["a.test"], dns.unanswered_types = ["127.0.0.2"], {"AAAA"}
    assert run(make("a.test").resolve("a.test")) == ["127.0.0.2"]


@pytest.mark.parametrize("name", ["missing.test", "empty.test", "dangling.test", "x" * 64 + ".test", "a..test"])
def test_a_dead_name_fails_for_good(dns, make, run, name):
    dns.records |= {"empty.test": [], "dangling.test": "missing.test"}
    with pytest.raises(FetchError, match="name not found") as raised:
        run(make(name).resolve(name))
    assert not raised.value.transient


def test_a_loop_of_cnames_fails(dns, make, run):
    dns.records |= {"a.test": "b.test", "b.test": "a.test"}
    with pytest.raises(FetchError):
        run(make("a.test", timeout=1).resolve("a.test"))


def test_a_failure_of_the_name_server_is_transient_and_not_remembered(dns, make, run):
    dns.records["a.test"], dns.failing = ["127.0.0.2"], {"a.test"}
    resolver = make("a.test")
    with pytest.raises(FetchError, match="no answer from DNS") as raised:
        run(resolver.resolve("a.test"))
    assert raised.value.transient
    dns.failing = set()
    assert run(resolver.resolve("a.test")) == ["127.0.0.2"]


def test_a_name_keeps_its_addresses_while_dns_fails_and_not_when_it_is_denied(dns, make, clock, run):
    dns.records["a.test"] = ["127.0.0.2"]
    resolver = make("a.test")
    run(resolver.resolve("a.test"))
    dns.records["a.test"], dns.failing, clock.ahead = ["127.0.0.3"], {"a.test"}, 301
    assert (run(resolver.resolve("a.test")), resolver.stale_hosts) == (["127.0.0.2"], {"a.test"})
    dns.failing, clock.ahead = set(), 332
    assert (run(resolver.resolve("a.test")), resolver.stale_hosts) == (["127.0.0.3"], set())
    dns.records, clock.ahead = {}, 1000
    with pytest.raises(FetchError, match="name not found"):
        run(resolver.resolve("a.test"))


def test_the_address_of_an_earlier_run_serves_too_if_the_guard_allows_it(dns, make, run):
    dns.failing = {"a.test"}
    assert run(make("a.test").resolve("a.test", last="127.0.0.2")) == ["127.0.0.2"]
    with pytest.raises(FetchError, match="private address refused"):
        run(make().resolve("a.test", last="127.0.0.2"))


@pytest.fixture
def configured(dns, tmp_path):
    """A resolver that reads this resolv.conf."""

    def make(text, *own):
        (tmp_path / "resolv.conf").write_text(text, "utf-8", "surrogateescape")
        resolver = Resolver({}, own, (), 4, tmp_path / "hosts", tmp_path / "resolv.conf")
        resolver._dns.port = dns.address[1]  # the file cannot name one
        return resolver

    return make


def test_the_search_list_completes_short_names_and_start_names_but_no_dead_link(dns, configured, run):
    dns.records |= {f"{name}.corp.test": ["127.0.0.2"] for name in ("wiki", "docs.lab", "dead.test")}
    resolver = configured("nameserver 127.0.0.1\nsearch other.test corp.test", "docs.lab")
    assert run(resolver.resolve("wiki")) == run(resolver.resolve("docs.lab")) == ["127.0.0.2"]
    with pytest.raises(FetchError, match="name not found"):
        run(resolver.resolve("dead.test"))


@pytest.mark.parametrize(
    "text",
    [
        "# g\udce9n\udce9r\udce9\nnameserver 127.0.0.1",
        "\ufeffnameserver 127.0.0.1;ours\r\n",
        "nameserver dns.test\nnameserver 127.0.0.2:53\nnameserver 127.0.0.1",
    ],
)
def test_a_bad_line_or_comment_does_not_spoil_the_resolver_file(dns, configured, run, text):
    dns.records["a.test"] = ["127.0.0.2"]
    assert run(configured(text, "a.test").resolve("a.test")) == ["127.0.0.2"]


def test_a_silent_name_server_is_passed_over_and_then_asked_last(dns, configured, run):
    dns.records["*"] = ["127.0.0.2"]
    resolver = configured("nameserver 127.0.0.2\nnameserver 127.0.0.1\noptions timeout:30", "a.test", "b.test")
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.2", dns.address[1]))
        silent.setblocking(False)
        assert run(resolver.resolve("a.test")) == run(resolver.resolve("b.test")) == ["127.0.0.2"]
        assert all(b"\1a\4test" in silent.recv(512) for _ in ("A", "AAAA"))
        with pytest.raises(BlockingIOError):
            silent.recv(512)


def test_overrides_win_over_the_hosts_file_and_that_over_dns(dns, make, run):
    dns.records |= {"a.test": ["127.0.0.2"], "b.test": ["127.0.0.2"]}
    hosts = "# local names\n\nnonsense\n127.0.0.3\ta.test  B.Test # c.test\r\n::1 b.test\n"
    resolver = make("b.test", overrides={"a.test": ["127.0.0.4"]}, hosts=hosts)
    assert run(resolver.resolve("a.test")) == ["127.0.0.4"]
    assert run(resolver.resolve("b.test")) == ["127.0.0.3", "::1"]
    assert dns.questions == []


@pytest.mark.parametrize("name", ["localhost", "shop.localhost"])
def test_localhost_needs_neither_dns_nor_a_hosts_file(dns, make, run, name):
    assert run(make(name).resolve(name)) == ["127.0.0.1", "::1"]
    assert dns.questions == []


@pytest.mark.parametrize("name", ["other.test", "127.0.0.3", "::1", "localhost", "listed.test"])
def test_a_private_address_is_refused_where_no_start_url_is(dns, make, run, name):
    dns.records |= {"start.test": ["127.0.0.2"], "other.test": ["127.0.0.3"]}
    with pytest.raises(FetchError, match="private address refused"):
        run(make("start.test", hosts="127.0.0.3 listed.test").resolve(name))


def test_the_address_of_a_start_url_is_allowed_even_before_that_is_looked_up(dns, make, run):
    dns.records |= {"start.test": ["127.0.0.2"], "other.test": ["127.0.0.3", "127.0.0.2"]}
    assert run(make("dead.test", "start.test").resolve("other.test")) == ["127.0.0.2"]


def test_a_name_that_moves_to_a_private_address_is_refused_from_then_on(dns, make, clock, run):
    dns.records["other.test"] = ["127.0.0.2"]
    resolver = make("127.0.0.2")
    assert run(resolver.resolve("other.test")) == ["127.0.0.2"]
    dns.records["other.test"], clock.ahead = ["127.0.0.3"], 301
    with pytest.raises(FetchError, match="private address refused"):
        run(resolver.resolve("other.test"))


def test_behind_a_proxy_an_unknown_name_stands_for_itself_but_a_private_one_is_refused(dns, make, run):
    dns.records["inner.test"] = ["127.0.0.3"]
    resolver = make()
    assert run(resolver.resolve_for_proxy("unknown.test")) == ["unknown.test"]
    with pytest.raises(FetchError, match="private address refused"):
        run(resolver.resolve_for_proxy("inner.test"))


def test_a_name_left_to_the_proxy_has_no_address_for_a_direct_request(make, run):
    """With only http_proxy set, the same name's https URLs are fetched directly."""
    resolver = make()
    run(resolver.resolve_for_proxy("unknown.test"))
    with pytest.raises(FetchError, match="name not found"):
        run(resolver.resolve("unknown.test"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("127.0.0.1", ("127.0.0.1", None)),
        ("127.0.0.1:5353", ("127.0.0.1", 5353)),
        ("::1", ("::1", None)),
        ("[::1]", ("::1", None)),
        ("[::1]:5353", ("::1", 5353)),
    ],
)
def test_a_name_server_is_an_address_with_an_optional_port(text, expected):
    assert split_port(text) == expected


@pytest.mark.parametrize("text", ["", "ns.test", "127.0.0.1:dns", "127.0.0.1:70000"])
def test_anything_else_is_no_name_server(text):
    with pytest.raises(ValueError):
        split_port(text)
