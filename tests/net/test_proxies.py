import os

import pytest

from crawler.net.proxies import proxies_by_scheme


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
