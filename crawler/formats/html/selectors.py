"""A user's own CSS selectors for a site: where its text is, and what to leave out."""

from dataclasses import dataclass

from turbohtml import Element


@dataclass(frozen=True, slots=True)
class Selectors:
    content: str | None = None
    remove: tuple[str, ...] = ()


def check_selector(selector: str) -> None:
    """Raises ValueError with the cause."""
    if "::" in selector.partition("[")[0]:  # Scrapy's habit; it would parse or not, and never match
        raise ValueError(f"{selector!r} must select elements: leave out the part from '::' on")
    try:
        Element("p").select(selector)
    except ValueError as error:
        raise ValueError(f"{selector!r} is no CSS selector: {error}") from None


def apply_selectors(body: Element, selectors: Selectors) -> tuple[list[Element], frozenset[str]]:
    """Removes what is to go. Gives the outermost elements that hold the text, and the selectors that matched."""
    page = body.parent or body
    # All are matched first, so that one removal cannot change what `:first-child` means to the next.
    unwanted = {selector: page.select(selector) for selector in selectors.remove}
    selected = page.select(selectors.content) if selectors.content else []
    matched = {selector for selector, elements in unwanted.items() if elements}
    if selectors.content and selected:
        matched.add(selectors.content)
    chosen = set(selected)
    parts = [element for element in selected if chosen.isdisjoint(element.ancestors)]
    removed = {element for elements in unwanted.values() for element in elements}
    for part in removed.intersection([body, *parts]):
        part.clear()
    for element in removed.difference([body, *parts]):
        element.extract()
    return parts, frozenset(matched)
