"""Evaluates all trees of a gradient-boosted model at once, on the bits of one long integer.

Each tree owns a field with one bit for each leaf, the leftmost lowest. A test that sends a row to the right clears the
leaves on its left, and the lowest bit that all tests spare is the row's leaf. This is the method known as QuickScorer.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from math import exp
from operator import and_, getitem
from typing import Any

from crawler.formats.html.scoring.features import Features

Tree = int | list[Any]  # a leaf's value, or [feature, threshold, tree for values up to it, tree for higher ones]


class Forest:
    def __init__(self, trees: Sequence[Tree], unit: float) -> None:
        """A leaf's value times `unit` is its part of the log odds."""
        self._leaves: list[int] = []
        self._cleared: defaultdict[int, defaultdict[float, int]] = defaultdict(lambda: defaultdict(int))
        self._lowest = 0  # the first bit of each field
        for tree in trees:
            self._lowest |= 1 << len(self._leaves)
            self._read(tree)
        self._all = (1 << len(self._leaves)) - 1
        self._thresholds = [sorted(self._cleared[feature]) for feature in range(max(self._cleared, default=-1) + 1)]
        self._masks = [self._masks_of(feature) for feature in range(len(self._thresholds))]
        least = min(self._leaves)
        self._unit, self._offset = unit, least * len(trees)
        # For each binary digit, the leaves whose value has it. Counting bits then adds the values up.
        self._digits = [
            int("".join(["01"[leaf - least >> digit & 1] for leaf in reversed(self._leaves)]), 2)
            for digit in range((max(self._leaves) - least).bit_length())
        ]

    def chances(self, features: Features) -> Iterator[float]:
        """That each block is content. What blocks have in common is tested once."""
        group, row = features.blocks[0]
        page = self._test(self._all, features.page, len(row) + len(features.groups[group]))
        groups = {group: self._test(page, values, len(row)) for group, values in features.groups.items()}
        for group, row in features.blocks:
            spared = self._test(groups[group], row, 0)
            reached = spared ^ spared & spared - self._lowest
            total = sum([(reached & leaves).bit_count() << digit for digit, leaves in enumerate(self._digits)])
            yield 1 / (1 + exp(-(total + self._offset) * self._unit))

    def _test(self, spared: int, values: list[float], first: int) -> int:
        places = map(bisect_left, self._thresholds[first:], values)
        masks: Iterator[int] = map(getitem, self._masks[first:], places)
        return reduce(and_, filter(None, masks), spared)

    def _read(self, tree: Tree) -> None:
        if isinstance(tree, int):
            self._leaves.append(tree)
            return
        feature, threshold, left, right = tree
        first = len(self._leaves)
        self._read(left)
        self._cleared[feature][threshold] |= (1 << len(self._leaves)) - (1 << first)
        self._read(right)

    def _masks_of(self, feature: int) -> list[int]:
        """The leaves that a value spares, by the number of thresholds below it. 0 stands for all, and is skipped."""
        masks = [self._all]
        for threshold in self._thresholds[feature]:
            masks.append(masks[-1] & ~self._cleared[feature][threshold])
        return [0, *masks[1:]]
