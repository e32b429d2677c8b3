"""Tabs and accordions: what a click opens is content, and stands under its label."""

import re
from itertools import chain, islice, takewhile

from turbohtml import Element, Text

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import affordable, is_longer, length, link_share

QUESTION_MARKS = ("?", ";", "\u037e")  # the last two are Greek

_HEADING = "h2, h3, h4, h5, h6, dt, summary"
_CONTROLS = "button, label, [role^=tab], [aria-controls], [aria-expanded], [data-toggle], [data-bs-toggle]"
_ROWS = ("tabbed-labels", "et_pb_tabs_controls", "ui-tabs-nav", "nav-tabs", "tabs")
_SWITCHER = "ul:has(+ .uk-switcher)"
_PANEL = "div, section, .uk-switcher > li"
_LABELS_A_FOLD = re.compile(r"accordion|collapsible|faq|question", re.IGNORECASE)
_TABS = re.compile(r"(?:^|[-_ ])tabs?(?:$|[-_ ])", re.IGNORECASE)
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")
_ANSWERS = ("div", "section", "p", "ul", "ol")
_LONGEST_LABEL = 300
_SHORTEST_ANSWER = 60  # characters, where nothing but the layout tells of a fold
_NEAR = 10  # nodes


def unfold(found: Inventory) -> None:
    """Buttons that label nothing go."""
    body = found.body
    named: dict[str | None, Element] | None = None
    labelled: set[Element] = set()
    rows = [f".{name}" for name in _ROWS if name in found.names]
    rows += [_SWITCHER] if "uk-switcher" in found.names else []
    any_row = ", ".join(rows)
    parts = body.select(f"{_CONTROLS}, {any_row}") if rows else found.select(_CONTROLS, "button", "label")
    for part in affordable(parts):
        tag, role = part.tag, part.attr("role")
        if tag == "label":
            _radio_tab(part)
        elif role == "tablist" or (tag in ("ul", "div") and rows and part.matches(any_row)):
            named = named or _by_id(body)
            _row_of_tabs(part, named, labelled)
        elif role not in ("table", "tabpanel"):
            if tag == "button" and (row := _row_of_buttons(part)):
                named = named or _by_id(body)
                _row_of_tabs(row, named, labelled)
            if target := _target(part):
                named = named or _by_id(body)
            _control(part, named.get(target) if named and target else None, labelled)


def is_under_its_label(panel: Element) -> bool:
    """It follows a question, or a heading of an accordion, or is all that a box has under its heading."""
    label = next((each for each in islice(panel.previous_siblings, _NEAR) if isinstance(each, Element)), None)
    if not label or panel.tag not in ("div", "dd", "section") or not isinstance(box := panel.parent, Element):
        return False
    if label.matches(_HEADING) and _LABELS_A_FOLD.search(f"{box.attr('class')} {box.attr('id')}"):
        return True
    if len(label.text) > _LONGEST_LABEL or not is_longer(panel, _SHORTEST_ANSWER):
        return False
    if not _asks(label):
        is_heading = label.matches(_HEADING) or label.select_one(_HEADING) is not None
        if not is_heading or not _others_in_row(box) or is_longer(box, length(label) + length(panel)):
            return False
    return not panel.select_one("input, nav") and link_share(panel) < 0.5


def is_one_of_tabs(panel: Element) -> bool:
    """It is of one make with its neighbour, in a box that is named as tabs."""
    box = panel.parent
    return isinstance(box, Element) and bool(_TABS.search(box.attr("class") or "") and _others_in_row(panel))


def _others_in_row(box: Element) -> list[Element]:
    near = chain(islice(box.previous_siblings, 2), islice(box.next_siblings, 2))
    names = box.attr("class")
    return [each for each in near if isinstance(each, Element) and each.attr("class") == names] if names else []


def _asks(label: Element) -> bool:
    text = label.text.rstrip().rstrip("+-\u2212 \n")  # an icon may be a sign
    return text.endswith(QUESTION_MARKS) and len(text.split(None, 2)) > 2


def _by_id(body: Element) -> dict[str | None, Element]:
    return {element.attr("id"): element for element in body.select("[id]")} or {None: body}


def _target(control: Element) -> str:
    return next((value for name in _TARGETS if (value := control.attr(name))), "").removeprefix("#")


def _control(control: Element, panel: Element | None, labelled: set[Element]) -> None:
    heading = control.closest(_HEADING)
    is_tab = control.matches("[role=tab], [data-toggle=tab], [data-bs-toggle=tab]")
    panel = panel or _panel_beside(control, heading)
    if panel and (panel == control or control in panel.ancestors):
        return
    if not panel or not (is_tab or _opens_text(control, panel)):
        _drop_button(control, heading)
        return
    _show(panel)
    if is_tab and not heading:
        _label(panel, control, labelled)
    elif control.tag == "button":
        control.tag = "span" if control.closest(f"p, {_HEADING}") else "div"


def _panel_beside(control: Element, heading: Element | None) -> Element | None:
    if _is_named_as_label(control) or "aria-expanded" in control.attrs:
        return _next_element(control) or _next_element(heading or control.parent)
    return _answer_to(control) if control.tag == "button" and not heading else None


def _answer_to(button: Element) -> Element | None:
    """What follows a bare button that asks a question, or that opens one of a row of boxes with words of its own."""
    panel = _next_element(button)
    if not panel or panel.tag not in _ANSWERS or panel.select_one("input, nav") or len(button.text) > _LONGEST_LABEL:
        return None
    return panel if _asks(button) or _heads_one_of_a_row(button, panel) else None


def _heads_one_of_a_row(button: Element, panel: Element) -> bool:
    box, label = button.parent, button.text.strip()
    if not label or not isinstance(box, Element) or is_longer(box, length(button) + length(panel)):
        return False
    firsts = (each.select_one(":scope > :first-child:not(:only-child)") for each in _others_in_row(box))
    twins = (each for each in firsts if each and each.tag in ("button", "div"))  # an earlier button is a <div> by now
    return any(each.text.strip() != label and each.attr("class") == button.attr("class") for each in twins)


def _drop_button(control: Element, heading: Element | None) -> None:
    if control.tag == "button" and not heading:
        if _is_named_as_label(control):
            control.tag = "div"
        elif control.closest("a[href]:not([href^='#'])") or _is_in_sentence(control) or "@" in control.text:
            control.tag = "span"
        else:
            control.extract()


def _is_in_sentence(control: Element) -> bool:
    before, after = control.previous_sibling, control.next_sibling
    if not (isinstance(before, Text) and isinstance(after, Text)) or control.closest("pre"):
        return False
    return before.data.rstrip()[-1:] not in ".!?…" and not after.data.isspace()


def _is_named_as_label(control: Element) -> bool:
    if control.tag != "button":
        return False
    return bool(_LABELS_A_FOLD.search(control.attr("class") or "") or control.select_one(_HEADING))


def _opens_text(control: Element, panel: Element) -> bool:
    """And not a menu, a dialogue or a search box."""
    if control.attr("aria-haspopup") not in (None, "false") or control.closest("nav, [data-toggle=modal]"):
        return False
    if panel.matches("nav, button, form, [role=dialog], [role=menu], [role=listbox], .modal"):
        return False
    if not any(panel.stripped_strings):  # a script may fill it later, and then the label is all there is
        return control.text.rstrip().endswith(QUESTION_MARKS)
    return (any(control.stripped_strings) and link_share(panel) < 0.7) or control.closest("main, article") is not None


def _row_of_buttons(first: Element) -> Element | None:
    """Only its name tells it from the buttons that filter a list."""
    row = first.parent
    if not isinstance(row, Element) or not first.matches(":first-child") or row.select_one(":scope > :not(button)"):
        return None
    return row if _TABS.search(f"{row.attr('class')} {row.attr('aria-label')} {first.attr('class')}") else None


def _panels_of(tabs: list[Element], row: Element, named: dict[str | None, Element]) -> list[Element]:
    links = [tab.find("a") or tab for tab in tabs]
    panels = [panel for link in links if (target := _target(link)) and (panel := named.get(target))]
    return panels if len(panels) == len(tabs) else _panels_after(row, len(tabs))


def _row_of_tabs(row: Element, named: dict[str | None, Element], labelled: set[Element]) -> None:
    """A row of tabs looks like a menu, and says nothing about the panels far below it."""
    tabs = row.select("[role=tab]") or [tab for tab in row if isinstance(tab, Element) and any(tab.stripped_strings)]
    if len(tabs) < 2 or len(row.text) > _LONGEST_LABEL * len(tabs) or row.select_one("a[href]:not([href*='#'])"):
        return
    for tab, panel in zip(tabs, _panels_of(tabs, row, named), strict=False):
        if row not in panel.ancestors and panel != row and not tab.closest(_HEADING):
            _show(panel)
            _label(panel, tab, labelled)


def _panels_after(row: Element, count: int) -> list[Element]:
    """Where no id ties them together, as many panels as tabs follow the row, or lie in the box that does."""
    first = _next_element(row) or _next_element(row.parent)
    if first is None or row.select_one("p, div div, table"):
        return []
    siblings = (each for each in first.next_siblings if isinstance(each, Element))
    following = [first, *islice(siblings, count)]  # one too many tells as much as all
    alike = list(takewhile(lambda each: (each.tag, each.attr("class")) == (first.tag, first.attr("class")), following))
    for panels in (following, [each for each in first if isinstance(each, Element)], alike):
        if len(panels) == count and all(panel.matches(_PANEL) for panel in panels):
            return panels
    return []


def _radio_tab(label: Element) -> None:
    """Tabs without scripts: a radio button, its label and the panel, in turn."""
    before, panel = label.previous_sibling, _next_element(label)
    if isinstance(before, Text):
        before = before.previous_sibling
    is_radio = isinstance(before, Element) and before.tag == "input" and before.attr("type") in ("radio", "checkbox")
    if is_radio and panel and panel.tag in ("div", "section") and not label.closest("form"):
        label.tag = "p"


def _label(panel: Element, tab: Element, labelled: set[Element]) -> None:
    if panel not in labelled and (label := " ".join(tab.stripped_strings)):  # themes repeat the tabs for small screens
        labelled.add(panel)
        panel.insert(0, Element("p", None, [Text(label)]))
    tab.clear()


def _show(panel: Element) -> None:
    for name in ("hidden", "style"):
        panel.attrs.pop(name, None)
    panel.remove_class("hidden").remove_class("d-none")


def _next_element(node: object) -> Element | None:
    if not isinstance(node, Element):
        return None
    return next((sibling for sibling in node.next_siblings if isinstance(sibling, Element)), None)
