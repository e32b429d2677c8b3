"""What a page that is no article says beside its text: under its headline, in a side column, in a sidebar.

A course has its teacher and room there, an event its date, and a product its price. The site settles which is frame.
"""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element

from crawler.formats.html.chrome import POST_BODY
from crawler.formats.html.measures import CONTACT, TO_A_PAGE, affordable, length, link_share, linked_length
from crawler.formats.html.names import COUNTER_NAMES, MAX_NAMES_LENGTH, Kind, kind_of_names, names_test
from crawler.formats.html.suspects import kind_by_markup

_MARKED = "main, [role=main], article"
_NO_STATEMENT = "form, input, nav, article, h1, [role=navigation]"
_PAIRS = "dt:not(:has(a)) + dd, tr > :first-child + td:last-child"
_HEADED = ":is(h2, h3, h4, h5, h6) + :is(p, div, ul, address), :is(p, li) > :is(b, strong):first-child"
_HOURS = re.compile(r"\d[:.]\d\d ?[-\u2013] ?\d\d?[:.]\d\d")
_LABEL = re.compile(r"[^\W\d]\.?:(?:\s|$)")
_is_named_as_tally = names_test(rf"{COUNTER_NAMES}|stat(?:s|istic)|visit(?:or|s)|online|weather|calendar|cart")
_is_named_as_byline = names_test(r"author(?!i)|byline")
_PARTS = ("div", "section", "aside", "dl", "table", "ul")
_NO_COLUMN = ("header", "footer", "h2", "h3", "h4")
_MOST_PARTS = 30
_NEAR = 12  # siblings, white space among them
_DEEPEST = 4
_FEW_LINKS = 0.3  # of the text
_LONGEST_PAIR = 100  # characters
_SENTENCE = 40
_LONGEST_SUBTITLE = 400


def find_subtitles(headline: Element | None) -> list[Element]:
    """What follows the headline in a box of its own, before that box goes as a banner."""
    if not headline or headline.tag != "h1" or not isinstance(box := headline.parent, Element):
        return []
    if box.tag == "body" or headline.closest(POST_BODY) or headline.find("a"):  # a site's name links to its home
        return []
    return [each for each in islice(headline.next_siblings, _NEAR) if isinstance(each, Element)]


def _is_subtitle(box: Element) -> bool:
    if length(box) > _LONGEST_SUBTITLE or box.tag == "figure" or box.select_one("img, figure"):
        return False
    return _kind(box) is Kind.PLAIN and kind_by_markup(box) is Kind.PLAIN and is_statement(box)


def add_subtitles(root: Element, subtitles: list[Element]) -> list[Element]:
    """Moves those outside `root` to its start. Gives the doubtful: a price or a date in the content is the page's."""
    if not subtitles or root in subtitles[0].ancestors:
        return []
    added = [box for box in subtitles if are_apart(root, box) and _is_subtitle(box)]
    doubtful = [box for box in added if not (box.closest(_MARKED) and any(map(str.isdigit, box.text)))]
    for box in reversed(added):
        root.insert(0, box)
    return doubtful


def add_columns(root: Element) -> list[Element]:
    """Moves what a template puts beside a page's marked body, in the same <main> or <article>, to its end."""
    added: list[Element] = []
    inner = root
    if not root.matches(POST_BODY):
        return added
    while isinstance(parent := inner.parent, Element) and parent.closest(_MARKED):
        boxes = (box for box in islice(parent, 2 * _MOST_PARTS) if isinstance(box, Element) and box != inner)
        added += [box for box in boxes if box.tag not in _NO_COLUMN and is_statement(box)]
        inner = parent
    root.extend(added)
    return added


def add_sidebars(root: Element, sidebars: list[Element]) -> list[Element]:
    """Moves their boxes of particulars to the end of `root`."""
    apart = (sidebar for sidebar in sidebars if are_apart(root, sidebar))
    added = [box for sidebar in affordable(apart) for box in _particulars(sidebar, _DEEPEST)]
    root.extend(added)
    return added


def _particulars(box: Element, depth: int) -> Iterator[Element]:
    if _kind(box) > Kind.ASIDE or box.tag == "nav" or is_tally(box):
        return
    if is_statement(box) and _has_particulars(box):
        yield box
        return
    for part in islice(box, _MOST_PARTS) if depth else ():
        if isinstance(part, Element) and part.tag in _PARTS:
            yield from _particulars(part, depth - 1)


def _has_particulars(box: Element) -> bool:
    """Short values under labels. A teaser has a heading and a line too, but then a link."""
    pairs = max(len(box.select(_PAIRS)), sum(len(_LABEL.findall(words)) for words in box.stripped_strings))
    if not box.select_one(TO_A_PAGE):
        values = sum(not _is_sentence(value.text.strip()) for value in box.select(_HEADED))
        pairs = max(pairs, values, 2 * bool(_HOURS.search(box.text)))
    return pairs > 1 and length(box) <= pairs * _LONGEST_PAIR


def _is_sentence(text: str) -> bool:
    return len(text) > _SENTENCE and text[-1] in ".!?"


def is_statement(box: Element) -> bool:
    """It has words, and is no way to other pages. An address to write to or to call leads to none."""
    if not (size := length(box)) or box.matches(_NO_STATEMENT) or box.select_one(_NO_STATEMENT):
        return False
    if link_share(box) > _FEW_LINKS:
        contacts = sum(map(length, box.select(CONTACT)))
        if linked_length(box) - contacts > size * _FEW_LINKS:
            return False
    return not any(map(is_tally, [box, *box.iter_elements(_PARTS)]))


def is_tally(box: Element) -> bool:
    """Its values differ from visit to visit, or it is about who wrote the page."""
    return _is_named_as_byline(_names(box)) or is_counter(box)


def is_counter(box: Element) -> bool:
    return _is_named_as_tally(_names(box)) and any(map(str.isdigit, box.text))


def _kind(box: Element) -> Kind:
    return kind_of_names(_names(box))


def _names(box: Element) -> str:
    return f"{box.attr('id') or ''} {box.attr('class') or ''}"[:MAX_NAMES_LENGTH]


def are_apart(one: Element, other: Element) -> bool:
    return one != other and one not in other.ancestors and other not in one.ancestors
