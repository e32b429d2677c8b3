"""Whether the links of two pages differ only in what each page hands on from its own URL."""

import re
from urllib.parse import unquote

from crawler.core.model import Content
from crawler.core.urls import origin_of, path_of
from crawler.formats.html.measures import names_a_file
from crawler.text.markup import link_targets

_HOME = re.compile(r"^https?://[^/]*")
_FILE = re.compile(r"\.(?!s?html?$|php\d?$|aspx?$|jsp$|cgi$|cfm$)[a-z][a-z\d]{2,3}$", re.IGNORECASE)


def fixed_links(page: Content) -> list[str]:
    """Files and other sites, to which nothing is handed on. Two notices in the same words may each have their own."""
    home = f"{origin_of(page.url)}/"
    return [
        link
        for link in link_targets(page.text)
        if not link.startswith(home) or names_a_file(link) or _FILE.search(link.partition("?")[0], len(home))
    ]


def lead_alike(page: Content, other: Content, *, strictly: bool = False) -> bool:
    """For pages with the same fixed links. `strictly`: the others may differ in a return address alone."""
    links, others = link_targets(page.text), link_targets(other.text)
    return len(links) == len(others) and all(
        link == twin
        or (_hands_on(page.url, link, twin, strictly=strictly) and _hands_on(other.url, twin, link, strictly=strictly))
        for link, twin in zip(links, others, strict=True)
    )


def _hands_on(url: str, link: str, twin: str, *, strictly: bool) -> bool:
    """Whether all that the link has, and its twin has not, stands in the URL of its page."""
    (path, pairs), (links_path, links_pairs), (twins_path, twins_pairs) = map(_parts, (url, link, twin))
    own = set() if strictly else {*path, *(pair.partition("=")[2] for pair in pairs)}
    if links_path[-1:] != twins_path[-1:] and links_path != path[: len(links_path)]:
        return False  # it names another thing, and not the page itself or a folder above it
    values = (pair.partition("=")[2] for pair in links_pairs - twins_pairs)
    has_own_values = all(value in own or _leads_back(value, url) for value in values)
    return has_own_values and own.issuperset(set(links_path) - set(twins_path))


def _leads_back(value: str, url: str) -> bool:
    """A return address may be whole, or relative to the folder in which the site's software stands."""
    place = unquote(path_of(url).partition("?")[0]).strip("/")
    named = _HOME.sub("", unquote(value).partition("?")[0]).strip("/")
    return ("/" in value or "?" in value) and f"/{place}".endswith(f"/{named}")


def _parts(url: str) -> tuple[list[str], set[str]]:
    """The segments of its path, and the pairs of its query."""
    path, _, query = path_of(url).partition("?")
    return [unquote(segment) for segment in path.split("/") if segment], set(map(unquote, query.split("&"))) - {""}
