"""A page as a row of blocks of text, in a tree of boxes."""

from dataclasses import dataclass, field
from enum import IntEnum

from turbohtml import Element, Node, Text

from crawler.formats.html.names import MAX_NAMES_LENGTH, Kind, kind_of_names
from crawler.formats.html.scoring.evidence import Evidence
from crawler.formats.html.suspects import kind_by_markup

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_LISTS = frozenset({"ul", "ol", "dl"})
_UNCUT = frozenset({"pre", "table", *HEADINGS})
BOX_TAGS = (
    _UNCUT
    | _LISTS
    | frozenset(
        """div section article main header footer aside nav form fieldset figure figcaption blockquote details summary
    p li dt dd address center""".split()  # noqa: SIM905
    )
)
_LAYOUT = ("div", "section", "article", *HEADINGS)
_SENTENCE = 60  # characters outside links, from which a block counts as prose


class Verdict(IntEnum):
    """Of the rules."""

    OUTSIDE = 0
    DOUBTED = 1
    INSIDE = 2


@dataclass(slots=True, eq=False)
class Box:
    """The sums are over all blocks within it, which are those from `first` up to `end`."""

    element: Element
    parent: "Box | None"
    tag: str
    classes: str
    kind: Kind
    verdict: Verdict
    first: int
    removed_as: int = 0  # if the rules removed it or a box around it, one more than the kind of that
    end: int = 0
    size: int = 0
    linked: int = 0
    prose: int = 0
    own_prose: int = 0  # in its children that are blocks
    children: list["Box"] = field(default_factory=list)  # those with text


@dataclass(slots=True, eq=False)
class Block:
    """A paragraph, heading, plain list or table, or what stands loose between those."""

    box: Box
    nodes: list[Node]
    text: str
    linked: int
    links: int
    prose: int


def outline(evidence: Evidence) -> tuple[list[Box], list[Block]]:
    """Both in the page's order. Boxes without text are left out."""
    body, root = evidence.body, evidence.root
    holders = _holders(body, root)
    around_root = set(root.ancestors)
    doubted, spares = set(evidence.doubted), set(evidence.spares)
    verdict = Verdict.INSIDE if root == body else Verdict.OUTSIDE
    boxes = [box := Box(body, None, "body", "", Kind.PLAIN, verdict, 0)]
    blocks: list[Block] = []
    stack = [iter(body)]
    loose: list[Node] = []
    while stack:
        for node in stack[-1]:
            if not isinstance(node, Element):
                if _joins(node, loose):
                    loose.append(node)
                continue
            tag = node.tag
            if tag not in BOX_TAGS and node not in holders and node != root:
                loose.append(node)
                continue
            _add(blocks, box, loose)
            loose = []
            if not any(node.stripped_strings):
                continue
            boxes.append(box := _open(node, box, len(blocks), node == root, node in doubted, node in spares))
            if node in holders and (node in around_root or not _is_one_block(node)):
                stack.append(iter(node))
                break
            _add(blocks, box, [node])
            box = _close(box, len(blocks))
        else:
            stack.pop()
            _add(blocks, box, loose)
            loose = []
            box = _close(box, len(blocks))
    return boxes, blocks


def _joins(node: Node, loose: list[Node]) -> bool:
    return isinstance(node, Text) and (bool(loose) or not node.data.isspace())


def _open(element: Element, parent: Box, first: int, is_root: bool, is_doubted: bool, is_spare: bool) -> Box:
    classes = (element.attr("class") or "")[:MAX_NAMES_LENGTH]
    kind = max(kind_of_names(classes), kind_by_markup(element))
    if is_spare and not parent.removed_as:
        return Box(element, parent, element.tag, classes, kind, Verdict.OUTSIDE, first, kind + 1)
    verdict = Verdict.INSIDE if is_root else Verdict.DOUBTED if is_doubted and parent.verdict else parent.verdict
    return Box(element, parent, element.tag, classes, kind, verdict, first, parent.removed_as)


def _holders(body: Element, root: Element) -> set[object]:
    """Elements with a box somewhere inside."""
    found: set[object] = {body, *root.ancestors}
    for element in body.iter_elements(BOX_TAGS):
        parent = element.parent
        while parent is not None and parent not in found:
            found.add(parent)
            parent = parent.parent
    return found


def _is_one_block(element: Element) -> bool:
    tag = element.tag
    return tag in _UNCUT or (tag in _LISTS and next(element.iter_elements(_LAYOUT), None) is None)


def _add(blocks: list[Block], box: Box, nodes: list[Node]) -> None:
    if not nodes or not (text := " ".join("".join([node.text for node in nodes]).split())):
        return
    links = [link.text for node in nodes if isinstance(node, Element) for link in node.iter_elements("a", True)]
    linked = min(len(" ".join("".join(links).split())) + len(links) - 1, len(text)) if links else 0
    if not links and box.element.closest("a[href]"):
        linked, links = len(text), [text]
    prose = len(text) - linked if len(text) - linked >= _SENTENCE else 0
    blocks.append(Block(box, nodes, text, linked, len(links), prose))
    box.size += len(text)
    box.linked += linked
    box.prose += prose
    (box.parent or box if nodes[0] == box.element else box).own_prose += prose


def _close(box: Box, end: int) -> Box:
    box.end = end
    if (parent := box.parent) is None:
        return box
    parent.size += box.size
    parent.linked += box.linked
    parent.prose += box.prose
    parent.children.append(box)
    return parent
