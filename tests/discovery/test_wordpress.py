import json

import pytest

from crawler.discovery.sitemaps import Entry, Sitemap
from crawler.discovery.wordpress import api_kind, api_urls, read_api

SITE = "https://example.org"
POSTS, _, MEDIA = api_urls(f"{SITE}/wp-json/")


@pytest.mark.parametrize(
    ("root", "start"),
    [
        ("/blog/wp-json/", "/blog/wp-json/wp/v2/posts?_fields="),
        ("/wp-json/?lang=el", "/wp-json/wp/v2/posts?_fields="),
        ("/index.php?rest_route=/", "/index.php?rest_route=/wp/v2/posts&_fields="),
    ],
)
def test_api_urls(root: str, start: str) -> None:
    urls = api_urls(SITE + root)
    assert urls[0].startswith(SITE + start)
    assert [api_kind(url) for url in urls] == ["posts", "pages", "media"]


def test_posts_with_dates_and_the_next_page() -> None:
    rows = [{"link": f"{SITE}/a/", "date_gmt": "2024-05-01T00:00:00", "modified_gmt": "2024-05-01T00:01:00"}, {}]
    body = b"<b>Notice</b>: array[0]\n" + json.dumps(rows).encode()
    second = POSTS.replace("&page=1", "&page=2")
    entries = [Entry(f"{SITE}/a/", 1714521660, 1714521600)]
    assert read_api(body, POSTS, 2) == Sitemap(entries, [Entry(second)])
    assert read_api(body, second, 2) == read_api(body, POSTS, None) == Sitemap(entries, [])


def test_media_are_the_pdf_files() -> None:
    rows = [{"source_url": "/a.pdf", "mime_type": "application/pdf"}, {"source_url": "/b", "mime_type": "image/png"}]
    assert read_api(json.dumps(rows).encode(), MEDIA, 1) == Sitemap([Entry(f"{SITE}/a.pdf")], [])


def test_an_empty_list_is_an_answer() -> None:
    assert read_api(b"[]", POSTS, 0) == Sitemap()


@pytest.mark.parametrize("body", [b"", b"<html>", b"<p>a[]", b'{"code": "rest_no_route"}', b'[{"id": 1}]', b'[{"link"'])
def test_what_is_not_the_api(body: bytes) -> None:
    assert read_api(body, POSTS, 1) is None
