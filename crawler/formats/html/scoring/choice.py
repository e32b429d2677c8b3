"""Revises what the rules took for a crowded page's content.

The model may add any block. Of those that the rules kept it may drop few kinds, however sure it is: links and boxes of
teasers before or after the text, buttons that the page repeats, and what surrounds the posts of a forum.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import accumulate

import orjson
from turbohtml import Element

from crawler.formats.html.measures import links_to_files
from crawler.formats.html.scoring.evidence import Evidence
from crawler.formats.html.scoring.features import features_of
from crawler.formats.html.scoring.forest import Forest
from crawler.formats.html.scoring.outline import HEADINGS, Block, Box, outline

_MOST_BLOCKS = 3000  # a longer page is left to the rules
_MISSED_SHARE = 0.6  # of an article's prose
_LONGEST_NUMBER = 4  # characters
_MOSTLY_LINKS = 0.7
_TEASER_LINKS = 3  # a box of teasers has at least so many,
_TEASER_LINK_SHARE = 0.15  # with this share of its text,
_TEASER_CHANCE = 0.2  # and at most this chance of being content


@cache
def shipped_forest() -> Forest:
    model = orjson.loads(files("crawler.formats.html.scoring").joinpath("model.json").read_bytes())
    return Forest(model["trees"], model["unit"])


def revise_content(evidence: Evidence) -> Element | None:
    """The element that holds the content, with nothing else left in it, or None where the rules were right."""
    boxes, blocks = outline(evidence)
    if not 0 < len(blocks) <= _MOST_BLOCKS:
        return None
    chances = list(shipped_forest().chances(features_of(boxes, blocks, evidence)))
    kept = choose(boxes, blocks, chances, evidence)
    if evidence.genre.is_article and not evidence.genre.is_forum:  # the rules cut an article closer than the model
        sizes = [(block.prose, block.box.verdict) for block, stays in zip(blocks, kept, strict=True) if stays]
        if sum(size for size, verdict in sizes if not verdict) <= sum(size for size, _ in sizes) * _MISSED_SHARE:
            return None
    return _prune(boxes[0], blocks, kept)


def choose(boxes: list[Box], blocks: list[Block], chances: list[float], evidence: Evidence) -> list[bool]:
    """Whether each block stays."""
    likely = _likely(blocks, chances)
    own = _running_text(blocks, likely)
    if evidence.genre.is_forum:
        own = [a or b for a, b in zip(own, _like_posts(blocks, likely), strict=True)]
    else:
        own = [a or not b for a, b in zip(own, _leading_away(boxes, blocks, chances, likely, evidence), strict=True)]
    repeats = Counter(block.text for block in blocks)
    kept = []
    for block, is_likely, is_own in zip(blocks, likely, own, strict=True):
        is_button = repeats[block.text] > 1 and _is_link(block)
        kept.append(is_likely or bool(block.box.verdict and ((is_own and not is_button) or _has_files(block))))
    for number in reversed(range(len(blocks) - 1)):  # what stays keeps its heading, and a footnote its number
        block = blocks[number]
        is_label = block.box.tag in HEADINGS or (len(block.text) <= _LONGEST_NUMBER and block.text[0].isdigit())
        kept[number] |= kept[number + 1] and is_label and bool(block.box.verdict)
    return kept


def _likely(blocks: list[Block], chances: list[float]) -> list[bool]:
    """A block raises the expected F1 if its chance is over half of the best F1 that can be expected."""
    ranked = sorted(zip(chances, (len(block.text) for block in blocks), strict=True), reverse=True)
    content = list(accumulate(chance * size for chance, size in ranked))
    sizes = accumulate(size for _, size in ranked)
    least = max(found / (size + content[-1]) for found, size in zip(content, sizes, strict=True))
    return [chance >= min(least, ranked[0][0]) for chance in chances]


def _running_text(blocks: list[Block], likely: list[bool]) -> list[bool]:
    """Whatever shares a box with a likely paragraph."""
    holders = {_holder(block) for block, is_likely in zip(blocks, likely, strict=True) if is_likely and block.prose}
    steps = [0] * (len(blocks) + 1)
    for box in holders:
        if box.parent:
            steps[box.first] += 1
            steps[box.end] -= 1
    return [depth > 0 for depth in accumulate(steps[:-1])]


def _like_posts(blocks: list[Block], likely: list[bool]) -> list[bool]:
    """An answer of two words is built like the long ones."""
    makes = [(block.box.tag, block.box.classes, (block.box.parent or block.box).classes) for block in blocks]
    posts = {make for make, block, is_likely in zip(makes, blocks, likely, strict=True) if is_likely and block.prose}
    return [make in posts for make in makes]


def _leading_away(
    boxes: list[Box], blocks: list[Block], chances: list[float], likely: list[bool], evidence: Evidence
) -> list[bool]:
    """Links and teasers outside the text, which runs from the headline to the last likely block."""
    first = min([likely.index(True), *(box.first for box in boxes if box.element == evidence.headline)])
    end = len(likely) - likely[::-1].index(True)
    away = [not first <= number < end and _is_link(block) for number, block in enumerate(blocks)]
    for box in _outside(boxes[0], first, end):
        part = slice(box.first, box.end)
        content = sum(chance * len(block.text) for chance, block in zip(chances[part], blocks[part], strict=True))
        is_linked = sum(block.links for block in blocks[part]) >= _TEASER_LINKS
        if is_linked and box.linked >= box.size * _TEASER_LINK_SHARE and content < box.size * _TEASER_CHANCE:
            away[part] = [True] * (box.end - box.first)
    return away


def _outside(body: Box, first: int, end: int) -> Iterator[Box]:
    """The widest boxes that hold none of these blocks."""
    waiting = [body]
    while waiting:
        box = waiting.pop()
        if box.end <= first or box.first >= end:
            yield box
        elif box.first < first or box.end > end:
            waiting += box.children


def _holder(block: Block) -> Box:
    return block.box.parent or block.box if block.nodes[0] == block.box.element else block.box


def _is_link(block: Block) -> bool:
    return block.linked >= len(block.text) * _MOSTLY_LINKS


def _has_files(block: Block) -> bool:
    return block.links > 0 and any(isinstance(node, Element) and links_to_files(node) for node in block.nodes)


def _prune(body: Box, blocks: list[Block], kept: list[bool]) -> Element:
    before = [0, *accumulate(kept)]
    root = body
    while inner := [box for box in root.children if before[box.end] - before[box.first] == before[-1]]:
        if not inner[0].children or inner[0].tag in ("ul", "ol", "dl", "blockquote"):
            break
        root = inner[0]
    for block, stays in zip(blocks[root.first : root.end], kept[root.first : root.end], strict=True):
        box = block.box
        if stays:
            continue
        if before[box.end] > before[box.first]:  # it stands loose beside others
            for node in block.nodes:
                node.extract()
            continue
        while box.parent and before[box.parent.end] == before[box.parent.first]:
            box = box.parent
        box.element.extract()
    return root.element
