"""The user's rules for each site: which paths are wanted, which element holds the text, and so on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote_to_bytes

from crawler.config.patterns import Pattern, names_site, parse_host, parse_pattern, split_patterns
from crawler.core.errors import WrongUsage
from crawler.core.recent import Recent
from crawler.core.scope import site_of
from crawler.core.urls import origin_of, path_of
from crawler.formats.html.selectors import Selectors, check_selector

RENDER_MODES = ("auto", "always", "never")


@dataclass(frozen=True, slots=True)
class Rules:
    include: tuple[Pattern, ...] = ()
    exclude: tuple[Pattern, ...] = ()
    content: str | None = None
    remove: tuple[str, ...] = ()
    render: str | None = None
    file_hosts: tuple[str, ...] = ()

    @property
    def selectors(self) -> Selectors | None:
        return Selectors(self.content, self.remove) if self.content or self.remove else None

    @property
    def written_selectors(self) -> tuple[str, ...]:
        return (self.content, *self.remove) if self.content else self.remove

    def over(self, common: "Rules") -> "Rules":
        """A site's own rules, together with those for all sites."""
        return Rules(
            self.include or common.include,
            self.exclude + common.exclude,
            self.content or common.content,
            self.remove + common.remove,
            self.render or common.render,
            self.file_hosts + common.file_hosts,
        )


def _selector(text: str) -> str:
    check_selector(text)
    return text


def _render_mode(text: str) -> str:
    if text not in RENDER_MODES:
        raise ValueError(f"unknown value {text!r}; choose from {', '.join(RENDER_MODES)}")
    return text


# How one value of each key is read, and how a single string is split into several. None if it takes only one.
_KEYS: dict[str, tuple[Callable[[str], object], Callable[[str], list[str]] | None]] = {
    "include": (parse_pattern, split_patterns),
    "exclude": (parse_pattern, split_patterns),
    "content": (_selector, None),
    "remove": (_selector, lambda text: [text]),
    "render": (_render_mode, None),
    "file_hosts": (parse_host, lambda text: text.replace(",", " ").split()),
}
RULE_KEYS = tuple(_KEYS)


def parse_rules(given: Mapping[str, object], place_of: Callable[[str], str] = str) -> Rules:
    """From arguments, attributes or a table of the sites file. `place_of(key)` is named with a mistake."""
    values: dict[str, Any] = {}
    for key, (parse, split) in _KEYS.items():
        value = given.get(key, "")
        texts = (split(value) if split else [value]) if isinstance(value, str) else value if split else None
        try:
            if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
                raise ValueError("it must be a string" + (", or a list of strings" if split else ""))
            parsed = tuple(parse(text.strip()) for text in texts if text.strip())
        except ValueError as error:
            raise WrongUsage(f"{place_of(key)}: {error}") from None
        if parsed:
            values[key] = parsed if split else parsed[0]
    return Rules(**values)


class SiteRules:
    """All the rules of one command."""

    def __init__(self, common: Rules, sites: Sequence[tuple[str, Rules]] = (), *, subdomains: bool = False) -> None:
        """`sites` has each site's start URL. With `subdomains`, those follow the rules of the site above them."""
        self._common, self._subdomains = common, subdomains
        self._sites: dict[str, list[tuple[str, Rules]]] = {}
        for url, rules in sites:
            self._sites.setdefault(site_of(url), []).append((path_of(url), rules.over(common)))
        self._redirected: dict[str, str] = {}
        self._all = [common, *(rules for _, rules in sites)]
        self.exist = any(rules.include or rules.selectors for rules in self._all)  # that bear on a page's reading
        self._restricts = any(rules.include or rules.exclude for rules in self._all)
        self._by_origin = Recent[str, list[tuple[str, Rules]]](5000)
        self._file_hosts = {host for rules in self._all for host in rules.file_hosts}

    def of(self, url: str) -> Rules:
        """Of several entries for one site, the one whose start URL is nearest above this URL."""
        entries = self._entries(url)
        if len(entries) == 1:
            return entries[0][1]
        path = path_of(url)
        return max(entries, key=lambda entry: len(entry[0]) * path.startswith(entry[0]))[1]

    def excluding(self, url: str) -> str | None:
        """The `exclude` that holds for the URL, as it was written."""
        if not self._restricts:
            return None
        path = unquote_to_bytes(path_of(url))
        return next((pattern.written for pattern in self.of(url).exclude if pattern.matches(path)), None)

    def blocks(self, url: str) -> bool:
        """Whether all of the URL's host is excluded."""
        return self._restricts and any(pattern.matches_all for pattern in self.of(url).exclude)

    def includes(self, url: str) -> bool:
        if not self._restricts or not (patterns := self.of(url).include):
            return True
        path = unquote_to_bytes(path_of(url))
        return any(pattern.matches(path) for pattern in patterns)

    def is_file_host(self, url: str, page: str | None = None) -> bool:
        """Whether files are taken from the URL's host, when this `page` or else any page links to them."""
        if not self._file_hosts:
            return False
        hosts = self.of(page).file_hosts if page else self._file_hosts
        return any(names_site(host, site_of(url)) for host in hosts)

    def redirected(self, start: str, url: str) -> None:
        """A start URL has led to another name, where its rules hold too."""
        if (site := self._entry_of(site_of(start))) and self._entry_of(site_of(url)) is None:
            self._redirected[site_of(url)] = site
            self._by_origin.clear()

    def selectors(self) -> list[tuple[str, str, bool]]:
        """Each with its site, which is "" if it is for all, and with whether it is a `content`."""
        groups = [("", self._common), *((site, rules) for site, each in self._sites.items() for _, rules in each)]
        found = {
            ("" if selector in self._common.written_selectors else site, selector, selector == rules.content)
            for site, rules in groups
            for selector in rules.written_selectors
        }
        return sorted(found)

    def selectors_of(self, url: str) -> list[tuple[str, str]]:
        """Those that apply to the URL, with their sites as in `selectors`."""
        site, common = self._entry_of(site_of(url)) or "", self._common.written_selectors
        return [("" if selector in common else site, selector) for selector in self.of(url).written_selectors]

    def reach(self) -> str:
        """A text that differs whenever the rules admit other URLs."""
        entries = [("", self._common), *((site, rules) for site, each in self._sites.items() for _, rules in each)]
        parts = {
            f"{site} {key} {getattr(value, 'written', value)}"
            for site, rules in entries
            for key in ("include", "exclude", "file_hosts")
            for value in getattr(rules, key)
        }
        return "\n".join(sorted(parts))

    def _entries(self, url: str) -> list[tuple[str, Rules]]:
        if (entries := self._by_origin.get(origin := origin_of(url))) is None:
            self._by_origin.put(origin, entries := self._resolve(site_of(url)))
        return entries

    def _entry_of(self, site: str) -> str | None:
        """The listed site whose rules hold for this one."""
        site = self._redirected.get(site, site)
        above = (name for name in self._sites if self._subdomains and site.endswith(f".{name}"))
        return site if site in self._sites else max(above, key=len, default=None)

    def _resolve(self, site: str) -> list[tuple[str, Rules]]:
        """The entries of a site share their paths. A path that names the host counts, wherever it was written."""
        entries = self._sites.get(self._entry_of(site) or "", [("/", self._common)])

        def patterns(key: str) -> tuple[Pattern, ...]:
            own = [each for _, rules in entries for each in getattr(rules, key) if each.site is None]
            named = [each for rules in self._all for each in getattr(rules, key) if each.site]
            return (*own, *(each for each in named if names_site(each.site, site)))

        is_open = len(entries) > 1 and not all(rules.include for _, rules in entries)
        include, exclude = () if is_open else patterns("include"), patterns("exclude")
        return [(path, replace(rules, include=include, exclude=exclude)) for path, rules in entries]
