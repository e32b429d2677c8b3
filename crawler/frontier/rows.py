"""Rows of URLs that differ only in numbers, such as a calendar's months or a pager's pages.

A row shares its family with other rows, as months do with days and a pager with filters, and may run both ways.
Once it has led to documents, what the others or its other side waste must not make it wait.
"""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from crawler.core.model import digest
from crawler.core.recent import Recent
from crawler.core.urls import path_of
from crawler.frontier.families import row_of

_TO_BE_PROVEN = 3  # fruitful pages; the first of an empty calendar has new words, and the next links to it
_NUMBER = re.compile(r"\d{1,18}")


@dataclass(slots=True)
class _Row:
    middle: str  # its first fruitful page
    fruitful: set[int] = field(default_factory=set)


class Rows:
    def __init__(self) -> None:
        self._rows = Recent[int, _Row](2000)
        self._listed = Recent[str, bool](10_000)

    def note_listed(self, url: str) -> None:
        """It was reached from outside its family, as a month is once more from each of its days."""
        self._listed.put(url, True)

    def note_fruitful(self, url: str) -> None:
        if not _NUMBER.search(url, url.index("/", len("https://"))):  # it stands alone
            return
        if (row := self._rows.get(key := row_of(url))) is None:
            self._rows.put(key, row := _Row(url))
        if len(row.fruitful) < _TO_BE_PROVEN:
            row.fruitful.add(hash(url))

    def proven_side(self, url: str) -> int | None:
        """A number for the way into the row that led to the URL: up, down or from outside. None for an unproven row."""
        row = self._rows.get(key := row_of(url))
        if row is None or len(row.fruitful) < _TO_BE_PROVEN:
            return None
        return digest(f"{key} {'listed' if self._listed.get(url) else _place(url) > _place(row.middle)}")


def _place(url: str) -> list[int]:
    """The largest number first, since a year may stand after its month."""
    return sorted(map(int, _NUMBER.findall(unquote(path_of(url)))), reverse=True)
