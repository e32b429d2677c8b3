"""What the model's chances say of a page as a whole."""

from collections.abc import Iterator
from itertools import accumulate

from turbohtml import Element

from crawler.formats.html.measures import links_to_files
from crawler.formats.html.scoring.outline import HEADINGS, Block, Box

_LONGEST_NUMBER = 4  # characters
_MOSTLY_LINKS = 0.7


class Chances:
    """That each block is content."""

    def __init__(self, boxes: list[Box], blocks: list[Block], chances: list[float], headline: Element | None) -> None:
        self.boxes, self.blocks = boxes, blocks
        least = _least_chance(blocks, chances)
        self.likely = [chance >= least for chance in chances]
        self.headline = next((box.first for box in boxes if box.element == headline), len(blocks))
        self._content = [0, *accumulate(chance * len(b.text) for chance, b in zip(chances, blocks, strict=True))]

    def of_box(self, box: Box) -> float:
        return (self._content[box.end] - self._content[box.first]) / box.size if box.size else 0

    def paragraphs(self) -> Iterator[Block]:
        return (block for block, is_likely in zip(self.blocks, self.likely, strict=True) if is_likely and block.prose)

    def text(self) -> range:
        """From the headline to the last likely block."""
        return range(min(self.likely.index(True), self.headline), len(self.likely) - self.likely[::-1].index(True))


def _least_chance(blocks: list[Block], chances: list[float]) -> float:
    """A block raises the expected F1 if its chance is over half of the best F1 that can be expected."""
    ranked = sorted(zip(chances, (len(block.text) for block in blocks), strict=True), reverse=True)
    content = list(accumulate(chance * size for chance, size in ranked))
    sizes = accumulate(size for _, size in ranked)
    return min(max(found / (size + content[-1]) for found, size in zip(content, sizes, strict=True)), ranked[0][0])


def with_labels(blocks: list[Block], kept: list[bool], allowed: list[bool]) -> list[bool]:
    """What stays keeps its heading, and a footnote its number."""
    kept = list(kept)
    for number in reversed(range(len(blocks) - 1)):
        block = blocks[number]
        is_label = block.box.tag in HEADINGS or (len(block.text) <= _LONGEST_NUMBER and block.text[0].isdigit())
        kept[number] |= kept[number + 1] and is_label and allowed[number]
    return kept


def holder(block: Block) -> Box:
    return block.box.parent or block.box if block.nodes[0] == block.box.element else block.box


def make_of(block: Block) -> tuple[str, str, str]:
    box = block.box
    return box.tag, box.classes, (box.parent or box).classes


def is_link(block: Block) -> bool:
    return block.linked >= len(block.text) * _MOSTLY_LINKS


def has_files(block: Block) -> bool:
    return block.links > 0 and any(isinstance(node, Element) and links_to_files(node) for node in block.nodes)
