import os

import pytest

from crawler.net.proxies import goes_direct, proxies_by_scheme


@pytest.mark.parametrize(
    ("environment", "proxies"),
    [
        ({"https_proxy": "p.test:3128"}, {"https": "http://p.test:3128"}),
        ({"ALL_PROXY": "socks5h://s.test"}, {"http": "socks5h://s.test", "https": "socks5h://s.test"}),
        ({"all_proxy": "a.test", "http_proxy": "http://h.test"}, {"http": "http://h.test", "https": "http://a.test"}),
        ({"no_proxy": "a.test"}, {}),
    ],
)
def test_the_environment_is_read_as_libcurl_reads_it(environment, proxies, monkeypatch):
    monkeypatch.setattr(os, "environ", environment)
    assert proxies_by_scheme() == proxies


@pytest.mark.parametrize(
    ("no_proxy", "host", "is_direct"),
    [
        ("a.test", "www.a.test", True),
        ("a.test", "extra.test", False),
        ("b.test a.test", "a.test", True),
        ("*.a.test", "www.a.test", True),
        ("a.test:8080", "a.test", True),
        ("a.test:81", "a.test", False),
        ("b.test, 10.0.0.0/8", "10.1.2.3", True),
        ("10.0.0.0/8", "11.1.2.3", False),
        ("[fd00::1]", "fd00::1", True),
        ("*", "a.test", True),
        ("", "a.test", False),
    ],
)
def test_no_proxy_names_hosts_ports_and_networks(no_proxy, host, is_direct, monkeypatch):
    monkeypatch.setattr(os, "environ", {"no_proxy": no_proxy})
    assert goes_direct(host, 8080) == is_direct
