"""Sitemaps in every form of sitemaps.org, which includes RSS and Atom feeds.

They are scanned, not parsed as XML: a fault then costs one entry, and no entity is ever expanded.
"""

import re
from collections.abc import Iterator
from html import escape, unescape

from w3lib.encoding import html_to_unicode

from crawler.core.urls import normalize
from crawler.discovery.entries import Coverage, Entry, Sitemap
from crawler.formats.errors import Unreadable
from crawler.net.compression import GZIP_MAGIC, Damaged, unpack
from crawler.text.dates import parse_date

MAX_BYTES = 64 * 2**20  # sitemaps.org allows 50 MiB
MAX_ENTRIES = 250_000  # and 50,000 entries

_ROOT = re.compile(r"<([\w.-]{1,40}:)?(urlset|sitemapindex|rss|feed|RDF)[\s>/]|<(?i:html|body)[\s>]")
_COMMENT_OR_CDATA = re.compile(r"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
# A bare ampersand stays, so that `&copy=1` in a query is no ©.
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_ATTRIBUTE = re.compile(r"""\s(href|url|rel|type|xml:base)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_LINK = re.compile(r"<(?:\w+:)?link(\s[^<>]*)>")
# What an entry quotes, and the feed that it came from, may have links and dates of their own.
_INNER_PART = re.compile(
    r"<((?:atom:)?(?:source|content|summary)|description|content:encoded)(?:\s[^<>]*)?(?<!/)>"
    r".*?(?:</\1>|(?=</?(?:item|entry)[\s>])|\Z)",
    re.DOTALL,
)
_MADE_BY_WORDPRESS = re.compile(r"<generator[^<]{0,100}wordpress\.org")
_FEED_PAGE = re.compile(r"[?&]paged=(\d{1,9})$")
_LONGEST_HEAD = 20_000  # of a feed, before its first entry
_URL_LINE = re.compile(r"^[ \t]*(https?://[^\n<>]+)$", re.MULTILINE | re.IGNORECASE)
_RECORDS = {"urlset": "url", "sitemapindex": "sitemap", "rss": "item", "RDF": "item", "feed": "entry"}
_IN_FEEDS = ("item", "entry")
_FIELDS = {
    "loc": "url",
    "link": "url",
    "guid": "permalink",
    "enclosure": "file",
    "lastmod": "modified",
    "updated": "modified",
    "atom:updated": "modified",
    "published": "published",
    "pubdate": "published",
    "dc:date": "published",
    "news:publication_date": "published",
}


def read_sitemap(body: bytes, url: str) -> Sitemap | None:
    """The entries, with normalized URLs, or None if the body is no sitemap."""
    body = _unzip(_unzip(body))
    if len(body) > MAX_BYTES:
        raise Unreadable(f"the sitemap is larger than {MAX_BYTES // 2**20} MiB")
    text = html_to_unicode(None, body)[1]
    markup = _COMMENT_OR_CDATA.sub(lambda found: escape(found[1] or ""), text)
    root = _ROOT.search(markup)
    if root and root[2]:
        prefix = "" if root[2] == "RDF" else root[1] or ""
        kind, body_of_root = _RECORDS[root[2]], markup[root.end() :]
        records = _records(_INNER_PART.sub("", body_of_root) if kind in _IN_FEEDS else body_of_root, prefix, kind)
    elif not root and _URL_LINE.search(text, 0, 4096) and "<" not in text[:4096]:
        records = (("url", {"url": line[1]}) for line in _URL_LINE.finditer(text.replace("\r", "\n")))
    else:
        return None
    sitemap, base = Sitemap(), url
    if root and _RECORDS[root[2]] in _IN_FEEDS:
        head = re.split(r"<(?:\w+:)?(?:item|entry)[\s>]", markup[root.start() : root.start() + _LONGEST_HEAD])[0]
        base = _based(_attributes(head.partition(">")[0]).get("xml:base"), url)
        sitemap.coverage, sitemap.older = Coverage.RECENT, _older_entries(head, url, base)
    _add_entries(sitemap, records, base)
    if sitemap.coverage is Coverage.PUBLISHED and "hreflang" in markup:
        _add_translations(sitemap, markup, base)
    return sitemap


def _add_entries(sitemap: Sitemap, records: Iterator[tuple[str, dict[str, str]]], base: str) -> None:
    for count, (kind, fields) in enumerate(records):
        if count == MAX_ENTRIES:
            raise Unreadable(f"the sitemap has more than {MAX_ENTRIES} entries")
        if entry := _entry(fields, base):
            (sitemap.sitemaps if kind == "sitemap" else sitemap.pages).append(entry)


def _add_translations(sitemap: Sitemap, markup: str, base: str) -> None:
    """They need no entry of their own. That of another language does not tell their date."""
    links = (_attributes(found[1]) for found in _LINK.finditer(markup) if "hreflang" in found[1])
    hrefs = dict.fromkeys(link["href"] for link in links if link.get("href"))
    listed = {entry.url for entry in sitemap.pages}
    urls = dict.fromkeys(normalize(href, base) for href in hrefs)
    sitemap.pages += [Entry(url) for url in urls if url and url not in listed]


def _entry(fields: dict[str, str], base: str) -> Entry | None:
    location = fields.get("url") or fields.get("permalink") or fields.get("file")
    target = location and normalize(location, _based(fields.get("link base"), _based(fields.get("base"), base)))
    return Entry(target, parse_date(fields.get("modified")), parse_date(fields.get("published"))) if target else None


def _based(xml_base: str | None, outer: str) -> str:
    return (xml_base and normalize(xml_base, outer)) or outer


def _older_entries(head: str, url: str, base: str) -> str | None:
    """The next page of a feed, as RFC 5005 or WordPress has it."""
    for link in map(_attributes, _LINK.findall(head)):
        if link.get("rel") == "next" and link.get("href"):
            return normalize(link["href"], base)
    if not _MADE_BY_WORDPRESS.search(head):
        return None
    first, number = (url[: found.start()], int(found[1])) if (found := _FEED_PAGE.search(url)) else (url, 1)
    return f"{first}{'&' if '?' in first else '?'}paged={number + 1}"


def _unzip(body: bytes) -> bytes:
    """Stops one byte past the limit. A cut stream gives what it holds."""
    if not body.startswith(GZIP_MAGIC):
        return body
    try:
        return unpack(body, b"gzip", MAX_BYTES).data
    except Damaged as error:
        raise Unreadable("the sitemap's gzip stream is damaged") from error


def _records(markup: str, prefix: str, kind: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The kind and the fields of each record. A record also ends where the next one begins."""
    in_feed = kind in _IN_FEEDS
    openers = (kind,) if in_feed else ("url", "sitemap")
    names = "|".join((*openers, *_FIELDS))
    tags = re.compile(rf"<(/?)(?:{re.escape(prefix)})?({names})(\s[^<>]*)?>([^<]*)(<?)", re.IGNORECASE)
    fields: dict[str, str] = {}
    inside, start = False, 0
    while tag := tags.search(markup, start):
        closing, name, attributes, value, ended = tag.groups("")
        start, name = tag.start(5), name.lower()
        if name in openers:
            if fields:
                yield kind, fields
            fields, inside = {}, not closing
            kind = name
            if inside and "xml:base" in attributes:
                fields["base"] = _attributes(attributes).get("xml:base", "")
        elif not closing and ended and (inside or not in_feed):  # a feed's own link is no entry
            if name == "loc" and "url" in fields:
                yield kind, fields
                fields = {}
            _add_field(fields, name, attributes, value)
    if fields:
        yield kind, fields


def _add_field(fields: dict[str, str], name: str, attributes: str, text: str) -> None:
    named = _attributes(attributes) if attributes else {}
    if name == "enclosure" or (name == "link" and _leads_to_a_file(named)):
        fields.setdefault(_FIELDS["enclosure"], named.get("url") or named.get("href", ""))
    elif value := _value(name, attributes, named, text):
        if name == "link" and "url" not in fields and "xml:base" in named:
            fields["link base"] = named["xml:base"]
        fields.setdefault(_FIELDS[name], value)


def _leads_to_a_file(link: dict[str, str]) -> bool:
    relation = link.get("rel", "alternate")
    return relation == "enclosure" or (relation == "alternate" and "html" not in (link.get("type") or "html"))


def _value(name: str, attributes: str, named: dict[str, str], text: str) -> str:
    if name == "link" and "href" in attributes:
        return named.get("href", "") if named.get("rel", "alternate") == "alternate" else ""
    return "" if name == "guid" and ("false" in attributes or "://" not in text) else _unescaped(text)


def _attributes(tag: str) -> dict[str, str]:
    return {key: _unescaped(double or single) for key, double, single in _ATTRIBUTE.findall(tag)}


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text).strip()
