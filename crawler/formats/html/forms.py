"""Removes forms, but not the text that some of them hold."""

from itertools import islice

from turbohtml import Element

from crawler.formats.html.measures import AMOUNT, affordable, length
from crawler.formats.html.spares import Spares

_CHOICE = "label:has(> input:is([type=checkbox i], [type=radio i])):has(+ p)"  # with its description
_OF_A_RADIO_BUTTON = "input[type=radio i] + label, :has(input[type=radio i])"
_LIST = "table:has(tr > * + *):not(:has(input, label))"
_SHORTEST_TERMS = 6  # words
_LONG_FORM = 1000  # characters; a login form with more text is a wrapper of the page


def remove_forms(scope: Element, headline: Element | None, spares: Spares) -> None:
    """Some frameworks put the whole page in one form, and shops the product. Such a form stays."""
    forms = list(scope.iter_elements("form"))
    half = length(scope) / 2 if forms else 0
    headline = headline or (scope.find("h1") if forms else None)
    headed = headline.closest("form") if headline and headline.tag == "h1" else None
    for form in affordable(forms):
        own = length(form) - sum(map(length, affordable(form.iter_elements(("label", "legend")))))
        is_page = own > half or form == headed
        wraps_page = is_page and (own > _LONG_FORM or not form.select_one("input[type=password i]"))
        if wraps_page or form.select_one("[name=__VIEWSTATE]") or _only_wraps_text(form):
            for label in [each for each in form.iter_elements("label") if not _is_text(each)]:
                label.extract()
        else:
            for part in filter(_is_text, form.select(f"p:not(:has(input, label, a)), label, {_LIST}")):
                if form in part.ancestors:
                    part.remove("input")
                    part.tag = "p" if part.tag == "label" else part.tag
                    form.insert_before(part)
            spares.remove(form)


def _only_wraps_text(form: Element) -> bool:
    """It has nothing to fill in, as where a forum lets each post be edited in place."""
    return form.find("p") is not None and not form.select_one("input:not([type=hidden i]), label, button")


def _is_text(part: Element) -> bool:
    """Such as a form's deadline or fee, the choice that it is for, or a list that the form only filters."""
    if part.tag == "table":  # one that lays out the fields has a cell without words for each
        filled = [any(cell.stripped_strings) for cell in part.iter_elements(("td", "th"))]
        return 2 * sum(filled) > len(filled)
    if part.tag == "label":
        terms = (each for each in islice(part.next_siblings, 2) if isinstance(each, Element))
        return _names_a_fee(part) or (part.matches(_CHOICE) and any(map(_states_terms, terms)))
    return _states_terms(part)


def _names_a_fee(label: Element) -> bool:
    """Of which a visitor picks one. A shop's filter has boxes to tick."""
    return AMOUNT.search(label.text) is not None and label.matches(_OF_A_RADIO_BUTTON)


def _states_terms(paragraph: Element) -> bool:
    return len((text := paragraph.text).split()) >= _SHORTEST_TERMS and any(map(str.isdigit, text))
