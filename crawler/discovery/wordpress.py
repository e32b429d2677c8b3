"""The lists of WordPress's REST API."""

import re
from typing import Literal
from urllib.parse import unquote

import orjson

from crawler.core.urls import normalize
from crawler.discovery.sitemaps import Entry, Sitemap
from crawler.text.dates import parse_date

ApiKind = Literal["posts", "pages", "media"]

PER_PAGE = 100  # the most that the API gives
_QUERIES: dict[ApiKind, str] = {
    "posts": "_fields=link,date_gmt,modified_gmt",
    "pages": "_fields=link,date_gmt,modified_gmt",
    "media": "_fields=source_url,mime_type,date_gmt,modified_gmt&mime_type=application/pdf",
}
_PAGE_NUMBER = re.compile(r"(?<=[?&]page=)\d{1,9}")
_LIST_START = re.compile(rb'\[\s*\{\s*"|(?<![ -~])\[\s*\]\s*$')


def api_urls(root: str) -> list[str]:
    """The first page of the posts, of the pages and of the PDFs in the media library."""
    joint = "&" if "?" in root else "?"
    # Ordered by id, a post that is published meanwhile does not shift the others between pages.
    paging = f"orderby=id&order=asc&per_page={PER_PAGE}&page=1"
    if "?" in root and "rest_route=" not in root:  # multilingual plugins add ?lang= to the root
        root, joint = root.partition("?")[0], "?"
    return [f"{root.rstrip('/')}/wp/v2/{kind}{joint}{query}&{paging}" for kind, query in _QUERIES.items()]


def api_kind(url: str) -> ApiKind:
    route = unquote(url).rpartition("/wp/v2/")[2]
    return next((kind for kind in _QUERIES if route.startswith(kind)), "posts")


def read_api(body: bytes, url: str, total_pages: int | None) -> Sitemap | None:
    """One page of an API listing, or None if the body is something else. `total_pages` is X-WP-TotalPages."""
    start = _LIST_START.search(body)  # PHP warnings may come first
    try:
        rows = orjson.loads(body[start.start() :]) if start else None
    except orjson.JSONDecodeError:
        return None
    if not isinstance(rows, list):
        return None
    field = "source_url" if api_kind(url) == "media" else "link"
    located = [row for row in rows if isinstance(row, dict) and isinstance(row.get(field), str)]
    if rows and not located:
        return None
    sitemap = Sitemap()
    for row in located:
        wanted = row[field] and row.get("mime_type", "application/pdf") == "application/pdf"
        if wanted and (target := normalize(row[field], url)):
            sitemap.pages.append(Entry(target, parse_date(row.get("modified_gmt")), parse_date(row.get("date_gmt"))))
    number = _PAGE_NUMBER.search(url)
    if number and int(number[0]) < (total_pages or 0):
        sitemap.sitemaps.append(Entry(_PAGE_NUMBER.sub(str(int(number[0]) + 1), url)))
    return sitemap
