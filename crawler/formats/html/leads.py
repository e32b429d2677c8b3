"""Finds the boxes outside a page's running text that only lead to other pages. The site tells which list its posts."""

import re
from collections.abc import Iterator
from itertools import takewhile

from turbohtml import Axis, Element, Node, Text

from crawler.formats.html.boxes import is_label
from crawler.formats.html.chrome import TEXT_BODY
from crawler.formats.html.margin_record import Doubt, Leads
from crawler.formats.html.measures import is_longer, length, unlinked_length
from crawler.formats.html.wayfinding import Wayfinding
from crawler.text.numbers import plain_words
from crawler.text.titles import gist

_BOXES = frozenset({"div", "section", "aside", "article", "main", "header", "footer", "center", "form"})
_BLOCKS = _BOXES | {"ul", "ol", "p", "table"}
_LINE = "p, li, div, td, dd, section, aside, article, h2, h3, h4, h5, h6"
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_FACT = re.compile(r"\d|: .")
_FIRST_NAME = re.compile(r"[^\s\d]*")
_SENTENCE = 40  # characters
_LONGEST_LABEL = 100
_LONGEST_SUMMARY = 500
_LONGEST_BOX = 10_000
_DEEPEST = 12
_MOST_LINKS = 40
_MOST_VISITS = 200  # elements of one page

Doubts = list[tuple[list[Node], Doubt]]
_Found = tuple[list[Node], Leads]  # siblings, and what they are


class LeadFinder:
    """It gathers them in `found`, and gives the doubts that make a block of each."""

    def __init__(self, ways: Wayfinding, headline: Element | None) -> None:
        self._ways, self._headed = ways, set(headline.ancestors) if headline else set()
        self._visits = 0
        self.found: list[Leads] = []

    def after_text(self, root: Element, doubts: Doubts) -> Doubts:
        """In what follows the first sentence of `root`. Each stays as doubtful as what holds it."""
        runs: list[list[Node]] = []
        inner = None if root.closest(TEXT_BODY) else _first_sentence(root)
        while inner and inner != root and isinstance(parent := inner.parent, Element):
            if not parent.closest(TEXT_BODY):
                runs += self._noted(self._among(parent, list(inner.next_siblings)))
            inner = parent
        kinds = {node: doubt for run, doubt in doubts for node in run}
        return [
            (run, next((kinds[each] for each in (run[-1], *run[-1].ancestors) if each in kinds), Doubt.LEADS))
            for run in runs
        ]

    def within(self, box: Element, doubt: Doubt) -> Doubts:
        """In a block that stood outside the content, or the whole of it."""
        if leads := _leads_of([box], self._ways):
            self.found.append(leads)
            return []
        return [(run, doubt) for run in self._noted(self._among(box, list(box)))]

    def _noted(self, boxes: Iterator[_Found]) -> Iterator[list[Node]]:
        for run, leads in boxes:
            self.found.append(leads)
            yield run

    def _among(self, parent: Element, nodes: list[Node], depth: int = _DEEPEST) -> Iterator[_Found]:
        """A container of paragraphs is the author's. With the headline in it, the template may add boxes at its end."""
        elements = [node for node in nodes if isinstance(node, Element) and any(node.stripped_strings)]
        if is_flow := any(map(_is_sentence, parent)):
            last = takewhile(lambda each: not _is_sentence(each), reversed(elements))
            elements = list(filter(_is_template, last))[::-1] if parent in self._headed else []
        for before, box in zip([None, *elements], elements, strict=False):
            self._visits += 1
            if self._visits > _MOST_VISITS or not _may_lead(box):
                continue
            inner = list(self._among(box, list(box), depth - 1)) if depth and box.tag in _BOXES else []
            outer = self._with_label(box, None if is_flow else before)
            yield from [outer] if outer and not _is_wrapper(outer[1], [leads for _, leads in inner]) else inner

    def _with_label(self, box: Element, before: Element | None) -> _Found | None:
        if not (leads := _leads_of([box], self._ways)):
            return None
        may_be_label = before and is_label(before) and (_has_heading(before) or not leads.is_labelled)
        if before and may_be_label and (labelled := _leads_of([before, box], self._ways)):
            return [before, box], labelled
        return [box], leads


def _may_lead(box: Element) -> bool:
    return box.tag in _BLOCKS and box.find("a") is not None and not (box.matches(TEXT_BODY) or _is_next_chapter(box))


def _leads_of(run: list[Element], ways: Wayfinding) -> Leads | None:
    """`run` is a box, perhaps after its heading. None if it does more than lead to other pages."""
    if is_longer(box := run[-1], _LONGEST_BOX):
        return None
    links = [link for link in box.iter_elements("a", True) if link.attr("href") and link.text.strip()]
    if not 0 < len(links) <= _MOST_LINKS:
        return None
    urls = [url for link in links if (url := ways.other_page(link))]
    if len(urls) < len(links) or any(map(_stands_in_sentence, links)):
        return None
    label = _label(box, set(links))
    if label is None:
        return None
    label = " ".join(" ".join([*(each.text for each in run[:-1]), label]).split())
    if len(label) > _LONGEST_LABEL or _FACT.search(label):
        return None
    named = box if box.attr("class") else box.select_one("[class]")
    make = _FIRST_NAME.match((named.attr("class") or "") if named else "")
    return Leads(f"{make[0] if make else ''} {gist(label)}", urls, bool(plain_words(label)))


def _label(box: Element, links: set[Element]) -> str | None:
    """What stands before the items. None if the box says more than that, and than its items do of their pages."""
    holders = {each for link in links for each in (link, *link.ancestors)}
    label, holder = "", box
    while True:
        parts = [node for node in holder if isinstance(node, Element | Text) and node.text.strip()]
        items = [node for node in parts if isinstance(node, Element) and node in holders]
        if not items:
            return label
        first = parts.index(items[0])
        label += " ".join(["", *(node.text for node in parts[:first])])
        if any(plain_words(node.text) for node in parts[first:] if node not in holders and not _is_cue(node)):
            return None
        if len(items) > 1:
            return label if all(_is_item(item, items[0]) for item in items) else None
        holder = items[0]


def _is_cue(node: Node) -> bool:
    """A word between two links, such as "Next:"."""
    return isinstance(node, Text) and len(node.data.split()) <= 2


def _is_item(item: Element, first: Element) -> bool:
    """With a summary, it must be built as the first is."""
    if any(not each.find("a") and not each.closest("a") for each in item.iter_elements(_HEADINGS)):
        return False
    size = 0 if item.tag == "a" else unlinked_length(item)
    return size <= _SENTENCE or (size <= _LONGEST_SUMMARY and item.tag == first.tag)


def _stands_in_sentence(link: Element) -> bool:
    block = link.parent.closest(_LINE) if isinstance(link.parent, Element) else None
    return block is not None and sum(len(node.data.strip()) for node in block if isinstance(node, Text)) > _SENTENCE


def _has_heading(element: Element) -> bool:
    return next(element.iter_elements(_HEADINGS, True), None) is not None


def _is_wrapper(outer: Leads, inner: list[Leads]) -> bool:
    """Of boxes that have labels of their own."""
    return any(each.is_labelled and (each.urls == outer.urls or not outer.is_labelled) for each in inner)


def _is_next_chapter(box: Element) -> bool:
    """It is built and headed as the part of the text before it."""
    before = _before(box)
    if not before or _make(before) != _make(box) or not any(map(_is_sentence, before)):
        return False
    return all(each.find(list(_HEADINGS), axis=Axis.CHILDREN) for each in (before, box))


def _before(box: Element) -> Element | None:
    return next((each for each in box.previous_siblings if isinstance(each, Element)), None)


def _is_template(box: Element) -> bool:
    """An author's list has no wrapper, or that of the chapters before it."""
    if box.tag in ("ul", "ol", "p", "dl", "blockquote") and not box.attr("class"):
        return False
    before = _before(box)
    return before is None or (before.tag not in _HEADINGS and _make(before) != _make(box))


def _make(element: Element) -> tuple[str, str | None]:
    return element.tag, element.attr("class")


def _is_sentence(node: Node) -> bool:
    if isinstance(node, Text):
        return len(node.data.strip()) > _SENTENCE
    return isinstance(node, Element) and node.tag == "p" and length(node) > _SENTENCE < unlinked_length(node)


def _first_sentence(root: Element) -> Node | None:
    found = filter(_is_sentence, root.descendants)
    return next((node for node in found if isinstance(node.parent, Element) and not node.parent.closest("a, h1")), None)
