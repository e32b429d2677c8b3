"""The changes as an Atom feed (RFC 4287), for a feed reader or a chat tool to watch."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from crawler.output.common_edits import split_common
from crawler.output.report.html import Html, join, link, tag
from crawler.output.terminal import CONTROLS, counted, harmless, readable_url
from crawler.store.records import Record

MOST_ENTRIES = 200
_MOST_DIFF_CHARACTERS = 20_000
_MOST_LINKS = 50
_ORDER = ("changed", "gone", "new")
_NO_CHARACTERS = re.compile("[\ufffe\uffff]")  # XML forbids them, as it does controls


def atom_feed(spider: str, mark: str, updated: str, crawls: Iterable[list[Record]], *, whole: bool) -> bytes:
    """`crawls` are the changes of each, the latest first, and `mark` tells this store from all others.

    Unless the feed is to be `whole`, it ends with the crawl that fills it.
    """
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _describe(feed, f"{spider} {mark}", f"Changes of {spider}", updated)
    SubElement(SubElement(feed, "author"), "name").text = "Rampilo"
    count = 0
    for changes in filter(None, crawls):
        entries = _entries(changes, f"{spider} {mark} {changes[0]['crawl']}")
        feed.extend(shown := list(entries if whole else islice(entries, MOST_ENTRIES)))
        if rest := sum(1 for _ in entries):
            feed.append(_rest(spider, mark, changes[0], rest))
        if (count := count + len(shown)) >= MOST_ENTRIES and not whole:
            break
    indent(feed)
    xml: bytes = tostring(feed, "utf-8", xml_declaration=True)
    return xml + b"\n"


def _entries(changes: list[Record], crawl_name: str) -> Iterator[Element]:
    common, others = split_common(changes)
    for edit in common:
        first, more = edit.pages[0], len(edit.pages) - _MOST_LINKS
        pages = tag("ul", [tag("li", link(page["url"])) for page in edit.pages[:_MOST_LINKS]])
        content = join(_diff(edit.diff), pages, tag("p", f"and {more:,} more") if more > 0 else None)
        title = f"Changed: the same edit on {len(edit.pages):,} pages"
        yield _entry(f"{crawl_name} {edit.diff}", title, first["at"], content, first)
    for change in sorted(others, key=lambda change: _ORDER.index(change["change"])):
        title = f"{change['change'].capitalize()}: {change['title'] or readable_url(change['url'])}"
        reason = f" ({change['reason']})" if change.get("reason") else None
        content = join(tag("p", link(change["url"]), reason), _diff(change["diff"]) if change.get("diff") else None)
        yield _entry(f"{crawl_name} {change['id']} {change['change']}", title, change["at"], content, change)


def _rest(spider: str, mark: str, first: Record, count: int) -> Element:
    crawl = first["crawl"]
    command = tag("code", f"scrapy changes {spider} --since {crawl - 1} --until {crawl}")
    title = f"Crawl {crawl} has {counted(count, 'more change')}"
    return _entry(f"{spider} {mark} {crawl}", title, first["at"], tag("p", command, " lists them all."))


def _diff(diff: str) -> Html:
    return tag("pre", diff[:_MOST_DIFF_CHARACTERS], "\n[…]" if len(diff) > _MOST_DIFF_CHARACTERS else None)


def _entry(name: str, title: str, updated: str, content: Html, change: Record | None = None) -> Element:
    entry = Element("entry")
    _describe(entry, name, title, updated)
    if change:
        SubElement(entry, "link", href=change["url"])
        SubElement(entry, "category", term=change["change"])
    SubElement(entry, "content", type="html").text = _legal(content)
    return entry


def _describe(element: Element, name: str, title: str, updated: str) -> None:
    """The same `name` gives the same id in every export, so that a reader shows nothing twice."""
    for key, text in (("id", uuid5(NAMESPACE_URL, name).urn), ("title", harmless(title)), ("updated", updated)):
        SubElement(element, key).text = _legal(text)


def _legal(text: str) -> str:
    return _NO_CHARACTERS.sub("", CONTROLS.sub(" ", text))
