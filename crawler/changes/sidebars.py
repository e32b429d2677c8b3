"""Tells a page's own prose beside its content from a box that the site fills at random."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from crawler.core.model import Content
from crawler.formats.html.frame import Box, boxes_beside, keys_beside, without_lines
from crawler.text.lines import shares_most_words

_UNHEADED = 0
_FEWEST_PAGES = 2
_SENTENCE = 40  # characters
_MOST_LINES = 50  # of a box that can rotate


def rotation_mark(label: int) -> int:
    """How a frame names a rotating box. Its other entries are -1 or more."""
    return -2 - label


def is_rotation_mark(entry: int) -> bool:
    return entry <= rotation_mark(_UNHEADED)


@dataclass(slots=True)
class _Turnover:
    """What became of the boxes with one heading."""

    pages: int = 0
    refilled: int = 0
    at_start: bool = False
    went: set[int] = field(default_factory=set)
    came: set[int] = field(default_factory=set)

    @property
    def rotates(self) -> bool:
        """Staff may rewrite the note on each of their pages, but not by dealing out the old notes anew."""
        is_common = self.refilled >= _FEWEST_PAGES and 2 * self.refilled > self.pages
        return is_common and (self.at_start or not self.went.isdisjoint(self.came))


def rotating_boxes(revisits: Iterable[tuple[str, str]], of_start_pages: Collection[str]) -> frozenset[int]:
    """Their marks, from the earlier and the new margins of each page that was read again."""
    found: defaultdict[int, _Turnover] = defaultdict(_Turnover)
    for old, new in revisits:
        for label, went, came in _differences(keys_beside(old), keys_beside(new)):
            box = found[label]
            box.pages += 1
            if went and came:
                box.refilled += 1
                box.at_start |= new in of_start_pages
                box.went |= went
                box.came |= came
    return frozenset(rotation_mark(label) for label, box in found.items() if box.rotates)


def _differences(old: list[list[int]], new: list[list[int]]) -> Iterator[tuple[int, set[int], set[int]]]:
    """By the first line that a box has kept, the lines that went and came. Other boxes count as one."""
    labels = {keys[0] for keys in old} & {keys[0] for keys in new}
    before, after = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
    for boxes, lines in ((old, before), (new, after)):
        for keys in boxes:
            lines[keys[0] if keys[0] in labels else _UNHEADED].update(keys)
    return ((label, before[label] - after[label], after[label] - before[label]) for label in {*before, *after})


def without_rotation(old: Content, new: Content, rotates: Callable[[int], bool]) -> tuple[Content, Content]:
    """Without the lines that such boxes were filled with anew. A line that was only edited stays."""
    sides = boxes_beside(old.text, old.margins), boxes_beside(new.text, new.margins)
    labels = {box.label for box in sides[0]} & {box.label for box in sides[1]}
    lines = [defaultdict[int, dict[int, str]](dict) for _ in sides]
    for boxes, by_label in zip(sides, lines, strict=True):
        for box in boxes:
            by_label[box.label if box.label in labels else _UNHEADED].update(box.lines)
    went, came = set[int](), set[int]()
    for label in filter(rotates, {*lines[0], *lines[1]}):
        before, after = lines[0][label], lines[1][label]
        unlike = _unlike(before, after), _unlike(after, before)
        if any(len(line) >= _SENTENCE for side in unlike for line in side.values()):
            went.update(unlike[0])
            came.update(unlike[1])
    return replace(old, text=without_lines(old.text, went)), replace(new, text=without_lines(new.text, came))


def _unlike(lines: dict[int, str], others: dict[int, str]) -> dict[int, str]:
    """Those that are neither among the others nor an edit of one."""
    own, rivals = set(lines.values()) - set(others.values()), set(others.values()) - set(lines.values())
    if max(len(own), len(rivals)) > _MOST_LINES:
        return {}
    return {n: line for n, line in lines.items() if line in own and not any(shares_most_words(line, r) for r in rivals)}


def heading_of(box: Box) -> str:
    first = next(iter(box.lines.values()))
    return first if first.startswith("#") else ""
