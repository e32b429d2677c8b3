"""The addresses that a GET form asks for, where a visitor has only to choose or to press a button.

A form that enrols or deletes is built like one that shows. So one is submitted only on a sign that it shows something,
and an unknown word costs a download at worst.
"""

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
    r"(?<![a-z])(?:sort\w*|order(?:_?by)?|dir|limit|per_?page|page_?size|currency"
    r"|theme|skin|style|qty|quantity|lang\w*|locale)\W*$",
    re.IGNORECASE,
)
_APPENDED_VALUE = re.compile(
    r"""(?:\blocation(?:\.href)?\s*=|\b(?:open|assign)\s*\()\s*["']([^"'\\]{1,2000})["']\s*\+\s*"""
    r"""(?:encodeURIComponent\()?this\.[\w.\[\]]{0,60}value\)?\s*(?:\+\s*["']([^"'\\]{0,200})["']\s*)?(?:[,;)}]|$)"""
)

_MOST_ADDRESSES = 500  # of one form
_MOST_PAGES = 60  # combinations of a form that offers no file; more are a calendar's or a filter's
_MOST_BOXES = 2  # with more, a form that offers no file filters a list
_MOST_FIELDS = 30
_LONGEST_WORDING = 5000  # characters
_PRESSED = "button:not([type=button i], [type=reset i]), input:is([type=submit i], [type=image i])"
_TYPED = "input:is([type=number i], [type=date i], [type=tel i], [type=url i], [type=file i])"
_ASKS = "[onsubmit*='confirm('], [onclick*='confirm('], [data-confirm], [data-method], [formmethod=post i]"
_AROUND = "header, nav, aside, footer, [role=navigation], [role=search], .widget, #sidebar, .sidebar, #header, #footer"
_MAIN = "main, [role=main]"
_WAY_BACK = "input[type=hidden i]:is([value^='/'], [value^=http])"  # where to return after the deed
_OFFERS_A_FILE = re.compile(
    fold(
        rf"\b(?:{FILE_EXTENSIONS}|csv)\b|download|(?<![a-z])file|getfile|export|attach|λήψη|κατέβασ|elŝut|herunterl"
        "|télécharg|pobierz|descarg|scaric"
    )
)
_ACTS = re.compile(
    r"(?<![a-z])(?:add|buy|cart|basket|checkout|delete|remove|cancel|vote|poll|rate|(?:un)?subscribe|book|reserve|send"
    r"|save|(?:log|sign).?(?:in|out|up)|csrf\w*|\w*nonce|sesskey|enroll?|register)(?![a-z])"
)
# Of a button's label. The verb comes first, or in German last.
_SHOWS = re.compile(
    fold(
        rf"""^(?: (?:go|show|view|display|open|see|read|browse|export|print|εκτύπωση
                  | προβολή|εμφάνιση|μετάβαση|άνοιγμα|δείτε|εξαγωγή|αναζήτηση|search|λήψη
                  | montr[iu]|vid[iu]|ir[iu]|ek|los
                  | afficher|voir|ouvrir|consulter|pokaż|wyświetl|zobacz|otwórz|przejdź|ver|mostrar?|vai)\b
                | download|κατ[εέ]β[αά]σ|μεταφόρτωσ|elŝut|télécharg|pobierz|descarg|scaric
                | (?:{FILE_EXTENSIONS}|csv|[>»›→]+)$ )
            | (?:anzeigen|ansehen|öffnen|herunterladen|^\w+\ download)$"""
    ),
    re.VERBOSE,
)
_SAYS_NOTHING = re.compile(
    fold(r"ok|οκ|get(?: \w+){0,3}|submit|select|choose|υποβολή|επιλογή|elekt[iu]|auswählen|valider|wybierz")
)
_SERVES_FILES = re.compile(rf"(?:\.(?:{FILE_EXTENSIONS})|(?<![^/])(?:download|get_?file)(?:\.\w+|/\d*)?)$", re.I)
_LANGUAGE = re.compile("[a-z]{2}(?:[-_][a-z]{2})?")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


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
    offers_a_file = _offers_a_file(wording, fields)
    if offers_a_file or _chooses_a_page(form, fields):
        is_likely = offers_a_file or not action or _chooses_a_year(fields)
        harmless = [each for each in buttons or [form] if _only_shows(each, action, fields, is_likely=is_likely)]
        combinations = _combinations(fields, _MOST_ADDRESSES if offers_a_file else _MOST_PAGES) if harmless else ()
        found = (_pressed(each, action, choices) for choices in combinations for each in harmless)
        yield from islice(found, _MOST_ADDRESSES)


def appended_address(code: str, value: str) -> str | None:
    """Where a select box's script leads that puts the chosen value into an address."""
    found = _APPENDED_VALUE.search(code)
    if not found or _SETTING.search(found[1][-30:]) or _ACTS.search(found[1].lower()):
        return None
    return found[1] + value + (found[2] or "")


def _only_shows(button: Element, action: str, fields: list[list[_Choice]], *, is_likely: bool) -> bool:
    """`is_likely`: the rest of the form suggests so, which is enough where no button says what it does."""
    if button.tag == "form":  # a script submits it once something is chosen, unless something is to be clicked
        return not button.select_one("a, button, [type=button i], [onclick]")
    names = (button.attr(name) for name in ("aria-label", "title", "alt", "value"))
    written = fold(button.text.strip() or next(filter(None, names), ""))[:200].strip()
    label = " ".join(re.findall(r"\w+", written)) or written
    if _SHOWS.search(label) or (not label and button.select_one("[class*=download]")):
        return True
    if _SAYS_NOTHING.fullmatch(label) or (not label and button.matches("[type=submit i]:not(button)")):
        return is_likely
    # The label may be the document's name. A further field, or the button's own, could name an operation.
    address = (button.attr("formaction") or action).partition("?")[0]
    if button.attr("name"):
        return re.fullmatch(FILE_EXTENSIONS, button.attr("value") or "") is not None
    return len(fields) <= 1 and _SERVES_FILES.search(address) is not None


def _chooses_a_year(fields: list[list[_Choice]]) -> bool:
    return any(len(field) > 1 and all(_YEAR.search(f"{each.label} {each.pair}") for each in field) for field in fields)


def _wording(action: str, controls: list[Element]) -> str:
    labels = (each.text for each in controls if each.tag == "button")
    names = (each.attr(name) or "" for each in controls for name in ("name", "value", "formaction"))
    return fold(" ".join([action, *labels, *names])[:_LONGEST_WORDING])


def _offers_a_file(wording: str, fields: list[list[_Choice]]) -> bool:
    some = (f"{each.label} {each.pair}" for field in fields for each in field[:3])
    return bool(_OFFERS_A_FILE.search(wording) or _OFFERS_A_FILE.search(fold(" ".join(some))))


def _chooses_a_page(form: Element, fields: list[list[_Choice]]) -> bool:
    if not form.select_one("select") or form.select_one(f"[type=checkbox i], [type=radio i], {_WAY_BACK}"):
        return False
    return 0 < sum(len(field) > 1 for field in fields) <= _MOST_BOXES and not _is_of_template(form)


def _is_of_template(form: Element) -> bool:
    """Then each page has it, and would ask for each choice anew."""
    if form.closest(_AROUND):
        return True
    page = form.closest("body")
    return bool(page and not form.closest(_MAIN) and page.select_one(_MAIN) and not form.select_one(_MAIN))


def _fields(controls: list[Element]) -> list[list[_Choice]]:
    """The choices of each field, in the form's order. A setting keeps its first."""
    fields: dict[str, list[_Choice]] = {}
    for control in controls:
        if (name := control.attr("name")) and not control.matches(f"[disabled], {_PRESSED}"):
            fields.setdefault(name, []).extend(_choices(control, name))
    return [choices[:1] if _is_setting(name, choices) else choices for name, choices in fields.items() if choices]


def _is_setting(name: str, choices: list[_Choice]) -> bool:
    values = [choice.pair.partition("=")[2].lower() for choice in choices]
    are_languages = all(map(_LANGUAGE.fullmatch, values)) and any(value.startswith("en") for value in values)
    return are_languages or _SETTING.search(name) is not None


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


def _combinations(fields: list[list[_Choice]], most: int) -> Iterator[tuple[_Choice, ...]]:
    """If they are too many, one field is varied at a time."""
    if prod(map(len, fields)) <= most:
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
