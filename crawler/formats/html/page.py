"""Reads all that the crawl needs from a page, in one parse."""

from dataclasses import dataclass, field
from zlib import crc32

from turbohtml import Element

from crawler.core.steps import Steps, at_once
from crawler.formats.html.assembly import parse_page
from crawler.formats.html.body import BodyReader, PageType
from crawler.formats.html.directives import BOT_NAME
from crawler.formats.html.links import LinkResolver, read_links
from crawler.formats.html.margin_record import margins_of
from crawler.formats.html.markdown import Written
from crawler.formats.html.metadata import Metadata, parse_refresh, read_metadata
from crawler.formats.html.notices import LONGEST_NOTICE
from crawler.formats.html.selectors import Selectors, apply_selectors
from crawler.formats.html.unframing import without_beside
from crawler.text.language import language_of

_IN_MENU = ":is(nav, header, footer, [role=navigation]) a[href]:not([href^='#'])"
_LEAST_PROSE = 0.25  # of the text
_FORWARDING_DELAY = 10  # seconds; a page that waits longer is meant to be read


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
    margins: str = ""  # the blocks of `text` that go if the site repeats them; see margin_record.py
    matched: frozenset[str] = frozenset()  # those of the user's selectors that found something
    feeds: tuple[str, ...] = ()  # RSS and Atom
    sitemap: str | None = None
    alternates: dict[str, str] = field(default_factory=dict)  # translations: the ISO 639 code of each URL
    template: int = 0  # alike for pages in the same dress, and 0 for a bare page
    unfollowed: dict[str, str] = field(default_factory=dict)  # the other links, each with the reason

    @property
    def own_text(self) -> str:
        """Without the prose beside the content, which a notice or a placeholder has too."""
        return without_beside(self.text, self.margins)


def read_page(
    html: str,
    url: str,
    encoding: str = "utf-8",
    refresh: str | None = None,
    selectors: Selectors | None = None,
    agent: str = BOT_NAME,
) -> Page:
    """`url` is normalized. `encoding` and `refresh` are from the page's headers. Raises Unreadable past a limit."""
    return at_once(read_page_in_steps(html, url, encoding, refresh, selectors, agent))


def read_page_in_steps(
    html: str, url: str, encoding: str, refresh: str | None, selectors: Selectors | None, agent: str
) -> Steps[Page]:
    document = parse_page(html)
    yield
    metadata = read_metadata(document, agent)
    metadata.refresh = (parse_refresh(refresh) if refresh else None) or metadata.refresh
    resolver = LinkResolver(url, metadata.base, encoding, metadata.on_wordpress)
    yield
    links, unfollowed = read_links(document, html, metadata.related, resolver)
    yield
    body = document.find("body") or Element("body")  # a frameset has none
    template = _template(body, metadata, resolver)
    selected, matched = apply_selectors(body, selectors) if selectors else ([], frozenset[str]())
    reader = BodyReader(body, selected, metadata, resolver)
    yield
    written = yield from reader.read()
    title = reader.title
    yield
    text = written.text
    forward = resolver.url_for(metadata.refresh[1]) if metadata.refresh else None
    if forward == url:
        forward = None
    language = _language(written, title, document.root.attr("lang") if document.root else None)
    menus = links if reader.is_crowded else ()
    margins = margins_of(written.blocks, url, language, written.unlikely, menus, reader.leads) if text else ""
    if forward and not _only_forwards(metadata, without_beside(text, margins)):
        links.setdefault(forward, "")
        forward = None
    yield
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
        role=reader.role,
        published=metadata.published,
        modified=metadata.modified,
        wordpress_api=resolver.url_for(metadata.wordpress_api),
        margins=margins,
        matched=matched,
        feeds=_urls(metadata.feeds, resolver),
        sitemap=resolver.url_for(metadata.sitemap),
        alternates={to: code for href, code in metadata.alternates.items() if (to := resolver.url_for(href))},
        template=template,
        unfollowed=unfollowed,
    )


def _language(written: Written, title: str, declared: str | None) -> str | None:
    """Code is in no language, but letters, poems and whole books stand in <pre> too."""
    language = language_of(written.prose if written.text else title, declared)
    if language in (None, "en") and len(written.prose) < len(written.text) * _LEAST_PROSE:
        return language_of(written.text, declared) or language
    return language


def _urls(hrefs: list[str], resolver: LinkResolver) -> tuple[str, ...]:
    return tuple({target.url: None for href in hrefs if (target := resolver.resolve(href))})


def _template(body: Element, metadata: Metadata, resolver: LinkResolver) -> int:
    """The path of the first style sheet, since later ones differ between pages; or that of the menu's first link."""
    href = metadata.style_sheet
    if not href and (link := body.select_one(_IN_MENU)):
        href = link.attr("href")
    target = resolver.resolve(href) if href else None
    return crc32(target.url.partition("?")[0].split("/", 3)[-1].encode()) >> 1 | 1 if target else 0


def _only_forwards(metadata: Metadata, text: str) -> bool:
    delay = metadata.refresh[0] if metadata.refresh else 0
    return delay == 0 or not text or (delay <= _FORWARDING_DELAY and len(text) <= LONGEST_NOTICE)
