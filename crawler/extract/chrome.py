"""Removes what surrounds a page's content: menus, sidebars, footers, forms, comments and the like."""

import re
from enum import IntEnum
from functools import lru_cache

from turbohtml import Element

from crawler.extract.measures import length, link_share


class Kind(IntEnum):
    """What an element's tag, role, class or id suggests. The highest wins."""

    PLAIN = 0
    ASIDE = 1  # beside the content, or a box within it
    MARGIN = 2  # chrome, though layouts also give such names to wrappers of the content
    FOREIGN = 3  # the text of others, which may be longer than the content


_NEVER_TEXT = """script style noscript template svg canvas iframe object embed video audio map title noframes noembed
    button select textarea datalist dialog rt rp annotation"""
_NEVER_TEXT_TAGS = tuple(_NEVER_TEXT.split())
_HIDDEN = '[hidden]:not([hidden=until-found]), [style*="none"], [style*="hidden"]'
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_BY_TAG = {"nav": Kind.MARGIN, "footer": Kind.MARGIN, "aside": Kind.ASIDE, "search": Kind.MARGIN}
_BY_TAG |= {"figcaption": Kind.MARGIN}
_BY_ROLE = dict.fromkeys(("navigation", "banner", "contentinfo", "search", "menu", "menubar", "toolbar"), Kind.MARGIN)
_BY_ROLE |= {"complementary": Kind.ASIDE, "dialog": Kind.FOREIGN, "alertdialog": Kind.FOREIGN}
_NAMED_TAGS = (*_BY_TAG, "div", "section", "header", "ul", "ol", "p", "table", "td", "article", "figure", "span", "a")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_:.]+")
# These say what an element has or is filed under, not what it is.
_DESCRIBING = re.compile(r"(?:^|-)(?:has|no|with|without|is|not|and)-|^(?:tag|category|format|type|status|author)-")
_NAMES = {
    Kind.FOREIGN: r"""comments?(?:list|s?area|form)? | disqus | respond | related\w* | recommend\w* | outbrain | taboola
        | yarpp | latest-posts | recent-posts | block-query | cookies?-(?:\w+-)?(?:bar|banner|notice|consent|popup|info)
        | consent | gdpr | modal | popup""",
    Kind.MARGIN: r"""\w*nav | navbar | navigation | nav(?:header|footer|links) | \w*menu | breadcrumbs? | pagination | pager
        | page-links | \w*footer | masthead | (?:site|main|top|global)-?(?:header|bar) | ^header$ | ^banner$ | toolbar
        | share\w* | sharing | social\w* | addthis | newsletter | subscribe | subscription | signup | promo\w*
        | ads? | advert\w* | sponsor\w* | byline | bio | author-?(?:box|info) | ^(?:post|entry|article)-(?:meta|tags)
        | tags | copyright | skip | sr-only | screen-reader-text | visually-?hidden | caption | credits?
        | prev | previous | next | post-(?:terms|date|author) | post-views | hit-?counter | edit-?section""",
    Kind.ASIDE: r"\w*sidebar\w* | side-bar | aside | widget-area | ^widgets?$ | rail",
}
_PATTERNS = {kind: re.compile(rf"(?:^|-)(?:{names})(?:-|\d*$)", re.VERBOSE) for kind, names in _NAMES.items()}
_CONTENT_MARKS = "main, [role=main], [itemprop~=articleBody], .entry-content, .wp-block-post-content"


def remove_invisible(body: Element) -> None:
    for element in list(body.iter_elements(_NEVER_TEXT_TAGS)):
        element.extract()
    for element in body.select(_HIDDEN):
        hidden = element.attr("hidden") is not None or _HIDING_STYLE.search(element.attr("style") or "")
        if hidden and not element.select_one("h1, " + _CONTENT_MARKS):
            element.extract()


def remove_chrome(body: Element) -> None:
    suspects: list[tuple[Element, Kind]] = []
    for element in body.iter_elements(_NAMED_TAGS):
        classes, id_ = element.attr("class"), element.attr("id")
        kind = _BY_TAG.get(element.tag) or _BY_ROLE.get(element.attr("role") or "")
        if not kind and (classes or id_):
            kind = max(_kind_of_names(classes), _kind_of_names(id_))
        if kind:
            suspects.append((element, kind))
    if not suspects:
        return
    holders = {outer for mark in body.select(_CONTENT_MARKS) for outer in (mark, *mark.ancestors)}
    for element, kind in suspects:
        if kind is Kind.FOREIGN and element not in holders and not element.find("h1"):
            element.extract()
    prose = length(body) * (1 - link_share(body))
    for element, kind in suspects:
        if kind is Kind.FOREIGN or element in holders or not element.closest("body") or element.closest("pre"):
            continue
        if length(element) * (1 - link_share(element)) * 2 > prose and element.tag not in ("nav", "footer"):
            continue
        if kind is Kind.MARGIN or not _is_box_in_text(element):
            element.extract()


def remove_forms(scope: Element) -> None:
    for form in scope.select("form"):
        if not form.select_one("h1, [name=__VIEWSTATE], " + _CONTENT_MARKS) and length(form) * 2 <= max(
            length(scope), 1000
        ):
            form.extract()


def _is_box_in_text(element: Element) -> bool:
    parent = element.parent
    if not isinstance(parent, Element) or parent.tag == "body" or link_share(element) > 0.4:
        return False
    return parent.matches("section, .section, .chapter, .appendix, .preface, :has(> p)")


@lru_cache(maxsize=4096)
def _kind_of_names(names: str | None) -> Kind:
    words = [word for word in _WORD_BREAK.sub("-", names or "").lower().split() if not _DESCRIBING.search(word)]
    return next((kind for kind, pattern in _PATTERNS.items() if any(map(pattern.search, words))), Kind.PLAIN)
