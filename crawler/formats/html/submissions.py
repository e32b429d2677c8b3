"""The addresses that a GET form asks for, where a visitor has only to choose or to press a button."""

import re
from collections.abc import Iterator
from itertools import islice, product
from math import prod
from typing import NamedTuple
from urllib.parse import quote_plus

from turbohtml import Element, Text

from crawler.formats.html.measures import FILE_EXTENSIONS
from crawler.text.folding import fold

# Names a parameter that only says how the same things are shown, or how many are bought.
_SETTING = re.compile(
    r"(?<![a-z])(?:sort\w*|order(?:_?by)?|dir|limit|per_?page|page_?size|currency|theme|skin|style|qty|quantity)\W*$",
    re.IGNORECASE,
)
_APPENDED_VALUE = re.compile(
    r"""(?:\blocation(?:\.href)?\s*=|\b(?:open|assign)\s*\()\s*["']([^"'\\]{1,2000})["']\s*\+\s*"""
    r"""(?:encodeURIComponent\()?this\.[\w.\[\]]{0,60}value\)?\s*(?:\+\s*["']([^"'\\]{0,200})["']\s*)?(?:[,;)}]|$)"""
)

_MOST_ADDRESSES = 500  # of one form
_MOST_BOXES = 2  # with more, a form that offers no file filters a list
_MOST_FIELDS = 30
_LONGEST_WORDING = 5000  # characters
_PRESSED = "button:not([type=button i], [type=reset i]), input[type=submit i]"
_TYPED = "input:is([type=number i], [type=date i], [type=tel i], [type=url i], [type=file i])"
_ASKS = "[onsubmit*='confirm('], [onclick*='confirm('], [data-confirm], [data-method], [formmethod=post i]"
_AROUND = "header, nav, aside, footer, [role=navigation], [role=search], .widget"
_OFFERS_A_FILE = re.compile(
    fold(
        rf"\b(?:{FILE_EXTENSIONS}|csv)\b|download|(?<![a-z])file|getfile|export|attach|λήψη|κατέβασ|elŝut|herunterl|télécharg|descarg|scaric"
    )
)
_ACTS = re.compile(
    r"(?<![a-z])(?:add|buy|cart|basket|checkout|delete|remove|cancel|vote|poll|rate|(?:un)?subscribe|book|reserve|send"
    r"|save|(?:log|sign).?(?:in|out|up)|csrf\w*|\w*nonce)(?![a-z])"
)


class _Choice(NamedTuple):
    pair: str
    label: str = ""


def submissions(form: Element) -> Iterator[tuple[Element, str]]:
    """For a form without a text field: each address, with an element that holds its label."""
    if (form.attr("method") or "get").strip().lower() != "get" or form.select_one(f"{_TYPED}, {_ASKS}"):
        return
    controls = form.select(f"select[name], input[name], {_PRESSED}")
    action, buttons = form.attr("action") or "", form.select(_PRESSED)
    wording, fields = _wording(action, controls), _fields(controls)
    if _ACTS.search(wording) or form.matches(_ASKS) or len(fields) > _MOST_FIELDS:
        return
    if _offers_a_file(wording, fields) or _chooses_a_page(form, fields):
        found = (_pressed(each, action, choices) for choices in _combinations(fields) for each in buttons or [form])
        yield from islice(found, _MOST_ADDRESSES)


def appended_address(code: str, value: str) -> str | None:
    """Where a select box's script leads that puts the chosen value into an address."""
    found = _APPENDED_VALUE.search(code)
    return found[1] + value + (found[2] or "") if found and not _SETTING.search(found[1][-30:]) else None


def _wording(action: str, controls: list[Element]) -> str:
    labels = (each.text for each in controls if each.tag == "button")
    names = (each.attr(name) or "" for each in controls for name in ("name", "value", "formaction"))
    return fold(" ".join([action, *labels, *names])[:_LONGEST_WORDING])


def _offers_a_file(wording: str, fields: list[list[_Choice]]) -> bool:
    some = (f"{each.label} {each.pair}" for field in fields for each in field[:3])
    return bool(_OFFERS_A_FILE.search(wording) or _OFFERS_A_FILE.search(fold(" ".join(some))))


def _chooses_a_page(form: Element, fields: list[list[_Choice]]) -> bool:
    is_plain = form.select_one("select") and not form.select_one("[type=checkbox i], [type=radio i]")
    return bool(is_plain) and 0 < sum(len(field) > 1 for field in fields) <= _MOST_BOXES and not form.closest(_AROUND)


def _fields(controls: list[Element]) -> list[list[_Choice]]:
    """The choices of each field, in the form's order. A setting keeps its first."""
    fields: dict[str, list[_Choice]] = {}
    for control in controls:
        if (name := control.attr("name")) and not control.matches(f"[disabled], {_PRESSED}"):
            fields.setdefault(name, []).extend(_choices(control, name))
    return [choices[:1] if _SETTING.search(name) else choices for name, choices in fields.items() if choices]


def _choices(control: Element, name: str) -> list[_Choice]:
    if control.tag != "select":
        is_sent = control.matches("[type=hidden i], [type=radio i], [type=checkbox i]:is([checked], [required])")
        return [_Choice(_pair(name, control.attr("value") or ""))] if is_sent else []
    options = control.select("option:not([disabled])")[:_MOST_ADDRESSES]
    values = {each.text.strip() if (value := each.attr("value")) is None else value: each.text for each in options}
    if options and options[0].attr("value") in (None, "0", "-1") and any(each.attr("value") for each in options[1:]):
        del values[next(iter(values))]  # it asks to choose
    # A jump menu's addresses are followed as they stand.
    wanted = {value: label for value, label in values.items() if value and not value.startswith(("/", "http"))}
    return [_Choice(_pair(name, value), label) for value, label in wanted.items()]


def _combinations(fields: list[list[_Choice]]) -> Iterator[tuple[_Choice, ...]]:
    """If they are too many, one field is varied at a time."""
    if prod(map(len, fields)) <= _MOST_ADDRESSES:
        return product(*fields)
    first = [field[0] for field in fields]
    return ((*first[:place], each, *first[place + 1 :]) for place, field in enumerate(fields) for each in field)


def _pressed(button: Element, action: str, choices: tuple[_Choice, ...]) -> tuple[Element, str]:
    pairs = [choice.pair for choice in choices]
    if button.tag != "form" and (name := button.attr("name")):
        pairs.append(_pair(name, button.attr("value") or ""))
    label = " ".join(choice.label for choice in choices).strip() or button.attr("value") or button.text
    address = (button.attr("formaction") or action).partition("#")[0].partition("?")[0]
    return Element("a", None, [Text(label)]), f"{address}?{'&'.join(pairs)}" if pairs else address


def _pair(name: str, value: str) -> str:
    """Letters beyond ASCII are left for the page's encoding."""
    return "=".join("".join(quote_plus(char) if char.isascii() else char for char in part) for part in (name, value))
