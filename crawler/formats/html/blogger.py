"""Blogger's home, archives and labels, which repeat whole posts."""

import re

from turbohtml import Element

from crawler.core.urls import path_of
from crawler.formats.html.metadata import Metadata

_ARCHIVE = re.compile(r"/(?:\d{4}/(?:\d\d/)?|\d{4}_\d\d_\d\d_archive\.html|search(?:/.*)?)")
_POST = re.compile(r"/\d{4}/\d\d/[^/]+\.html")


def wordpress_classes(body: Element, metadata: Metadata, url: str) -> list[str]:
    """Those that such a list would have there. An old blog may have no pages for its posts, and then it is no list."""
    if metadata.values.get("generator", "").lower() != "blogger":
        return []
    path = path_of(url).partition("?")[0]
    if path != "/" and not _ARCHIVE.fullmatch(path):
        return []
    if not any(_POST.search(link.attr("href") or "") for link in body.select(".blog-posts a[href]")):
        return []
    return ["home", "blog"] if path == "/" else ["archive", "date"]
