"""Leaves of a page what a visitor can see, or can open with a click."""

import re

from turbohtml import Element

from crawler.formats.html.measures import affordable, is_longer, length
from crawler.formats.html.notices import LONGEST_NOTICE

_NEVER_TEXT = (
    *("script", "style", "template", "title", "noframes", "noembed", "annotation", "rt", "rp"),
    *("svg", "canvas", "iframe", "object", "video", "audio", "map", "select", "textarea", "datalist", "dialog"),
)
_TAB = "[role=tab], a[data-toggle=tab], a[data-bs-toggle=tab]"
_HEADING = "h2, h3, h4, h5, dt"
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_UNFOLDS = re.compile(r"tab(?!l)|accordion|collaps|toggle|spoiler|panel|answer|abstract|until-found", re.IGNORECASE)
_LABELS_A_FOLD = re.compile(r"accordion|collapsible|faq|question", re.IGNORECASE)


def remove_invisible(body: Element) -> None:
    """Tabs and accordions stay, with their labels."""
    fallbacks = []
    # From the end, so that a <noscript> is measured without the styles in it.
    for element in reversed(list(body.iter_elements((*_NEVER_TEXT, "noscript")))):
        if element.tag == "noscript" and is_longer(element, LONGEST_NOTICE):  # more than a plea to turn scripts on
            fallbacks.append(element)
        else:
            element.extract()
    _keep_what_stands_for_the_page(body, fallbacks)
    if tabs := body.select(_TAB):
        _put_labels_on_panels(body, tabs)
    for element in body.select("[hidden], [style], button"):
        if element.tag == "button":
            if element.closest(_HEADING):
                continue
            if _LABELS_A_FOLD.search(element.attr("class") or ""):
                element.tag = "div"
            else:
                element.extract()
        elif "hidden" in element.attrs or _HIDING_STYLE.search(element.attr("style") or ""):
            names = " ".join([element.attr(name) or "" for name in ("class", "id", "role", "hidden")])
            # Scripts may reveal a whole page.
            if not _UNFOLDS.search(names) and element.closest("body") and not element.select_one("h1, main"):
                element.extract()


def _keep_what_stands_for_the_page(body: Element, fallbacks: list[Element]) -> None:
    """Where scripts build the page, its text may stand in <noscript> alone."""
    half = length(body) / 2 if fallbacks else 0
    for fallback in affordable(fallbacks):
        if length(fallback) > half:
            fallback.tag = "div"
        else:
            fallback.extract()


def _put_labels_on_panels(body: Element, tabs: list[Element]) -> None:
    """A row of tabs looks like a menu, and says nothing about the panels far below it."""
    panels = {name: element for element in body.select("[id]") if (name := element.attr("id"))}
    labelled: set[Element] = set()
    for tab in affordable(tabs):
        target = tab.attr("aria-controls") or tab.attr("data-bs-target") or tab.attr("href") or ""
        panel = panels.get(target.removeprefix("#"))
        if panel is None or panel == tab or tab.closest(_HEADING) or tab in panel.ancestors:
            continue
        if panel not in labelled and (label := tab.text.strip()):  # themes repeat the tabs for small screens
            labelled.add(panel)
            panel.insert(0, paragraph := Element("p"))
            paragraph.text = label
        tab.extract()
