"""The file that a viewer is handed in its query or fragment."""

import re
from urllib.parse import unquote

from crawler.core.urls import normalize
from crawler.formats.html.measures import FILE_EXTENSIONS

_FILE = rf"([^&=]{{1,2000}}\.(?:{FILE_EXTENSIONS})(?:(?:%3F|\?)[^&]*)?)(?:[&#]|$)"
_FILE_IN_QUERY = re.compile(rf"[?&]\w+={_FILE}", re.IGNORECASE)
_FILE_IN_FRAGMENT = re.compile(rf"(?:^|[&=]){_FILE}", re.IGNORECASE)
# A download script's address has no extension to be known by, so the parameter must say what it is.
_NAMED_VALUE = re.compile(r"(?:^|[?&])(?:file|pdf|doc|document|src|url)(?:_?url)?=([^&#]{1,2000})", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:https?:/|\.\.?)?/.|[\w/-]+\.(?:php|as[hp]x?|jsp|cgi)\?", re.IGNORECASE)
_VIEWER = re.compile(r"view|pdf\.?js|embed", re.IGNORECASE)
_ONLY_A_VIEWER = re.compile(r"viewer|gview|pdf|embed", re.IGNORECASE)  # view.php?file=/a may be the download itself


def file_in_query(url: str) -> str | None:
    named = _FILE_IN_QUERY.search(url)
    if named and (_VIEWER.search(url, 0, named.start()) or "/" in unquote(named[1])[:8]):
        return normalize(unquote(named[1]), url)
    return _served_file(url, url)


def file_in_fragment(href: str, viewer: str, tag: str) -> str | None:
    """A viewer's script reads it, and so it is relative to the viewer. In a plain link it may be an anchor's name."""
    fragment = href.partition("#")[2]
    if tag == "a" and "/" not in unquote(fragment):
        return None
    if named := _FILE_IN_FRAGMENT.search(fragment):
        return normalize(unquote(named[1]), viewer)
    return _served_file(f"file={fragment}" if fragment.startswith("../") else fragment, viewer)


def _served_file(parameters: str, viewer: str) -> str | None:
    found = _NAMED_VALUE.search(parameters)
    if found and _ONLY_A_VIEWER.search(viewer.partition("=")[0], viewer.index("/", 8)):
        return normalize(address, viewer) if _ADDRESS.match(address := unquote(found[1])) else None
    return None
