"""What one run of a spider was asked to do."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from crawler.config.patterns import names_site
from crawler.config.rules import SiteRules
from crawler.config.seeds import Seed
from crawler.config.strategies import Strategies
from crawler.core.model import AliasMode, Revisit, digest
from crawler.core.scope import Scope, site_of
from crawler.formats.registry import Formats, named_file

ALL_LOSSES = "loss"


@dataclass(frozen=True, slots=True)
class Plan:
    folder: Path
    arguments: str  # the same arguments continue an unfinished crawl
    extractor: str  # it differs whenever the same bytes may be read otherwise
    seeds: list[Seed]
    sitemaps: list[str]
    scope: Scope
    formats: Formats
    strategies: Strategies
    language: str | None  # the wanted one, on the open web
    revisit: Revisit
    all_media: bool
    accepted: tuple[str, ...]  # the hosts whose loss the user accepts, or ALL_LOSSES
    rules: SiteRules
    pipelines: str  # empty unless the user has some; it differs whenever their code does
    alias_mode: AliasMode
    budget: int
    most_age: float

    concurrency: int
    interval: float
    most_wait: float
    retries: int
    most_redirects: int
    most_url_length: int
    most_depth: float
    robots_agent: str
    obey_robots: bool

    spider_follows: Callable[[str], bool] | None = None  # what a spider's own rules say of a bare URL

    def accepts_loss_of(self, url: str) -> bool:
        return any(host == ALL_LOSSES or names_site(host, site_of(url)) for host in self.accepted)

    def reading_of(self, url: str) -> int:
        """It differs whenever the same bytes at this URL may give another document."""
        if not self.rules.exist or ((file := named_file(url)) and not file.may_be_page):
            return _reading(self.extractor, self.pipelines, None, True)
        return _reading(self.extractor, self.pipelines, self.rules.of(url).selectors, self.rules.includes(url))

    def note_start_redirect(self, start: str, url: str) -> None:
        self.scope.note_start_redirect(url)
        self.rules.redirected(start, url)


@cache
def _reading(*parts: object) -> int:
    return digest(repr(parts))
