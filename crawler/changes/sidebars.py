"""Tells a page's own words beside or around its content from a box that the site fills at random."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from itertools import product

from crawler.changes.places import only_leads_to_pages
from crawler.changes.verdicts import is_verdict
from crawler.core.model import Content
from crawler.formats.html.frame import MOST_BY_HAND, TOO_FEW_PAGES
from crawler.formats.html.margin_record import Box, boxes_beside, boxes_of, has_beside
from crawler.formats.html.unframing import without_lines
from crawler.text.markup import link_targets, plain_text

_UNHEADED = 0
_FEWEST_PAGES = 2
_SENTENCE = 40  # characters
_MOST_LINES = 50  # of a box that can rotate
_MOST_WORDS = 200  # of a line, that are compared
_ONE_LINK = re.compile(r"[^\[]{0,10}\[([^\]]*)\]\(([^)]*)\).{0,30}")  # perhaps with a date
_COMMENTS = re.compile(r"\W*(?:\d+ )?(?:[ck]omm?ent\w*|σχόλι[οα])(?:\W{1,3}\d+)?\W*", re.IGNORECASE)
_WORD = re.compile(r"\]\([^)\s]*|\w+")  # a link's target is one


def rotation_mark(label: int, size: int) -> int:
    """How a frame names a rotating box. Its other entries are -1 or more, or verdicts.

    Boxes without a heading are told apart by nothing but the number of lines that they are filled with.
    """
    return -2 - (size if label == _UNHEADED else label)


def is_rotation_mark(entry: int) -> bool:
    return entry < TOO_FEW_PAGES and not is_verdict(entry)


@dataclass(slots=True)
class _Turnover:
    """What became of the boxes with one mark."""

    label: int
    refilled: int = 0
    at_start: bool = False
    fillings: set[int] = field(default_factory=set)
    went: set[int] = field(default_factory=set)
    came: set[int] = field(default_factory=set)

    def rotates(self, pages: int) -> bool:
        """Staff may rewrite the note on each page, or one for all pages, but not by dealing out the old notes anew."""
        is_common = self.refilled >= _FEWEST_PAGES and 2 * self.refilled > pages
        is_everywhere = self.at_start and 2 * len(self.fillings) > self.refilled
        return is_common and (is_everywhere or not self.went.isdisjoint(self.came))


def rotating_boxes(revisits: Iterable[tuple[str, str]], of_start_pages: Collection[str]) -> frozenset[int]:
    """Their marks, from the earlier and the new margins of each page that was read again."""
    found: dict[int, _Turnover] = {}
    pages: defaultdict[int, int] = defaultdict(int)
    for old, new in revisits:
        for label, before, after in _by_label(boxes_of(None, old), boxes_of(None, new)):
            pages[label] += 1
            earlier, later = ({key for box in side for key in box.keys} for side in (before, after))
            went, came = earlier - later, later - earlier
            # Some random links stay by chance, so no one size need be common.
            for mark in {rotation_mark(label, len(came)), rotation_mark(label, 0)} if went and came else ():
                box = found.setdefault(mark, _Turnover(label))
                box.refilled += 1
                box.at_start |= new in of_start_pages
                box.fillings.add(hash(frozenset(came)))
                box.went |= went
                box.came |= came
    return frozenset(mark for mark, box in found.items() if box.rotates(pages[box.label]))


def _by_label(old: list[Box], new: list[Box]) -> Iterator[tuple[int, list[Box], list[Box]]]:
    """By the first line that a box has kept. Other boxes count as one."""
    labels = {box.keys[0] for box in old} & {box.keys[0] for box in new}
    sides = defaultdict[int, tuple[list[Box], list[Box]]](lambda: ([], []))
    for side, boxes in enumerate((old, new)):
        for box in boxes:
            sides[box.keys[0] if box.keys[0] in labels else _UNHEADED][side].append(box)
    return ((label, *pair) for label, pair in sides.items())


def without_rotation(
    old: Content, new: Content, frame: Collection[int], of_start_page: str | None = None
) -> tuple[Content, Content]:
    """Without the lines that rotating boxes were filled with anew. A line that was only edited stays.

    On a site too small to show which boxes rotate, any beside the content may.
    Teachers and prerequisites are dealt out anew too, so a few words or links under a heading do not rotate if the
    margins of the start page lack that heading.
    """
    widgets = {box.keys[0] for box in boxes_of(None, of_start_page or "")}
    went, came, is_small = set[int](), set[int](), TOO_FEW_PAGES in frame
    for label, *sides in _by_label(boxes_of(old.text, old.margins), boxes_of(new.text, new.margins)):
        if is_small:
            sides = [[box for box in side if box.is_beside] for side in sides]
        before, after = ({n: line for box in side for n, line in box.lines.items()} for side in sides)
        unlike = _unlike(before, after, is_small), _unlike(after, before, is_small)
        # Where it is not plain how far the box reaches, a further line may be the page's own.
        is_bounded = label != _UNHEADED and all(box.is_beside for side in sides for box in side)
        is_refilled = rotation_mark(label, len(unlike[1])) in frame and (is_bounded or len(unlike[0]) == len(unlike[1]))
        is_headed = label != _UNHEADED and any(map(_is_headed, sides[0]))
        is_widget = of_start_page is None or label in widgets
        words = plain_text if is_headed and not is_small else str  # an address makes no sentence of a name
        has_sentence = any(len(words(line)) >= _SENTENCE for side in unlike for line in side.values())
        if (is_refilled and label != _UNHEADED and is_widget) or (has_sentence and (is_refilled or is_small)):
            went.update(unlike[0])
            came.update(unlike[1])
        # Random links stay or change places by chance, and so may the one that seems to head their box.
        if rotation_mark(label if is_headed else _UNHEADED, 0) in frame and (is_widget or not is_headed):
            earlier, later = _redealt_links(before, after)
            went.update(earlier)
            came.update(later)
    return replace(old, text=without_lines(old.text, went)), replace(new, text=without_lines(new.text, came))


def without_new_posts(old: Content, new: Content, newer: Callable[[str], str | None]) -> tuple[Content, Content]:
    """Without the boxes of links that a new post has joined. `newer` gives a URL's margins, if it is new since `old`.

    A template's list of other posts stands on that post too. A new form has no box of related forms.
    A new post pushes another out of a short list; an editor makes it longer.
    """
    went, came = set[int](), set[int]()
    for label, before, after in _by_label(boxes_of(old.text, old.margins), boxes_of(new.text, new.margins)):
        known = {url for box in before for url in _targets(box)}
        joined = [
            box for box in after for url in _targets(box) - known if (margins := newer(url)) and _has_box(margins, box)
        ]
        has_grown = any(map(_is_headed, joined)) and len(known) < len({url for box in after for url in _targets(box)})
        if joined and not (has_grown and len(known) <= MOST_BY_HAND):
            gone = [box for box in before if all(box.keys != each.keys for each in after)]
            went.update(n for box in gone if label != _UNHEADED or _is_loose(box) for n in _leading_lines(box))
            came.update(n for box in joined for n in _leading_lines(box))
    return replace(old, text=without_lines(old.text, went)), replace(new, text=without_lines(new.text, came))


def without_comment_counts(page: Content) -> Content:
    """Those beside or around the content."""
    lines = (pair for box in boxes_of(page.text, page.margins) for pair in box.lines.items())
    counts = {n for n, line in lines if any(map(str.isdigit, line)) and _COMMENTS.fullmatch(plain_text(line).strip())}
    return replace(page, text=without_lines(page.text, counts))


def without_leads(content: Content) -> Content:
    """Without the links and teasers beside its text, which a new post changes on many pages at once."""
    leads = {number for box in boxes_beside(content.text, content.margins) for number in _leading_lines(box)}
    return replace(content, text=without_lines(content.text, leads)) if leads else content


def _targets(box: Box) -> set[str]:
    return {url for line in box.lines.values() for url in link_targets(line)}


def _is_headed(box: Box) -> bool:
    return "](" not in next(iter(box.lines.values()))


def _is_loose(box: Box) -> bool:
    return box.is_beside and not _is_headed(box)


def _has_box(margins: str, box: Box) -> bool:
    if _is_headed(box):
        return any(each.keys[0] == box.keys[0] for each in boxes_of(None, margins))
    return _is_loose(box) and has_beside(margins)


def _leading_lines(box: Box) -> list[int]:
    """Its heading and its links to pages, or all of a teaser. A sentence may have a link too, and is none of them."""
    lines = list(box.lines.items())
    if lines[0][1].startswith("#") and not _is_headed(box):
        return list(box.lines)
    links = _links_to_pages(box.lines)
    return [lines[0][0], *links] if links and _is_headed(box) else links


def _links_to_pages(lines: dict[int, str]) -> list[int]:
    return [n for n, line in lines.items() if only_leads_to_pages(line)]


def _redealt_links(before: dict[int, str], after: dict[int, str]) -> tuple[list[int], list[int]]:
    """None if their number differs, or the same words lead elsewhere."""
    went, came = _links_to_pages(before), _links_to_pages(after)
    links = {before[number].strip() for number in went} | {after[number].strip() for number in came}
    return (went, came) if len(went) == len(came) and len(set(map(plain_text, links))) == len(links) else ([], [])


def _unlike(lines: dict[int, str], others: dict[int, str], is_small: bool) -> dict[int, str]:
    """Those that are neither among the others nor an edit of one."""
    own, rivals = set(lines.values()) - set(others.values()), set(others.values()) - set(lines.values())
    if max(len(own), len(rivals)) > _MOST_LINES:
        return {}
    pairs = (pair for pair in product(own, rivals) if is_small or not _are_other_links(*pair))
    edits = {line for line, rival in pairs if _is_edit(line, rival)}
    return {number: line for number, line in lines.items() if line in own - edits}


def _are_other_links(line: str, other: str) -> bool:
    """The titles of a site's posts may well share most words."""
    one, two = _ONE_LINK.fullmatch(line), _ONE_LINK.fullmatch(other)
    return bool(one and two and one[1] != two[1] and one[2] != two[2])


def _is_edit(line: str, other: str) -> bool:
    """Half of the words have stayed, in their order."""
    words, others = (_WORD.findall(each)[:_MOST_WORDS] for each in (line, other))
    matcher = SequenceMatcher(None, words, others, autojunk=False)
    return matcher.quick_ratio() >= 0.5 and matcher.ratio() >= 0.5


def heading_of(box: Box) -> str:
    first = next(iter(box.lines.values()))
    return first if first.startswith("#") else ""
