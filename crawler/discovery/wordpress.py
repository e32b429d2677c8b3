"""The lists of WordPress: those of its REST API, and feeds for the types of post that the API leaves out."""

import re
from typing import Any, Literal
from urllib.parse import unquote

from crawler.core.urls import normalize
from crawler.discovery.entries import Coverage, Entry, Sitemap
from crawler.discovery.json_body import read_json
from crawler.formats.html.wordpress import API_RELATION
from crawler.formats.registry import Formats, named_file
from crawler.text.dates import parse_date

ApiKind = Literal["types", "media", "posts"]  # posts of any type

PER_PAGE = 100  # the most that the API gives
# Ordered by id, a post that is published meanwhile does not shift the others between pages.
_PAGING = f"orderby=id&order=asc&per_page={PER_PAGE}&page=1"
_POSTS = f"_fields=link,date_gmt,modified_gmt&{_PAGING}"
_MEDIA = "_fields=source_url,mime_type,date_gmt,modified_gmt,media_details,filesize"
_PAGE_NUMBER = re.compile(r"(?<=[?&]page=)\d{1,9}")
_HEADER_LINK = re.compile(rf"""<([^<>]+)>\s*;\s*rel=["']?{re.escape(API_RELATION)}(?![^"',;\s])""")
_ROUTE = re.compile(r"[\w-]+(?:/[\w-]+)+")
_NO_POSTS = re.compile(r"wp_.*|nav_menu_item|attachment")  # the parts of themes and menus are types too
_CORE_SITEMAP = re.compile(
    r"([^?]*/)(?:wp-sitemap-posts-([\w-]+)-\d+\.xml|\?sitemap=posts&sitemap-subtype=([\w-]+)&paged=\d+)"
)


def api_in_header(link: str, url: str) -> str | None:
    """The root that a Link header names."""
    found = _HEADER_LINK.search(link)
    return found and normalize(found[1], url)


def api_urls(root: str, formats: Formats) -> list[str]:
    """The types of post, and the first page of the posts, of the pages and of the files that are read."""
    if "?" in root and "rest_route=" not in root:  # multilingual plugins add ?lang= to the root
        root = root.partition("?")[0]
    # The API filters by one media type, or by the first half of one.
    families = sorted({format.media_types[0].decode().partition("/")[0] for format in formats.files})
    media = [_url(root, "wp/v2/media", f"{_MEDIA}&media_type={family}&{_PAGING}") for family in families]
    return [_url(root, "wp/v2/posts", _POSTS), _url(root, "wp/v2/pages", _POSTS), *media, _url(root, "wp/v2/types")]


def api_kind(url: str) -> ApiKind:
    route = re.split(r"[?&]", unquote(url).rpartition("/wp/v2/")[2])[0].rstrip("/")
    return "types" if route == "types" else "media" if route == "media" else "posts"


def read_types(body: bytes, url: str) -> dict[str, str] | None:
    """The first page of each type's posts, by the type's name. None if the body is something else."""
    types = {name: about for name, about in (read_json(body, dict) or {}).items() if _is_type(about)}
    root, found, _ = url.rpartition("wp/v2/types")
    routes = {name: f"{about.get('rest_namespace') or 'wp/v2'}/{about['rest_base']}" for name, about in types.items()}
    wanted = {
        name: route for name, route in routes.items() if _ROUTE.fullmatch(route) and not _NO_POSTS.fullmatch(name)
    }
    return {name: _url(root, route, _POSTS) for name, route in wanted.items()} if types and found else None


def read_api(body: bytes, url: str, total_pages: int | None, formats: Formats) -> Sitemap | None:
    """One page of posts or media, or None if the body is something else. `total_pages` is X-WP-TotalPages."""
    rows, is_media = read_json(body, list), api_kind(url) == "media"
    field = "source_url" if is_media else "link"
    located = [row for row in rows or () if isinstance(row, dict) and isinstance(row.get(field), str)]
    if rows is None or (rows and not located):
        return None
    sitemap = Sitemap(coverage=Coverage.LIBRARY if is_media else Coverage.PUBLISHED)
    for row in located:
        target = row[field] and normalize(row[field], url)
        if target and (not is_media or _is_read(target, row.get("mime_type"), formats)):
            dates = parse_date(row.get("modified_gmt")), parse_date(row.get("date_gmt"))
            sitemap.pages.append(Entry(target, *dates, _size(row)))
    sitemap.sitemaps = _next_page(url, len(rows), total_pages)
    return sitemap


def _next_page(url: str, rows: int, total_pages: int | None) -> list[Entry]:
    """A cache may strip the header that gives the total."""
    number = _PAGE_NUMBER.search(url)
    if number and (rows >= PER_PAGE if total_pages is None else int(number[0]) < total_pages):
        return [Entry(_PAGE_NUMBER.sub(str(int(number[0]) + 1), url))]
    return []


def feed_of_edits(sitemap: str) -> tuple[str, str] | None:
    """For one of WordPress's own sitemaps: its type of post, and a feed of that type's latest edits."""
    found = _CORE_SITEMAP.fullmatch(sitemap)
    if not found or (name := found[2] or found[3]) == "page":  # pages have no feed
        return None
    return name, f"{found[1]}?feed=atom&post_type={name}&orderby=modified"


def _url(root: str, route: str, query: str = "") -> str:
    return f"{root.rstrip('/')}/{route}" + (query and ("&" if "?" in root else "?") + query)


def _is_type(about: object) -> bool:
    return isinstance(about, dict) and isinstance(about.get("rest_base"), str)


def _is_read(url: str, media_type: object, formats: Formats) -> bool:
    declared = str(media_type).encode(errors="replace")
    return any(format is named_file(url) or declared in format.media_types for format in formats.files)


def _size(row: dict[str, Any]) -> int | None:
    details = row.get("media_details")
    size = row.get("filesize") or (details.get("filesize") if isinstance(details, dict) else None)
    return size if isinstance(size, int) and 0 <= size < 2**62 else None
