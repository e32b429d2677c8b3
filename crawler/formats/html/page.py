"""Reads all that the crawl needs from a page, in one parse."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Literal
from zlib import crc32

from turbohtml import Document, Element, parse

from crawler.formats.html import wordpress
from crawler.formats.html.chrome import content_marks, remove_chrome, remove_forms
from crawler.formats.html.content import content_scope, main_content
from crawler.formats.html.frame import Doubt, margins_of
from crawler.formats.html.links import LinkResolver, links_to_follow
from crawler.formats.html.margins import find_margins
from crawler.formats.html.markdown import Written, write_markdown
from crawler.formats.html.measures import unlinked_length
from crawler.formats.html.metadata import Metadata, parse_refresh, read_metadata
from crawler.formats.html.notices import LONGEST_NOTICE, only_asks_to_sign_in, says_not_found
from crawler.formats.html.selectors import Selectors, apply_selectors
from crawler.formats.html.tables import flatten_layout_tables
from crawler.formats.html.visibility import remove_invisible
from crawler.text.characters import one_line
from crawler.text.language import language_of
from crawler.text.titles import MAX_TITLE, gist, own_title

PageType = Literal["document", "listing", "archive", "locked", "missing"]

_IN_MENU = ":is(nav, header, footer, [role=navigation]) a[href]:not([href^='#'])"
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
    margins: str = ""  # the blocks of `text` that go if the site repeats them; see frame.py
    matched: frozenset[str] = frozenset()  # those of the user's selectors that found something
    feeds: tuple[str, ...] = ()  # RSS and Atom
    alternates: dict[str, str] = field(default_factory=dict)  # translations: the ISO 639 code of each URL
    copies: tuple[str, ...] = ()  # the URLs that it names as its copies for AMP and for print
    is_copy: bool = False  # it is written in AMP or prints itself; a site may have no other pages
    template: int = 0  # alike for pages in the same dress, and 0 for a bare page


def read_page(
    html: str, url: str, encoding: str = "utf-8", refresh: str | None = None, selectors: Selectors | None = None
) -> Page:
    """`url` is normalized. `encoding` and `refresh` are from the page's headers. Raises Unreadable past a limit."""
    document = parse(html, positions=False, allow_declarative_shadow_roots=False)
    metadata = read_metadata(document)
    metadata.refresh = (parse_refresh(refresh) if refresh else None) or metadata.refresh
    resolver = LinkResolver(url, metadata.base, encoding, metadata.on_wordpress)
    links = links_to_follow(document, html, metadata.related, resolver)

    body = document.find("body") or Element("body")  # a frameset has none
    template, is_copy = _template(body, metadata, resolver), _is_copy(document, body)
    selected, matched = apply_selectors(body, selectors) if selectors else ([], frozenset[str]())
    title, role, written = _read_body(body, selected, metadata, resolver)
    text = written.text
    forward = resolver.url_for(metadata.refresh[1]) if metadata.refresh else None
    if forward == url:
        forward = None
    if forward and not _only_forwards(metadata, text):
        links.setdefault(forward, "")
        forward = None
    language = language_of(written.prose if text else title, document.root.attr("lang") if document.root else None)
    return Page(
        title=title,
        text=text,
        written_links=written.links,
        language=language,
        links=links,
        canonical=resolver.url_for(metadata.canonical),
        refresh=forward,
        noindex=metadata.noindex,
        nofollow=metadata.nofollow,
        role=role,
        published=metadata.published,
        modified=metadata.modified,
        wordpress_api=resolver.url_for(metadata.wordpress_api),
        margins=margins_of(written.blocks, url, language) if text else "",
        matched=matched,
        feeds=_urls(metadata.feeds, resolver),
        alternates={to: code for href, code in metadata.alternates.items() if (to := resolver.url_for(href))},
        copies=_urls(metadata.copies, resolver),
        is_copy=is_copy,
        template=template,
    )


def _urls(hrefs: list[str], resolver: LinkResolver) -> tuple[str, ...]:
    return tuple({target.url: None for href in hrefs if (target := resolver.resolve(href))})


def _template(body: Element, metadata: Metadata, resolver: LinkResolver) -> int:
    """The path of the first style sheet, since later ones differ between pages; or that of the menu's first link."""
    href = metadata.style_sheet
    if not href and (link := body.select_one(_IN_MENU)):
        href = link.attr("href")
    target = resolver.resolve(href) if href else None
    return crc32(target.url.partition("?")[0].split("/", 3)[-1].encode()) >> 1 | 1 if target else 0


def _is_copy(document: Document, body: Element) -> bool:
    names = document.root.attrs if document.root else ()
    return "amp" in names or "⚡" in names or "print()" in (body.attr("onload") or "")


def _read_body(
    body: Element, selected: list[Element], metadata: Metadata, resolver: LinkResolver
) -> tuple[str, PageType, Written]:
    """The title, the role and the text. It takes the tree apart."""
    classes = (body.attr("class") or "").split() if metadata.on_wordpress else []
    role: PageType = wordpress.role_of(classes, resolver.url) if metadata.on_wordpress else "document"
    is_post = wordpress.is_post(classes)  # SEO plugins call every WordPress page an article
    is_article = metadata.is_article if is_post is None else is_post

    chosen = _gather(selected, body)
    remove_invisible(body)
    headings = _headings(body)
    site_name = metadata.values.get("og:site_name", "")[:MAX_TITLE]
    title = own_title(one_line(metadata.title, MAX_TITLE), list(headings), site_name, metadata.on_wordpress)
    if chosen:
        return title, role if role == "missing" else "document", write_markdown(chosen, resolver)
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
    written = write_markdown(root, resolver, [(run, Doubt.AROUND) for run in find_margins(root, headline)])

    if role == "document" and (protected or (passwords and only_asks_to_sign_in(title, written.text))):
        role = "locked"
    elif role == "document" and not is_post and says_not_found([title, *list(headings)[:2]], written.text):
        role = "missing"
    return title, role, written


def _gather(selected: list[Element], body: Element) -> Element | None:
    """Puts what the user selected into one element, out of reach of whatever hides its surroundings."""
    if not selected or selected[0].tag in ("html", "body"):
        return body if selected else None
    body.append(whole := Element("div"))
    for part in selected:
        for name in ("hidden", "style", "class"):
            part.attrs.pop(name, None)
        if part.tag in ("noscript", "dialog", "button", "textarea", "td", "th", "tr", "li"):
            part.tag = "div"
        whole.append(Element("div", None, [part]))
    return whole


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
