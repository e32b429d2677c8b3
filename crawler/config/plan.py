"""What one run of a spider was asked to do."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from crawler.config.seeds import Seed
from crawler.config.strategies import Strategies
from crawler.core.model import AliasMode, Revisit
from crawler.core.scope import Scope
from crawler.formats.registry import Formats


@dataclass(frozen=True, slots=True)
class Plan:
    folder: Path
    arguments: str  # the same arguments continue an unfinished crawl
    extractor: str  # when this differs from the last crawl's, a 304 would keep outdated text
    seeds: list[Seed]
    sitemaps: list[str]
    scope: Scope
    formats: Formats
    strategies: Strategies
    language: str | None  # the wanted one, on the open web
    revisit: Revisit
    all_media: bool
    accept_loss: bool
    alias_mode: AliasMode
    budget: int
    most_age: float

    concurrency: int
    interval: float
    most_wait: float
    retries: int
    most_redirects: int
    most_url_length: int
    most_depth: int
    robots_agent: str
    obey_robots: bool

    spider_follows: Callable[[str], bool] | None = None  # what a spider's own rules say of a bare URL
