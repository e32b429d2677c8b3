"""When one directory of a name may be taken for a copy of another name's."""

import re
from collections import Counter
from dataclasses import astuple, dataclass, field
from typing import Self

from crawler.store.mirrors import SAMPLES, SectionRow
from crawler.text.numbers import wording

_FIRST_SPOT_CHECK = 32
_SIZEABLE = 4  # a numbered folder or a kind of query with so many pages gets a sample of its own
_PAGES_TO_MATCH = 8  # after so many, a directory without an original is compared only now and then
_NUMBERED = re.compile(r"(?<=/)\d+(?=/)")


def directory_of(path: str) -> str:
    """`/a/b/` is a page of `/a/`. Below the top, numbered folders such as months count as one."""
    top, slash, rest = _folder_of(path)[1:].partition("/")
    return f"/{top}" + _NUMBERED.sub("#", slash + rest)


def _folder_of(path: str) -> str:
    page = path.partition("?")[0].removesuffix("index.html").rstrip("/")
    return page[: page.rfind("/") + 1] or "/"


@dataclass(slots=True)
class Section(SectionRow):
    """The evidence about one directory of one name, with the part of it that is not stored."""

    is_in_batch: bool = False
    only_redirects: bool = False
    unmatched: list[int] = field(default_factory=list)  # URL ids of the first pages, which had no twin
    _agreed: set[int] = field(default_factory=set)
    _etags: set[str] = field(default_factory=set)
    _fetched: int = 0
    _dropped: int = 0
    _dropped_in: Counter[str] = field(default_factory=Counter)
    _next_spot_check: int = _FIRST_SPOT_CHECK

    @classmethod
    def from_row(cls, row: SectionRow) -> Self:
        return cls(*astuple(row))

    @property
    def etags_tell_pages_apart(self) -> bool:
        """Some servers give every page one ETag, that of the whole site's version."""
        return self.trusted and len(self._etags) >= SAMPLES

    def note_etag(self, etag: str | None) -> None:
        """That of a twin which agreed."""
        if etag and len(self._etags) < SAMPLES:
            self._etags.add(etag)

    def renew(self, sweep: int) -> None:
        """Each crawl gathers its own evidence; the old original stays as the first candidate."""
        if self.sweep != sweep:
            self.sweep, self.matches, self.differs = sweep, 0, set()

    def wants_sample(self) -> bool:
        """Call once for each page that was fetched."""
        self._fetched += 1
        return self.mirrors is not None or self._fetched <= _PAGES_TO_MATCH or not self._fetched % _FIRST_SPOT_CHECK

    def note_unmatched(self, url_id: int) -> None:
        if len(self.unmatched) < _PAGES_TO_MATCH:
            self.unmatched.append(url_id)

    def agree(self, original: int, page: int, *, redirect: bool = False) -> None:
        self.only_redirects = redirect and (self.only_redirects or not self.matches)
        self.mirrors = original
        if page not in self._agreed:  # a site that shows one page at every path proves nothing
            self._agreed.add(page)
            self.matches += 1

    def disagree(self, name: int) -> None:
        self.differs.add(name)
        if self.mirrors == name:
            self.mirrors, self.matches, self._agreed = None, 0, set()

    def spot_check_is_due(self, path: str) -> bool:
        """Call once for each request that could be dropped. Ever rarer samples catch a partly different directory."""
        # Scripts have their directories in the query.
        part = wording(path) if "?" in path else _folder_of(path)
        if part != self.directory:
            self._dropped_in[part] += 1
            if self._dropped_in[part] == _SIZEABLE:
                return True
        self._dropped += 1
        if self._dropped < self._next_spot_check:
            return False
        self._next_spot_check *= 4
        return True
