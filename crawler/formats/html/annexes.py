"""What belongs to a text though the template puts it outside: attachments, particulars, footnotes and warnings."""

import re
from itertools import islice

from turbohtml import Element

from crawler.formats.html.asides import are_apart
from crawler.formats.html.chrome import is_bill_of_fare
from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import AMOUNT, affordable, link_share, links_to_files
from crawler.formats.html.names import MAX_NAMES_LENGTH, Kind, kind_of_names

_FACTS = "table td + td, dl > dd, [class*=footnote], [role=doc-endnotes]"
_DOWNLOAD = "a[href][download]:not([href*='.jp' i], [href*='.png' i], [href*='.webp' i])"
_LABELLED_FIGURE = re.compile(rf"\w: +[€$£]?\d|\d:\d\d|{AMOUNT.pattern}")
_BYLINE = re.compile(r"date|time|publish|posted|updated|meta|author|head|info|title", re.IGNORECASE)
_POSTED = re.compile(r"publi|posted|updated|δημοσ|ενημ[εέ]ρ|afiŝ", re.IGNORECASE)
_OF_A_SCRIPT = re.compile(r"\bhide\b|error|success|toast|cookie|javascript|browser|try again|privacy", re.IGNORECASE)
_MOST_SIBLINGS = 30
_LONGEST_PARTICULARS = 300  # characters
_SHORTEST_WARNING = 20


def add_annexes(root: Element, headline: Element | None) -> None:
    """Moves them from beside `root`, in the same article, into it."""
    whole = root.parent.closest("article") if isinstance(root.parent, Element) and root.tag != "article" else None
    inner = root
    while whole and inner != whole and isinstance(parent := inner.parent, Element):
        before, after = (
            [each for each in islice(side, _MOST_SIBLINGS) if isinstance(each, Element) and _is_annex(each, headline)]
            for side in (inner.previous_siblings, inner.next_siblings)
        )
        for annex in before:
            root.insert(0, annex)
        root.extend(after)
        inner = parent


def _is_annex(box: Element, headline: Element | None) -> bool:
    if not (text := " ".join(box.text.split())) or (headline and (box == headline or box in headline.ancestors)):
        return False
    if links_to_files(box) or box.matches("[class*=footnote]") or box.select_one(_DOWNLOAD):
        return True
    if box.tag == "h1" or link_share(box) > 0.5 or box.select_one("article, form, h1"):
        return False
    return bool(box.select_one(_FACTS)) or _has_particulars(box, text)


def _has_particulars(box: Element, text: str) -> bool:
    is_byline = _BYLINE.search(box.attr("class") or "") or _POSTED.search(text) or box.select_one("time, img")
    return len(text) <= _LONGEST_PARTICULARS and not is_byline and bool(_LABELLED_FIGURE.search(text))


def find_warnings(found: Inventory) -> list[Element]:
    """The alert boxes, before the sidebars and headers that may hold them go. Not those that wait for an error."""
    boxes = found.body.select("[role=alert], div.alert") if "alert" in found.names else found.select("[role=alert]")
    return [box for box in boxes[:_MOST_SIBLINGS] if len(box.text.strip()) >= _SHORTEST_WARNING and _is_shown(box)]


def _is_shown(box: Element) -> bool:
    around = [box, *(each for each in box.ancestors if isinstance(each, Element) and each.tag not in ("body", "html"))]
    names = [f"{each.attr('class') or ''} {each.attr('id') or ''}"[:MAX_NAMES_LENGTH] for each in around]
    if box.closest("form, footer, [aria-hidden=true]") or _OF_A_SCRIPT.search(" ".join([*names[:3], box.text])):
        return False
    return kind_of_names(names[0]) is Kind.PLAIN and max(map(kind_of_names, names)) < Kind.REMARKS


def add_warnings(root: Element, warnings: list[Element]) -> list[Element]:
    """Moves those that stand outside `root` to its start."""
    added = [box for box in warnings if are_apart(root, box) and not any(each in warnings for each in box.ancestors)]
    for box in reversed(added):
        root.insert(0, box)
    return added


def add_bills_of_fare(root: Element, found: Inventory) -> None:
    """Dishes and prices make no sentences, so the search for prose passes them by."""
    for box in affordable(found.body.select("[class*=menu], [id*=menu]") if "menu" in found.names else ()):
        if are_apart(root, box) and is_bill_of_fare(box):
            root.append(box)
