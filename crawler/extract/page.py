"""Reads all that the crawl needs from a page, in one parse."""

from dataclasses import dataclass
from typing import Literal

from turbohtml import Element, parse

from crawler.extract import wordpress
from crawler.extract.characters import one_line
from crawler.extract.chrome import remove_chrome, remove_forms, remove_invisible
from crawler.extract.content import content_scope, main_content
from crawler.extract.language import language_of
from crawler.extract.links import Resolver, links_to_follow
from crawler.extract.markdown import prose_of, write_markdown
from crawler.extract.measures import length, link_share
from crawler.extract.metadata import Metadata, read_metadata
from crawler.extract.notices import MAX_LENGTH, only_asks_to_sign_in, says_not_found
from crawler.extract.tables import flatten_layout_tables
from crawler.extract.titles import MAX_TITLE, own_title

Role = Literal["document", "listing", "archive", "locked", "missing"]

_FORWARDING_DELAY = 10  # seconds; a page that waits longer is meant to be read
_OWN_TEXT = 200  # characters of prose that make a blog's home page a document


@dataclass(slots=True)
class Page:
    title: str
    text: str  # the main content, as Markdown
    written_links: str  # the targets of the links in `text`, unresolved, one a line
    language: str | None
    links: dict[str, str]  # URLs to follow, with their link texts
    canonical: str | None
    refresh: str | None  # where the page forwards to, if it does nothing else
    noindex: bool
    nofollow: bool
    role: Role
    published: float | None
    modified: float | None
    wordpress_api: str | None


def read_page(html: str, url: str, encoding: str = "utf-8") -> Page:
    """`url` is normalized, and `encoding` is the one that the page came in. Raises Unreadable past a limit."""
    document = parse(html, positions=False, allow_declarative_shadow_roots=False)
    metadata = read_metadata(document)
    resolver = Resolver(url, metadata.base, encoding, metadata.on_wordpress)
    links = links_to_follow(document, metadata.related, resolver)

    body = document.find("body") or Element("body")  # a frameset has none
    classes = (body.attr("class") or "").split()
    role: Role = wordpress.role_of(classes, url) if metadata.on_wordpress else "document"
    remove_invisible(body)
    headings = _headings(body)
    title = own_title(one_line(metadata.title, MAX_TITLE), headings, metadata.values.get("og:site_name", ""))
    remove_chrome(body)
    scope = content_scope(body)
    flatten_layout_tables(scope)
    if role == "listing" and wordpress.is_blog_home(classes):
        scope.remove(wordpress.POST_LOOP)
        role = "document" if length(scope) * (1 - link_share(scope)) >= _OWN_TEXT else role
    asks_password = any((field.attr("type") or "").lower() == "password" for field in scope.iter_elements("input"))
    remove_forms(scope)
    root = main_content(scope, metadata.is_article)
    text, written_links = write_markdown(root, resolver)

    if role == "document" and asks_password and only_asks_to_sign_in(title, text):
        role = "locked"
    elif role == "document" and says_not_found([title, *headings[:2]], text):
        role = "missing"
    forward = _resolve(resolver, metadata.refresh[1]) if metadata.refresh and metadata.refresh[1] else None
    if forward == url:
        forward = None
    if forward and not _only_forwards(metadata, text):
        links.setdefault(forward, "")
        forward = None
    return Page(
        title=title,
        text=text,
        written_links=written_links,
        language=language_of(prose_of(text) or title, document.root and document.root.attr("lang")),
        links=links,
        canonical=_resolve(resolver, metadata.canonical),
        refresh=forward,
        noindex=metadata.noindex,
        nofollow=metadata.nofollow,
        role=role,
        published=metadata.published,
        modified=metadata.modified,
        wordpress_api=_resolve(resolver, metadata.wordpress_api),
    )


def _headings(body: Element) -> list[str]:
    found = body.find_all("h1", limit=4) + body.find_all("h2", limit=2)
    return [line for heading in found if (line := one_line(heading.text, MAX_TITLE).rstrip("¶ "))]


def _resolve(resolver: Resolver, href: str | None) -> str | None:
    return target.url if href and (target := resolver.resolve(href)) else None


def _only_forwards(metadata: Metadata, text: str) -> bool:
    delay = metadata.refresh[0] if metadata.refresh else 0
    return delay == 0 or not text or (delay <= _FORWARDING_DELAY and len(text) <= MAX_LENGTH)
