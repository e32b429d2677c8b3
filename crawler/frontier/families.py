"""The groups that a URL belongs to, by its spelling alone."""

import re
from functools import lru_cache
from urllib.parse import unquote

from crawler.core.model import digest
from crawler.core.urls import origin_of, path_of
from crawler.text.calendar import DATE_NAMES
from crawler.text.numbers import wording

_WORD = re.compile(r"\w+")


@lru_cache(maxsize=1024)
def _segment_wording(segment: str) -> str:
    """Most names have no number and no date, which is much sooner seen than where they are."""
    words = _WORD.findall(segment)
    return segment if "".join(words).isalpha() and DATE_NAMES.isdisjoint(words) else wording(segment)


@lru_cache(maxsize=256)  # a page's is asked for several times
def family_of(url: str) -> int:
    """The same for URLs that differ only in numbers, dates, case and their query."""
    path, mark, _ = path_of(url).partition("?")
    return digest(origin_of(url) + "/".join(map(_segment_wording, unquote(path).lower().split("/"))) + mark)


def row_of(url: str) -> int:
    """The same for URLs of a family whose queries, too, differ only in numbers and dates."""
    return digest(wording(unquote(url.partition("?")[2])), family_of(url)) if "?" in url else family_of(url) ^ 1


@lru_cache(maxsize=256)
def area_of(url: str) -> int:
    """The same for all URLs under one top directory."""
    return digest(folders_of(url)[:2][-1], 1)


def subtree_of(folder: str) -> int:
    return digest(folder, 2)


def groups_of(url: str) -> list[int]:
    """Its row, its family, its area, and each folder above its own."""
    return [row_of(url), family_of(url), area_of(url), *map(subtree_of, folders_of(url)[:-1])]


def folders_of(url: str) -> list[str]:
    """From the site's root down to the folder that holds the URL."""
    path = url.partition("?")[0]
    folders, end = [], path.find("/", len("https://"))
    while end > 0:
        folders.append(path[:end])
        end = path.find("/", end + 1)
    return folders
