"""Keeps apart the numbers that only their height sets apart: 10², written plainly, would read as 102."""

import re

from turbohtml import Element, Text

_SIGNS = {"mfrac": "/", "msup": "^"}
_STARTS_A_NUMBER = re.compile(r"[-+−]?\d")


def flatten_formulas(root: Element) -> None:
    for element in list(root.iter_elements(("sup", *_SIGNS))):
        if element.tag == "sup":
            if _STARTS_A_NUMBER.match(next(element.strings, "")):
                element.insert_before(Text("^"))
        elif len(parts := [part for part in element if isinstance(part, Element)]) == 2:
            parts[0].insert_after(Text(_SIGNS[element.tag]))
            for part in parts:
                if part.tag not in ("mn", "mi") and len(part) > 1:
                    part.insert_before(Text("("))
                    part.insert_after(Text(")"))
