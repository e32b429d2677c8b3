"""Scrapy's `allowed_domains`, as a scope."""

from collections.abc import Iterable

from crawler.core.errors import WrongUsage
from crawler.core.scope import Scope, StartSites
from crawler.core.urls import host_of, normalize


class AllowedDomains:
    """Each holds for its subdomains too, and for any port. An empty list allows all."""

    def __init__(self, domains: Iterable[str] | None) -> None:
        """Raises WrongUsage."""
        if isinstance(domains, str):
            raise WrongUsage(f"allowed_domains must be a list, such as [{domains!r}]")
        self._suffixes = tuple(f".{_host(domain)}" for domain in domains or ())

    def allow(self, url: str) -> bool:
        if not self._suffixes:
            return True
        normal = normalize(url)
        return normal is not None and f".{host_of(normal)}".endswith(self._suffixes)

    def applied_to(self, scope: type[Scope]) -> type[Scope]:
        """They take the place of the default scope, and narrow any other. The start sites stay."""
        if not self._suffixes:
            return scope
        suffixes = self._suffixes

        class WithinDomains(scope):  # type: ignore[valid-type, misc]
            def follows(self, url: str) -> bool:
                within = f".{host_of(url)}".endswith(suffixes) or self.is_start_site(url)
                return bool(within and (scope is StartSites or super().follows(url)))

        return WithinDomains


def _host(domain: str) -> str:
    url = None if "/" in domain else normalize(f"http://{domain}/")
    if url is None:
        raise WrongUsage(f"allowed_domains takes names such as example.org, not {domain!r}")
    return host_of(url)
