"""Finds the random quotation that makes a calendar's empty months differ, by reading some of them twice."""

import re
from dataclasses import dataclass, field, replace

from crawler.core.model import Content
from crawler.core.recent import Recent
from crawler.text.markup import without_links
from crawler.text.numbers import wording

_YEAR = re.compile(r"[12]\d{3}")
_CHECKS = 3  # in vain, before a family is taken to have none
_MOST_LINES = 3  # in which a page may differ from its sibling
_LONGEST_PAGE = 5000  # characters


@dataclass(slots=True)
class _Dated:
    """The pages of a family that have one title, but for its date."""

    last: set[str] = field(default_factory=set)  # the wordings of one's lines
    checks: int = 0
    rotates: bool = False

    def may_rotate(self, wordings: set[str], *, was_barren: bool) -> bool:
        """Call it for each page in turn."""
        is_odd = 0 < len(wordings - self.last) <= _MOST_LINES if self.last else was_barren
        self.last = wordings
        return self.rotates or (is_odd and self.checks < _CHECKS)


class Rotation:
    def __init__(self) -> None:
        self._groups = Recent[tuple[int, str], _Dated](200)
        self._rotating = Recent[int, bool](10_000)  # wordings, by family
        self._first_readings = Recent[str, set[str]](100)

    def steady(self, content: Content, family: int, *, was_barren: bool) -> Content | None:
        """The page without such lines. None if it must be read once more."""
        if len(content.text) > _LONGEST_PAGE or not _YEAR.search(content.title):
            return content
        if (group := self._groups.get(key := (family, wording(content.title)))) is None:
            self._groups.put(key, group := _Dated())
            if not was_barren:  # most such titles stand alone
                return content
        wordings = {line: wording(without_links(line)) for line in content.text.splitlines()}
        own = set(wordings.values())
        if (first := self._first_readings.get(content.url)) is not None:
            self._note_difference(group, family, first ^ own)
        moving = {each for each in own if self._rotating.get(hash((family, each)))}
        if group.may_rotate(own, was_barren=was_barren) and first is None and not moving:
            self._first_readings.put(content.url, own)
            return None
        lines = (line for line in content.text.splitlines() if wordings[line] not in moving)
        return replace(content, text="\n".join(lines))

    def _note_difference(self, group: _Dated, family: int, wordings: set[str]) -> None:
        group.checks += 1
        if 0 < len(wordings) <= 2 * _MOST_LINES:
            group.rotates = True
            for each in wordings:
                self._rotating.put(hash((family, each)), True)
