"""Finds the blocks whose tag, role, class or id is that of chrome."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from string import digits

from turbohtml import Axis, Element
from turbohtml.query import Matcher

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.names import MAX_NAMES_LENGTH, Kind, kind_of_names
from crawler.text.titles import MAX_TITLE, gist

_PLAIN = Kind.PLAIN
_BY_TAG = dict.fromkeys(("footer", "nav", "search"), Kind.MARGIN) | {"aside": Kind.ASIDE, "figcaption": Kind.TRIMMING}
_BY_ROLE = dict.fromkeys(("navigation", "banner", "search", "menu", "menubar", "toolbar"), Kind.MARGIN)
_BY_ROLE |= dict.fromkeys(("contentinfo", "dialog", "alertdialog"), Kind.FOREIGN) | {"complementary": Kind.ASIDE}
_TELLING_TAGS = frozenset({*_BY_TAG, "header"})
_BLOCKS = (*_TELLING_TAGS, "div", "section", "article", "ul", "ol", "dl", "p", "table", "figure")
_DIVISION = re.compile("sect|chapter|appendix|unnumbered")
_TEXT_OF_A_CHAPTER = ":scope > :is(p, pre, dl, div.section)"
_OF_VISITORS = "form, article, [class*=comment]:not(pre *, pre)"
_FEW_NAMES = 20
_CUT = itemgetter(slice(MAX_NAMES_LENGTH))
_PLAIN_NAME = re.compile(r"[A-Za-z][\w-]{0,99}", re.ASCII)  # needs no escape in a selector


def find_suspects(found: Inventory, least: Kind) -> dict[Element, Kind]:
    """Blocks that look like chrome, in document order."""
    suspects = {}
    for block in _candidates(found, least):
        kind = kind_of_names(classes[:MAX_NAMES_LENGTH]) if (classes := block.attr("class")) else _PLAIN
        may_tell = kind >= least or block.tag in _TELLING_TAGS or block.attr("id") or block.attr("role")
        if may_tell and (kind := max(kind, kind_by_markup(block))) >= least:
            suspects[block] = kind
    return suspects


def _candidates(found: Inventory, least: Kind) -> Iterable[Element]:
    """A plain page has few telling classes, and asking for those is quicker than reading every block's."""
    names = frozenset().union(*map(_telling_names, map(_CUT, found.classes), repeat(least)))
    blocks = found.body.iter_elements(_BLOCKS)
    if len(names) > _FEW_NAMES or not all(map(_PLAIN_NAME.fullmatch, names)):
        return blocks
    return _matcher_for(names).filter(blocks)


@lru_cache(maxsize=4096)
def _telling_names(classes: str, least: Kind) -> tuple[str, ...]:
    return tuple(name for name in classes.split() if kind_of_names(name) >= least)


@lru_cache(maxsize=256)
def _matcher_for(names: frozenset[str]) -> Matcher:
    return Matcher(", ".join([*_TELLING_TAGS, "[id], [role]", *(f".{name}" for name in names)]))


def kind_by_markup(element: Element) -> Kind:
    tag, id_ = element.tag, element.attr("id")
    kind = _BY_TAG.get(tag, _PLAIN)
    if role := element.attr("role"):
        kind = max(kind, _BY_ROLE.get(role, _PLAIN))
    if tag in ("header", "footer") and not element.closest("article, section, main, blockquote, figure"):
        kind = Kind.FOREIGN if tag == "footer" else Kind.MARGIN
    if id_ and (named := kind_of_names(id_[:MAX_NAMES_LENGTH])) > kind and not _is_chapter(element, id_):
        kind = named
    return kind


def _is_chapter(element: Element, id_: str) -> bool:
    """In a manual, ids are made from headings, and "Comments" or "Menus" are subjects like any other."""
    heading = element.find(["h1", "h2", "h3", "h4", "h5", "h6"], axis=Axis.CHILDREN)
    if heading is None or heading.find("a", href=f"#{id_}"):
        return heading is not None
    subject, words = (gist(each.replace("_", "")) for each in (id_.rstrip(digits), heading.text[:MAX_TITLE]))
    if not (subject in words or (words and words in subject)) or not _DIVISION.search(
        element.attr("class") or element.tag
    ):
        return False
    return element.select_one(_TEXT_OF_A_CHAPTER) is not None and not element.select_one(_OF_VISITORS)
