"""A card, an event or a row has a header, a footer, a dateline and comments of its own, which are not the site's."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from turbohtml import Element

from crawler.formats.html.measures import CONTACT, is_longer, length, link_share, unlinked_length
from crawler.formats.html.names import COUNTER_NAMES, MAX_NAMES_LENGTH, Kind, names_test

_END = """header, footer, .header, .footer,
    :is([class$=-footer], [class*='-footer '], [class$=_footer], [class*='_footer ']):not(.site-footer, .page-footer)"""
_TEASER = ":is(h2, h3, h4) a[href]:not([href^='#']), a[href]:not([href^='#']) :is(h2, h3, h4)"
_OF_A_CARD = ".card-footer, .panel-footer"
_HEADING = "h2, h3, h4"
_TITLE = "h2, h3, h4, h5"
_is_named_after_readers = names_test(rf"{COUNTER_NAMES}|(?<!re)(?<!inter)views(?![-_]\w)|comment(?:s|list|[-_])")
_OF_THE_SITE = re.compile(r"©|copyright|cookie", re.IGNORECASE)
_NEAR = 4  # siblings, white space among them
_WRAPPINGS = 4  # between an entry and a part of it
_FIRST_PARTS = 30  # of an entry, that are looked at
_LONGEST_ENTRY = 3000  # characters; a longer block is a column, and would be measured again for each part
_FEW_LINKS = 0.5  # of the text
_LONGEST_END = 1000  # characters, white space among them


def is_part_of_item(element: Element, kind: Kind, headed: set[Element]) -> bool:
    """`headed` are the headline and what holds it."""
    if kind is Kind.REMARKS:
        return _is_in_row(element)
    if kind is Kind.ASIDE or not element.matches(_END) or not isinstance(item := element.parent, Element):
        return False
    if item.tag == "body" or item in headed or item.matches("main, [role=main]") or element.attr("role"):
        return False
    if not (element.matches(_OF_A_CARD) or item.closest("main, [role=main]") or _is_one_of_several(item)):
        return False
    return not item.select_one(_TEASER) and _has_particulars(element, item)


def describes_entry(part: Element, kind: Kind, headed: set[Element]) -> bool:
    """Whatever its name: the entries of a list of events or of staff each have it, with words of their own.

    What a teaser says there, its own page says too.
    """
    if kind is Kind.ASIDE and part.tag != "aside":  # a sidebar's own boxes are alike too
        return False
    entry, twins = _entry_and_twins(part, headed)
    if not entry and (kind is Kind.PARTICULARS or part.matches(_END)):
        entry = _lone_entry(part, headed)
    if not entry or _tells_of_readers(part):
        return False
    if kind is Kind.PARTICULARS:  # two entries may well have one date
        return part.select_one(_HEADING) is not None or not _is_teaser(entry)
    is_own = not twins or any(each.text != part.text for each in twins)
    return is_own and not _is_teaser(entry) and _has_particulars(part, entry)


def gives_entrys_contact(part: Element, headed: set[Element]) -> bool:
    """A person's row of icons is named like the site's."""
    if not (contacts := _contacts(part)):
        return False
    entry, twins = _entry_and_twins(part, headed)
    return any(_contacts(each) != contacts for each in twins) if entry else _lone_entry(part, headed) is not None


def _contacts(part: Element) -> list[str | None]:
    return [link.attr("href") for link in part.select(CONTACT)]


def _tells_of_readers(part: Element) -> bool:
    """Their visits and comments also differ from entry to entry."""
    names = (each.attr("class") or "" for each in (part, *part.select("[class]")))
    return any(_is_named_after_readers(each[:MAX_NAMES_LENGTH]) for each in names)


def _entry_and_twins(part: Element, headed: set[Element]) -> tuple[Element | None, list[Element]]:
    """The twins are the parts of the same name in the entries next to it."""
    if not (names := part.attr("class")) and part.tag not in ("header", "footer"):
        return None, []
    for entry in _possible_entries(part, headed):
        alike = (each for each in _neighbours(entry) if _make(each) == _make(entry) != ("div", ""))
        parts = (each for other in alike for each in islice(other.iter_elements(part.tag), _FIRST_PARTS))
        if twins := [each for each in parts if each.attr("class") == names]:
            return entry, twins
    return None, []


def _lone_entry(part: Element, headed: set[Element]) -> Element | None:
    """A list may have one entry left. It has a heading of its own, and shares a wrapper with the headline."""
    column = next((each for each in part.ancestors if each in headed), None)
    if not isinstance(column, Element) or column.tag == "body" or part.select_one(_TITLE):
        return None
    return next((each for each in islice(_possible_entries(part, headed), 2) if each.select_one(_TITLE)), None)


def _possible_entries(part: Element, headed: set[Element]) -> Iterator[Element]:
    for entry in islice(part.ancestors, _WRAPPINGS):
        if not isinstance(entry, Element) or entry in headed or entry.tag in ("body", "main"):
            return
        if is_longer(entry, _LONGEST_ENTRY):
            return
        yield entry


def _make(entry: Element) -> tuple[str, str]:
    """Posts and rows have classes with their numbers and subjects."""
    names = "" if entry.tag in ("article", "li") else entry.attr("class") or ""
    return entry.tag, names.partition(" ")[0]


def _is_teaser(entry: Element) -> bool:
    return entry.tag == "a" or entry.select_one(_TEASER) is not None or link_share(entry) > _FEW_LINKS


def _has_particulars(element: Element, item: Element) -> bool:
    text = element.text
    if len(text) > _LONGEST_END or _OF_THE_SITE.search(text) or element.select_one("form, nav"):
        return False
    has_words = link_share(element) < _FEW_LINKS or (len(element.select("a")) == 1 and unlinked_length(element) > 0)
    return has_words and 0 < length(element) < length(item)


def _is_in_row(remark: Element) -> bool:
    """A table's column of remarks."""
    cell = remark.parent
    return isinstance(cell, Element) and cell.tag == "td" and not remark.select_one("form, article, [class*=comment]")


def _is_one_of_several(item: Element) -> bool:
    names = item.attr("class")
    return bool(names) and any(each.attr("class") == names and each.select_one(_END) for each in _neighbours(item))


def _neighbours(item: Element) -> Iterator[Element]:
    near = chain(islice(item.previous_siblings, _NEAR), islice(item.next_siblings, _NEAR))
    return (each for each in near if isinstance(each, Element))
