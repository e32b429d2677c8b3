"""The blocks of a crowded page that only lead elsewhere. A link may also be a value, as a course's teacher is."""

from collections import defaultdict
from collections.abc import Iterator

from turbohtml import Element

from crawler.formats.html.scoring.chances import Chances, is_link, make_of
from crawler.formats.html.scoring.outline import HEADINGS, Block, Box, Verdict

_TEASER_LINKS = 3  # a box of teasers has at least so many,
_TEASER_LINK_SHARE = 0.15  # with this share of its text,
_TEASER_CHANCE = 0.2  # and at most this chance of being content


def buttons_among(blocks: list[Block], is_forum: bool) -> set[Block]:
    """Links in the same words, which lead to different places. A forum's names stand beside its posts."""
    alike = defaultdict(list)
    for block in filter(is_link, blocks):
        alike[block.text].append(block)
    repeated = (same for same in alike.values() if len(same) > 1)
    return {block for same in repeated if is_forum or not _name_one_thing(same) for block in same}


def _name_one_thing(blocks: list[Block]) -> bool:
    targets = set(map(_target, blocks))
    return len(targets) == 1 and not targets & {"", "#"}


def _target(block: Block) -> str:
    links = (link for node in block.nodes if isinstance(node, Element) for link in node.iter_elements("a", True))
    link = next(links, None) or block.box.element.closest("a")
    return (link and link.attr("href")) or ""


def leading_away(chances: Chances) -> list[bool]:
    """Links and teasers outside the text. That goes on to the last paragraph which is no teaser's."""
    blocks, text = chances.blocks, chances.text()
    away = _in_teasers(chances, text)
    own = [n for n in range(text.stop, len(blocks)) if _is_plain(blocks[n]) and blocks[n].prose and not away[n]]
    if own:
        away = _in_teasers(chances, text := range(text.start, own[-1] + 1))
    is_plain = [_is_plain(block) and not is_away for block, is_away in zip(blocks, away, strict=True)] + [False]
    links = [number for number, block in enumerate(blocks) if is_link(block)]
    values = {make_of(blocks[n]) for n in links if n in text or (is_plain[n - 1] and is_plain[n + 1])}
    for number in links:
        away[number] |= number < text.start or make_of(blocks[number]) not in values
    return away


def _is_plain(block: Block) -> bool:
    return block.box.verdict is Verdict.INSIDE and not is_link(block)


def _in_teasers(chances: Chances, text: range) -> list[bool]:
    blocks = chances.blocks
    found = [False] * len(blocks)
    for box in _outside(chances.boxes[0], text):
        if _has_teasers(box, blocks[box.first : box.end]) and chances.of_box(box) < _TEASER_CHANCE:
            found[box.first : box.end] = [True] * (box.end - box.first)
    return found


def _has_teasers(box: Box, blocks: list[Block]) -> bool:
    """Their headings are links, and those of a page's own parts are not."""
    if sum(block.links for block in blocks) < _TEASER_LINKS or box.linked < box.size * _TEASER_LINK_SHARE:
        return False
    headings = [block for block in blocks if block.box.tag in HEADINGS]
    own = sum(map(_is_plain, headings))
    return own < _TEASER_LINKS or 2 * own <= len(headings)


def _outside(body: Box, text: range) -> Iterator[Box]:
    """The widest boxes that hold none of these blocks."""
    waiting = [body]
    while waiting:
        box = waiting.pop()
        if box.end <= text.start or box.first >= text.stop:
            yield box
        elif box.first < text.start or box.end > text.stop:
            waiting += box.children
