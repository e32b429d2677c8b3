"""The short lines outside a page's content that make no box: a subtitle, a deadline, an office, a contact.

Nothing in one page tells them from a slogan or an address that every page has, so the site decides.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

from turbohtml import Element, Node, Text

from crawler.formats.html.asides import is_counter
from crawler.formats.html.boxes import is_of_the_template, kind_of
from crawler.formats.html.measures import AMOUNT, TO_A_PAGE, names_a_file
from crawler.formats.html.names import MAX_NAMES_LENGTH, Kind, names_test
from crawler.formats.html.spares import is_edge, may_have_fields
from crawler.formats.html.wayfinding import Wayfinding
from crawler.text.numbers import plain_words
from crawler.text.passing import names_a_day, only_passes

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_INLINE = frozenset("a abbr b code del em font i img mark s small span strong sub sup time u wbr".split())  # noqa: SIM905
_PARTED = "br, div, p, ul, h1, h2, h3, h4, h5, h6"
_SEPARATOR = re.compile(r"\s[|·•]\s")
_NOTICE = re.compile(r"©|\(c\) \d|copyright \d", re.IGNORECASE)
_is_named_as_label = names_test(r"label(?![-_]*(?:above|inline|hidden))")
_is_for_visitors = names_test(r"comment|respond|cookie|consent|gdpr|onetrust|breadcrumb|pagination|pager|shar[ei]")
_CODE = re.compile(r"[A-Z]+\d|\+?\d[\d ]{6}")  # of a room, or a phone
_PHONE = re.compile(r"[+(]?(?:\d[ ()-]{0,2}){10,15}")
_SPAN_OF_DAYS = re.compile(r"(?<![\d./:-])\d\d?(?: [^\W\d]+)? ?[-\u2013] ?\d\d?(?![\d./:-])")
_TEASER = ":is(h2, h3, h4, h5, h6) a[href], a[href] :is(h2, h3, h4, h5, h6)"
_LONGEST_LABEL = 40  # characters
_LONGEST_PAIR = 200  # white space among them
_LONGEST_JUDGED = 1000
_MOST_IN_PAIR = 5  # nodes
_MOST_LINES = 400  # of one part
_MOST_ITEMS = 10  # that are looked at, white space among them
_MOST_FIGURES = 3  # without words; more are those of a list of other things
_DEEPEST = 30

_Line = list[Node]


def loose_lines(part: Element, ways: Wayfinding, with_days: bool) -> Iterator[Element]:
    """Takes `part` apart. Each line is a box, with its label, and with the heading that stands right above it."""
    suspects: list[Element] = []

    def is_passed_over(element: Element) -> bool:
        if is_suspect := _is_suspect(element):
            suspects.append(element)
        return is_suspect

    above: list[Node] = []
    lines = [line for line, _ in _labelled_lines(part, is_passed_over)]
    bare = [line for line in lines if _is_telling_figure(line, with_days)]
    figures = bare if len(bare) <= _MOST_FIGURES else []
    for line in lines:
        if _is_heading(line):
            above = [] if _links(line) else line
            continue
        if _says_something(line, ways) or line in figures:
            yield Element("div", None, [*above, Element("p", None, line)])
        above = []
    for suspect in suspects:
        yield from fields(suspect, ways)


def fields(part: Element, ways: Wayfinding) -> Iterator[Element]:
    """What its name or its picture makes suspect may still hold labelled facts. A list of others repeats its labels."""
    if not may_have_fields(part) or part.select_one(_TEASER) or len(ways.teased(part)) > 1 or _is_silent(part):
        return
    lines = [line for line, has_label in _labelled_lines(part, _is_silent) if has_label or ": " in _words(line)]
    if len({_words(line).partition(": ")[0] for line in lines}) == len(lines):
        lines = [line for line in lines if _says_something(line, ways)]
        if any(_is_fact(line) for line in lines):
            yield from (Element("div", None, [Element("p", None, line)]) for line in lines)


def _is_fact(line: _Line) -> bool:
    """And no dateline, or way to other pages."""
    label, _, value = _words(line).partition(": ")
    is_linked = any(link.matches(TO_A_PAGE) for link in _links(line))
    return len(label) <= _LONGEST_LABEL and not is_linked and bool(plain_words(value) or _CODE.match(value))


def _is_suspect(element: Element) -> bool:
    """It is named as a menu, a byline or a list of other posts, in a header as anywhere."""
    if not (element.attr("class") or element.attr("id") or element.attr("role")):
        return False
    return (
        is_counter(element) or is_of_the_template(element) or (kind_of(element) > Kind.ASIDE and not is_edge(element))
    )


def _is_silent(element: Element) -> bool:
    names = f"{element.attr('id') or ''} {_names(element)}"[:MAX_NAMES_LENGTH]
    return _is_for_visitors(names) or is_counter(element)


def _labelled_lines(part: Element, is_chrome: Callable[[Element], bool]) -> list[tuple[_Line, bool]]:
    part = Element("div", None, [part]) if part.tag == "a" else part
    lines = islice(_lines(part, is_chrome, _DEEPEST), _MOST_LINES)
    return list(_with_labels([line for line in lines if _words(line)]))


def _lines(box: Element, is_chrome: Callable[[Element], bool], depth: int) -> Iterator[_Line]:
    """Where no words stand between the children, a style sheet may well set each apart."""
    is_flow = any(isinstance(node, Text) and any(map(str.isalnum, node.data)) for node in box)
    line: _Line = []
    for node in list(box):
        if isinstance(node, Text):
            node.data, *phrases = _SEPARATOR.split(node.data)
            line.append(node)
            for phrase in phrases:
                yield line
                line[-1].insert_after(following := Text(phrase))
                line = [following]
        elif isinstance(node, Element):
            if is_flow and node.tag in _INLINE and not node.select_one(_PARTED):
                line += [] if is_chrome(node) else [node]
                continue
            yield line
            line = []
            if node.tag in ("form", "figure") or is_chrome(node) or _is_chosen_item(node):
                continue
            if node.tag == "a" or node.tag in _HEADINGS or _is_marked_as_label(node):
                yield [node]
            elif depth:
                yield from _lines(node, is_chrome, depth - 1)
    yield line


def _is_chosen_item(element: Element) -> bool:
    """A menu may leave its item for this page without a link."""
    if (
        element.tag != "li"
        or element.find("a")
        or ":" in element.text
        or not isinstance(menu := element.parent, Element)
    ):
        return False
    items = [each for each in islice(menu, _MOST_ITEMS) if isinstance(each, Element) and each != element]
    return len(items) > 1 and all(each.select_one(TO_A_PAGE) for each in items)


def _with_labels(lines: list[_Line]) -> Iterator[tuple[_Line, bool]]:
    """A label and its values become one line, which the site does not repeat as it does the label."""
    waiting = deque(lines)
    while waiting:
        line = waiting.popleft()
        if _is_heading(line) or not _is_label(line):
            yield line, False
            continue
        field, values = _field_of(line), list[_Line]()
        has_many = isinstance(line[-1], Element) and _is_named_as_label(_names(line[-1]))
        while waiting and (has_many or not values) and _is_value(waiting[0], field):
            values.append(waiting.popleft())
        if values:
            joined = [node for value in values for node in (Text(", "), *value)]
            yield [Text(_words(line).rstrip(": ") + ": "), *joined[1:]], True


def _field_of(label: _Line) -> Element | None:
    """The nearest element that has more than the label."""
    words = _words(label)
    return next((each for each in label[-1].ancestors if isinstance(each, Element) and _words([each]) != words), None)


def _is_value(line: _Line, field: Element | None) -> bool:
    return not (_is_heading(line) or _is_label(line)) and field is not None and field in line[0].ancestors


def _is_heading(line: _Line) -> bool:
    return isinstance(line[0], Element) and line[0].tag in _HEADINGS


def _is_label(line: _Line) -> bool:
    words = _words(line)
    if len(words) > _LONGEST_LABEL or _links(line):
        return False
    return words.endswith(":") or (len(line) == 1 and isinstance(line[0], Element) and _is_marked_as_label(line[0]))


def _is_marked_as_label(element: Element) -> bool:
    """A bold line that nothing follows is no label."""
    if element.tag not in ("dt", "th", "b", "strong") and not _is_named_as_label(_names(element)):
        return _names_a_number(element)
    is_short = len(words := element.text.strip()) <= _LONGEST_LABEL and not any(map(str.isdigit, words))
    return is_short and ":" not in words[:-1] and any(each.text.strip() for each in _after(element))


def _names_a_number(element: Element) -> bool:
    """The first of two, of which the second would say nothing alone."""
    if not isinstance(pair := element.parent, Element) or len(pair) > _MOST_IN_PAIR or element.tag in _HEADINGS:
        return False
    parts = [each for each in pair if isinstance(each, Element | Text) and each.text.strip()]
    if len(parts) != 2 or parts[0] != element or pair.select_one("a, time") or len(pair.text.strip()) > _LONGEST_PAIR:
        return False
    label, value = (each.text.strip() for each in parts)
    if len(label) > _LONGEST_LABEL or any(map(str.isdigit, label)) or plain_words(value):
        return False
    return ":" not in label[:-1] and not _NOTICE.search(value)


def _after(element: Element) -> Iterator[Node]:
    return (each for each in islice(element.next_siblings, 4) if isinstance(each, Element | Text))


def _says_something(line: _Line, ways: Wayfinding) -> bool:
    """And is no item of a menu, bare date, stamp or notice of copyright."""
    words, links = _words(line), _links(line)
    if any(names_a_file(link.attr("href") or "") for link in links):
        return True
    ways_out = [link for link in links if link.matches(TO_A_PAGE)]
    unlinked = words
    for link in ways_out:
        unlinked = unlinked.replace(" ".join(link.text.split()), " ", 1)
    if ways_out and ":" not in unlinked and ways_out[0].closest("li"):
        return False
    is_statement = _is_statement(words[:_LONGEST_JUDGED], unlinked[:_LONGEST_JUDGED], len(links) > len(ways_out))
    return is_statement and not any(map(ways.is_way, ways_out))


@lru_cache(maxsize=1024)  # a site's pages repeat most of these lines
def _is_statement(words: str, unlinked: str, is_contact: bool) -> bool:
    if not is_contact and not plain_words(unlinked):
        return False
    return not only_passes(words) and (is_contact or ":" in words or not _NOTICE.search(words))


def _is_telling_figure(line: _Line, with_days: bool) -> bool:
    """A phone number, a price or a span of days, none of which a clock or a counter writes."""
    words = _words(line)[:_LONGEST_PAIR]
    if not any(map(str.isdigit, words)) or plain_words(words) or _links(line):
        return False
    if _PHONE.fullmatch(words) or AMOUNT.search(words):
        return True
    return names_a_day(words) and (with_days or _SPAN_OF_DAYS.search(words) is not None)


def _words(line: _Line) -> str:
    return " ".join("".join([node.text for node in line]).split())


def _links(line: _Line) -> list[Element]:
    elements = (node for node in line if isinstance(node, Element))
    return [link for each in elements for link in each.iter_elements("a", True) if link.attr("href")]


def _names(element: Element) -> str:
    return (element.attr("class") or "")[:MAX_NAMES_LENGTH]
