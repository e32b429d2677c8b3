import json

import pytest

from crawler.discovery.entries import Coverage, Entry, Sitemap
from crawler.discovery.wordpress import api_in_header, api_kind, api_urls, feed_of_edits, read_api, read_types
from crawler.formats.registry import FORMATS, Formats

SITE = "https://example.org"
PDFS = Formats(FORMATS.keys() - {"pdf"})
POSTS, _, MEDIA, TYPES = api_urls(f"{SITE}/wp-json/", PDFS)


@pytest.mark.parametrize(
    ("root", "start"),
    [
        ("/blog/wp-json/", "/blog/wp-json/wp/v2/posts?_fields="),
        ("/wp-json/?lang=el", "/wp-json/wp/v2/posts?_fields="),
        ("/index.php?rest_route=/", "/index.php?rest_route=/wp/v2/posts&_fields="),
    ],
)
def test_api_urls(root, start):
    urls = api_urls(SITE + root, PDFS)
    assert urls[0].startswith(SITE + start)
    assert [api_kind(url) for url in urls] == ["posts", "posts", "media", "types"]


@pytest.mark.parametrize(
    ("header", "root"),
    [
        (f'<{SITE}/wp-json/>; rel="https://api.w.org/"', f"{SITE}/wp-json/"),
        ('</a.css>; rel=preload, </?rest_route=/>;rel="https://api.w.org/", </b>; rel=x', f"{SITE}/?rest_route=/"),
        (f'<{SITE}/wp-json/wp/v2/pages/2>; rel="alternate"', None),
        (f'<{SITE}/x>; rel="https://api.w.org/term"', None),
    ],
)
def test_the_root_in_a_link_header(header, root):
    assert api_in_header(header, f"{SITE}/page/") == root


@pytest.mark.parametrize("root", ["/wp-json/", "/?rest_route=/"])
def test_every_type_of_post_has_a_list_but_the_parts_of_themes(root):
    posts, *_, url = api_urls(SITE + root, PDFS)
    bases = {"post": "posts", "course": "media-courses", "attachment": "media", "wp_block": "blocks", "odd": "(?P<id>)"}
    types = {name: {"rest_base": base} for name, base in bases.items()}
    types["event"] = {"rest_base": "events", "rest_namespace": "tribe/v1"}
    lists = read_types(json.dumps(types).encode(), url)
    assert lists == {
        "post": posts,
        "course": posts.replace("/posts", "/media-courses"),
        "event": posts.replace("wp/v2/posts", "tribe/v1/events"),
    }
    assert {api_kind(url) for url in lists.values()} == {"posts"}
    assert read_types(b'{"code": "rest_no_route", "data": {"status": 404}}', url) is None


def test_posts_with_dates_and_the_next_page():
    rows = [{"link": f"{SITE}/a/", "date_gmt": "2024-05-01T00:00:00", "modified_gmt": "2024-05-01T00:01:00"}, {}]
    body = b"<b>Notice</b>: array[0]\n" + json.dumps(rows).encode() + b"\n<!-- cached -->"
    second = POSTS.replace("&page=1", "&page=2")
    entries = [Entry(f"{SITE}/a/", 1714521660, 1714521600)]
    assert read_api(body, POSTS, 2, PDFS) == Sitemap(entries, [Entry(second)])
    assert read_api(body, second, 2, PDFS) == read_api(body, POSTS, None, PDFS) == Sitemap(entries, [])


def test_a_full_page_goes_on_when_a_cache_has_stripped_the_header():
    body = json.dumps([{"link": f"/{number}/"} for number in range(100)]).encode()
    assert read_api(body, POSTS, None, PDFS).sitemaps == [Entry(POSTS.replace("&page=1", "&page=2"))]


def test_media_are_the_files_that_are_read_with_their_sizes():
    rows = [
        {"source_url": "/a", "mime_type": "application/pdf", "media_details": {"filesize": 7}},
        {"source_url": "/b.pdf", "mime_type": "application/octet-stream", "media_details": []},
        {"source_url": "/c.zip", "mime_type": "application/zip"},
    ]
    files = [Entry(f"{SITE}/a", size=7), Entry(f"{SITE}/b.pdf")]
    assert read_api(json.dumps(rows).encode(), MEDIA, 1, PDFS) == Sitemap(files, [], Coverage.LIBRARY)


@pytest.mark.parametrize("format", Formats().files, ids=lambda format: format.name)
def test_the_library_is_asked_for_every_format(format):
    media_type = format.media_types[0].decode()
    [url] = [url for url in api_urls(f"{SITE}/wp-json/", Formats()) if f"media_type={media_type.split('/')[0]}" in url]
    body = json.dumps([{"source_url": "/file", "mime_type": media_type}]).encode()
    assert read_api(body, url, 1, Formats()).pages == [Entry(f"{SITE}/file")]


@pytest.mark.parametrize("body", [b"[]", b"Notice: x\n[]\n<!-- cached -->"])
def test_an_empty_list_is_an_answer(body):
    assert read_api(body, POSTS, 0, PDFS) == Sitemap()


@pytest.mark.parametrize("body", [b"", b"<html>", b"<p>a[]", b'{"code": "rest_no_route"}', b'[{"id": 1}]', b'[{"link"'])
def test_what_is_not_the_api(body):
    assert read_api(body, POSTS, 1, PDFS) is None


@pytest.mark.parametrize(
    ("sitemap", "name"),
    [
        ("wp-sitemap-posts-phd-thesis-2.xml", "phd-thesis"),
        ("?sitemap=posts&sitemap-subtype=course&paged=1", "course"),
        ("wp-sitemap-posts-page-1.xml", None),
        ("wp-sitemap-taxonomies-category-1.xml", None),
    ],
)
def test_the_feed_of_a_types_edits(sitemap, name):
    feed = name and (name, f"{SITE}/lab/?feed=atom&post_type={name}&orderby=modified")
    assert feed_of_edits(f"{SITE}/lab/{sitemap}") == feed
