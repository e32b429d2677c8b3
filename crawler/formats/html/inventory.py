"""What a page has that few pages have. Three walks through the tree here spare each later step one of its own."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import cast

from turbohtml import Document, Element, XPath
from turbohtml.query import Matcher

_CLASSES = XPath("descendant::*/@class")
_IN_ORDER = XPath("$one | $other")
UNSEEN_TAGS = (
    *("script", "style", "template", "title", "noframes", "noembed", "annotation", "rt", "rp", "noscript", "math"),
    *("svg", "canvas", "iframe", "object", "video", "audio", "map", "select", "textarea", "datalist", "dialog"),
)
_TAGS: tuple[str, ...] = (*UNSEEN_TAGS, "table", "form", "input", "img", "h1", "button", "label", "main")
_TAGS += ("header", "footer", "nav", "search", "aside", "figcaption", "cite", "time")
_ATTRIBUTES = "[style], [hidden], [role], [itemprop], [itemtype], [aria-controls], [aria-expanded], [data-toggle], "
_ATTRIBUTES += "[data-bs-toggle]"
_matcher = lru_cache(maxsize=100)(Matcher)


class Inventory:
    def __init__(self, body: Element) -> None:
        self.body = body
        self.classes = set(cast("list[str]", _CLASSES(body)))  # the values of the attribute
        self.names = " ".join(self.classes)
        self._tagged = list(body.iter_elements(_TAGS))
        self.tags = {element.tag for element in self._tagged}
        self._marked = body.select(_ATTRIBUTES)

    @property
    def page(self) -> Element:
        """The body with its head, where it has one."""
        return self.body.closest("html") or self.body

    def elements(self, *tags: str) -> list[Element]:
        """Those with one of these tags that were found, and are still in the body."""
        return [] if self.tags.isdisjoint(tags) else _in_body(self.ever(*tags))

    def ever(self, *tags: str) -> list[Element]:
        """Also those that have been taken out since."""
        return [each for each in self._tagged if each.tag in tags]

    def select(self, selector: str, *tags: str) -> list[Element]:
        """As the body's own, for a selector that needs one of the attributes above, or one of `tags`."""
        by_attribute = _in_body(_matcher(selector).filter(self._marked)) if self._marked else []
        by_tag = [] if self.tags.isdisjoint(tags) else _matcher(selector).filter(self.elements(*tags))
        if by_attribute and by_tag:
            return cast("list[Element]", _IN_ORDER(self.body, one=by_attribute, other=by_tag))
        return by_attribute or by_tag


def select_each(document: Document, selectors: Iterable[str]) -> list[Element]:
    """Selector by selector. An unchanged document has an index of its tags, which a list of selectors does not use."""
    return list(chain.from_iterable(map(document.select, selectors)))


def _in_body(elements: list[Element]) -> list[Element]:
    return [element for element in elements if element.closest("body")]
