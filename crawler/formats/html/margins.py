"""Finds the blocks that stand around a page's content. Only the whole site can tell whether they are its frame."""

import re
from functools import partial
from itertools import chain, filterfalse, islice

from turbohtml import Element, Node, Text

from crawler.formats.html.chrome import POST_BODY
from crawler.formats.html.measures import is_longer, linked_length

_CONTAINERS = frozenset({"div", "section", "article", "main", "center", "form", "header", "aside", "font", "span"})
_CLOSING = frozenset({"div", "aside", "footer", "address", "center", "nav", "small"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_TITLE_BLOCK = re.compile(r"head|hero|title|banner|intro", re.IGNORECASE)
_MARKED = "main, [role=main], article"
_DIGIT = re.compile(r"\d")
_LEAST_TEXT = 20  # characters beside the headline
_LONGEST_MASTHEAD = 300  # characters
_MOST_CLOSING = 6  # blocks
_MOST_CHILDREN = 30  # an element with more is running text, not a layout
_DEEPEST = 20

Run = list[Node]  # siblings that follow each other


def find_margins(root: Element, headline: Element | None) -> list[Run]:
    if root.closest(POST_BODY):
        return []
    path = _down_to(headline, root) if headline else []
    if path:
        path, opening = _to_text_beside(path)
    else:
        path, opening = _down_the_bulk(root), None
    runs: list[Run] = []
    is_particular = partial(_is_particular, path[-1].closest(_MARKED))
    for inner in path[1:]:
        runs += _runs(list(inner.previous_siblings)[::-1])
        runs += filterfalse(is_particular, _runs(list(inner.next_siblings)))
    if not path[-1].closest(POST_BODY):
        runs += _runs(list(opening.previous_siblings)[::-1]) if opening else []
        runs += [[opening]] if opening and len(path) == 1 and _may_be_masthead(opening) else []
        runs += filterfalse(is_particular, _closing(path[-1], opening))
    return runs


def repeats_title(run: Run, title: str, root: Element) -> bool:
    """As the bar does that a theme shows on small screens, above the text's own heading."""
    words = " ".join("".join([node.text for node in run]).split())
    rest = title.strip().removeprefix(words).lstrip()
    if not words or not title.strip().startswith(words) or rest[:1].isalnum():
        return False
    heading = next(root.iter_elements(tuple(_HEADINGS)), None)
    return heading is not None and {heading, *heading.ancestors}.isdisjoint(run)


def _may_be_masthead(opening: Element) -> bool:
    """Where all pages have the site's name for a title, the block with that name passes for their headline's."""
    if opening.tag not in _CONTAINERS or opening.closest(_MARKED) or is_longer(opening, _LONGEST_MASTHEAD):
        return False
    return any(isinstance(each, Element) and _has_high_heading(each) for each in opening.next_siblings)


def _is_particular(content: Element | None, run: Run) -> bool:
    """A price, a date or a chapter in the marked content is this page's, however many others have the same."""
    if content is None or content not in run[0].ancestors:
        return False
    boxes = [node for node in run if isinstance(node, Element)]
    text = "".join([node.text for node in run if isinstance(node, Element | Text)])
    if "©" in text or sum(map(linked_length, boxes)) * 2 > len("".join(text.split())):
        return False
    return bool(_DIGIT.search(text)) or any(box.tag == "section" and box.select_one("h2, h3") for box in boxes)


def _down_to(element: Element, root: Element) -> list[Element]:
    path = [element]
    while path[-1] != root:
        if not isinstance(parent := path[-1].parent, Element):
            return []
        path.append(parent)
    return path[::-1] if len(path) > 1 else []


def _to_text_beside(path: list[Element]) -> tuple[list[Element], Element]:
    """Ends the path to the headline where text follows it. Also gives the child there that holds the headline."""
    for level in range(len(path) - 2, 0, -1):
        element = path[level]
        if (
            element.tag not in _CONTAINERS
            or element.tag == "header"
            or _TITLE_BLOCK.search(element.attr("class") or "")
        ):
            continue
        if any(_has_heading(each, path[-1].tag) for each in islice(element.next_siblings, 2)) and path[-1].tag != "h1":
            continue  # the headline opens only the first of several chapters
        size = 0
        for sibling in path[level + 1].next_siblings:
            for words in sibling.stripped_strings:
                if (size := size + len(words)) >= _LEAST_TEXT:
                    return path[: level + 1], path[level + 1]
    return path[:1], path[1]


def _down_the_bulk(root: Element) -> list[Element]:
    """Descends while one container holds most of the text, and no paragraph stands beside it."""
    path = [root]
    while len(path) < _DEEPEST and len(path[-1]) <= _MOST_CHILDREN and not path[-1].matches(POST_BODY):
        sizes = {child: size for child in path[-1] if (size := _size(child))}
        largest = max(sizes, key=sizes.__getitem__, default=None)
        if (
            not isinstance(largest, Element)
            or largest.tag not in _CONTAINERS
            or sizes[largest] * 2 < sum(sizes.values())
        ):
            break
        if path[-1].tag != "body" and any(
            isinstance(each, Element) and each.tag in ("p", *_HEADINGS) for each in sizes
        ):
            break
        path.append(largest)
    return path


def _closing(content: Element, opening: Element | None) -> list[Run]:
    """Boxes after the last paragraph, and the few lines under a last rule."""
    runs: list[Run] = []
    passed: Run = []
    boxes_only = True
    last = content[len(content) - 1] if len(content) else None
    for node in chain([last], last.previous_siblings) if last is not None else ():
        tag = node.tag if isinstance(node, Element) else None
        if tag == "hr" and content.closest("main, article") is None and _follows_text(node, opening):
            return _runs(passed[::-1])
        if node == opening or len(passed) > 2 * _MOST_CLOSING or _is_part_of(content, node):
            break
        passed.append(node)
        if boxes_only and _has_text(node):
            boxes_only = tag in _CLOSING and _follows_text(node, opening)
            if boxes_only:
                runs.append([node])
    return runs


def _has_high_heading(element: Element) -> bool:
    return next(element.iter_elements(("h1", "h2"), True), None) is not None


def _has_heading(node: Node, tag: str) -> bool:
    return isinstance(node, Element) and node.find(tag) is not None


def _is_part_of(content: Element, node: Node) -> bool:
    """A heading, a chapter, which is of the make of what holds it, or a box with code."""
    if not isinstance(node, Element):
        return False
    if node.tag in _HEADINGS:
        return True
    make = (node.attr("class") or "").rstrip("123456")
    return (make != "" and make == (content.attr("class") or "").rstrip("123456")) or node.find("pre") is not None


def _follows_text(node: Node, opening: Element | None) -> bool:
    """And is not the next part of it, as a box under a heading or one of a row of the same make would be."""
    before = next(filter(_has_text, node.previous_siblings), None)
    if not isinstance(before, Element):
        return before is not None
    if before == opening or before.tag in _HEADINGS:
        return False
    names = node.attr("class") if isinstance(node, Element) else None
    return not names or names != before.attr("class")


def _runs(nodes: list[Node]) -> list[Run]:
    """Each container alone, and whatever stands between them together."""
    runs: list[Run] = [[]]
    for node in nodes:
        if isinstance(node, Element) and node.tag in _CLOSING and node.tag != "small":
            runs += [[node], []]
        elif isinstance(node, Element | Text):
            runs[-1].append(node)
    return [run for run in runs if any(map(_has_text, run))]


def _has_text(node: Node) -> bool:
    return (
        bool(node.data.strip()) if isinstance(node, Text) else isinstance(node, Element) and any(node.stripped_strings)
    )


def _size(node: Node) -> int:
    return len(node.text.strip()) if isinstance(node, Element | Text) else 0
