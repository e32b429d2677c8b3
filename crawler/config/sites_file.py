"""The TOML file that names many sites, each with its rules."""

import re
import tomllib
from functools import partial

from crawler.config.rules import RULE_KEYS, Rules, parse_rules
from crawler.config.seeds import Seed, parse_seed
from crawler.core.errors import WrongUsage

_TABLE = re.compile(r"""\s*\[\[\s*["']?site["']?\s*\]\]""")


def parse_sites(text: str, name: str) -> list[tuple[Seed, Rules]]:
    """Raises WrongUsage, with the place of the mistake."""
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise WrongUsage(f"{name} is not valid TOML: {error}") from None
    if stray := [key for key in tables if key != "site"]:
        raise WrongUsage(f"{name}: unknown key {stray[0]!r}; each site begins with a line [[site]]")
    sites = tables.get("site")
    if not sites or not isinstance(sites, list) or not all(isinstance(site, dict) for site in sites):
        raise WrongUsage(f"{name} holds no site; each begins with a line [[site]]")
    parsed = []
    for number, site in enumerate(sites):
        place_of = partial(_place, text, name, number)
        if unknown := [key for key in site if key not in ("url", *RULE_KEYS)]:
            raise WrongUsage(f"{place_of(unknown[0])}: unknown key; choose from url, {', '.join(RULE_KEYS)}")
        try:
            if not isinstance(site.get("url"), str):
                raise WrongUsage('each site needs one, such as url = "https://example.org/"')
            seed = parse_seed(site["url"])
        except WrongUsage as error:
            raise WrongUsage(f"{place_of('url')}: {error}") from None
        parsed.append((seed, parse_rules(site, place_of)))
    return parsed


def _place(text: str, name: str, site: int, key: str) -> str:
    """tomllib keeps no line numbers."""
    lines = text.split("\n")
    starts = [*(number for number, line in enumerate(lines) if _TABLE.match(line)), len(lines)]
    if site + 1 >= len(starts):
        return f"{name}, site {site + 1}, {key}"
    assignment = re.compile(rf"""\s*["']?{re.escape(key)}["']?\s*=""")
    line = next((n for n in range(starts[site], starts[site + 1]) if assignment.match(lines[n])), starts[site])
    return f"{name}, line {line + 1}, {key}"
