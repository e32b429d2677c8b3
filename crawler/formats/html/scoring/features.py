"""What the model is told of a page, of each group of blocks, and of each block. No word of any language is among it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from crawler.formats.html.chrome import POST_BODY
from crawler.formats.html.names import Kind
from crawler.formats.html.scoring.evidence import Evidence
from crawler.formats.html.scoring.outline import HEADINGS, Block, Box

Row = list[float]

_TAG_CODES = {"p": 1, "blockquote": 2, "pre": 3, "table": 4, "ol": 5, "ul": 6, "dl": 6, "li": 7, "dd": 7, "dt": 7}
_TAG_CODES |= {"h1": -1, "h2": -2, "h3": -3, "h4": -4, "h5": -5, "h6": -5, "summary": -5, "figcaption": 9, "nav": 10}
_PLACES = ("main", "article", "header", "footer", "aside", "form", "li", "figure", "a", "blockquote", "section")
_PLACE_BITS = {tag: 1 << place for place, tag in enumerate(_PLACES)}
_IN_POST = 1 << len(_PLACES)
_WORD = re.compile(r"\w{3,}")
_DIGIT = re.compile(r"\d")
_CAPITAL = re.compile(r"[A-Z\u0391-\u03a9\u0410-\u042f]")
_PRICE = re.compile(r"[$€£¥₹]")
_ENDINGS = dict.fromkeys('.。!”"»)', 3) | dict.fromkeys("?;？", 2) | {":": 1, "…": -1, "→": -2, "›": -2, ">": -2}
_SCHEMAS = (("Product", "ProductGroup"), ("ItemList", "CollectionPage"), ("FAQPage",), ("NewsArticle",))
_START = 200  # characters of a block that are read
_GROWTH = 1.3  # what a box must add to count as the next wider one


@dataclass(slots=True)
class Place:
    """What a box has from those around it."""

    depth: int = 0
    within: int = 0  # bits of _PLACES
    kind: int = 0
    kind_share: float = 1.0  # of the page's prose, in the nearest box that is named like chrome
    alike: int = 1  # the most siblings of one make, for itself or a box around it
    item_size: int = 0  # of that box
    item_number: int = 0
    make: int = 0  # tells boxes apart by the tags and classes of the last few levels


@dataclass(slots=True)
class Features:
    """A block's whole row is its own, then its group's, then the page's."""

    page: Row
    groups: dict[Box, Row]
    blocks: list[tuple[Box, Row]]  # with the group


def _wider(box: Box) -> Box:
    outer = box
    while outer.parent and outer.size < box.size * _GROWTH:
        outer = outer.parent
    return outer


def features_of(boxes: list[Box], blocks: list[Block], evidence: Evidence) -> Features:
    page = _Page(boxes, blocks, evidence)
    found = Features(page.row(), {}, [])
    for number, row in enumerate(page.block_rows()):
        group = blocks[number].box
        while group.parent and group.end - group.first < 2:
            group = group.parent
        if group not in found.groups:
            found.groups[group] = page.group_row(group)
        found.blocks.append((group, row))
    return found


class _Page:
    def __init__(self, boxes: list[Box], blocks: list[Block], evidence: Evidence) -> None:
        self.blocks, self.evidence, self.body = blocks, evidence, boxes[0]
        self.prose = self.body.prose + 1
        self.verdicts = [block.box.verdict for block in blocks]
        self.kept_before = [0, *accumulate(len(b.text) * (v > 0) for b, v in zip(blocks, self.verdicts, strict=True))]
        self.prose_before = [0, *accumulate(block.prose for block in blocks)]
        self.headings_before = [0, *accumulate(block.box.tag in HEADINGS for block in blocks)]
        self.prices_before = [0, *accumulate(_PRICE.search(block.text) is not None for block in blocks)]
        self.questions_before = [0, *accumulate(block.text[-1] == "?" for block in blocks)]
        self.words = [set(_WORD.findall(block.text[:_START].lower())) for block in blocks]
        self.title = set(_WORD.findall(evidence.title.lower()))
        self.on_topic_before = [0, *accumulate(not self.title.isdisjoint(words) for words in self.words)]
        self.densest = max(boxes, key=lambda box: box.own_prose * (4 if box.verdict else 1))
        headlines = [box.first for box in boxes if box.element == evidence.headline]
        self.has_headline = len(headlines)
        self.headline = headlines[0] if headlines else self._likely_headline(boxes)
        self.places = self._places(boxes)
        self._rows: dict[Box, Row] = {}

    def _likely_headline(self, boxes: list[Box]) -> int:
        return next((box.first for box in boxes if box.tag == "h1"), self.densest.first)

    def row(self) -> Row:
        metadata, genre = self.evidence.metadata, self.evidence.genre
        within = 0
        for place in self.places.values():
            within |= place.within
        return [
            *genre,
            *(not metadata.types.isdisjoint(names) for names in _SCHEMAS),
            "product" in metadata.values.get("og:type", ""),
            metadata.published is not None,
            self.has_headline,
            *(within & bit > 0 for bit in (_PLACE_BITS["main"], _PLACE_BITS["article"], _IN_POST)),
            *self._content_row(),
        ]

    def _content_row(self) -> Row:
        """What the rules kept tells an article from a shop's shelf."""
        kept = [number for number, verdict in enumerate(self.verdicts) if verdict]
        size = self.kept_before[-1] + 1
        prices = sum([self.prices_before[number + 1] - self.prices_before[number] for number in kept])
        return [
            size,
            len(kept),
            size / (self.body.size + 1),
            sum([self.blocks[number].prose for number in kept]) / size,
            sum([self.blocks[number].linked for number in kept]) / size,
            self.densest.own_prose / size,
            prices,
            prices / (len(kept) + 1),
        ]

    def group_row(self, group: Box) -> Row:
        place, second = self.places[group], _wider(group)
        branch = group  # the widest box that holds neither the headline nor the densest prose
        while branch.parent and not self._holds(branch.parent):
            branch = branch.parent
        return [
            *(place.within >> bit & 1 for bit in range(len(_PLACES) + 1)),
            place.depth - self.places[self.densest].depth,
            *self._box_row(group),
            *self._box_row(second),
            *self._box_row(_wider(second)),
            *self._box_row(branch),
        ]

    def block_rows(self) -> Iterator[Row]:
        blocks, prose_before = self.blocks, self.prose_before
        summary = set(_WORD.findall(self.evidence.metadata.values.get("description", "")[:500].lower()))
        repeats, seen = Counter(block.text for block in blocks), set()
        by_make: Counter[int] = Counter()
        counts = Counter(self.places[block.box].make for block in blocks)
        for block in blocks:
            by_make[self.places[block.box].make] += block.prose
        looks = [(len(b.text), b.linked / len(b.text), _TAG_CODES.get(b.box.tag, 8)) for b in blocks]
        looks.append((0, 0.0, 0))  # before the first and after the last
        heading, last = 0, len(blocks)
        for number, block in enumerate(blocks):
            text, place = block.text, self.places[block.box]
            start, words = text[:_START], self.words[number]
            heading = number if block.box.tag in HEADINGS else heading
            yield [
                *looks[number],
                *looks[number - 1],
                *looks[number + 1],
                self.verdicts[number],
                block.box.removed_as,
                block.links,
                -1 if text.endswith("...") else _ENDINGS.get(text[-1], 0),
                start.count(" ") / len(start),
                text.count(",") + text.count(". "),
                len(_DIGIT.findall(start)) / len(start),
                len(_CAPITAL.findall(start)) / len(start),
                self.prices_before[number + 1] - self.prices_before[number],
                "©" in text,
                len(words & self.title) / (len(self.title) + 1),
                len(words & summary) / (len(words) + 1),
                repeats[text],
                text in seen,
                number - self.headline,
                (prose_before[number] - prose_before[min(self.headline, last)]) / self.prose,
                prose_before[number] / self.prose,
                self.kept_before[number] / (self.kept_before[-1] + 1),
                prose_before[min(number + 4, last)] - prose_before[number + 1],
                prose_before[number] - prose_before[max(number - 3, 0)],
                number - heading,
                looks[heading][2],
                counts[place.make],
                by_make[place.make] / self.prose,
                *(place.kind, place.kind_share),
                *(place.alike, place.item_size, place.item_number),
            ]
            seen.add(text)

    def _holds(self, box: Box) -> int:
        return (box.first <= self.headline < box.end) + 2 * (
            box.first <= self.densest.first and self.densest.end <= box.end
        )

    def _box_row(self, box: Box) -> Row:
        if (row := self._rows.get(box)) is None:
            count, size = box.end - box.first or 1, box.size or 1
            row = self._rows[box] = [
                size,
                count,
                size / count,
                box.linked / size,
                box.prose / self.prose,
                box.own_prose / (self.densest.own_prose + 1),
                (self.kept_before[box.end] - self.kept_before[box.first]) / size,
                (self.headings_before[box.end] - self.headings_before[box.first]) / count,
                (self.prices_before[box.end] - self.prices_before[box.first]) / count,
                (self.questions_before[box.end] - self.questions_before[box.first]) / count,
                (self.on_topic_before[box.end] - self.on_topic_before[box.first]) / count,
                self._holds(box),
            ]
        return row

    def _places(self, boxes: list[Box]) -> dict[Box, Place]:
        places = {self.body: Place()}
        posts = set(self.body.element.select(f"[itemprop~=articleBody], {POST_BODY}"))
        for parent in boxes:
            if not parent.children:
                continue
            outer = places[parent]
            makes = [(box.tag, box.classes.partition(" ")[0].rstrip("0123456789")) for box in parent.children]
            counts = Counter(makes) if len(makes) > 1 else {makes[0]: 1}
            for number, (box, make) in enumerate(zip(parent.children, makes, strict=True)):
                tag = "main" if box.element.attr("role") == "main" else box.tag
                is_item = counts[make] > max(outer.alike, 2) and box.end - box.first > 1
                places[box] = Place(
                    outer.depth + (box.size < parent.size),
                    outer.within | _PLACE_BITS.get(tag, 0) | (_IN_POST if box.element in posts else 0),
                    box.kind if box.kind and box.prose * 2 < self.prose and box.kind > outer.kind else outer.kind,
                    box.prose / self.prose if box.kind is not Kind.PLAIN else outer.kind_share,
                    *(
                        (counts[make], box.size, number)
                        if is_item
                        else (outer.alike, outer.item_size, outer.item_number)
                    ),
                    hash((make, parent.tag, parent.classes[:20], outer.depth)),
                )
        return places
