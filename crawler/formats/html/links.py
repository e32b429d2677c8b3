"""The links of a page: where they lead, and which are worth following."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from turbohtml import Document, Element

from crawler.core.model import Why
from crawler.core.urls import join_plain_path, normalize, origin_of, route_of, without_visitor_marks
from crawler.formats.errors import Unreadable
from crawler.formats.html import wordpress
from crawler.formats.html.inventory import select_each
from crawler.formats.html.scripted import forwarding_targets, href_of, scripted_addresses
from crawler.formats.html.viewers import file_in_fragment, file_in_query
from crawler.text.characters import one_line

MAX_LINKS = 100_000
MAX_LINK_TEXT = 200

_CACHED_LENGTH = 400  # of a link and its base; with the cache's size, it bounds memory
_BLANKS = "".join(map(chr, range(33)))
_SOURCES = {"a": "href", "area": "href", "frame": "src", "iframe": "src", "embed": "src", "object": "data"}
_LINKING = ["a[href]" if tag == "a" else tag for tag in _SOURCES]
_CLOUDFLARE = "/cdn-cgi/"  # its hidden e-mail addresses and its checks of visitors; no part of the site
_MORE_THAN_AN_ANCHOR = re.compile("[/!%]")
_WRITTEN_ORIGIN = re.compile(r"(?:https?:)?//(?:www\.)?([^/?]*)/?", re.IGNORECASE)


class Target(NamedTuple):
    url: str
    written: str  # as in the page, less what differs between visits and between names of one site
    wanted: bool
    viewed_file: str | None


class LinkResolver:
    """Resolves the links of one page."""

    def __init__(self, url: str, base_href: str | None, encoding: str, on_wordpress: bool) -> None:
        self.url = url
        self._base = (base_href and normalize(base_href, url, encoding)) or url
        self._root = origin_of(self._base) + "/"
        self._folder = self._base[: self._base.partition("#")[0].partition("?")[0].rindex("/") + 1]
        self._encoding, self._on_wordpress = encoding, on_wordpress
        self._known: dict[str, Target | None] = {}

    def url_for(self, href: str | None) -> str | None:
        """For what only this page names, and the cache would hold in vain."""
        return normalize(href, self._base, self._encoding) if href else None

    def resolve(self, href: str) -> Target | None:
        # A blank before the fragment is part of the path.
        if "#" in href and not (href[(mark := href.index("#")) + 1 : mark + 2] in "/!" and route_of(href)):
            href = href[: mark if href[mark - 1] > " " else mark + 1]
        if href in self._known:
            return self._known[href]
        # The less of the base a link depends on, the more pages share its place in the cache.
        link = href.lstrip(_BLANKS)
        if link.startswith(("/", "http://", "https://")):
            base = self._root
        else:
            base = self._base if not link or link[0] in "?#" or ":" in link else self._folder
        find = _cached_target if len(link) + len(base) <= _CACHED_LENGTH else _target
        target = self._known[href] = find(link, base, self._encoding, self._on_wordpress)
        return target


class Links(NamedTuple):
    followed: dict[str, str]  # each URL with its first link text
    unfollowed: dict[str, str]  # each URL with the reason


def read_links(document: Document, html: str, related: list[str], resolver: LinkResolver) -> Links:
    """`related` are the links that <link> tags give."""
    _add_written(links := Links({}, {}), document, resolver)
    followed = links.followed
    for element, href in islice(scripted_addresses(document, html), MAX_LINKS):
        if (target := resolver.resolve(href)) and target.url not in followed:
            _add(links, target, element)
    for href in related if followed else related + forwarding_targets(document):
        if (target := resolver.resolve(href)) and target.wanted:
            followed.setdefault(target.url, "")
    followed.pop(resolver.url, None)
    return Links(
        followed, {url: why for url, why in links.unfollowed.items() if url not in followed and url != resolver.url}
    )


def _add_written(links: Links, document: Document, resolver: LinkResolver) -> None:
    elements = select_each(document, _LINKING)
    if len(elements) > MAX_LINKS:
        raise Unreadable(f"the page has more than {MAX_LINKS} links")
    settled = set()  # addresses to which a further anchor adds nothing
    for element in elements:
        address, _, fragment = (element.attr("href") or "").partition("#")
        if address in settled and (not _MORE_THAN_AN_ANCHOR.search(fragment) if fragment else address):
            continue
        href = href_of(element) if element.tag == "a" else _source_of(element)
        if href is not None and _follow(links, href, element, resolver) and href.partition("#")[0] == address:
            settled.add(address)


def _source_of(element: Element) -> str | None:
    """Lazy loading leaves a placeholder in a frame's `src`."""
    return (element.tag == "iframe" and element.attr("data-src")) or element.attr(_SOURCES[element.tag])


def _follow(links: Links, href: str, element: Element, resolver: LinkResolver) -> bool:
    """Whether the URL now has its link text, and its fragment is no route."""
    if not (target := resolver.resolve(href)):
        return False
    if "#" in href and (file := file_in_fragment(href, target.url, element.tag)):
        links.followed.setdefault(file, link_text(element))
        target = resolver.resolve(href.partition("#")[0]) or target  # the fragment is no route, then
    url, followed = target.url, links.followed
    if not followed.get(url):
        _add(links, target, element)
    return "#" not in url and bool(followed.get(url))


def _add(links: Links, target: Target, element: Element) -> None:
    relations = relation.lower().replace(",", " ").split() if (relation := element.attr("rel")) else ()
    if not target.wanted or "shortlink" in relations:
        links.unfollowed[target.url] = Why.MACHINERY.value
    elif "nofollow" in relations:
        links.unfollowed[target.url] = Why.NOFOLLOW.value
    else:
        links.followed[target.url] = link_text(element)
    if target.viewed_file and "nofollow" not in relations and not links.followed.get(target.viewed_file):
        links.followed[target.viewed_file] = link_text(element)


def link_text(element: Element) -> str:
    if element.tag not in ("iframe", "object"):  # what these hold is for browsers that cannot show them
        if text := one_line(element.text, MAX_LINK_TEXT):
            return text
        if (image := element.find("img")) and (alt := image.attr("alt")):
            return one_line(alt, MAX_LINK_TEXT)
    label = element.attr("title") or element.attr("aria-label") or element.attr("alt") or element.attr("value")
    return one_line(label or "", MAX_LINK_TEXT)


def _target(href: str, base: str, encoding: str, on_wordpress: bool) -> Target | None:
    if url := join_plain_path(base, href):
        written = href
    else:  # what is left of a link to an anchor is empty
        url, written = normalize(href, base, encoding) if href else base.partition("#")[0], _as_written(href, base)
    if url is None or _CLOUDFLARE in url:
        return None
    wanted = not (on_wordpress and wordpress.is_machinery(url))
    return Target(url, written, wanted, file_in_query(url) if "?" in url else None)


def _as_written(href: str, base: str) -> str:
    written = without_visitor_marks(one_line(href, len(href)))
    origin = _WRITTEN_ORIGIN.match(written)
    if origin and (own := _WRITTEN_ORIGIN.match(base)) and origin[1].lower() == own[1]:
        return "/" + written[origin.end() :]
    return written


_cached_target = lru_cache(maxsize=8192)(_target)
