"""What style sheets and scripts make of plain elements, where the text would be false without it."""

import re

from turbohtml import Element, Text

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import affordable, length

_COUNTER_ENDS = (
    *("data-to-value", "data-purecounter-end", "data-number-value", "data-counter-value", "data-count", "data-to"),
    *("data-target", "data-digit", "data-number", "data-end", "data-value"),
)
_MAY_COUNT = re.compile(r"count(?!r)|-number(?!e)|number-|timer|fact|stat(?![eu])|odometer")
_COUNTERS = ", ".join(f"[{name}]" for name in _COUNTER_ENDS)
_NUMBER = re.compile(r"\d[\d.,]*")
_IN_PROSE = "span:not(.pre, pre span, :has(> span))"  # code has thousands
_MAY_SET_APART = re.compile(r"badge|price|cost|count|flex|grid|date|day|year|time|amount|value|cell|col-")
_MAY_STAND_APART = re.compile(r"\d|[A-Z\u0386-\u03a9\u0410-\u042f]\w")  # a number, or a word with a capital
_ROWS = re.compile(r"flex|grid")
_STYLED_RUN = re.compile(r"(?:c|s|T|font)\d+\b|.*TextRun")  # editors cut a text anywhere, and number their styles


def strike(element: Element) -> None:
    """For a line through it that a style draws."""
    for part in element.select("td, th, li") if element.tag in ("table", "tbody", "tr", "ul", "ol") else [element]:
        if part.tag not in ("s", "del", "strike"):
            part.append(Element("s", None, [node.extract() for node in list(part)]))


def finish_counters(found: Inventory) -> None:
    """A number that counts up as it comes into view is 0, or nothing, until then."""
    for counter in found.body.select(_COUNTERS) if _MAY_COUNT.search(found.names) else ():
        end = next(filter(_NUMBER.fullmatch, (counter.attr(name) or "" for name in _COUNTER_ENDS)), None)
        shown = counter.select_one("[class*=value]") or counter
        if end and (
            (start := shown.text.strip()) in ("0", "00") or (not start and counter.closest("[class*=counter]"))
        ):
            shown.text = end


def bracket_notes(found: Inventory) -> None:
    """Docutils raises a footnote's mark by its style, and 300 with note 1 would read 3001."""
    for mark in found.body.select("a.footnote-reference") if "footnote-reference" in found.names else ():
        if not mark.find("sup") and not mark.closest("sup") and mark.text.isdigit():
            mark.text = f"[{mark.text}]"


def build_tables(found: Inventory) -> None:
    """From elements that have only the roles of one."""
    for table in affordable(found.select("div[role=table], div[role=grid]")):
        rows = [row.select("[role$=cell], [role$=header]") for row in table.select("[role=row]")]
        if table.select_one("table, [role=table], [role=grid], [role=row] [role=row]"):
            continue
        if 0 < length(table) == sum(length(cell) for row in rows for cell in row):
            lines = [Element("tr", None, [_as_cell(cell) for cell in row]) for row in rows if row]
            table.append(Element("table", None, [Element("tbody", None, lines)]))


def _as_cell(cell: Element) -> Element:
    cell.tag = "th" if cell.attr("role") == "columnheader" else "td"
    cell.extract()
    return cell


def set_apart(root: Element, found: Inventory) -> None:
    """As a style sheet does with a price, a count or a name. Otherwise Room 1 with 14 seats is Room 114."""
    if "cite" in found.tags:
        _set_sources_apart(root)
    for layer in root.select("rs-layer") if "rev-slide" in found.names else ():  # a line of Slider Revolution's
        layer.tag = "div"
    if not _MAY_SET_APART.search(found.names):  # which spares a manual the search
        return
    for span in [each for each in root.select(_IN_PROSE) if _MAY_STAND_APART.match(each.text)]:
        while span.previous_sibling is None and isinstance(outer := span.parent, Element) and outer.tag == "span":
            span = outer
        before = span.previous_sibling
        while isinstance(before, Element) and before.tag == "span" and not before.text:
            before = before.previous_sibling
        if isinstance(before, Element | Text) and before.text[-1:].isalnum() and _stands_apart(before, span):
            span.insert_before(Text(" "))


def _set_sources_apart(root: Element) -> None:
    """A forum begins a quotation with who is quoted."""
    for source in root.select("blockquote cite:first-child"):
        if source.text.endswith(":"):
            source.insert_after(Text(" "))


def _stands_apart(before: Element | Text, span: Element) -> bool:
    if span.closest("pre, code") or not isinstance(parent := span.parent, Element):
        return False
    if not span.text[0].isdigit() and (len(before.text) < 2 or not isinstance(before, Element)):  # as after a drop cap
        return False
    if _ROWS.search(f"{parent.attr('class')} {parent.attr('style')}"):
        return True
    if not (names := span.attr("class")) or _STYLED_RUN.match(names):
        return False
    if isinstance(before, Element):
        return before.tag == "span" and before.attr("class") not in (None, names)
    return before.text[-1].isdigit()
