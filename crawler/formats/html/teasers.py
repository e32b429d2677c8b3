"""Boxes of links to other articles, in an article's text. The author's own lists and rows of links stay."""

from collections import Counter
from functools import cache
from itertools import islice, takewhile

from turbohtml import Element, Node

from crawler.formats.html.measures import CONTACT, affordable, length, link_share, links_to_files
from crawler.text.numbers import plain_words

_BUTTON = ".btn, .button, .elementor-button, .wp-block-button__link"
_LONG_LIST = 8  # items; teasers come in fewer
_FEW_RECORDS = 3
_MOST_COMPARED = 20  # nodes
_DEEPEST_IN_RECORD = 3


def find_teasers(root: Element) -> list[Element]:
    whole = length(root)
    teasers: dict[Element, int] = {}
    has_records = cache(_has_records)
    for box in affordable(list(root.iter_elements(("div", "section", "figure", "aside", "ul")))):
        if link_share(box) > 0.6 and (size := length(box)) < whole / 3 and _may_be_teaser(box):
            around = list(takewhile(root.__ne__, box.ancestors))
            is_record = any(map(has_records, [box, *around[:_DEEPEST_IN_RECORD]]))
            teasers |= {} if is_record else {box: 0 if any(each in teasers for each in around) else size}
    is_list = sum(teasers.values()) * 2 >= whole
    return [] if is_list else _without_values([box for box, size in teasers.items() if size])


def _without_values(boxes: list[Element]) -> list[Element]:
    """A theme's links may lead nowhere. Boxes of one make with other words in such links are each entry's own."""
    idle = {box: box.attr("class") for box in boxes if not box.select_one("a[href]:not([href='#'])")}
    wordings = Counter(make for make, _ in {(make, box.text) for box, make in idle.items() if make})
    return [box for box in boxes if wordings[idle.get(box) or ""] < 2]


def _is_for_action(box: Element) -> bool:
    """Addresses to write to, or the one button by which to enrol or to join a meeting."""
    links = list(box.iter_elements("a", True))
    return all(link.matches(CONTACT) for link in links) or (len(links) == 1 and links[0].matches(_BUTTON))


def _may_be_teaser(box: Element) -> bool:
    if links_to_files(box) or box.closest("table") or _is_for_action(box):
        return False
    if box.tag != "ul" and [each.tag for each in box if isinstance(each, Element)] not in (["ul"], ["ol"]):
        return True
    is_long = len(box.find_all("li", limit=_LONG_LIST)) == _LONG_LIST
    return not (box.tag == "ul" or is_long) or box.select_one("h2, h3, h4, h5") is not None


def _has_records(box: Node) -> bool:
    """Like rows, each with words of its own beside its links, as a course has its room. Teasers have more dress."""
    if not isinstance(box, Element) or box.select_one("img, time, h2, h3, h4, h5, h6"):
        return False
    rows = [row for row in islice(box, _MOST_COMPARED) if isinstance(row, Element) and row.find("a")]
    is_even = len({(row.tag, row.attr("class")) for row in rows}) == 1
    return is_even and len(set(map(_unlinked_words, rows)) - {frozenset()}) >= _FEW_RECORDS


def _unlinked_words(row: Element) -> frozenset[str]:
    linked = " ".join([link.text for link in row.iter_elements("a")])
    return frozenset(plain_words(" ".join(row.strings))).difference(plain_words(linked))
