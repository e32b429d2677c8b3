"""What a page declares about itself, in meta and link tags and in JSON-LD."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from turbohtml import Document, Element

from crawler.formats.html import wordpress
from crawler.formats.html.directives import BOT_NAME, is_addressed, robots_directives
from crawler.text.dates import parse_date

_PUBLISHED = ("article:published_time", "datepublished", "dcterms.issued", "dc.date.issued", "dcterms.created")
_MODIFIED = ("article:modified_time", "datemodified", "og:updated_time", "dcterms.modified", "dc.date.modified")
# Much JSON-LD is not valid JSON, and these few values are all that is needed of it.
_JSON_LD_DATE = re.compile(r'"(datePublished|dateModified)"\s*:\s*"([^"]{4,64})"')
_JSON_LD_TYPE = re.compile(r'"@type"\s*:[\s\[]*"(\w+)"')
_REFRESH = re.compile(
    r"""\s*(\d{1,9}|(?=\.))[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""", re.I | re.S
)
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
_RELATIONS = frozenset({"canonical", "stylesheet", "next", "prev", "alternate", "sitemap", wordpress.API_RELATION})
_OTHER_POSTS = "aside, nav, .widget, .wp-block-query, .wp-block-latest-posts, #comments, .comment"


class Genre(NamedTuple):
    """What a page calls itself."""

    is_article: bool
    is_post: bool  # of a WordPress blog
    is_forum: bool


@dataclass(slots=True)
class Metadata:
    """Links are as written."""

    agent: str = BOT_NAME  # whose robots tags hold
    title: str = ""
    values: dict[str, str] = field(default_factory=dict)  # the first of each name, in lower case
    base: str | None = None
    canonical: str | None = None
    related: list[str] = field(default_factory=list)  # the next and previous page, translations, and its PDF
    alternates: dict[str, str] = field(default_factory=dict)  # translations, with their languages
    feeds: list[str] = field(default_factory=list)
    sitemap: str | None = None
    style_sheet: str | None = None  # the first
    refresh: tuple[int, str] | None = None  # the delay and the target
    noindex: bool = False
    nofollow: bool = False
    wordpress_api: str | None = None
    on_wordpress: bool = False
    is_article: bool = False
    types: set[str] = field(default_factory=set)  # of schema.org
    linked_data: list[str] = field(default_factory=list)  # JSON-LD
    published: float | None = None
    modified: float | None = None


def read_metadata(document: Document, agent: str) -> Metadata:
    found = Metadata(agent)
    # Not only in <head>: one stray tag there moves the rest into <body>.
    for element in document.iter_elements(("meta", "link", "title", "base", "script", "time")):
        _READERS[element.tag](element, found)
    values = found.values
    found.on_wordpress |= values.get("generator", "").startswith("WordPress")
    found.is_article |= values.get("og:type", "").lower() == "article"
    found.is_article |= any(name.endswith(("Article", "BlogPosting")) for name in found.types)
    found.published = _first_date(values, (*_PUBLISHED, "time.published"))
    found.modified = _first_date(values, (*_MODIFIED, "time.updated"))
    return found


def parse_refresh(value: str) -> tuple[int, str] | None:
    """The delay and the target, from the meta tag or the header."""
    parts = _REFRESH.match(value)
    return (int(parts[1] or 0), parts[2] or parts[3] or parts[4] or "") if parts else None


def _first_date(values: dict[str, str], names: tuple[str, ...]) -> float | None:
    for name in names:
        if name in values and (date := parse_date(values[name])):
            return date
    return None


def _read_meta(element: Element, found: Metadata) -> None:
    name = element.attr("name") or element.attr("property") or element.attr("http-equiv") or element.attr("itemprop")
    if not name or not (content := element.attr("content")):
        return
    name = name.strip().lower()
    if is_addressed(name, found.agent):
        noindex, nofollow = robots_directives(content, found.agent)
        found.noindex |= noindex
        found.nofollow |= nofollow
    elif name == "refresh":
        if not found.refresh and not element.closest("noscript"):
            found.refresh = parse_refresh(content)
    elif name == "citation_pdf_url":
        found.related.append(content)
    else:
        found.values.setdefault(name, content)


def _read_link(element: Element, found: Metadata) -> None:
    relations = (element.attr("rel") or "").lower().split()
    if _RELATIONS.isdisjoint(relations) or not (href := element.attr("href")):
        return
    if "canonical" in relations:
        found.canonical = found.canonical or href
    elif "stylesheet" in relations:
        found.style_sheet = found.style_sheet or href
        found.on_wordpress |= "/wp-content/" in href or "/wp-includes/" in href
    elif "next" in relations or "prev" in relations:
        found.related.append(href)
    elif "alternate" in relations:
        _read_alternate(element, href, found)
    elif "sitemap" in relations:
        found.sitemap = href
    elif wordpress.API_RELATION in relations:
        found.wordpress_api, found.on_wordpress = href, True


def _read_alternate(element: Element, href: str, found: Metadata) -> None:
    if (media_type := (element.attr("type") or "").strip().lower()).startswith(_FEED_TYPES):
        found.feeds.append(href)
    elif media_type == "application/pdf":
        found.related.append(href)
    elif language := (element.attr("hreflang") or "").strip().lower():
        found.related.append(href)
        if language != "x-default":
            found.alternates.setdefault(href, language.replace("_", "-").partition("-")[0])


def _read_title(element: Element, found: Metadata) -> None:
    if not found.title and not element.closest("svg"):
        found.title = element.text


def _read_base(element: Element, found: Metadata) -> None:
    if found.base is None:
        found.base = element.attr("href")


def _read_script(element: Element, found: Metadata) -> None:
    if element.attr("type") == "application/ld+json":
        data = element.text
        found.linked_data.append(data)
        found.types.update(_JSON_LD_TYPE.findall(data))
        for name, value in _JSON_LD_DATE.findall(data):
            found.values.setdefault(name.lower(), value)


def _read_time(element: Element, found: Metadata) -> None:
    marks = f"{element.attr('class')} {element.attr('itemprop')}".split()
    names = []
    if "published" in marks or "datePublished" in marks or "pubdate" in element.attrs or _is_post_date(element):
        names.append("time.published")
    if "updated" in marks or "dateModified" in marks:
        names.append("time.updated")
    for name in names:
        if name not in found.values and not element.closest(_OTHER_POSTS):
            found.values[name] = element.attr("datetime") or element.text


def _is_post_date(element: Element) -> bool:
    """WordPress's block themes put the class on the parent."""
    return isinstance(parent := element.parent, Element) and parent.has_class("wp-block-post-date")


_READERS = {
    "meta": _read_meta,
    "link": _read_link,
    "title": _read_title,
    "base": _read_base,
    "script": _read_script,
    "time": _read_time,
}
