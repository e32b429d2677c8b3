"""The blocks that the model doubts. They are stored, and are left out only where no other pages can settle them."""

from crawler.formats.html.scoring.chances import Chances, has_files, holder, is_link, with_labels
from crawler.formats.html.scoring.outline import Block

_OF_DATA = ("table", "pre", "dl")


def without_unlikely(chances: Chances, kept: list[bool]) -> list[bool]:
    """Between the headline and the end of the text, only the second copy of a paragraph can be so."""
    blocks, text = chances.blocks, chances.text()
    holders = {box for box in map(holder, chances.paragraphs()) if box.parent}
    seen, shown = set(), []
    for number, block in enumerate(blocks):
        is_inside = number in text or holder(block) in holders
        is_own = is_inside and not (block.prose and block.text in seen)
        shown.append(kept[number] and (chances.likely[number] or is_own or _is_data(block)))
        if shown[-1]:
            seen.add(block.text)
    return _with_whole_links(blocks, with_labels(blocks, shown, kept), kept) if any(shown) else kept


def _is_data(block: Block) -> bool:
    return (block.box.tag in _OF_DATA and not is_link(block)) or has_files(block)


def _with_whole_links(blocks: list[Block], shown: list[bool], kept: list[bool]) -> list[bool]:
    """The blocks in one link may be one line of the text."""
    links = [block.box.element.closest("a") if block.linked else None for block in blocks]
    staying = {link for link, is_shown in zip(links, shown, strict=True) if is_shown and link}
    return [is_shown or (stays and link in staying) for link, is_shown, stays in zip(links, shown, kept, strict=True)]
