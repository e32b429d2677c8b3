"""Removes forms, but not the text that some of them hold."""

from turbohtml import Element

from crawler.formats.html.measures import affordable, length
from crawler.formats.html.spares import Spares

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
            form.remove("label")
        else:
            for terms in filter(_states_terms, form.select("p:not(:has(input, label, a))")):
                form.insert_before(terms)
            spares.remove(form)


def _only_wraps_text(form: Element) -> bool:
    """It has nothing to fill in, as where a forum lets each post be edited in place."""
    return form.find("p") is not None and not form.select_one("input:not([type=hidden i]), label, button")


def _states_terms(paragraph: Element) -> bool:
    """Such as a form's deadline or fee."""
    return len((text := paragraph.text).split()) >= _SHORTEST_TERMS and any(map(str.isdigit, text))
