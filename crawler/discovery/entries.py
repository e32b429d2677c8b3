"""What any of a site's lists says, whatever its format."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class Coverage(Enum):
    """What it means that a list names a URL, or stops naming it."""

    PUBLISHED = auto()  # all that is published, as in a sitemap
    LIBRARY = auto()  # all files that were uploaded, published or not
    RECENT = auto()  # only the latest news, as in a feed


class Entry(NamedTuple):
    url: str
    modified: float | None = None
    published: float | None = None
    size: int | None = None  # of a file, in bytes
    if_known: bool = False  # news about a URL, but no reason to take it


@dataclass(slots=True)
class Sitemap:
    pages: list[Entry] = field(default_factory=list)
    sitemaps: list[Entry] = field(default_factory=list)
    coverage: Coverage = Coverage.PUBLISHED
    older: str | None = None  # where recent news goes on

    def reaches_back_to(self, time: float) -> bool:
        """Whether recent news shows all that has happened since then, as far as its dates tell."""
        dates = [date for entry in self.pages if (date := entry.modified or entry.published)]
        return not dates or min(dates) < time
