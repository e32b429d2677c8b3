"""What a page says outside its content: in a sidebar, a dialog, a header. It counts if only this page has it."""

import re
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from turbohtml import Element

from crawler.formats.html.asides import are_apart
from crawler.formats.html.boxes import Cut, cut_up
from crawler.formats.html.leftovers import Leftover
from crawler.formats.html.loose_lines import fields, loose_lines
from crawler.formats.html.measures import affordable
from crawler.formats.html.spares import FOOTER, has_particulars
from crawler.formats.html.wayfinding import Wayfinding
from crawler.text.passing import names_a_day
from crawler.text.titles import MAX_TITLE, gist

_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_COUNT = re.compile(r": [\d.,]{1,9}$")  # a phone number is longer, or has spaces
_MOST_WORDS = 10
_MOST_COMPARED = 200  # boxes; each is looked for in the whole text


class Lines(Enum):
    """Which loose lines a page may have."""

    NONE = auto()
    USUAL = auto()
    WITH_DAYS = auto()  # a bare date in the headline's banner is an event's, unless the page is a dated one


class Added(NamedTuple):
    box: Element
    is_inside: bool = False  # it stood in the same article
    may_be_stamp: bool = False  # unlike a deadline, which the start page may have too


class _Said:
    """A text, however it is spaced. Taking the spaces out of a long one is slow, and a few words mostly spare that."""

    def __init__(self, root: Element) -> None:
        self._text = root.text

    def has(self, box: Element) -> bool:
        words = filter(str.isalpha, " ".join(box.strings).split())
        longest = sorted(words, key=len, reverse=True)[:_MOST_WORDS]
        return all(map(self._text.__contains__, longest)) and _squeezed(box) in self._squeezed

    @cached_property
    def _squeezed(self) -> str:
        return "".join(self._text.split())


def add_boxes(
    root: Element, leftovers: list[Leftover], titles: tuple[str, str], ways: Wayfinding, taken: Lines
) -> list[Added]:
    """Moves those that say something new to the end of `root`, and after them the loose lines that do.

    `titles` are the page's title with the site's name, and without it.
    """
    places, (title, own_title) = {each.part: each for each in leftovers}, map(gist, titles)
    found: list[Added] = []
    lines: list[Added] = []
    for part in affordable(each for each in places if are_apart(root, each)):
        _, parent, wanted, is_whole = places[part]
        is_banner, is_footer = own_title in _take_out_headlines(part, title), part.matches(FOOTER)
        cut = cut_up(part, ways, wanted)
        if cut.boxes:
            is_inside = parent is not None and _is_in_article(parent, root)
            found += [Added(box.extract(), is_inside) for box in cut.boxes]
        with_days = is_banner and taken is Lines.WITH_DAYS
        for line in _lines_of(cut, ways, is_whole, with_days) if taken is not Lines.NONE else ():
            is_own = (is_banner and ": " in line.text) or (not is_footer and names_a_day(line.text))
            lines += [Added(line, may_be_stamp=not is_own)] if not is_footer or _is_fact_in_footer(line) else []
    added = [each._replace(box=Element("div", None, [each.box])) for each in _new(found, lines, root, title)]
    root.extend([each.box for each in added])
    return added


def _is_fact_in_footer(line: Element) -> bool:
    """A counter would give the page another stored text at each request."""
    return has_particulars(line) and not _COUNT.search(line.text.strip())


def _lines_of(cut: Cut, ways: Wayfinding, is_whole: bool, with_days: bool) -> list[Element]:
    plain = cut.plain if is_whole else []
    suspect = cut.suspect if is_whole else [box for box in cut.plain + cut.suspect if box.attr("class")]
    lines = [line for box in plain for line in loose_lines(box, ways, with_days)]
    return lines + [line for box in suspect for line in fields(box, ways)]


def _new(boxes: list[Added], lines: list[Added], root: Element, title: str) -> list[Added]:
    if not (boxes or lines):
        return []
    content = _Said(root)
    new = [each for each in boxes[:_MOST_COMPARED] if not content.has(each.box)] + boxes[_MOST_COMPARED:]
    new.sort(key=lambda each: not each.is_inside)
    said = "".join([_squeezed(each.box) for each in new]) if lines else ""
    for line in lines[:_MOST_COMPARED]:
        is_new = (words := _squeezed(line.box)) not in said and not content.has(line.box)
        if is_new and gist(words[:MAX_TITLE]) not in title:
            new.append(line)
            said += words
    return new


def _take_out_headlines(part: Element, title: str) -> list[str]:
    """Gives their gists. A heading right under one is a subtitle, and heads nothing."""
    headlines = {each: words for each in affordable(part.find_all(["h1", "h2"])) if (words := gist(each.text)) in title}
    for headline, words in headlines.items():
        below = next((each for each in headline.next_siblings if isinstance(each, Element)), None)
        if words and below and below.tag in _HEADINGS:
            below.tag = "p"
        if headline.tag == "h1":
            headline.extract()
    return list(filter(None, headlines.values()))


def _squeezed(element: Element) -> str:
    return "".join(element.text.split())


def _is_in_article(place: Element, root: Element) -> bool:
    whole = root.closest("article") or root
    return whole.tag not in ("body", "main") and (place == whole or whole in place.ancestors)
