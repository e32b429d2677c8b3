"""The URLs that the argument of `forget` names, and the rules that keep them out of a crawl."""

from collections.abc import Iterable
from urllib.parse import unquote_to_bytes

from crawler.config.patterns import Pattern, names_site, parse_pattern
from crawler.core.errors import WrongUsage
from crawler.core.scope import site_of
from crawler.store.change_history import spellings_of


class Selection:
    """One URL, or a pattern."""

    def __init__(self, written: str) -> None:
        self.below: set[str] = set()  # of the URLs that were tried, those in the folder that the one URL names
        self._written = written
        self._urls: list[str] = []
        self._pattern: Pattern | None = None
        if not written.startswith("/") and "*" not in written and not written.endswith("$"):
            self._urls = spellings_of(written)
        else:
            try:
                self._pattern = parse_pattern(written)
            except ValueError as error:
                raise WrongUsage(str(error)) from None
        self._folders = tuple(url.removesuffix("/") + "/" for url in self._urls)

    def matches(self, url: str) -> bool:
        if pattern := self._pattern:
            return pattern.matches(_path(url)) and (not pattern.site or names_site(pattern.site, site_of(url)))
        if url not in self._urls and url.startswith(self._folders):
            self.below.add(url)
        return url in self._urls

    def rules(self, erased: Iterable[str]) -> list[str]:
        """Its own, then those for the other URLs of its documents."""
        own = self._written if self._pattern else _exactly(self._urls[0])
        return [own, *sorted({self._rule_for(url) for url in erased if not self.matches(url)})]

    def _rule_for(self, url: str) -> str:
        """Another name of the site gets the same pattern, unless that would shut out a whole host."""
        if self._pattern and not self._pattern.matches_all and self._pattern.matches(_path(url)):
            path = self._written.strip().removeprefix("https://").removeprefix("http://").partition("/")[2]
            return f"{site_of(url)}/{path}"
        return _exactly(url)


def _path(url: str) -> bytes:
    return unquote_to_bytes(url[url.index("/", len("https://")) :])


def _exactly(url: str) -> str:
    """Commas separate patterns, and a star is a wildcard."""
    return url.partition("://")[2].replace(",", "%2C").replace("*", "%2A") + "$"
