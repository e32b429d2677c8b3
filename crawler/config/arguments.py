"""Checks a spider's arguments and settings, and makes a plan of them."""

import inspect
import math
import re
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from crawler.config.patterns import parse_host
from crawler.config.plan import ALL_LOSSES, Plan
from crawler.config.rules import RENDER_MODES, RULE_KEYS, Rules, SiteRules, parse_rules
from crawler.config.seeds import Seed, parse_seed, parse_seed_list, without_password
from crawler.config.sites_file import parse_sites
from crawler.config.strategies import Hosts, Keyword, Language, Strategies, Strategy
from crawler.core.agents import product_token
from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.model import DAY, AliasMode, Revisit, digest
from crawler.core.scope import Scope
from crawler.core.urls import host_of, normalize
from crawler.formats.errors import Unreadable
from crawler.formats.registry import FORMATS, HTML, Formats, named_file
from crawler.formats.sandbox import check_ocr
from crawler.formats.version import extractor_version
from crawler.net.resolver import Resolver, split_port
from crawler.text.language import LANGUAGES

_COMMON_ARGUMENTS = ("url", "seeds", "revisit", "media", "accept", "sites", *RULE_KEYS)
_STRATEGY_ARGUMENTS = ("strategy", "keyword", "language")
ARGUMENTS = _COMMON_ARGUMENTS + _STRATEGY_ARGUMENTS
_SWITCHABLE = [name for name in FORMATS if name != HTML.name]
_OVERRIDE = re.compile(r"([\w.-]+)[:=](?:\d+:)?(\d+\.[\d.]+|\[[\w:]+\])")
_MOST_SEED_BYTES = 16 * 2**20
_MOST_URL_LENGTH = 2600  # what PostgreSQL can index
_LEAST = {  # each number that Rampilo reads, with its type and lowest value
    "SERVER_CONCURRENCY": 1, "SERVER_RATE": 0.0, "SERVER_MAX_WAIT": 0.0, "DOWNLOAD_DELAY": 0.0, "RETRY_TIMES": 0,
    "REDIRECT_MAX_TIMES": 0, "DNS_TIMEOUT": 0.1, "PAGE_BUDGET": 0, "STRATEGY_WINDOW": 1, "STRATEGY_MIN_YIELD": 0.0,
    "REVISIT_MAX_DAYS": 0.0, "DOWNLOAD_MAXSIZE": 0, "DOWNLOAD_TIMEOUT": 0.1, "PAGE_MAXSIZE": 0, "PAGE_TIMEOUT": 0.1,
    "PDF_MAX_PAGES": 1, "PDF_TIMEOUT": 0.01, "URLLENGTH_LIMIT": 0, "CONCURRENT_REQUESTS": 0,
    "DEPTH_LIMIT": 0, "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "CLOSESPIDER_PAGECOUNT": 0, "CLOSESPIDER_ITEMCOUNT": 0, "CLOSESPIDER_TIMEOUT": 0.0,
}  # fmt: skip
_SWITCHES = ("OCR", "WARC", "ROBOTSTXT_OBEY", "RETRY_ENABLED", "COOKIES_ENABLED", "DOWNLOAD_VERIFY_CERTIFICATES")


def make_plan(
    name: str,
    given: Mapping[str, str],
    settings: BaseSettings,
    start_urls: Sequence[str],
    sitemap_urls: Sequence[str],
    scope_class: type[Scope],
    spider_follows: Callable[[str], bool] | None = None,
    attributes: Mapping[str, object] | None = None,
) -> Plan:
    """Raises WrongUsage. Arguments that start with an underscore are Scrapyd's. `attributes` are the spider's rules."""
    arguments = _known_arguments(given, bounded=scope_class.bounded)
    _check_settings(settings)
    sites = parse_sites(_read_text(arguments["sites"]), arguments["sites"]) if "sites" in arguments else []
    seeds = _seeds(name, arguments, [seed for seed, _ in sites], start_urls)
    scope = scope_class([seed.url for seed in seeds])
    rules = make_rules({**(attributes or {}), **arguments}, settings, sites, subdomains=scope.bounded)
    seeds = _not_excluded(seeds, rules)
    language = _choose("language", arguments.get("language", "eo").lower(), sorted(LANGUAGES))
    order = [] if scope.bounded else _strategies(arguments, scope)
    return Plan(
        folder=Path(settings["DATA_DIR"]) / name,
        arguments=_identity(arguments),
        extractor=f"{extractor_version()} ocr={settings.getbool('OCR')} language={language}",
        seeds=seeds,
        sitemaps=_sitemaps(sitemap_urls),
        scope=scope,
        formats=Formats([_choose("format", name, _SWITCHABLE) for name in settings.getlist("SKIP_FORMATS")]),
        strategies=Strategies(
            order,
            settings.getint("STRATEGY_WINDOW"),
            settings.getfloat("STRATEGY_MIN_YIELD"),
            lambda url: rules.is_file_host(url) and named_file(url) is not None,
        ),
        language=None if scope.bounded else language,
        revisit=Revisit(_choose("revisit", arguments.get("revisit", "all"), list(Revisit))),
        all_media=_choose("media", arguments.get("media", "linked"), ["linked", "all"]) == "all",
        accepted=_accepted(arguments["accept"]) if "accept" in arguments else (),
        rules=rules,
        pipelines=_pipelines(settings),
        alias_mode=AliasMode(_choose("ALIAS_MODE", settings["ALIAS_MODE"], list(AliasMode))),
        budget=settings.getint("PAGE_BUDGET"),
        most_age=settings.getfloat("REVISIT_MAX_DAYS") * DAY,
        concurrency=_concurrency(settings),
        interval=_interval(settings),
        most_wait=settings.getfloat("SERVER_MAX_WAIT"),
        retries=settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0,
        most_redirects=settings.getint("REDIRECT_MAX_TIMES"),
        most_url_length=min(settings.getint("URLLENGTH_LIMIT") or _MOST_URL_LENGTH, _MOST_URL_LENGTH),
        most_depth=settings.getint("DEPTH_LIMIT") or math.inf,
        robots_agent=product_token(settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or ""),
        obey_robots=settings.getbool("ROBOTSTXT_OBEY"),
        spider_follows=spider_follows,
    )


def make_rules(
    given: Mapping[str, object], settings: BaseSettings, sites: Sequence[tuple[Seed, Rules]], *, subdomains: bool
) -> SiteRules:
    common = parse_rules(given).over(Rules(render=_choose("RENDER", settings.get("RENDER", "auto"), RENDER_MODES)))
    return SiteRules(common, [(seed.url, rules) for seed, rules in sites], subdomains=subdomains)


def _known_arguments(given: Mapping[str, str], *, bounded: bool) -> dict[str, str]:
    arguments = {key: value for key, value in given.items() if not key.startswith("_")}
    for key in arguments:
        _choose("argument", key, _COMMON_ARGUMENTS + (() if bounded else _STRATEGY_ARGUMENTS))
    return arguments


def _identity(arguments: dict[str, str]) -> str:
    pairs = sorted(({"revisit": "all"} | arguments).items())
    return " ".join(f"{key}={without_password(value)}" for key, value in pairs)


def _sitemaps(urls: Sequence[str]) -> list[str]:
    return [url for url in map(normalize, urls) if url and not url.endswith("/robots.txt")]


def _interval(settings: BaseSettings) -> float:
    rate = settings.getfloat("SERVER_RATE")
    return max(1 / rate if rate else 0, settings.getfloat("DOWNLOAD_DELAY"))


def _not_excluded(seeds: list[Seed], rules: SiteRules) -> list[Seed]:
    if not (left := [seed for seed in seeds if not rules.excluding(seed.url)]):
        url = seeds[0].url
        raise WrongUsage(f"exclude {rules.excluding(url)!r} leaves no start URL: it covers {without_password(url)}")
    return left


def _accepted(argument: str) -> tuple[str, ...]:
    try:
        return tuple(host if host == ALL_LOSSES else parse_host(host) for host in re.split(r"[,\s]+", argument.strip()))
    except ValueError as error:
        raise WrongUsage(f"unknown accept {argument!r}; choose from {ALL_LOSSES}, or host names: {error}") from None


def _pipelines(settings: BaseSettings) -> str:
    """The user's, with a digest of each one's module."""

    def mark(pipeline: str | type) -> str:
        component = load_object(pipeline) if isinstance(pipeline, str) else pipeline
        try:
            source = inspect.getsource(sys.modules[component.__module__])
        except (OSError, TypeError):  # it was typed at a prompt
            source = ""
        return f"{component.__qualname__}:{digest(source):x}"

    return " ".join(mark(each) for each, order in settings.getdict("ITEM_PIPELINES").items() if order is not None)


def make_resolver(settings: BaseSettings, own_seeds: Sequence[Seed]) -> Resolver:
    try:
        overrides = {
            host_of(parse_seed(f"http://{name}").url): [
                split_port(address.strip())[0] for address in (value.split(",") if isinstance(value, str) else value)
            ]
            for name, value in _overrides(settings).items()
        }
    except (ValueError, TypeError, AttributeError, WrongUsage) as error:
        raise WrongUsage(f'DNS_OVERRIDES must be JSON such as {{"example.org": "192.0.2.1"}}: {error}') from None
    try:
        servers = [split_port(server.strip()) for server in settings.getlist("DNS_SERVERS")]
    except ValueError as error:
        raise WrongUsage(f"DNS_SERVERS must be addresses, each with an optional port: {error}") from None
    return Resolver(overrides, [host_of(seed.url) for seed in own_seeds], servers, settings.getfloat("DNS_TIMEOUT"))


def _overrides(settings: BaseSettings) -> dict[str, Any]:
    """A mapping, or `name:address` and curl's `name:port:address`, separated by commas."""
    given = settings["DNS_OVERRIDES"]
    if not isinstance(given, str) or not (pairs := _OVERRIDE.findall(given)) or _OVERRIDE.sub("", given).strip(", "):
        return settings.getdict("DNS_OVERRIDES")
    return dict(pairs)


def _concurrency(settings: BaseSettings) -> int:
    """Scrapy's own limit holds too, if the user has set it."""
    most, scrapys = settings.getint("SERVER_CONCURRENCY"), "CONCURRENT_REQUESTS_PER_DOMAIN"
    return min(most, settings.getint(scrapys)) if settings.getpriority(scrapys) else most


def _choose(what: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise WrongUsage(f"unknown {what} {value!r}; choose from {', '.join(choices)}")
    return value


def _check_settings(settings: BaseSettings) -> None:
    for name, least in _LEAST.items():
        try:
            valid = least <= type(least)(settings[name]) < float("inf")
        except (TypeError, ValueError):
            valid = False
        if not valid:
            kind = "a whole number" if isinstance(least, int) else "a number"
            raise WrongUsage(f"{name} must be {kind} of at least {least:g}, not {settings[name]!r}")
    for name in _SWITCHES:
        try:
            settings.getbool(name)
        except ValueError:
            raise WrongUsage(f"{name} must be 0 or 1, not {settings[name]!r}") from None
    try:
        if settings.getbool("OCR"):
            check_ocr()
    except Unreadable as error:
        raise CannotRun(str(error)) from None


def _seeds(name: str, arguments: Mapping[str, str], sites: list[Seed], built_in: Sequence[str]) -> list[Seed]:
    seeds = [parse_seed(arguments["url"]), *sites] if "url" in arguments else sites
    if "seeds" in arguments:
        seeds += parse_seed_list(_read_text(arguments["seeds"]), arguments["seeds"])
    if not seeds and not built_in:
        raise WrongUsage(f"{name} needs -a url=URL, -a seeds=FILE or -a sites=FILE")
    return list({seed.url: seed for seed in seeds or map(parse_seed, built_in)}.values())


def _read_text(name: str) -> str:
    from w3lib.encoding import html_to_unicode

    path = Path(name).expanduser()
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_SEED_BYTES + 1)
    except OSError as error:
        raise WrongUsage(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MOST_SEED_BYTES:
        raise WrongUsage(f"{path} is larger than {_MOST_SEED_BYTES // 2**20} MiB")
    return html_to_unicode("charset=utf-8", data)[1]  # a byte order mark wins


def _strategies(arguments: Mapping[str, str], scope: Scope) -> list[Strategy]:
    keyword = arguments.get("keyword", "esperanto").strip()
    if not keyword:
        raise WrongUsage("keyword must not be empty")
    strategies: dict[str, Strategy] = {each.name: each for each in (Hosts(scope), Keyword(keyword), Language())}
    if "strategy" in arguments:
        return [strategies[_choose("strategy", arguments["strategy"], strategies)]]
    return [strategies[Keyword.name], strategies[Language.name]]
