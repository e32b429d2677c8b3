"""How much text an element holds, and of which kind. White space never counts."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from turbohtml import Element

FILE_EXTENSIONS = "pdf|docx?|od[tsp]|xlsx?|pptx?|rtf|epub"
AMOUNT = re.compile(r"[€$£] ?\d|\d ?[€$£]")
CONTACT = "a[href^='mailto:']:not([href^='mailto:?']), a[href^='tel:']"
TO_A_PAGE = "a[href]:not([href^='mailto:'], [href^='tel:'])"

_DOCUMENT = re.compile(rf"\.(?:{FILE_EXTENSIONS}|zip)(?:$|[?#])", re.IGNORECASE)
_OPENING = 12  # paragraphs
_STRINGS_AT_ONCE = 16
_ALWAYS_AFFORDABLE = 20  # elements
_MEASURING_BUDGET = 5_000_000  # characters


def length(element: Element) -> int:
    return _visible(element.text)


def is_longer(element: Element, size: int) -> bool:
    """Reads no further than it must."""
    strings = element.strings
    while size >= 0 and (some := list(islice(strings, _STRINGS_AT_ONCE))):
        size -= _visible("".join(some))
    return size < 0


def linked_length(element: Element) -> int:
    return _visible("".join([link.text for link in element.select("a[href]")]))


def unlinked_length(element: Element) -> int:
    return length(element) - linked_length(element)


class Prose:
    """The text outside links. A page is measured whole only if its first paragraphs leave doubt."""

    def __init__(self, body: Element) -> None:
        self._body, self._opening = body, 0

    def is_mostly_in(self, element: Element) -> bool:
        if self._opens_with_more_than(len(element.text) * 2):
            return False
        own = unlinked_length(element) * 2
        return not self._opens_with_more_than(own) and own > self._whole

    def _opens_with_more_than(self, size: int) -> bool:
        while self._opening < size and (paragraph := next(self._paragraphs, None)):
            self._opening += unlinked_length(paragraph)
        return self._opening >= size

    @cached_property
    def _paragraphs(self) -> Iterator[Element]:
        """Found only now, so that a footer or a comment that has gone meanwhile weighs nothing."""
        return iter(list(islice(self._body.iter_elements(("p", "pre")), _OPENING)))

    @cached_property
    def _whole(self) -> int:
        return unlinked_length(self._body)


def link_share(element: Element) -> float:
    """The part of the text that stands in links, from 0 to 1."""
    linked = linked_length(element)
    return min(linked / length(element), 1.0) if linked else 0.0


def links_to_files(element: Element) -> bool:
    """Attachments are content, however much their box looks like a menu."""
    return any(names_a_file(link.attr("href") or "") for link in element.iter_elements("a"))


def names_a_file(href: str) -> bool:
    return _DOCUMENT.search(href) is not None


def affordable(elements: Iterable[Element]) -> Iterator[Element]:
    """Stops once a budget is spent, since elements that nest have the same text measured again at every level."""
    budget, elements = _MEASURING_BUDGET, iter(elements)
    yield from islice(elements, _ALWAYS_AFFORDABLE)
    for element in elements:
        yield element
        if (budget := budget - len(element.text)) < 0:
            return


def _visible(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
