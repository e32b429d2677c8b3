"""Links that only help a visitor through the site: menus, trails, teasers, and buttons for sharing."""

import re
from urllib.parse import unquote

from turbohtml import Element

from crawler.core.urls import host_of, path_of
from crawler.formats.html.links import LinkResolver
from crawler.formats.html.measures import link_share, links_to_files, names_a_file, unlinked_length
from crawler.formats.html.metadata import Metadata

_TEASER = ":is(h2, h3, h4, h5, h6) a[href], a[href]:has(h2, h3, h4, h5, h6, img)"
_THROUGH_THE_SITE = """[rel~=prev], [rel~=next], [rel~=tag], [rel~=bookmark], [rel~=author], [hreflang], li li a,
    [href^='#'], [href^='javascript:'], [href^='mailto:?']"""
_BACK = re.compile(r"\s*[«←\u2039<]")
_INDEX = re.compile(r"/?(?:index\.\w{3,4})?$")
_ADDRESS = re.compile(r"https?://[^&\s]+")
_MOSTLY_LINKS = 0.5
_LONGEST_MARK = 5  # characters, of a bullet or a count


class Wayfinding:
    """It judges a page alike under each name of its site, or else they would not be known as one."""

    def __init__(self, resolver: LinkResolver, metadata: Metadata) -> None:
        self._resolver = resolver
        self.home = self._resolved("/")
        own = [url for url in (resolver.url, resolver.url_for(metadata.canonical)) if url]
        self._hosts = {_host(url) for url in (*own, self._resolved(metadata.style_sheet)) if url}
        self._paths = set(map(_path, own)) - {""}
        self._ends = [f"={unquote(path_of(url))}" for url in own]

    def teased(self, box: Element) -> set[str]:
        """The other pages of the site that it has teasers for. Where there are several, their words stand on those."""
        urls = filter(None, map(self._url, box.select(_TEASER)))
        found = {url for url in urls if _host(url) in self._hosts and _path(url) not in self._paths}
        return set() if found and links_to_files(box) else found

    def is_navigation(self, box: Element, links: list[Element]) -> bool:
        """A menu or a trail leads home or names this page, which may be its one item without a link."""
        if any(self.is_way(link) and not self._is_own_entry(link, links) for link in links):
            return True
        items = box.select("li")
        return len(items) > 2 and sum(not item.find("a") for item in items) == 1 and link_share(box) > _MOSTLY_LINKS

    def is_way(self, link: Element) -> bool:
        return link.matches(_THROUGH_THE_SITE) or bool(_BACK.match(link.text)) or self._leads_back(link)

    def other_page(self, link: Element) -> str | None:
        """Where it leads, if that is a page of the site."""
        url = None if (link.attr("href") or "").startswith("#") else self._url(link)
        return url if url and _host(url) in self._hosts and not names_a_file(url) else None

    def _is_own_entry(self, link: Element, links: list[Element]) -> bool:
        """A list of events or news has this page too, with its details. It must read as it does on the other pages."""
        if len(links) < 2 or not (url := self.other_page(link)) or _path(url) not in self._paths:
            return False
        entry = link.closest("li") or link.parent
        return isinstance(entry, Element) and len(entry.select("a")) == 1 and unlinked_length(entry) > _LONGEST_MARK

    def _leads_back(self, link: Element) -> bool:
        """Or this page, or a tool for it: a link for sharing it or for signing in has the page in its query."""
        if not (url := self._url(link)):
            return False
        is_tool = "nofollow" in (link.attr("rel") or "") or any(
            map(unquote(url).partition("?")[2].endswith, self._ends)
        )
        if is_tool and _host(url) in self._hosts:
            return True
        shared = map(self._resolver.url_for, _ADDRESS.findall(unquote(url.partition("?")[2])))
        return any(
            _path(each) in self._paths or (not _path(each) and _host(each) in self._hosts)
            for each in filter(None, (url, *shared))
        )

    def _url(self, link: Element) -> str | None:
        return self._resolved(link.attr("href") or "")

    def _resolved(self, href: str | None) -> str | None:
        return target.url if href is not None and (target := self._resolver.resolve(href)) else None


def _host(url: str) -> str:
    return host_of(url).removeprefix("www.")


def _path(url: str) -> str:
    return _INDEX.sub("", path_of(url), 1)
