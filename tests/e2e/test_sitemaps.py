"""Pages that only a sitemap names."""

import gzip

import pytest

from crawler.demo.replies import plain, redirect, sitemap
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article

FORMS = ["index", "gzip", "text", "rss", "atom", "warning", "broken", "redirect", "other-host", "core", "yoast", "a&b"]


def packed(data):
    """In two members, as a generator that appends to its file writes it."""
    return gzip.compress(data[:50]) + gzip.compress(data[50:])


def xml(text):
    return Reply(text, content_type="text/xml")


@pytest.fixture(scope="module")
def result(shared_crawl):
    web = shared_crawl.web
    url = {form: web.url(HOST, f"/{form}") for form in FORMS}
    site = web.add_site(HOST, routes={f"/{form}": article(form) for form in FORMS} | {"/": article("Home")})

    def index(*paths):
        entries = "".join(f"<sitemap><loc>{web.url(HOST, path)}</loc></sitemap>" for path in paths)
        return xml(f"<sitemapindex>{entries}</sitemapindex>")

    maps = {
        "/outer.xml": index("/missing.xml", "/outer.xml", "/inner.xml"),
        "/map.xml.gz": Reply(packed(sitemap([url["gzip"]]).body.encode()), content_type="application/gzip"),
        "/map.txt": plain(f"\ufeffnot a URL\r\n{url['text']}\r\n"),
        "/map.rss": xml(f"<rss><channel><item><link>{url['rss']}</link></item></channel></rss>"),
        "/map.atom": xml(
            f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="{url["atom"]}"/></entry></feed>'
        ),
        "/warning.php": Reply("\n<b>Warning</b>: headers already sent<br>" + sitemap([url["warning"]]).body),
        "/broken.xml": xml(
            f"<urlset><url><loc>http://[bad</loc></url><url></url><url><loc>{url['a&b']}</loc></url>"
            f"<url><loc>\n {url['broken']} </loc><lastmod>yesterday</lastmod></url><url><loc>"
        ),
        "/moved.xml": redirect("/arrived.xml"),
    }
    site.update(maps)
    site["/inner.xml"], site["/arrived.xml"] = sitemap([url["index"]]), sitemap([url["redirect"]])
    site["/wp-sitemap.xml"], site["/sitemap_index.xml"] = sitemap([url["core"]]), sitemap([url["yoast"]])
    web.add_site("cdn.test")["/map.xml"] = sitemap([url["other-host"]])
    named = [*(web.url(HOST, path) for path in maps), web.url("cdn.test", "/map.xml")]
    site["/robots.txt"] = plain("".join(f"sitemap: {each}\n" for each in named))
    return shared_crawl()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_sitemap_is_read(result, form):
    assert f"/{form}" in result.pages


def test_only_a_sitemap_that_was_promised_is_missed(result):
    assert result.failed == {"/missing.xml": "HTTP 404"}
    assert result.asked.count("/outer.xml") == 1
