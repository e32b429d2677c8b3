"""Cuts endless URL spaces by what they yield.

URLs that differ only in numbers and query values are a family. A page is barren if it has no line
and leads to no document that its family had not shown already, or if it repeats a page above it.
A URL that only barren pages link to is suspect, and only suspects are ever cut.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from urllib.parse import unquote

from crawler.core.fingerprints import LINK_TARGET
from crawler.core.model import Content, digest, url_id
from crawler.core.recent import Recent

PATIENCE = 24  # barren pages in a row
_REMEMBERED_LINES = 400
_GENERATED = re.compile(r"(?<![^\W_])[^\W\d_]*+\d[^\W_]*+")


class Yield(IntEnum):
    TEXT = 0
    NOTHING = 1
    LINKS = 2


@dataclass(slots=True)
class _Family:
    barren_run: int = 0
    shown: set[int] = field(default_factory=set)


def family_of(url: str) -> int:
    path, mark, query = url.partition("?")
    root = path.index("/", len("https://"))
    return digest(path[:root] + _GENERATED.sub("#", unquote(path[root:])) + mark + query.partition("=")[0][:40])


class Traps:
    def __init__(self, with_new_text: Callable[[list[int]], list[int]]) -> None:
        """`with_new_text` picks, from URL ids, those whose page had text of its own."""
        self._with_new_text = with_new_text
        self._families = Recent[int, _Family](1000)
        self._shapes_by_folder = Recent[int, bool](10_000)
        self._endless_folders: set[str] = set()

    def judge(self, content: Content, family: int, earlier: Yield | None) -> Yield:
        """An unchanged page keeps its `earlier` verdict, so that a later crawl cuts at the same place."""
        record = self._family(family)
        verdict = self._yield_of(content, record)
        verdict = verdict if earlier is None else earlier
        record.barren_run = record.barren_run + 1 if verdict == Yield.NOTHING else 0
        return verdict

    def credit(self, family: int) -> None:
        """A page of this family looked barren, and led to something new after all."""
        self._family(family).barren_run = 0

    def note_dead_end(self, url: str) -> None:
        self._family(family_of(url)).barren_run += 1

    def is_endless(self, url: str) -> bool:
        record = self._families.get(family_of(url))
        if record and record.barren_run >= PATIENCE:
            return True
        return not self._endless_folders.isdisjoint(_folders(url)[:-1])

    def _family(self, family: int) -> _Family:
        if (record := self._families.get(family)) is None:
            self._families.put(family, record := _Family())
        return record

    def _yield_of(self, content: Content, family: _Family) -> Yield:
        *above, own = _folders(content.url)
        copies = [folder for folder in above if self._shapes_by_folder.get(digest(folder, content.shape))]
        self._shapes_by_folder.put(digest(own, content.shape), True)
        if copies:
            self._endless_folders.update(copies[1:])  # one copy is an index that moved; two are a growing path
            return Yield.NOTHING
        if not family.shown:
            family.shown.add(content.shape)  # most families never get a second page, so lines wait until then
            return Yield.TEXT
        if content.shape not in family.shown:
            lines = set(map(hash, content.outline.split(b"\n", _REMEMBERED_LINES)))
            if self._shows_more(family, lines):
                return Yield.TEXT
        targets = [url_id(target.decode()) for target in LINK_TARGET.findall(content.text.encode())]
        unshown = [target for target in targets if target not in family.shown]
        if unshown and self._shows_more(family, set(self._with_new_text(unshown))):
            return Yield.LINKS
        return Yield.NOTHING

    @staticmethod
    def _shows_more(family: _Family, marks: set[int]) -> bool:
        if marks <= family.shown:
            return False
        if len(family.shown) > _REMEMBERED_LINES:
            family.shown.clear()
        family.shown |= marks
        return True


def _folders(url: str) -> list[str]:
    """From the site's root down to the folder that holds the URL."""
    path = url.partition("?")[0]
    folders, end = [], path.find("/", len("https://"))
    while end > 0:
        folders.append(path[:end])
        end = path.find("/", end + 1)
    return folders
