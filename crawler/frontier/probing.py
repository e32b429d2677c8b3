"""Which links are worth a request on a name whose pages are, so far or mostly, in another language."""

import re
from collections.abc import Iterable

from crawler.config.strategies import may_probe
from crawler.core.model import Vouch
from crawler.core.urls import path_of

_OWN_SITE = re.compile(r"/(?:~|%7[Ee]|[^/?]+/(?:index\.\w+)?$)")


def may_be_own_site(url: str) -> bool:
    """A user's pages, or the front of a top folder. One name may host many, each in its own language."""
    return _OWN_SITE.match(path_of(url)) is not None


def gets_probe(language: str, url: str, probes: int, vouched: int) -> bool:
    """`probes` pages of the name were in other languages, which says nothing of a site that it only hosts."""
    return may_probe(language, url, probes, vouched) or (bool(vouched & Vouch.HINTED) and may_be_own_site(url))


def links_with_code(language: str, name: str, links: Iterable[str]) -> list[str]:
    """Those on the name that have the language's code as a folder, a value or a suffix, but not as a word of a slug."""
    code, home = re.compile(rf"[/=._]{language}(?![\w%-])"), f"{name}/"
    return [link for link in links if link.startswith(home) and code.search(link, len(name))]
