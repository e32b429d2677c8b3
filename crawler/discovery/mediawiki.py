"""MediaWiki's list of recent changes, from its Action API."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from crawler.core.urls import normalize
from crawler.discovery.entries import Coverage, Entry, Sitemap
from crawler.discovery.json_body import read_json
from crawler.text.dates import parse_date

_QUERY = (
    "api.php?action=query&format=json&list=recentchanges&rctype=edit%7Cnew%7Clog&rcprop=title%7Ctimestamp%7Cloginfo"
    "&rclimit=500&meta=siteinfo"
)
# Every page names the feed of Special:RecentChanges, in the wiki's language. Its entries are diffs, not pages.
_FEED = re.compile(r"([^?]*/)index\.php\?title=[^&]+(?::|%3A)[^&]+&feed=(?:atom|rss)")
_KEPT_IN_URLS = ";@$!*(),/~:"  # what wfUrlencode leaves as it is
_ARTICLES = 0  # their namespace


def recent_changes_url(feed: str) -> str | None:
    """If the feed is that of a wiki."""
    found = _FEED.fullmatch(feed)
    return found and found[1] + _QUERY


def is_recent_changes(url: str) -> bool:
    return "list=recentchanges" in url


def read_recent_changes(body: bytes, url: str) -> Sitemap | None:
    """Each page once, with the time of its last edit, move or deletion. None if the body is something else."""
    answer = read_json(body, dict)
    try:
        return _read(answer, url) if answer else None
    except (KeyError, TypeError, AttributeError):
        return None


def _read(answer: dict[str, Any], url: str) -> Sitemap:
    article_path, entries = answer["query"]["general"]["articlepath"], dict[str, Entry]()

    def add(title: str, time: float | None, *, if_known: bool) -> None:
        path = article_path.replace("$1", quote(title.replace(" ", "_"), _KEPT_IN_URLS, errors="replace"))
        if target := normalize(path, url):
            entries.setdefault(target, Entry(target, time, if_known=if_known))

    for change in answer["query"]["recentchanges"]:  # the newest comes first
        time, moved = parse_date(change.get("timestamp")), change.get("logparams") or {}
        if "title" in change:  # a log may be about a page that is deleted, or never was
            add(change["title"], time, if_known=change["type"] == "log" or change["ns"] != _ARTICLES)
        if "target_title" in moved:
            add(moved["target_title"], time, if_known=moved.get("target_ns") != _ARTICLES)
    position = answer.get("continue", {}).get("rccontinue")
    older = position and normalize(f"{url.partition('&rccontinue=')[0]}&{urlencode({'rccontinue': position})}")
    return Sitemap(list(entries.values()), [], Coverage.RECENT, older)
