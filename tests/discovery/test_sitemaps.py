import gzip
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.core.urls import normalize
from crawler.discovery import sitemaps
from crawler.discovery.entries import Coverage, Entry, Sitemap
from crawler.discovery.sitemaps import read_sitemap
from crawler.formats.errors import Unreadable

SITE = "https://example.org"
URL = f"{SITE}/sitemap.xml"
MAY_FIRST = 1714521600
thorough = settings(max_examples=300)


def urlset(*locations: str) -> str:
    return "<urlset>" + "".join(f"<url><loc>{location}</loc></url>" for location in locations) + "</urlset>"


def paths(body: str | bytes) -> list[str]:
    sitemap = read_sitemap(body.encode() if isinstance(body, str) else body, URL)
    assert sitemap is not None
    return [entry.url.removeprefix(SITE) for entry in sitemap.pages]


def test_translations_need_no_entry_of_their_own() -> None:
    others = "".join(f'<xhtml:link rel="alternate" hreflang="{code}" href="{SITE}/{code}"/>' for code in ("de", "en"))
    assert paths(f"<urlset><url>{others}<loc>{SITE}/en</loc></url></urlset>") == ["/en", "/de"]


def test_dates_belong_to_their_entry_and_images_are_no_pages() -> None:
    body = f"""<urlset><url><lastmod>2024-05</lastmod><image:image><image:loc>{SITE}/i</image:loc></image:image>
        <loc>{SITE}/a</loc></url><url><loc>{SITE}/b</loc><lastmod>0000-00-00</lastmod></url></urlset>"""
    assert read_sitemap(body.encode(), URL) == Sitemap([Entry(f"{SITE}/a", MAY_FIRST), Entry(f"{SITE}/b")], [])


def test_an_index_with_a_namespace_prefix() -> None:
    body = b"<s:sitemapindex xmlns:s='x'><s:sitemap><s:loc>/1.xml</s:loc></s:sitemap></s:sitemapindex>"
    assert read_sitemap(body, URL) == Sitemap([], [Entry(f"{SITE}/1.xml")])


def test_rss() -> None:
    body = f"""<rss><channel><link>{SITE}/</link><item><link>/a</link><description><![CDATA[<link>/no</link>]]>
        </description><pubDate>Wed, 01 May 2024 03:00:00 +0300</pubDate></item><item><guid>{SITE}/b</guid></item>
        <item><guid isPermaLink="false">{SITE}/no</guid></item></channel></rss>"""
    entries = [Entry(f"{SITE}/a", None, MAY_FIRST), Entry(f"{SITE}/b")]
    assert read_sitemap(body.encode(), URL) == Sitemap(entries, [], Coverage.RECENT)


def test_atom() -> None:
    body = b"""<feed><link href="/"/><entry><link rel="edit" href="/no"/><link href='/a?b=1&amp;c=2'/>
        <updated>2024-05-01T00:00:00Z</updated></entry></feed>"""
    assert read_sitemap(body, URL) == Sitemap([Entry(f"{SITE}/a?b=1&c=2", MAY_FIRST)], [], Coverage.RECENT)


@pytest.mark.parametrize(
    "before",
    [
        "<source><link href='/no'/><updated>2001-01-01T00:00:00Z</updated></source>",
        "<link rel='alternate' type='application/pdf' href='/no.pdf'/>",
        "<content type='xhtml'><div><link href='/no'/></div></content>",
        "<content src='/no'/>",
    ],
)
def test_an_entry_gives_its_own_page_and_date_whatever_comes_first(before) -> None:
    entry = f"<entry>{before}<link type='text/html' href='/a'/><updated>2024-05-01T00:00:00Z</updated></entry>"
    assert read_sitemap(f"<feed>{entry}</feed>".encode(), URL).pages == [Entry(f"{SITE}/a", MAY_FIRST)]


def test_a_description_that_is_not_closed_costs_no_other_entry() -> None:
    items = "<item><link>/a</link><description>Cut</item><item><link>/b</link><description>Whole</description></item>"
    assert paths(f"<rss><channel><description>Cut{items}</channel></rss>") == ["/a", "/b"]


def test_an_entry_without_a_page_gives_its_file():
    items = '<item><enclosure url="/a.pdf"/></item><item><enclosure url="/b.mp3"/><link>/b</link></item>'
    assert paths(f"<rss><channel>{items}</channel></rss>") == ["/a.pdf", "/b"]
    assert paths('<feed><entry><link rel="enclosure" href="/c.pdf"/></entry></feed>') == ["/c.pdf"]


def test_text() -> None:
    assert paths(f"\ufeff{SITE}/a\r\n\r\nnot a URL\r {SITE}/b \n") == ["/a", "/b"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (urlset("/a", "", "https://[domain]/", "/b"), ["/a", "/b"]),
        ("<br /><b>Warning</b>: in map.php<br />\n" + urlset("/a"), ["/a"]),
        (urlset("/a?b=1&copy=2"), ["/a?b=1&copy=2"]),
        ("<urlset><url><loc>/a<url><loc>/b</loc><loc>/c</loc></url><url><loc>/cut", ["/a", "/b", "/c"]),
        ("<urlset><!-- <url><loc>/no</loc></url> --></urlset>", []),
        ('<!DOCTYPE urlset [<!ENTITY e "x">]>' + urlset("/&e;"), ["/&e;"]),
        (urlset("/ν").encode("utf-16"), ["/%CE%BD"]),
        (('<?xml version="1.0" encoding="ISO-8859-7"?>' + urlset("/ν")).encode("iso-8859-7"), ["/%CE%BD"]),
    ],
)
def test_odd_and_broken_sitemaps(body: str | bytes, expected: list[str]) -> None:
    assert paths(body) == expected


@pytest.mark.parametrize(
    "body", ["", "Not found", f"<html><body>\n{SITE}/a\n<pre><urlset>", f"User-agent: *\nSitemap: {URL}", "{}"]
)
def test_what_is_no_sitemap(body: str) -> None:
    assert read_sitemap(body.encode(), URL) is None


def test_limits(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sitemaps, "MAX_BYTES", 2**20)
    monkeypatch.setattr(sitemaps, "MAX_ENTRIES", 2)
    with pytest.raises(Unreadable, match="larger than 1 MiB"):
        paths(gzip.compress(gzip.compress(bytes(2**21))))
    with pytest.raises(Unreadable, match="more than 2 entries"):
        paths(urlset("/a", "/b", "/c"))
    with pytest.raises(Unreadable, match="damaged"):
        paths(b"\x1f\x8b not gzip")


@thorough
@given(
    st.lists(st.text("abλĉ/?&='", max_size=12).map(f"{SITE}/".__add__), max_size=8),
    st.sampled_from([escape, lambda url: f"\n <![CDATA[{url}]]> "]),
    st.sampled_from(["", "<url/>", "<url><loc></loc></url>", "<url><loc>http://[</loc>", "</url>", "<x>&"]),
    st.integers(0, 2),
)
def test_every_good_entry_is_read_in_order(urls: list[str], spell, fault: str, zips: int) -> None:
    body = urlset(*map(spell, urls)).replace("<url>", fault + "<url>").encode()
    for _ in range(zips):
        body = gzip.compress(body)
    assert [SITE + path for path in paths(body)] == [normalize(url) for url in urls]


@thorough
@given(st.integers(len("<urlset>"), 200))
def test_a_cut_sitemap_gives_no_cut_url(size: int) -> None:
    whole = [f"/page-{n}" for n in range(5)]
    found = paths(urlset(*whole)[:size])
    assert found == whole[: len(found)]


def test_the_links_of_a_feed_are_relative_to_xml_base():
    entries = '<entry><link href="a"/></entry><entry xml:base="old/"><link href="b"/></entry>'
    feed = read_sitemap(f'<feed xml:base="/blog/">{entries}</feed>'.encode(), URL)
    assert [entry.url for entry in feed.pages] == [f"{SITE}/blog/a", f"{SITE}/blog/old/b"]


@pytest.mark.parametrize(
    ("head", "path", "older"),
    [
        ('<atom:link rel="next" href="/feed/2"/>', "/feed", "/feed/2"),
        ("<generator>https://wordpress.org/?v=6.1</generator>", "/feed/", "/feed/?paged=2"),
        ("<generator>https://wordpress.org/?v=6.1</generator>", "/?feed=rss2&paged=2", "/?feed=rss2&paged=3"),
        ('<atom:link rel="self" href="/feed"/>', "/feed", None),
    ],
)
def test_where_a_feed_goes_on(head, path, older):
    feed = read_sitemap(f"<rss><channel>{head}<item><link>/a</link></item></channel></rss>".encode(), SITE + path)
    assert feed.older == (older and SITE + older)
