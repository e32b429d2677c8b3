"""Takes blocks out of the page's tree."""

from collections.abc import Iterator
from itertools import accumulate

from turbohtml import Node

from crawler.formats.html.scoring.outline import Block, Box


def around(body: Box, kept: list[bool]) -> Box:
    """The narrowest box that holds all these blocks."""
    before = [0, *accumulate(kept)]
    root = body
    while inner := [box for box in root.children if before[box.end] - before[box.first] == before[-1]]:
        if not inner[0].children or inner[0].tag in ("ul", "ol", "dl", "blockquote"):
            break
        root = inner[0]
    return root


def others(root: Box, blocks: list[Block], kept: list[bool]) -> Iterator[Node]:
    """What must go from `root` to leave only these blocks."""
    before = [0, *accumulate(kept)]
    number = root.first
    while number < root.end:
        block, box = blocks[number], blocks[number].box
        number += 1
        if kept[number - 1]:
            continue
        if before[box.end] > before[box.first] or box is root:  # it stands loose beside others
            yield from block.nodes
            continue
        while box.parent and box.parent is not root and before[box.parent.end] == before[box.parent.first]:
            box = box.parent
        yield box.element
        number = box.end
