"""Leaves of a page what a visitor can see, or can open with a click."""

import re

from turbohtml import Element

from crawler.formats.html.folds import is_one_of_tabs, is_under_its_label, unfold
from crawler.formats.html.formulas import write_formulas
from crawler.formats.html.inventory import UNSEEN_TAGS, Inventory
from crawler.formats.html.measures import affordable, is_longer, length, unlinked_length
from crawler.formats.html.names import MAX_NAMES_LENGTH
from crawler.formats.html.notices import LONGEST_NOTICE
from crawler.formats.html.pictures import name_icons
from crawler.formats.html.screens import MAY_HIDE, Shown, shown
from crawler.formats.html.switches import Switches
from crawler.formats.html.widgets import bracket_notes, finish_counters, strike

_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_UNFOLDS = re.compile(
    r"""tab(?!l) | accordion | collaps | toggle | spoiler | panel | answer | abstract | faq | until-found
    | read-?more | (?<!\S)more(?:[-_]?(?:text|content|info))?(?!\S) | slider | slideshow | carousel | ^rs-module""",
    re.IGNORECASE | re.VERBOSE,
)
_STRIKE = "line-through"
_STRUCK_BY_CLASS = f":is(.{_STRIKE}, .text-decoration-{_STRIKE}):not([style*={_STRIKE}])"
_MOST_BESIDE = 100  # characters outside links
_MOST_COPIES = 200  # each is looked for in the whole text


def remove_invisible(found: Inventory) -> None:
    """Tabs and accordions stay, with their labels."""
    body = found.body
    unseen = found.elements(*UNSEEN_TAGS)
    write_formulas(unseen)
    name_icons(found)
    fallbacks = []
    for element in reversed(unseen):  # from the end, so that a <noscript> is measured without the styles in it
        if element.tag == "noscript" and is_longer(element, LONGEST_NOTICE):  # more than a plea to turn scripts on
            fallbacks.append(element)
        else:
            element.extract()
    _keep_what_stands_for_the_page(body, fallbacks)
    unfold(found)
    switches = Switches(found)
    for element in found.select("[hidden], [style]"):
        style = element.attr("style") or ""
        if "hidden" in element.attrs or _HIDING_STYLE.search(style):
            _remove_hidden(element, switches)
        elif _STRIKE in style:
            strike(element)
    for element in body.select(_STRUCK_BY_CLASS) if _STRIKE in found.names else ():
        strike(element)
    finish_counters(found)
    bracket_notes(found)
    if MAY_HIDE.search(found.names):
        telling = filter(MAY_HIDE.search, found.classes)
        hiding = {each for each in telling if shown(each[: 2 * MAX_NAMES_LENGTH]) is not Shown.ALWAYS}
        _keep_one_screen(body, hiding, switches)


def _remove_hidden(element: Element, switches: Switches) -> None:
    names = " ".join([element.tag, *(element.attr(name) or "" for name in ("class", "id", "role", "hidden"))])
    # Scripts may reveal a whole page.
    if _UNFOLDS.search(names) or not element.closest("body") or element.select_one("h1, main"):
        return
    if element.tag in ("td", "th") and "visibility" in (element.attr("style") or ""):
        element.clear()  # it keeps its place, and so do the cells after it
    elif not any(opens(element) for opens in (switches.opens, is_under_its_label, is_one_of_tabs, _is_all_there_is)):
        element.extract()


def _is_all_there_is(hidden: Element) -> bool:
    """No page is meant to stay blank, so a script will show it."""
    if not is_longer(hidden, LONGEST_NOTICE) or not (scope := hidden.closest("main, [role=main], body")):
        return False
    if is_longer(scope, 2 * length(hidden)) or unlinked_length(scope) - unlinked_length(hidden) > _MOST_BESIDE:
        return False
    return sum(map(length, scope.iter_elements("p"))) == sum(map(length, hidden.iter_elements("p", True)))


def _keep_one_screen(body: Element, classes: set[str], switches: Switches) -> None:
    """What only small screens show stays, unless the page says it again."""
    small = []
    for element in body.select("[class]") if classes else ():
        if (names := element.attr("class") or "") not in classes:
            continue
        if shown(names[: 2 * MAX_NAMES_LENGTH]) is Shown.ON_SMALL_SCREENS:
            small.append(element)
        elif element.has_class("hidden") or element.has_class("d-none"):  # scripts switch these
            _remove_hidden(element, switches)
        else:
            element.extract()
    whole = "".join(body.text.split()) if small else ""
    for element in affordable(small[:_MOST_COPIES]):
        own = "".join(element.text.split())
        if own and element.closest("body") and whole.find(own, whole.find(own) + len(own)) >= 0:
            whole = whole.replace(own, "", 1)
            element.extract()


def _keep_what_stands_for_the_page(body: Element, fallbacks: list[Element]) -> None:
    """Where scripts build the page, its text may stand in <noscript> alone."""
    half = length(body) / 2 if fallbacks else 0
    for fallback in affordable(fallbacks):
        if length(fallback) > half:
            fallback.tag = "div"
        else:
            fallback.extract()
