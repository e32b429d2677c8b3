"""What WordPress tells of itself: in its REST API, its URLs and the classes of its pages."""

import re
from typing import Literal
from urllib.parse import unquote

import orjson

from crawler.core.urls import normalize
from crawler.extract.dates import parse_date
from crawler.extract.sitemaps import Entry, Sitemap

ApiKind = Literal["posts", "pages", "media"]

API_RELATION = "https://api.w.org/"
PER_PAGE = 100  # the most that the API gives
PASSWORD_FORM = "form.post-password-form"
POST_LOOP = ".hentry, article, .wp-block-query, .type-post, .post"

_QUERIES: dict[ApiKind, str] = {
    "posts": "_fields=link,date_gmt,modified_gmt",
    "pages": "_fields=link,date_gmt,modified_gmt",
    "media": "_fields=source_url,mime_type,date_gmt,modified_gmt&mime_type=application/pdf",
}
_PAGE_NUMBER = re.compile(r"(?<=[?&]page=)\d{1,9}")
_LIST_START = re.compile(rb'\[\s*\{\s*"|(?<![ -~])\[\s*\]\s*$')
_MACHINERY = re.compile(
    r"""/(?: wp-(?:login|signup|register|activate|trackback|comments-post|cron)\.php | xmlrpc\.php
           | wp-(?:admin|json)(?:[/?]|$)
           | (?:feed(?:/(?:rss2?|atom|rdf))?|embed|trackback|comment-page-\d+)/?(?:\?|$) )
      | [?&](?: (?:feed|rest_route|cpage|like_comment)= | embed=true | tb=1 | share=[a-z-]+(?:&|$) )""",
    re.VERBOSE,
)
_COMMENT_PAGE = re.compile(r"/comment-page-\d+/?(?:\?|$)|[?&]cpage=\d")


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


def is_machinery(url: str) -> bool:
    """Feeds, embeds, logins and the like, which repeat a document or hold none."""
    return _MACHINERY.search(url) is not None


def role_of(body_classes: list[str], url: str) -> Literal["document", "listing", "archive", "missing"]:
    classes = set(body_classes)
    if "error404" in classes:
        return "missing"
    if classes & {"attachment", "search-results", "search-no-results"} or _COMMENT_PAGE.search(url):
        return "listing"
    if classes & {"single", "page"}:  # themes add the words below to single pages too
        return "document"
    if "archive" in classes:
        of_posts = classes & {"category", "tag", "author", "date"} and "post-type-archive" not in classes
        return "archive" if of_posts else "listing"
    return "listing" if classes & {"blog", "search"} else "document"


def is_post(body_classes: list[str]) -> bool | None:
    """Whether a single document is a blog post, or None where the classes do not tell."""
    return "single-post" in body_classes if "single" in body_classes or "page" in body_classes else None


def is_blog_home(body_classes: list[str]) -> bool:
    """The first page of the newest posts, around which a theme may put text of the site's own."""
    return "blog" in body_classes and "home" in body_classes and "paged" not in body_classes
