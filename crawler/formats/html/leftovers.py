"""The parts of a page that are not in its content, and that may yet say something."""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from turbohtml import Element, Node, Text

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import affordable

_DIALOG = "dialog, [role=dialog]"
_OF_CONSENT = re.compile(r"cookie|consent|gdpr", re.IGNORECASE)


class Wanted(IntEnum):
    """Which boxes of a part count. Each takes in those before it."""

    LINES = -1  # no box, but its loose lines
    SENTENCES = 0  # and links to files
    WORDS = 1  # and links and short statements, but no figures or buttons
    FIGURES = 2
    TEASERS = 3


class Leftover(NamedTuple):
    part: Element
    parent: Element | None = None  # where it stood
    wanted: Wanted = Wanted.FIGURES
    is_whole: bool = True  # among gathered scraps, a label would find another's value


def find_dialogs(found: Inventory) -> list[Element]:
    """Before they go as hidden."""
    dialogs = found.body.select(f"{_DIALOG}, div.modal") if "modal" in found.names else found.select(_DIALOG, "dialog")
    if not dialogs:
        return []
    outer = (each for each in dialogs if isinstance(each.parent, Element) and not each.parent.closest(_DIALOG))
    return [each for each in affordable(outer) if not _OF_CONSENT.search(each.text)]


def gathered(nodes: list[Node], root: Element, wanted: Wanted) -> Leftover:
    """Of those that have not joined `root`, in their order."""
    whole = Element("div")
    holders = {root, *root.ancestors}
    apart = [node for node in nodes if node not in holders and root not in node.ancestors]
    for is_item, run in groupby(apart, lambda node: isinstance(node, Element) and node.tag == "li"):
        alike = list(run)
        whole.extend([Element("ul", None, alike)] if is_item else alike)
    return Leftover(whole, None, wanted, is_whole=False)


def around(root: Element) -> Iterator[Leftover]:
    """All that is still in the page, from the nearest outwards."""
    inner = root
    while inner.tag != "body" and isinstance(parent := inner.parent, Element):
        if any(map(_has_words, inner.previous_siblings)):
            yield Leftover(Element("div", None, list(inner.previous_siblings)[::-1]), parent)
        if any(map(_has_words, inner.next_siblings)):
            yield Leftover(Element("div", None, list(inner.next_siblings)), parent)
        inner = parent


def _has_words(node: Node) -> bool:
    if isinstance(node, Text):
        return bool(node.data.strip())
    return isinstance(node, Element) and any(node.stripped_strings)
