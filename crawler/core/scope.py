"""Which names a spider may visit, and on which of them it keeps pages."""

from collections.abc import Iterable

from crawler.core.urls import host_of, origin_of


def site_of(url: str) -> str:
    """Host and port, the same with or without `www.` and for both schemes."""
    return origin_of(url).partition("://")[2].removeprefix("www.")


class Scope:
    """The whole web."""

    bounded = False

    def __init__(self, start_urls: Iterable[str]) -> None:
        self._sites = {site_of(url) for url in start_urls}

    def follows(self, url: str) -> bool:
        return True

    def keeps_pages(self, url: str) -> bool:
        return self.follows(url)

    def is_start_site(self, url: str) -> bool:
        return site_of(url) in self._sites

    def note_start_redirect(self, url: str) -> None:
        """Where a start URL leads is a start site too."""
        if not self.bounded:
            self._sites.add(site_of(url))


class StartSites(Scope):
    bounded = True

    def follows(self, url: str) -> bool:
        return self.is_start_site(url)


class StartSitesAndSubdomains(StartSites):
    """Subdomains are searched for PDFs only."""

    def __init__(self, start_urls: Iterable[str]) -> None:
        start_urls = list(start_urls)
        super().__init__(start_urls)
        self._suffixes = tuple({"." + host_of(url).removeprefix("www.") for url in start_urls})

    def follows(self, url: str) -> bool:
        return f".{host_of(url)}".endswith(self._suffixes)

    def keeps_pages(self, url: str) -> bool:
        return self.is_start_site(url)
