"""Link strategies: which of the links in scope are followed."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol
from urllib.parse import unquote

from ada_url import idna

from crawler.core.model import Vouch
from crawler.core.scope import Scope
from crawler.core.urls import host_of, path_of

PROBES = 4  # pages read on a name before it is left as being in another language
_HINTED_PROBES = 6  # the same, for the home page and URLs whose spelling or link names the language


class Strategy(Protocol):
    name: str

    def admits(self, url: str, vouched: bool) -> bool:
        """`vouched`: a page in the wanted language links to the URL."""


class Hosts:
    name = "hosts"

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def admits(self, url: str, vouched: bool) -> bool:
        return self._scope.is_start_site(url)


class Keyword:
    name = "keyword"

    def __init__(self, keyword: str) -> None:
        self._keyword = keyword.casefold()

    def admits(self, url: str, vouched: bool) -> bool:
        host = idna.decode(host_of(url)) if "xn--" in url else ""
        return self._keyword in f"{unquote(url)} {host}".casefold()


class Language:
    name = "language"

    def admits(self, url: str, vouched: bool) -> bool:
        return vouched


def may_probe(language: str, url: str, probes: int, vouched: int) -> bool:
    """Whether a name that has shown no page in the language after so many `probes` gets one more."""
    is_hinted = bool(vouched & Vouch.HINTED) or path_of(url) == "/" or hints_at(language, url)
    return probes < (_HINTED_PROBES if is_hinted else PROBES)


def hints_at(language: str, url: str) -> bool:
    return bool(re.search(rf"[/=._-]{language}(?![a-z0-9])", url.lower()))


class Strategies:
    """Strategies in the order that a crawl tries them. Each adds to those before it; with none, all is admitted."""

    def __init__(
        self, order: Sequence[Strategy], window: int, least_yield: float, always: Callable[[str], bool] | None = None
    ) -> None:
        """What `always` is true of is admitted under every strategy."""
        self._order, self._least_yield, self._always = order, least_yield, always
        self._active = order[:1]
        self.include_language = any(isinstance(strategy, Language) for strategy in order)
        self._window = deque[bool](maxlen=window)

    @property
    def current(self) -> str | None:
        return self._active[-1].name if self._active else None

    @property
    def upcoming(self) -> str | None:
        return self._order[len(self._active)].name if len(self._active) < len(self._order) else None

    @property
    def recent_yield(self) -> float:
        return sum(self._window) / len(self._window) if self._window else 0

    @property
    def runs_dry(self) -> bool:
        return len(self._window) == self._window.maxlen and self.recent_yield < self._least_yield

    def admits(self, url: str, vouched: bool) -> bool:
        if not self._active or any(strategy.admits(url, vouched) for strategy in self._active):
            return True
        return self._always is not None and self._always(url)

    def note_first_visit(self, new_document: bool) -> None:
        self._window.append(new_document)

    def move_to(self, name: str | None) -> None:
        if name != self.current:
            self._active = self._order[: [strategy.name for strategy in self._order].index(name or "") + 1]
            self._window.clear()
