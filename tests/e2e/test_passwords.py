"""A password in a URL is sent to its site, and written nowhere."""

import socket
from base64 import b64encode

import pytest

from crawler.demo.replies import pdf, redirect
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, fill

SECRET = "xyzzy-plugh"
LOGIN = b64encode(f"anna:{SECRET}".encode()).decode()


def with_login(url):
    return url.replace("://", f"://anna:{SECRET}@")


def traces(result):
    written = {path.name: path.read_bytes() for path in result.folder.rglob("*") if path.is_file()}
    written["log"] = (result.out + result.err).encode()
    return [name for name, data in written.items() if SECRET.encode() in data or LOGIN.encode() in data]


def test_the_login_of_a_start_url_goes_only_to_its_site(crawl, site, web):
    lab = f"lab.{HOST}"
    web.add_site(lab)["/paper.pdf"] = pdf("A paper")
    fill(site, 1, "/dead", "/paper")
    site["/paper"] = redirect(web.url(lab, "/paper.pdf"))
    web.gate = lambda visit: (
        Reply(status=401) if visit.host == HOST and visit.headers["Authorization"] != f"Basic {LOGIN}" else None
    )
    result = crawl("-L", "DEBUG", spider="ece", url=with_login(web.url(HOST)), WARC=1)
    assert (set(result.pages), set(result.pdfs)) == ({"/", "/post-0"}, {"/paper.pdf"})
    assert not any(visit.headers["Authorization"] for visit in result.visits if visit.host == lab)
    assert traces(result) == []


def test_passwords_in_links_and_redirects_reach_no_log_or_feed(crawl, site, web):
    hidden = {with_login(web.url(HOST, path)): "A link" for path in ("/post-0", "/dead")}
    hidden[with_login("http://elsewhere.test/")] = "Another"
    fill(site, 1, "/away", "/self")
    site["/"].body = site["/"].body.replace("</main>", "".join(f'<a href="{u}">{t}</a>' for u, t in hidden.items()))
    site["/away"] = redirect(with_login("http://elsewhere.test/"))
    site["/self"] = redirect(with_login(web.url(HOST, "/self")))
    result = crawl("-L", "DEBUG")
    assert SECRET not in result.err
    assert not [name for name, data in result.files.items() if SECRET.encode() in data]


@pytest.mark.parametrize("url", ["ftp://example.test/", "http://example.test:port/"])
def test_a_mistyped_url_is_not_echoed_with_its_password(crawl, url):
    assert traces(crawl(url=with_login(url), status=2)) == []


def test_the_password_of_a_store_that_is_down_is_not_shown(crawl):
    pytest.importorskip("psycopg")
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        store = with_login(f"postgresql://127.0.0.1:{unused.getsockname()[1]}/crawls")
        result = crawl("-L", "DEBUG", STORE_URL=store, status=1)
    assert traces(result) == []
    assert "Traceback" not in result.err
