"""Revises what the rules took for a crowded page's content.

The model may add any block. Of those that the rules kept it may drop few kinds, however sure it is: links and boxes of
teasers before or after the text, buttons that the page repeats, and what surrounds the posts of a forum. Other blocks
it may only call unlikely.
"""

from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import NamedTuple

import orjson
from turbohtml import Element, Node

from crawler.formats.html.content import with_leads
from crawler.formats.html.measures import CONTACT
from crawler.formats.html.names import Kind
from crawler.formats.html.scoring.chances import Chances, has_files, holder, make_of, with_labels
from crawler.formats.html.scoring.evidence import Evidence
from crawler.formats.html.scoring.features import features_of
from crawler.formats.html.scoring.forest import Forest
from crawler.formats.html.scoring.outline import Block, outline
from crawler.formats.html.scoring.pruning import around, others
from crawler.formats.html.scoring.unlikely import without_unlikely
from crawler.formats.html.scoring.ways_out import buttons_among, leading_away

_MOST_BLOCKS = 3000  # a longer page is left to the rules
_MISSED_SHARE = 0.6  # of an article's text


class Revision(NamedTuple):
    root: Element  # holds the content, and nothing else
    unlikely: list[Node]  # in it
    recalled: list[Element]  # the chrome that was taken back
    trailing: list[Node]  # what the rules kept after the text, and the model dropped
    dropped: list[Node]  # all else that it took out of `root`


@cache
def shipped_forest() -> Forest:
    model = orjson.loads(files("crawler.formats.html.scoring").joinpath("model.json").read_bytes())
    return Forest(model["trees"], model["unit"])


def revise_content(evidence: Evidence) -> Revision:
    boxes, blocks = outline(evidence)
    if not 0 < len(blocks) <= _MOST_BLOCKS:
        return _as_the_rules_say(evidence, [])
    found = list(shipped_forest().chances(features_of(boxes, blocks, evidence)))
    chances, is_forum = Chances(boxes, blocks, found, evidence.headline), evidence.genre.is_forum
    kept = _choose(chances, is_forum)
    if evidence.genre.is_article and not is_forum and not _rules_missed_most(chances, kept):  # they cut it closer
        shown = without_unlikely(chances, [bool(block.box.verdict) for block in blocks])
        root = next(box for box in boxes if box.verdict)
        return _as_the_rules_say(evidence, list(others(root, blocks, shown)))
    root = around(boxes[0], kept)
    unlikely = [] if is_forum else list(others(root, blocks, without_unlikely(chances, kept)))
    trailing = _dropped_after_text(chances, kept)
    dropped = [node.extract() for node in list(others(root, blocks, kept))]
    recalled = []
    for spare in evidence.spares:
        if root.element in spare.ancestors:
            recalled.append(spare)
        elif spare != root.element and spare not in root.element.ancestors:
            spare.extract()
    return Revision(root.element, unlikely, recalled, trailing, dropped)


def _as_the_rules_say(evidence: Evidence, unlikely: list[Node]) -> Revision:
    for spare in evidence.spares:
        spare.extract()
    return Revision(with_leads(evidence.root, evidence.headline), unlikely, [], [], [])


def _dropped_after_text(chances: Chances, kept: list[bool]) -> list[Node]:
    blocks, end = chances.blocks, chances.text().stop
    elsewhere = [stays or number < end or not blocks[number].box.verdict for number, stays in enumerate(kept)]
    return list(others(chances.boxes[0], blocks, elsewhere))


def _rules_missed_most(chances: Chances, kept: list[bool]) -> bool:
    sizes = [(len(block.text), block.box.verdict) for block, stays in zip(chances.blocks, kept, strict=True) if stays]
    return sum(size for size, verdict in sizes if not verdict) > sum(size for size, _ in sizes) * _MISSED_SHARE


def _choose(chances: Chances, is_forum: bool) -> list[bool]:
    """Whether each block stays."""
    blocks = chances.blocks
    belongs = _like_posts(chances) if is_forum else [not away for away in leading_away(chances)]
    buttons = buttons_among(blocks, is_forum)
    kept = []
    for block, is_likely, *reasons in zip(blocks, chances.likely, _running_text(chances), belongs, strict=True):
        is_own = any(reasons) and block not in buttons
        kept.append(is_likely or bool(block.box.verdict and (is_own or has_files(block) or _is_entrys_contact(block))))
    return with_labels(blocks, kept, [bool(block.box.verdict) for block in blocks])


def _is_entrys_contact(block: Block) -> bool:
    """The rules have kept it in spite of its name, for which it would be dropped once set aside."""
    return block.box.kind is not Kind.PLAIN and block.links > 0 and block.box.element.select_one(CONTACT) is not None


def _running_text(chances: Chances) -> list[bool]:
    """Whatever shares a box with a likely paragraph."""
    steps = [0] * (len(chances.blocks) + 1)
    for box in set(map(holder, chances.paragraphs())):
        if box.parent:
            steps[box.first] += 1
            steps[box.end] -= 1
    return [depth > 0 for depth in accumulate(steps[:-1])]


def _like_posts(chances: Chances) -> list[bool]:
    """An answer of two words is built like the long ones."""
    posts = set(map(make_of, chances.paragraphs()))
    return [make_of(block) in posts for block in chances.blocks]
