"""Prose outside the content: in a sidebar, a dialog, or a section after <main>. It counts if only this page has it."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element, Node

from crawler.core.urls import host_of
from crawler.formats.html.asides import are_apart, is_statement, is_tally
from crawler.formats.html.content import is_for_action
from crawler.formats.html.inventory import Inventory
from crawler.formats.html.links import LinkResolver
from crawler.formats.html.measures import affordable, is_longer
from crawler.formats.html.names import MAX_NAMES_LENGTH, Kind, kind_of_names

_DIALOG = "dialog, [role=dialog]"
_PARTS = frozenset({"div", "section", "aside", "dialog", "details", "blockquote"})
_NO_PROSE = "script, style, button, template, svg, [hidden], [style*='display:none'], [style*='display: none']"
_ALERT = "[role=alert], div.alert"
_TEASER = ":is(h2, h3, h4, h5, h6) a[href]:not([href^='#'])"
_OF_CONSENT = re.compile(r"cookie|consent|gdpr", re.IGNORECASE)
_SENTENCE = 40  # characters
_MOST_PARTS = 100
_DEEPEST = 8


def find_dialogs(found: Inventory) -> list[Element]:
    """Before they go as hidden."""
    dialogs = found.body.select(f"{_DIALOG}, div.modal") if "modal" in found.names else found.select(_DIALOG, "dialog")
    if not dialogs:
        return []
    outer = (each for each in dialogs if isinstance(each.parent, Element) and not each.parent.closest(_DIALOG))
    return [each for each in affordable(outer) if not _OF_CONSENT.search(each.text)]


def add_prose_beside(root: Element, removed: list[Element], warnings: list[Element]) -> list[Element]:
    """Moves it to the end of `root`. `removed` are the sidebars and dialogs. `warnings` have another place."""
    taken = {box for warning in warnings for box in (warning, *warning.ancestors)}
    added: list[Element] = []
    for box in affordable([*_around(root), *removed]):
        if are_apart(root, box) and is_longer(box, _SENTENCE):
            box.remove(_NO_PROSE)
            parts = [part for part in _prose(box, _DEEPEST) if part not in taken and not part.closest(_ALERT)]
            for part in parts:
                part.tag = "div"
            root.extend(parts)
            added += parts
    return added


def add_references(root: Element, dropped: list[Node], resolver: LinkResolver) -> list[Element]:
    """Moves contacts, a lone button and links to other sites to the end of `root`.

    A teaser's words stand on the page that it leads to. Those of these boxes stand nowhere else on the site.
    """
    boxes = [
        box for box in dropped if isinstance(box, Element) and are_apart(root, box) and _is_reference(box, resolver)
    ]
    added = [Element("ul" if box.tag == "li" else "div", None, [box.extract()]) for box in boxes]
    root.extend(added)
    return added


def _is_reference(box: Element, resolver: LinkResolver) -> bool:
    if not (hrefs := [link.attr("href") or "" for link in box.iter_elements("a", True)]):
        return False
    own = host_of(resolver.url).removeprefix("www.")  # a link for sharing has it in its query
    foreign = sum(own not in target.url for href in hrefs if (target := resolver.resolve(href)))
    return 2 * foreign > len(hrefs) or is_for_action(box)


def _around(root: Element) -> Iterator[Element]:
    inner = root
    while inner.tag != "body" and isinstance(parent := inner.parent, Element):
        parts = (each for each in parent if isinstance(each, Element) and each != inner)
        yield from (each for each in islice(parts, _MOST_PARTS) if each.tag in _PARTS or each.tag == "p")
        inner = parent


def _prose(box: Element, depth: int) -> Iterator[Element]:
    """Each widget alone, since the site may repeat one and not the next."""
    names = f"{box.attr('id') or ''} {box.attr('class') or ''}"[:MAX_NAMES_LENGTH]
    if kind_of_names(names) > Kind.ASIDE or is_tally(box):
        return
    parts = [each for each in islice(box, 2 * _MOST_PARTS) if isinstance(each, Element) and each.tag in _PARTS]
    if not (depth and parts and _is_row(box, parts)) and _is_prose(box):
        yield box
        return
    for part in parts if depth else ():
        yield from _prose(part, depth - 1)


def _is_prose(box: Element) -> bool:
    return _has_sentence(box) and is_statement(box) and not box.select_one(_TEASER)


def _has_sentence(box: Element) -> bool:
    paragraphs = box.iter_elements(("p", "blockquote", "dd"), True)
    return any(is_longer(each, _SENTENCE) for each in paragraphs) or any(
        len(words) > 2 * _SENTENCE for words in box.stripped_strings
    )


def _is_row(box: Element, parts: list[Element]) -> bool:
    """It has nothing but these parts, and each says something."""
    return all(map(_has_sentence, parts)) and not any(any(each.stripped_strings) for each in box if each not in parts)
