"""The blocks that the model doubts. They are stored, and are left out only where no other pages can settle them."""

from itertools import accumulate

from crawler.formats.html.scoring.chances import Chances, has_files, holder, is_link, with_labels
from crawler.formats.html.scoring.outline import Block

_OF_DATA = ("table", "pre", "dl")
_BOX_LINKS = 3  # amid the text, a box that leads elsewhere has at least so many,
_BOX_LINK_SHARE = 0.3  # with this share of its text


def without_unlikely(chances: Chances, kept: list[bool]) -> list[bool]:
    """Between the headline and the end of the text, only boxes of links and second copies of a paragraph can be so."""
    blocks, text = chances.blocks, chances.main_text()
    holders = {box for box in map(holder, chances.paragraphs()) if box.parent}
    seen, shown = set(), []
    for number, (block, leads_away) in enumerate(zip(blocks, _in_boxes_of_links(chances), strict=True)):
        is_inside = (number in text and not leads_away) or holder(block) in holders
        is_own = is_inside and not (block.prose and block.text in seen)
        shown.append(kept[number] and (chances.likely[number] or is_own or _is_data(block)))
        if shown[-1]:
            seen.add(block.text)
    return _with_whole_links(blocks, with_labels(blocks, shown, kept), kept) if any(shown) else kept


def _in_boxes_of_links(chances: Chances) -> list[bool]:
    links = [0, *accumulate(block.links for block in chances.blocks)]
    likely = [0, *accumulate(chances.likely)]
    found, end = [False] * len(chances.blocks), 0
    for box in chances.boxes:
        is_linked = links[box.end] - links[box.first] >= _BOX_LINKS and box.linked >= box.size * _BOX_LINK_SHARE
        if is_linked and box.first >= end and likely[box.end] == likely[box.first]:
            found[box.first : box.end], end = [True] * (box.end - box.first), box.end
    return found


def _is_data(block: Block) -> bool:
    return (block.box.tag in _OF_DATA and not is_link(block)) or has_files(block)


def _with_whole_links(blocks: list[Block], shown: list[bool], kept: list[bool]) -> list[bool]:
    """The blocks in one link may be one line of the text."""
    links = [block.box.element.closest("a") if block.linked else None for block in blocks]
    staying = {link for link, is_shown in zip(links, shown, strict=True) if is_shown and link}
    return [is_shown or (stays and link in staying) for link, is_shown, stays in zip(links, shown, kept, strict=True)]
