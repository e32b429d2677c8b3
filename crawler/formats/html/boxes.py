"""Cuts what stands outside the content into boxes, and tells which say something and which only lead elsewhere."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from turbohtml import Element, Node, Text

from crawler.formats.html.asides import is_counter
from crawler.formats.html.leftovers import Wanted
from crawler.formats.html.measures import is_longer, length, link_share, links_to_files, names_a_file, unlinked_length
from crawler.formats.html.names import MAX_NAMES_LENGTH, Kind, kind_of_names, names_test
from crawler.formats.html.spares import DECLARED_CHROME, has_only_links, is_edge
from crawler.formats.html.suspects import kind_by_markup
from crawler.formats.html.wayfinding import Wayfinding

_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_CONTAINERS = frozenset({"div", "section", "aside", "article", "dialog", "center", "details", "figure"})
_BLOCKS = _CONTAINERS | {"p", "ul", "ol", "dl", "table", "blockquote"}
_SPEECHLESS = f"""{DECLARED_CHROME}, label, button, script, style, template, svg, [role=alert], div.alert,
    [hidden], [style*='display:none'], [style*='display: none']"""
_NO_SENTENCE = "a, h2, h3, h4, h5, h6"
_PUNCTUATED = re.compile(r"[^\W\d]{2}[^\n]{0,40}[.!?;:。](?:\s|$)")
_CUT_SHORT = re.compile(r"…|\.\.\.")
_is_named_as_template = names_test(
    r"recommend|recirc|trending|popular|latest|recent|ticker|tags|social|sponsor|credit\b|author(?!s)|byline"
)
_SENTENCE = 40  # characters
_SHORT_SENTENCE = 15  # with a full stop
_LONGEST_BUTTON = 10
_MOST_LINKS = 20  # a box with more is a menu
_FEW_LINKS = 0.1  # of the text
_DEEPEST = 20


@dataclass(slots=True)
class Cut:
    """What a part falls into."""

    boxes: list[Element] = field(default_factory=list)  # they say something
    plain: list[Element] = field(default_factory=list)  # a loose line in them may
    suspect: list[Element] = field(default_factory=list)  # only a labelled fact may

    def set_aside(self, chrome: list[Element]) -> None:
        for each in chrome:
            (self.plain if is_edge(each) else self.suspect).append(each.extract())


def cut_up(part: Element, ways: Wayfinding, wanted: Wanted) -> Cut:
    """Takes `part` apart, since the site may repeat one of its boxes and not the next."""
    cut, was_edge = Cut(), is_edge(part)
    for end in list(part.iter_elements(("header", "footer"), True)):  # they are no longer where their tags tell
        end.tag = "div"
    if part.matches(_SPEECHLESS):
        return cut
    part.remove(_SPEECHLESS)
    if wanted is Wanted.LINES or _is_chrome(part):
        (cut.plain if was_edge else cut.suspect).append(part)
        return cut
    is_head_or_foot = wanted >= Wanted.FIGURES and was_edge and kind_of(part) is not Kind.ASIDE
    for box in _boxes(part, ways, wanted, _DEEPEST, cut):
        # There the site's name or a clock may stand next to a page's own line.
        is_loose = is_head_or_foot and not (_has_sentence(box) or box.select_one("a[href], table"))
        (cut.plain if is_loose else cut.boxes).append(box)
    return cut


def _boxes(box: Element, ways: Wayfinding, wanted: Wanted, depth: int, cut: Cut) -> Iterator[Element]:
    if box.tag in ("form", "figcaption") or is_of_the_template(box):
        wanted = Wanted.SENTENCES
    elif wanted is Wanted.TEASERS and kind_of(box) is not Kind.PLAIN:
        wanted = Wanted.FIGURES
    cut.set_aside([each for each in box if isinstance(each, Element) and _is_chrome(each)])
    runs = _runs(box) if depth and _is_container(box) else []
    if len(runs) > 1 or (runs and len(runs[0]) == 1 and isinstance(runs[0][0], Element) and runs[0][0].tag != "a"):
        parts = [run[0] if len(run) == 1 and isinstance(run[0], Element) else Element("div", None, run) for run in runs]
        places = [n for n, part in enumerate(parts) if wanted < Wanted.TEASERS and len(ways.teased(part)) == 1]
        teasers = set(places) if len(places) > 1 else set()
        for number, part in enumerate(parts):
            if teasers and places[0] < number < places[-1] and number not in teasers:  # as their dates and subjects do
                yield from _boxes(part, ways, Wanted.SENTENCES, depth - 1, Cut())
            elif number not in teasers:
                yield from _boxes(part, ways, wanted, depth - 1, cut)
        return
    cut.set_aside(list(filter(_is_chrome, box.iter_elements(tuple(_BLOCKS)))))
    if _says_something(box, ways, wanted):
        box.tag = "div" if box.tag == "li" else box.tag
        yield box
    elif box.tag not in ("form", "figcaption"):
        is_plain = wanted >= Wanted.FIGURES and not ways.teased(box) - {ways.home}
        (cut.plain if is_plain else cut.suspect).append(box)


def is_of_the_template(box: Element) -> bool:
    return _is_named_as_template((box.attr("class") or "")[:MAX_NAMES_LENGTH])


def _runs(box: Element) -> list[list[Node]]:
    """A heading goes with what follows it, up to the next or to the end of a menu. Other blocks stand alone."""
    runs: list[list[Node]] = []
    is_open = is_headed = follows_list = False
    for node in box:
        if _is_blank(node):
            if is_open:
                runs[-1].append(node)
            continue
        has_heading = isinstance(node, Element) and next(node.iter_elements(_HEADINGS, True), None) is not None
        is_alone = _is_container(node) or (isinstance(node, Element) and node.tag in ("p", "ul"))
        if has_heading or not is_open or (is_alone and (not is_headed or follows_list)):
            is_headed = is_label(node)
            is_open = is_headed or not is_alone
            runs.append([])
        runs[-1].append(node)
        follows_list = isinstance(node, Element) and node.tag == "ul" and node.find("a") is not None
    return runs


def _is_blank(node: Node) -> bool:
    if isinstance(node, Element):
        return not (any(node.stripped_strings) or links_to_files(node) or names_a_file(node.attr("href") or ""))
    return not (isinstance(node, Text) and node.data.strip())


def _is_container(node: Node) -> bool:
    """Older themes make a list of their widgets."""
    if not isinstance(node, Element):
        return False
    if node.tag in ("ul", "li"):
        return node.select_one(":is(h2, h3, h4):not(:has(a))") is not None
    return node.tag in _CONTAINERS or "-" in node.tag


def is_label(node: Node) -> bool:
    """A heading, or a few words in a block of their own."""
    if not isinstance(node, Element) or node.tag not in (*_HEADINGS, "div", "p", "b", "strong", "summary"):
        return False
    if heading := next(node.iter_elements(_HEADINGS, True), None):
        return heading == node or (length(heading) == length(node) and not node.find("a"))
    return not is_longer(node, _SENTENCE) and not node.find("a") and not node.text.rstrip().endswith(".")


def kind_of(box: Element) -> Kind:
    return max(kind_of_names((box.attr("class") or "")[:MAX_NAMES_LENGTH]), kind_by_markup(box))


def _is_chrome(box: Element) -> bool:
    """Whatever the rest of the site has. A column that is named as a menu may hold a note too."""
    if box.tag not in _BLOCKS:
        return False
    kind = kind_of(box)
    return kind > Kind.MARGIN or (kind is Kind.MARGIN and has_only_links(box)) or is_counter(box)


def _says_something(box: Element, ways: Wayfinding, wanted: Wanted) -> bool:
    if links_to_files(box):
        return True
    links = [link for link in box.iter_elements("a", True) if link.attr("href")]
    if len(links) > _MOST_LINKS and wanted < Wanted.TEASERS and link_share(box) > _FEW_LINKS:
        return False
    has_sentence = _has_sentence(box)
    if links and wanted < Wanted.TEASERS and (teased := ways.teased(box)):
        return len(teased) == 1 and has_sentence and not _CUT_SHORT.search(box.text)
    if has_sentence or wanted is Wanted.SENTENCES or (box.find("time") and not _is_note(box, links)):
        return has_sentence
    if wanted is Wanted.WORDS and _figures(box) > sum(map(_figures, links)):
        return False
    headings = sum(map(length, box.iter_elements(_HEADINGS, True)))
    if any(link.text.strip() for link in links):
        is_button = wanted is Wanted.WORDS and not headings and max(map(length, links)) < _LONGEST_BUTTON
        return not is_button and not ways.is_navigation(box, links)
    return length(box) > headings and bool(
        headings or box.tag == "h1" or box.select_one("h1, li, dd, td") or _PUNCTUATED.search(box.text)
    )


def _is_note(box: Element, links: list[Element]) -> bool:
    """And no dateline, or list of news."""
    return not links and box.find(list(_HEADINGS)) is not None


def _figures(box: Element) -> int:
    return sum(map(str.isdigit, box.text))


def _has_sentence(box: Element) -> bool:
    loose = (each.parent for each in box.descendants if isinstance(each, Text) and len(each.data.strip()) > _SENTENCE)
    if any(isinstance(holder, Element) and not holder.closest(_NO_SENTENCE) for holder in loose):
        return True
    return any(
        unlinked_length(each) > (_SHORT_SENTENCE if each.text.rstrip().endswith((".", "!")) else _SENTENCE)
        for each in box.iter_elements(("p", "blockquote", "dd"), True)
    )
