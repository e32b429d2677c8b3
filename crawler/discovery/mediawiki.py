"""MediaWiki's lists of articles and of recent changes, from its Action API."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from crawler.core.urls import normalize
from crawler.discovery.entries import Coverage, Entry, Sitemap
from crawler.discovery.json_body import read_json
from crawler.text.dates import parse_date

_QUERY = "api.php?action=query&format=json&meta=siteinfo&list="
_CHANGES = "recentchanges&rctype=edit%7Cnew%7Clog&rcprop=title%7Ctimestamp%7Cloginfo&rclimit=500"
# A cached page shows red links to articles that exist by now, and only this list tells them from the others.
_ALL_ARTICLES = "allpages&apfilterredir=nonredirects&aplimit=500"
# Every page names the feed of Special:RecentChanges, in the wiki's language. Its entries are diffs, not pages.
_FEED = re.compile(r"([^?]*/)index\.php\?title=[^&]+(?::|%3A)[^&]+&feed=(?:atom|rss)")
_KEPT_IN_URLS = ";@$!*(),/~:"  # what wfUrlencode leaves as it is
_ARTICLES = 0  # their namespace


def api_urls(feed: str) -> list[str]:
    """The first pages of both lists, if the feed is that of a wiki."""
    found = _FEED.fullmatch(feed)
    return [found[1] + _QUERY + name for name in (_CHANGES, _ALL_ARTICLES)] if found else []


def is_list(url: str) -> bool:
    return "list=recentchanges" in url or "list=allpages" in url


def read_list(body: bytes, url: str) -> Sitemap | None:
    """None if the body is something else."""
    answer, read = read_json(body, dict), _read_articles if "list=allpages" in url else _read_changes
    try:
        return read(answer, url) if answer else None
    except (KeyError, TypeError, AttributeError):
        return None


def _read_articles(answer: dict[str, Any], url: str) -> Sitemap:
    targets = (_article_url(answer, row["title"], url) for row in answer["query"]["allpages"])
    further = _continued(answer, "apcontinue", url)
    return Sitemap([Entry(target) for target in targets if target], [Entry(further)] if further else [])


def _read_changes(answer: dict[str, Any], url: str) -> Sitemap:
    """Each page once, with the time of its last edit, move or deletion."""
    entries = dict[str, Entry]()

    def add(title: str, time: float | None, *, if_known: bool) -> None:
        if target := _article_url(answer, title, url):
            entries.setdefault(target, Entry(target, time, if_known=if_known))

    for change in answer["query"]["recentchanges"]:  # the newest comes first
        time, moved = parse_date(change.get("timestamp")), change.get("logparams") or {}
        if "title" in change:  # a log may be about a page that is deleted, or never was
            add(change["title"], time, if_known=change["type"] == "log" or change["ns"] != _ARTICLES)
        if "target_title" in moved:
            add(moved["target_title"], time, if_known=moved.get("target_ns") != _ARTICLES)
    return Sitemap(list(entries.values()), [], Coverage.RECENT, _continued(answer, "rccontinue", url))


def _article_url(answer: dict[str, Any], title: str, base: str) -> str | None:
    name = quote(title.replace(" ", "_"), _KEPT_IN_URLS, errors="replace")
    return normalize(answer["query"]["general"]["articlepath"].replace("$1", name), base)


def _continued(answer: dict[str, Any], key: str, url: str) -> str | None:
    position = answer.get("continue", {}).get(key)
    return normalize(f"{url.partition(f'&{key}=')[0]}&{urlencode({key: position})}") if position else None
