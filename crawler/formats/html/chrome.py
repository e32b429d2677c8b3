"""Removes what surrounds a page's content: menus, sidebars, footers, comments and the like."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element, Node

from crawler.formats.html.fillers import is_credit
from crawler.formats.html.inventory import Inventory
from crawler.formats.html.items import describes_entry, gives_entrys_contact, is_part_of_item
from crawler.formats.html.measures import (
    CONTACT,
    TO_A_PAGE,
    Prose,
    affordable,
    length,
    link_share,
    links_to_files,
    unlinked_length,
)
from crawler.formats.html.metadata import Genre
from crawler.formats.html.names import INLINE_CHROME, INLINE_TRIMMINGS, Kind
from crawler.formats.html.spares import DECLARED_CHROME, Spares
from crawler.formats.html.suspects import find_suspects

POST_BODY = ".entry-content, .wp-block-post-content, .elementor-widget-theme-post-content"

_LANDMARKS = "main, [role=main], [itemprop~=articleBody]"
_CONTENT_MARKS = f"{_LANDMARKS}, {POST_BODY}"
TEXT_BODY = f"[itemprop~=articleBody], {POST_BODY}"
_ENCLOSURES = f"article, {_CONTENT_MARKS}"
_WAYS_OUT = "[class*=breadcrumb i], [class*=pagination i], [class*=pager i]"
_TEASER_TITLE = ":is(h2, h3, h4, h5) > a[href]:not([href^='#']), a[href] :is(h2, h3, h4, h5)"
_WIKI_STAMPS = ".dokuwiki :is(.pageId, .docInfo)"  # the name of the page's file, and who last saved it
_JOOMLA_COUNTER = ".article-info .hits"
_MAY_END_A_CARD = ".footer"  # or a table, a timetable, a form
_A_THREAD = "form, article, [class*=comment]"
_ONE_REMARK = ":is([class$=-comment], [class*='-comment ']):not([class*=type-comment])"  # which is Drupal's
_OTHERS_POSTS = ".wp-block-query, #comments, .related-posts"  # these reuse the markup of a post
_TO_A_POST = f"""{_TEASER_TITLE}, :is(.wp-block-post-title, .wp-block-post-date, .wp-block-post-featured-image) a,
    .wp-block-read-more, .wp-block-post-excerpt__more-link"""
_CAPTION = "figcaption, [class*=caption i]"
_CREDIT = f":is(figure, {_CAPTION}) :is([class*=credit i], [class*=copyright i]):not({_CAPTION})"
# Notes, a quotation's source, and a chapter's table of contents.
_PARTS_OF_TEXT = """[class*=footnote], [role=note], [role^=doc-], aside.topic, blockquote > footer,
    section > nav.contents"""
_PARAGRAPH = "p, pre, .para, .titlepage"  # as DocBook writes them too
_MOSTLY_LINKS = 0.7
_CONTENTS_SHARE = 0.5
_PRICE = re.compile(r"[€$£] ?\d[\d.,]*|\d(?:[.,]\d\d(?![\d.])| ?€)")
_FEW_DISHES = 3
_NEAR = 8  # siblings, white space among them
_WRAPPERS = frozenset({"div", "section", "article", "header", "table"})
_FEW_SUSPECTS = 50  # a page with more is no bare list of links


def content_marks(found: Inventory) -> list[Element]:
    """The elements that the page itself marks as its content."""
    may_have_post = "entry-content" in found.names or "post-content" in found.names
    marks = found.body.select(_CONTENT_MARKS) if may_have_post else found.select(_LANDMARKS, "main")
    return [mark for mark in marks if not mark.closest(_OTHERS_POSTS)]


def remove_inline_chrome(body: Element, names: str, is_article: bool) -> None:
    if found := [f"span.{name}, a.{name}" for name in INLINE_CHROME if name in names]:
        body.remove(", ".join(found))
    if "docInfo" in names:
        body.remove(_WIKI_STAMPS)
    if "hits" in names:
        body.remove(_JOOMLA_COUNTER)
    if is_article:
        body.remove(INLINE_TRIMMINGS)


def remove_chrome(
    found: Inventory, marks: list[Element], headline: Element | None, genre: Genre, spares: Spares
) -> tuple[list[Element], list[Element]]:
    """A name is only a suspicion: what holds the marked content, or most of the prose, stays.

    So does what lies inside the content. Gives those blocks, for the site to settle, and the sidebars that went.
    """
    body = found.body
    suspects = find_suspects(found, Kind.TRIMMING if genre.is_article else Kind.ASIDE)
    if not suspects:
        return [], []
    may_be_bare_list = bool(marks) and len(suspects) < _FEW_SUSPECTS
    for wrapper in _with_ancestors(marks):
        suspects.pop(wrapper, None)
    page = _Surroundings(body, marks, headline, genre)
    for element, kind in [each for each in suspects.items() if each[1] >= Kind.REMARKS]:  # so that they weigh nothing
        if kind is Kind.REMARKS and genre.is_forum:
            del suspects[element]
        elif not (element in page.headed or element.closest("pre") or page.is_inside(element, kind)):
            spares.remove(element, kind)
    return page.settle(suspects, may_be_bare_list, spares), page.sidebars


class _Surroundings:
    """Judges a block with a telling name by where it stands."""

    def __init__(self, body: Element, marks: list[Element], headline: Element | None, genre: Genre) -> None:
        self._body, self._prose = body, Prose(body)
        self.headed = _with_ancestors([headline] if headline else body.find_all("h1", limit=1))
        self._may_be_manual = not marks and not genre.is_article
        self._has_post = any(mark.matches(POST_BODY) and any(mark.stripped_strings) for mark in marks)
        self._flows: dict[Element, bool] = {}  # which parents hold running text
        self._said: dict[str, Element] = {}
        self._genre = genre
        self._may_list_entries = not (genre.is_post or genre.is_forum)
        self.sidebars: list[Element] = []

    def settle(self, suspects: dict[Element, Kind], may_be_bare_list: bool, spares: Spares) -> list[Element]:
        """Removes those that are chrome, and gives those that are left to the site."""
        doubted = []
        bills: set[Element] = set()
        for element in affordable(each for each in suspects if each.closest("body, pre") == self._body):
            kind = suspects[element]
            if kind is Kind.MARGIN and _is_on_a_bill(element, bills):
                bills.add(element)
                continue
            if self._is_content(element, kind, may_be_bare_list):
                continue
            if self._may_list_entries and _is_row_with_contact(element):
                element.remove(TO_A_PAGE)
                doubted.append(element)
            elif not self.is_inside(element, kind) or (kind is Kind.TRIMMING and self._adds_nothing(element)):
                spares.remove(element, kind)
                if kind is Kind.ASIDE:
                    self.sidebars.append(element)
            elif element not in self.headed:
                doubted.append(element)
        return doubted

    def _is_content(self, element: Element, kind: Kind, may_be_bare_list: bool) -> bool:
        if self._belongs_to_text(element, kind) or self._is_main_part(element, kind):
            return True
        if self._may_list_entries and gives_entrys_contact(element, self.headed):
            return True
        return may_be_bare_list and kind is Kind.MARGIN and _is_all_content(element)

    def is_inside(self, element: Element, kind: Kind) -> bool:
        """Whether it is part of the content in spite of its name."""
        if element.matches(DECLARED_CHROME):
            return False
        if not self._genre.is_post and element not in self.headed and is_part_of_item(element, kind, self.headed):
            return True
        if kind is Kind.FOREIGN and not element.matches(_MAY_END_A_CARD):
            return _holds_whole_posts(element)
        if self._may_list_entries and describes_entry(element, kind, self.headed):
            return True
        if element.tag == "figcaption":
            return any(element.stripped_strings) and not is_credit(element.text)
        between = self._in_running_text(element) and _is_between_paragraphs(element)
        if not self._stands_inside(element, kind, between) or not any(element.stripped_strings):
            return False
        return _says_something(element, may_be_links=between and kind is Kind.MARGIN)

    def _adds_nothing(self, trimming: Element) -> bool:
        """A credit, a call to subscribe, a caption's second copy, or a box beside the text that leads elsewhere."""
        if trimming.matches(_CREDIT) or trimming.select_one("input[type=email i]"):
            return True
        first = self._said.setdefault(" ".join(trimming.text.split()), trimming)
        if first != trimming and first not in trimming.ancestors and first.closest("body"):
            return True
        if trimming in self.headed or trimming.closest(f"{_CAPTION}, {TEXT_BODY}") or self._in_running_text(trimming):
            return False
        return trimming.matches("[class*=byline i]") or trimming.select_one("a[href], form") is not None

    def _stands_inside(self, element: Element, kind: Kind, between: bool) -> bool:
        if kind is Kind.PARTICULARS:
            return between
        if kind is Kind.REMARKS and element.select_one(_A_THREAD):
            return False
        if between or element.closest(TEXT_BODY):
            return True
        if kind >= Kind.REMARKS:
            return kind is Kind.REMARKS and not self._genre.is_article and _is_authors_remark(element)
        in_flow = self._in_running_text(element)
        if kind is Kind.ASIDE:
            return in_flow
        return element.closest(_ENCLOSURES) is not None or (in_flow and element.parent in self.headed)

    def _is_main_part(self, element: Element, kind: Kind) -> bool:
        if element in self.headed:
            return (self._may_be_manual and _is_title_block(element)) or self._prose.is_mostly_in(element)
        if self._has_post and kind is Kind.ASIDE:  # no sidebar wraps a marked body, however long its text
            return False
        return element.tag in _WRAPPERS and self._prose.is_mostly_in(element)

    def _belongs_to_text(self, element: Element, kind: Kind) -> bool:
        if kind is Kind.TRIMMING:  # attachments and quoted posts
            return links_to_files(element) or element.find("blockquote") is not None
        if kind is Kind.ASIDE and self._in_running_text(element) and _is_authors_box(element):
            return True
        return element.tag in ("footer", "nav", "aside") and element.matches(_PARTS_OF_TEXT)

    def _in_running_text(self, element: Element) -> bool:
        if not isinstance(parent := element.parent, Element):
            return False
        if parent not in self._flows:
            self._flows[parent] = _holds_running_text(parent)
        return self._flows[parent]


def _with_ancestors(elements: list[Element]) -> set[Element]:
    found: set[Element] = set()
    for element in elements:
        while element not in found:
            found.add(element)
            if isinstance(parent := element.parent, Element):
                element = parent
    return found


def _holds_whole_posts(box: Element) -> bool:
    """A Query Loop in a page's body, whose entries lead to no pages of their own."""
    if not box.has_class("wp-block-query") or not box.closest(POST_BODY):
        return False
    return box.select_one(".wp-block-post") is not None and not box.select_one(_TO_A_POST)


def _is_row_with_contact(box: Element) -> bool:
    """Among the icons of a person's networks stands the e-mail address. Only the site can tell it from its own."""
    return "social" in (box.attr("class") or "") and box.select_one(CONTACT) is not None and not unlinked_length(box)


def _is_authors_box(aside: Element) -> bool:
    """A bare <aside>, or a box with a title and paragraphs, as DocBook's sidebars are."""
    if aside.tag == "aside" and not aside.attr("class"):
        return link_share(aside) < _MOSTLY_LINKS
    return aside.select_one(".titlepage") is not None


def _is_authors_remark(box: Element) -> bool:
    """A reader's has a date or a picture, and is seldom named after what it is on."""
    return box.matches(_ONE_REMARK) and box.closest(_ENCLOSURES) is not None and not box.select_one("time, img")


def is_bill_of_fare(element: Element) -> bool:
    """A restaurant's menu has prices, where a site's has links."""
    if "menu" not in f"{element.attr('class')} {element.attr('id')}" or element.closest(f"header, {DECLARED_CHROME}"):
        return False
    return len(_PRICE.findall(element.text)) >= _FEW_DISHES and link_share(element) < _MOSTLY_LINKS


def _is_on_a_bill(element: Element, bills: set[Element]) -> bool:
    return is_bill_of_fare(element) or (bool(bills) and not bills.isdisjoint(element.ancestors))


def _says_something(element: Element, may_be_links: bool) -> bool:
    """And does not only lead elsewhere."""
    if element.tag == "table" and element.select_one("th, td + td") and element.closest(_ENCLOSURES):
        return True
    if links_to_files(element):
        return True
    if element.matches(_WAYS_OUT) or len(element.select(_TEASER_TITLE)) > 2:
        return False
    if link_share(element) > _CONTENTS_SHARE and not element.select_one("a[href]:not([href^='#'])"):
        return False  # a table of contents
    return may_be_links or link_share(element) < _MOSTLY_LINKS


def _is_between_paragraphs(element: Element) -> bool:
    return _beside_text(element.previous_siblings) and _beside_text(element.next_siblings)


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
