"""Removes what surrounds a page's content: menus, sidebars, footers, forms, comments and the like."""

from collections.abc import Iterator
from itertools import islice

from turbohtml import Axis, Element, Node

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import Prose, affordable, length, link_share, links_to_files
from crawler.formats.html.metadata import Genre
from crawler.formats.html.names import INLINE_CHROME, INLINE_TRIMMINGS, MAX_NAMES_LENGTH, Kind, kind_of_names

POST_BODY = ".entry-content, .wp-block-post-content, .elementor-widget-theme-post-content"

_LANDMARKS = "main, [role=main], [itemprop~=articleBody]"
_CONTENT_MARKS = f"{_LANDMARKS}, {POST_BODY}"
_TEXT_BODY = f"[itemprop~=articleBody], {POST_BODY}"
_ENCLOSURES = f"article, {_CONTENT_MARKS}"
_DECLARED_CHROME = "nav, search, [role=navigation], [role=search], [role=toolbar], [role=menu], [role=menubar]"
_WAYS_OUT = "[class*=breadcrumb i], [class*=pagination i], [class*=pager i]"
_A_THREAD = "form, article, [class*=comment]"
_OTHERS_POSTS = ".wp-block-query, #comments, .related-posts"  # these reuse the markup of a post
_PLAIN = Kind.PLAIN
_BY_TAG = dict.fromkeys(("footer", "nav", "search"), Kind.MARGIN) | {"aside": Kind.ASIDE, "figcaption": Kind.TRIMMING}
_BY_ROLE = dict.fromkeys(("navigation", "banner", "search", "menu", "menubar", "toolbar"), Kind.MARGIN)
_BY_ROLE |= dict.fromkeys(("contentinfo", "dialog", "alertdialog"), Kind.FOREIGN) | {"complementary": Kind.ASIDE}
_TELLING_TAGS = frozenset({*_BY_TAG, "header"})
_BLOCKS = (*_TELLING_TAGS, "div", "section", "article", "ul", "ol", "dl", "p", "table", "figure")
# Notes, a quotation's source, and a chapter's table of contents.
_PARTS_OF_TEXT = """[class*=footnote], [role=note], [role^=doc-], aside.topic, blockquote > footer,
    section > nav.contents"""
_PARAGRAPH = "p, pre, .para, .titlepage"  # as DocBook writes them too
_MOSTLY_LINKS = 0.7
_CREDIT_WORDS = 3
_NEAR = 8  # siblings, white space among them
_WRAPPERS = frozenset({"div", "section", "article", "header", "table"})
_FEW_SUSPECTS = 50  # a page with more is no bare list of links
_LONG_FORM = 1000  # characters; a login form with more text is a wrapper of the page


def content_marks(found: Inventory) -> list[Element]:
    """The elements that the page itself marks as its content."""
    may_have_post = "entry-content" in found.names or "post-content" in found.names
    marks = found.body.select(_CONTENT_MARKS) if may_have_post else found.select(_LANDMARKS, "main")
    return [mark for mark in marks if not mark.closest(_OTHERS_POSTS)]


def remove_inline_chrome(body: Element, names: str, is_article: bool) -> None:
    if found := [f"span.{name}, a.{name}" for name in INLINE_CHROME if name in names]:
        body.remove(", ".join(found))
    if is_article:
        body.remove(INLINE_TRIMMINGS)


def remove_chrome(body: Element, marks: list[Element], headline: Element | None, genre: Genre) -> list[Element]:
    """A name is only a suspicion: what holds the marked content, or most of the prose, stays.

    So does what lies inside the content. Those blocks are returned, for the site to settle.
    """
    suspects = _suspects(body, Kind.TRIMMING if genre.is_article else Kind.ASIDE)
    doubted: list[Element] = []
    if not suspects:
        return doubted
    for wrapper in _with_ancestors(marks):
        suspects.pop(wrapper, None)
    headed = _with_ancestors([headline] if headline else body.find_all("h1", limit=1))
    flows: dict[Element, bool] = {}
    for element, kind in [each for each in suspects.items() if each[1] >= Kind.REMARKS]:
        if kind is Kind.REMARKS and genre.is_forum:
            del suspects[element]
        elif element in headed or element.closest("pre"):
            continue
        elif not _is_inside(element, kind, headed, flows):
            element.extract()
    # Where the post's body is marked, no sidebar can be a wrapper of it, however long its text.
    has_post = any(mark.matches(POST_BODY) and any(mark.stripped_strings) for mark in marks)
    prose = Prose(body)
    for element in affordable(element for element in suspects if element.closest("body, pre") == body):
        kind = suspects[element]
        if _belongs_to_text(element, kind, flows):
            continue
        if element in headed and not marks and not genre.is_article and _is_title_block(element):
            continue
        may_wrap = element in headed or (element.tag in _WRAPPERS and not (has_post and kind is Kind.ASIDE))
        if may_wrap and prose.is_mostly_in(element):
            continue
        if marks and kind is Kind.MARGIN and len(suspects) < _FEW_SUSPECTS and _is_all_content(element):
            continue
        if not _is_inside(element, kind, headed, flows):
            element.extract()
        elif element not in headed:
            doubted.append(element)
    return doubted


def remove_forms(scope: Element) -> None:
    """Some frameworks put the whole page in one form, and that one stays."""
    forms = list(scope.iter_elements("form"))
    half = length(scope) / 2 if forms else 0
    for form in affordable(forms):
        own = length(form) - sum(map(length, affordable(form.iter_elements(("label", "legend")))))
        wraps_page = own > half and (own > _LONG_FORM or not form.select_one("input[type=password i]"))
        if wraps_page or form.select_one("[name=__VIEWSTATE]"):
            form.remove("label")
        else:
            form.extract()


def _suspects(body: Element, least: Kind) -> dict[Element, Kind]:
    """Blocks that look like chrome, in document order."""
    suspects = {}
    telling = {*body.select("[id], [role]"), *body.iter_elements(_TELLING_TAGS)}
    for block in body.iter_elements(_BLOCKS):
        kind = kind_of_names(classes[:MAX_NAMES_LENGTH]) if (classes := block.attr("class")) else _PLAIN
        if block in telling and (by_markup := kind_by_markup(block)) > kind:
            kind = by_markup
        if kind >= least:
            suspects[block] = kind
    return suspects


def kind_by_markup(element: Element) -> Kind:
    tag, id_ = element.tag, element.attr("id")
    kind = _BY_TAG.get(tag, _PLAIN)
    if role := element.attr("role"):
        kind = max(kind, _BY_ROLE.get(role, _PLAIN))
    if tag in ("header", "footer") and not element.closest("article, section, main, blockquote, figure"):
        kind = Kind.FOREIGN if tag == "footer" else Kind.MARGIN
    if id_ and (named := kind_of_names(id_[:MAX_NAMES_LENGTH])) > kind and not _is_chapter(element, id_):
        kind = named
    return kind


def _is_chapter(element: Element, id_: str) -> bool:
    """In a manual, ids are made from headings, and "Comments" or "Menus" are subjects like any other."""
    heading = element.find(["h1", "h2", "h3", "h4", "h5", "h6"], axis=Axis.CHILDREN)
    return heading is not None and heading.find("a", href=f"#{id_}") is not None


def _with_ancestors(elements: list[Element]) -> set[Element]:
    found: set[Element] = set()
    for element in elements:
        while element not in found:
            found.add(element)
            if isinstance(parent := element.parent, Element):
                element = parent
    return found


def _belongs_to_text(element: Element, kind: Kind, flows: dict[Element, bool]) -> bool:
    """`flows` remembers which parents hold running text."""
    if kind is Kind.TRIMMING:  # attachments and quoted posts
        return links_to_files(element) or element.find("blockquote") is not None
    if kind is Kind.ASIDE and _is_box_in_text(element, flows):
        return True
    return element.tag in ("footer", "nav", "aside") and element.matches(_PARTS_OF_TEXT)


def _is_box_in_text(aside: Element, flows: dict[Element, bool]) -> bool:
    """The author's own: a bare <aside>, or a box with a title and paragraphs, as DocBook's sidebars are."""
    if not _in_running_text(aside, flows):
        return False
    if aside.tag == "aside" and not aside.attr("class"):
        return link_share(aside) < _MOSTLY_LINKS
    return aside.select_one(".titlepage") is not None


def _is_inside(element: Element, kind: Kind, headed: set[Element], flows: dict[Element, bool]) -> bool:
    """Whether a block with a telling name is part of the content all the same."""
    if kind is Kind.FOREIGN or element.matches(_DECLARED_CHROME):
        return False
    if element.tag == "figcaption":  # unless it only names the photographer
        return len(element.text.split()) > _CREDIT_WORDS or any(map(str.isdigit, element.text))
    in_flow = _in_running_text(element, flows)
    between = in_flow and _beside_text(element.previous_siblings) and _beside_text(element.next_siblings)
    if kind is Kind.PARTICULARS or (kind is Kind.REMARKS and element.select_one(_A_THREAD)):
        inside = between and kind is Kind.PARTICULARS
    elif between or element.closest(_TEXT_BODY):
        inside = True
    elif kind is Kind.REMARKS:
        inside = False
    elif kind is Kind.ASIDE:
        inside = in_flow
    else:
        inside = element.closest(_ENCLOSURES) is not None or (in_flow and element.parent in headed)
    if not inside or not any(element.stripped_strings):
        return False
    if element.tag == "table" and element.select_one("th, td + td") and element.closest(_ENCLOSURES):
        return True
    if links_to_files(element):
        return True
    if element.matches(_WAYS_OUT):
        return False
    return link_share(element) < _MOSTLY_LINKS or (between and kind is Kind.MARGIN)


def _in_running_text(element: Element, flows: dict[Element, bool]) -> bool:
    if not isinstance(parent := element.parent, Element):
        return False
    if parent not in flows:
        flows[parent] = _holds_running_text(parent)
    return flows[parent]


def _beside_text(siblings: Iterator[Node]) -> bool:
    return any(isinstance(each, Element) and each.tag in ("p", "pre") for each in islice(siblings, _NEAR))


def _is_title_block(header: Element) -> bool:
    """A manual's header holds its summary under its title, where a site's holds a menu."""
    return header.select_one("h1 ~ h2, h1 ~ * h2") is not None and header.select_one("ul, nav") is None


def _holds_running_text(parent: Element) -> bool:
    children = (child for child in parent if isinstance(child, Element))
    return parent.tag != "body" and any(child.matches(_PARAGRAPH) for child in children)


def _is_all_content(menu: Element) -> bool:
    """A menu is the content of a page that has nothing else but its heading."""
    mark = menu.closest(_CONTENT_MARKS)
    if not mark or not isinstance(parent := menu.parent, Element) or mark not in (parent, parent.parent):
        return False
    return length(mark) == length(menu) + sum(map(length, mark.find_all("h1", limit=1)))
