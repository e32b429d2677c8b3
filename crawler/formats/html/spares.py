"""What the rules removed. The model may look at it again, and the site may show that it is a page's own."""

import re

from turbohtml import Comment, Element, Node

from crawler.formats.html.measures import affordable, is_longer, links_to_files, unlinked_length
from crawler.formats.html.names import MAX_NAMES_LENGTH, Kind, is_named_as_edge

DECLARED_CHROME = "nav, search, [role=navigation], [role=search], [role=toolbar], [role=menu], [role=menubar]"

_SITES_OWN = "footer, [role=contentinfo], [role=banner], [id*=cookie i], [class*=cookie i], [id*=onetrust]"
FOOTER = "footer, [role=contentinfo], [class*=footer], [id*=footer]"
_LABEL = ":is(dt, b, strong, [class*=label]):not(a *)"
_HEADING_OR_CONTACT = "h2, h3, h4, h5, h6, [href^='mailto:'], [href^='tel:']"
_PHONE = re.compile(r"\d{3} ?\d{3}")
_STAMP = re.compile(r"\d{4}|\d[:.,]\d\d")
_OF_A_TEXT = ("p", "h2", "h3", "h4", "h5", "h6")
_PLAIN_ITEM = "li:not(:has(a, button, input, li))"
_FEW_ITEMS = 3  # a menu may have a title, and an item for this page
_SENTENCE = 40  # characters
_SHORTEST = 30  # characters
_LEAST_TEXT = 200  # outside links


class Spares:
    def __init__(self, are_wanted: bool) -> None:
        self._are_wanted = are_wanted
        self.edges: list[Element] = []  # of the others, those that may have a line of the page's own
        self._places: dict[Element, Comment] = {}
        self.removed: dict[Element, Element] = {}  # those that may say something, each with its former parent

    def set_aside(self, element: Element) -> None:
        """Out of the model's sight."""
        self._note(element)
        element.extract()

    def remove(self, element: Element, kind: Kind = Kind.PLAIN) -> None:
        if kind < Kind.MARGIN or (kind is Kind.MARGIN and not has_only_links(element)):
            self._note(element)
        elif element.closest("body"):
            if (kind is Kind.MARGIN or element.matches(FOOTER)) and element.find("p"):
                for paragraph in filter(is_remark, element.select("p:not(a p, li p)")):
                    self._note(paragraph)
            if _may_have_own_line(element):
                self.edges.append(element)
        if (
            self._are_wanted
            and not element.matches(f"{DECLARED_CHROME}, {_SITES_OWN}")
            and is_longer(element, _SHORTEST)
        ):
            element.replace_with(self._places.setdefault(element, Comment("")))
        else:
            element.extract()

    def restore(self) -> list[Element]:
        """Puts back those that say much, or that stood in <main>."""
        restored: list[Element] = []
        inner: set[Node] = set()  # the places in those
        for element in affordable(self._places):
            place = self._places[element]
            if not isinstance(parent := place.parent, Element) or not parent.closest("body"):
                continue
            if place in inner or parent.closest("main, [role=main]") or unlinked_length(element) >= _LEAST_TEXT:
                element.remove(f"{DECLARED_CHROME}, {_SITES_OWN}")
                place.replace_with(element)
                restored.append(element)
                inner.update(node for node in element.descendants if isinstance(node, Comment))
        return restored

    def _note(self, element: Element) -> None:
        if isinstance(parent := element.parent, Element):
            self.removed[element] = parent


def is_edge(box: Element) -> bool:
    """A header, a footer or a side column, which the site's template may fill with a line of each page's own."""
    if box.tag in ("header", "footer"):
        return True
    names = f"{box.attr('role') or ''} {box.attr('id') or ''} {box.attr('class') or ''}"
    return box.tag != "nav" and is_named_as_edge(names[:MAX_NAMES_LENGTH])


def may_have_fields(box: Element) -> bool:
    """It has a label outside its links."""
    colons = box.text.count(":")
    has_colon = colons > 0 and colons > sum(link.text.count(":") for link in box.iter_elements("a"))
    return (has_colon or box.select_one(_LABEL) is not None) and not box.matches(DECLARED_CHROME)


def has_particulars(box: Element) -> bool:
    """A label, a heading, a contact or a file. A footer's other lines are the site's address, licence and credits."""
    return (
        may_have_fields(box)
        or bool(box.select_one(_HEADING_OR_CONTACT) or _PHONE.search(box.text))
        or links_to_files(box)
    )


def _may_have_own_line(box: Element) -> bool:
    if not is_edge(box):
        return may_have_fields(box)
    return (not box.matches(FOOTER) and unlinked_length(box) > 0) or has_particulars(box)


def is_remark(paragraph: Element) -> bool:
    """In a menu or a footer. One with a year or a time says when the page was saved or served."""
    return unlinked_length(paragraph) > _SENTENCE and not _STAMP.search(paragraph.text)


def has_only_links(box: Element) -> bool:
    """And perhaps their labels. A column that is named as a menu may hold a note or a plain list too."""
    if box.matches(DECLARED_CHROME):
        return True
    if sum(any(map(str.isalpha, item.text)) for item in box.select(_PLAIN_ITEM)) >= _FEW_ITEMS:
        return False
    if box.tag == "ul":
        return True
    if (first := next(box.iter_elements(_OF_A_TEXT), None)) and not first.closest(DECLARED_CHROME):
        return False
    return not any(words[-1] in ".!;" for words in box.stripped_strings if len(words) > _SENTENCE)
