"""The letters and numbers of a list's items, where Markdown's plain counting would give others."""

import re

from turbohtml import Element, Text

_STYLE = re.compile(r"(lower|upper)-?(alpha|latin|roman|greek)", re.IGNORECASE)  # in CSS, or as a class
_TYPES = {"a": ("lower", "alpha"), "A": ("upper", "alpha"), "i": ("lower", "roman"), "I": ("upper", "roman")}
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_GREEK = "αβγδεζηθικλμνξοπρστυφχψω"
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_INTEGER = re.compile(r"\s*(-?[0-9]{1,9})")


def label_items(ordered: Element) -> None:
    """Such a list gets bullets, and each item begins with its label."""
    style = _STYLE.search(f"{ordered.attr('style')} {ordered.attr('class')}")
    case, system = (style[1].lower(), style[2].lower()) if style else _TYPES.get(ordered.attr("type") or "", ("", ""))
    step = -1 if "reversed" in ordered.attrs else 1
    if not system and step == 1 and not ordered.select_one(":scope > li[value]"):
        return
    items = [item for item in ordered if isinstance(item, Element) and item.tag == "li"]
    labels = _labels(items, ordered.attr("start"), step, system)
    if labels == [str(place + 1) for place in range(len(items))]:
        return
    ordered.tag = "ul"
    for item, label in zip(items, labels, strict=True):
        _first_line(item).insert(0, Text(f"{label.upper() if case == 'upper' else label}{'.' if system else ':'} "))


def _labels(items: list[Element], start: str | None, step: int, system: str) -> list[str]:
    number = _integer(start, len(items) if step < 0 else 1)
    labels = []
    for item in items:
        number = _integer(item.attr("value"), number)
        labels.append(_label(number, system))
        number += step
    return labels


def _integer(value: str | None, default: int) -> int:
    return int(found[1]) if value and (found := _INTEGER.match(value)) else default


def _label(number: int, system: str) -> str:
    label = ""
    if system == "roman" and number < 4000:
        for value, letters in _ROMAN if number > 0 else ():
            count, number = divmod(number, value)
            label += letters * count
    elif system and system != "roman":
        alphabet = _GREEK if system == "greek" else _LATIN
        while number > 0:
            number, place = divmod(number - 1, len(alphabet))
            label = alphabet[place] + label
    return label or str(number)


def _first_line(item: Element) -> Element:
    while True:
        first = next((node for node in item if not isinstance(node, Text) or node.data.strip()), None)
        if not isinstance(first, Element) or first.tag not in ("p", "div"):
            return item
        item = first
