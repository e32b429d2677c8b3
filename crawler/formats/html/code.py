"""Code as it would be copied: in its lines, and without their numbers."""

import re
from itertools import pairwise

from turbohtml import Element

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import affordable

_GUTTER_NAMES = re.compile(r"l(?:ineno|ine-?num|(?<!\w.)n[tr]?\b)|gutter")
_STYLED = "pre [style*=user-select], code[style]"
_NUMBERED = "[class*=lineno i], [class*=line-num], [class*=linenum i], [class*=gutter], .ln, .lnt, .lnr"
_KEEPS_LINES = re.compile(r"white-space\s*:\s*(?:pre|break-spaces)", re.IGNORECASE)


def clean_code(found: Inventory) -> None:
    body, names = found.body, found.names
    numbered = _GUTTER_NAMES.search(names.lower()) and body.select_one("pre, code")
    for element in affordable(body.select(f"{_STYLED}, {_NUMBERED}") if numbered else found.select(_STYLED)):
        if element.tag == "code" and _KEEPS_LINES.search(element.attr("style") or ""):
            if "\n" in element.text.strip() and not element.closest("pre"):
                element.wrap(Element("pre"))
        elif "".join(element.text.split()).rstrip(".:").isdecimal() and _is_beside_code(element):
            element.extract()
    for diagram in body.select("div.mermaid, p.mermaid") if "mermaid" in names else ():
        diagram.tag = "pre"  # its source, which a script draws
    if "table" in found.tags:
        _clean_tables(body, names)


def _clean_tables(body: Element, names: str) -> None:
    in_cells = body.select("td pre")
    for block in in_cells:
        if not any(block.stripped_strings):  # it held the numbers
            block.extract()
    if "blob-code" in names or "hljs-ln-code" in names:
        _join_rows(body)
    for gutter, code in pairwise(affordable(body.select("td pre") if in_cells else ())):
        if _counts_lines(gutter, code) and gutter.closest("tr") == code.closest("tr"):
            (gutter.closest("td") or gutter).extract()


def _is_beside_code(number: Element) -> bool:
    """Poems and laws number their lines too, and are cited by them."""
    holder = number.closest("tr") or number.parent
    return bool(number.closest("pre, code") or (isinstance(holder, Element) and holder.select_one("pre, code")))


def _counts_lines(gutter: Element, code: Element) -> bool:
    if not next(gutter.stripped_strings, "")[:1].isdecimal() or gutter.closest("td") == code.closest("td"):
        return False
    numbers = gutter.to_text().split()
    if not all(number.isdecimal() and len(number) < 7 for number in numbers):
        return False
    in_order = all(int(second) == int(first) + 1 for first, second in pairwise(numbers))
    return (
        in_order and len(numbers) == code.to_text().strip("\n").count("\n") + 1 and not gutter.closest("table:has(th)")
    )


def _join_rows(body: Element) -> None:
    """Some highlighters give each line a row of a table."""
    lines: dict[Element, list[str]] = {}
    for cell in affordable(body.select("td.blob-code, td.hljs-ln-code")):
        if table := cell.closest("table"):
            lines.setdefault(table, []).append(cell.text.strip("\n"))
    for table, code in lines.items():
        table.tag, table.text = "span" if table.closest("pre") else "pre", "\n".join(code)
