"""Reads all that the crawl needs from a page, in one parse."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal

from turbohtml import Element, parse

from crawler.formats.html import wordpress
from crawler.formats.html.chrome import content_marks, remove_chrome, remove_forms
from crawler.formats.html.content import content_scope, main_content
from crawler.formats.html.links import LinkResolver, links_to_follow
from crawler.formats.html.markdown import Written, write_markdown
from crawler.formats.html.measures import unlinked_length
from crawler.formats.html.metadata import Metadata, parse_refresh, read_metadata
from crawler.formats.html.notices import LONGEST_NOTICE, only_asks_to_sign_in, says_not_found
from crawler.formats.html.tables import flatten_layout_tables
from crawler.formats.html.visibility import remove_invisible
from crawler.text.characters import one_line
from crawler.text.language import language_of
from crawler.text.titles import MAX_TITLE, gist, own_title

PageType = Literal["document", "listing", "archive", "locked", "missing"]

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
    role: PageType
    published: float | None
    modified: float | None
    wordpress_api: str | None


def read_page(html: str, url: str, encoding: str = "utf-8", refresh: str | None = None) -> Page:
    """`url` is normalized. `encoding` and `refresh` are from the page's headers. Raises Unreadable past a limit."""
    document = parse(html, positions=False, allow_declarative_shadow_roots=False)
    metadata = read_metadata(document)
    metadata.refresh = (parse_refresh(refresh) if refresh else None) or metadata.refresh
    resolver = LinkResolver(url, metadata.base, encoding, metadata.on_wordpress)
    links = links_to_follow(document, metadata.related, resolver)

    body = document.find("body") or Element("body")  # a frameset has none
    title, role, written = _read_body(body, metadata, resolver)
    text = written.text
    forward = resolver.url_for(metadata.refresh[1]) if metadata.refresh else None
    if forward == url:
        forward = None
    if forward and not _only_forwards(metadata, text):
        links.setdefault(forward, "")
        forward = None
    return Page(
        title=title,
        text=text,
        written_links=written.links,
        language=language_of(written.prose if text else title, document.root.attr("lang") if document.root else None),
        links=links,
        canonical=resolver.url_for(metadata.canonical),
        refresh=forward,
        noindex=metadata.noindex,
        nofollow=metadata.nofollow,
        role=role,
        published=metadata.published,
        modified=metadata.modified,
        wordpress_api=resolver.url_for(metadata.wordpress_api),
    )


def _read_body(body: Element, metadata: Metadata, resolver: LinkResolver) -> tuple[str, PageType, Written]:
    """The title, the role and the text. It takes the tree apart."""
    classes = (body.attr("class") or "").split() if metadata.on_wordpress else []
    role: PageType = wordpress.role_of(classes, resolver.url) if metadata.on_wordpress else "document"
    is_post = wordpress.is_post(classes)  # SEO plugins call every WordPress page an article
    is_article = metadata.is_article if is_post is None else is_post

    remove_invisible(body)
    headings = _headings(body)
    site_name = metadata.values.get("og:site_name", "")[:MAX_TITLE]
    title = own_title(one_line(metadata.title, MAX_TITLE), list(headings), site_name, metadata.on_wordpress)
    headline = _headline(headings, title) if metadata.title else None
    marks = content_marks(body)
    flatten_layout_tables(body, is_marked=bool(marks))
    remove_chrome(body, marks, headline, is_article)
    scope = content_scope(body, marks)
    if role == "listing" and wordpress.is_blog_home(classes):
        scope.remove(wordpress.POST_LOOP)
        role = "document" if unlinked_length(scope) >= _OWN_TEXT else role
    passwords = [field for field in scope.iter_elements("input") if (field.attr("type") or "").lower() == "password"]
    protected = is_post is not None and any(field.closest(wordpress.PASSWORD_FORM) for field in passwords)
    remove_forms(scope)
    root = main_content(scope, marks, headline, is_article, bool(is_post))
    written = write_markdown(root, resolver)

    if role == "document" and (protected or (passwords and only_asks_to_sign_in(title, written.text))):
        role = "locked"
    elif role == "document" and not is_post and says_not_found([title, *list(headings)[:2]], written.text):
        role = "missing"
    return title, role, written


def _headings(body: Element) -> dict[str, Element]:
    """The first few of the highest headings, by their text. Of two alike, the later is nearer to the content."""
    found = [*islice(body.iter_elements("h1"), 4), *islice(body.iter_elements(("h2", "h3")), 3)]
    return {line: heading for heading in found if (line := one_line(heading.text, MAX_TITLE).rstrip("¶ "))}


def _headline(headings: dict[str, Element], title: str) -> Element | None:
    if title in headings:
        return headings[title]
    wanted = gist(title)
    return next((heading for line, heading in headings.items() if gist(line) == wanted), None)


def _only_forwards(metadata: Metadata, text: str) -> bool:
    delay = metadata.refresh[0] if metadata.refresh else 0
    return delay == 0 or not text or (delay <= _FORWARDING_DELAY and len(text) <= LONGEST_NOTICE)
