"""The grids that a page's rules make."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from crawler.formats.pdf.cells import MAX_CELLS
from crawler.formats.pdf.model import Box, Drawing, Rule

_TOUCH = 3.0
_NARROWEST_CELL = 4.5


class Grid:
    def __init__(self, levels: list[Rule], uprights: list[Rule]) -> None:
        self.xs, self._uprights = _places(uprights, levels)
        self.ys, self._levels = _places(levels, uprights)
        self.box = Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])

    def open_ends(self) -> Iterator[tuple[int, int]]:
        """The cells that lack their piece of the frame's top or bottom, as if cut off."""
        columns = range(len(self.xs) - 1)
        for edge, row in ((0, 0), (len(self.ys) - 1, len(self.ys) - 2)):
            gaps = [column for column in columns if not self.parts_rows(edge, column)]
            if len(gaps) < len(columns):
                yield from ((edge, n) for n in gaps if self.parts_columns(row, n) and self.parts_columns(row, n + 1))

    def is_one_boxed_row(self) -> bool:
        return len(self.ys) == 2 and self.parts_columns(0, 0) and self.parts_columns(0, len(self.xs) - 1)

    def parts_columns(self, row: int, column: int) -> bool:
        """Whether a rule runs down the left of this place."""
        return _covers(self._uprights[column], self.ys[row], self.ys[row + 1])

    def parts_rows(self, row: int, column: int) -> bool:
        return _covers(self._levels[row], self.xs[column], self.xs[column + 1])


def _covers(rules: list[Rule], start: float, end: float) -> bool:
    return sum([max(min(end, rule.end) - max(start, rule.start), 0) for rule in rules]) > 0.6 * (end - start)


def _places(rules: list[Rule], crossing: list[Rule]) -> tuple[list[float], list[list[Rule]]]:
    """The lines of the grid, with the rules on each. A table without a frame ends where the crossing rules do."""
    ends = [Rule(min(rule.start for rule in crossing), 0, 0), Rule(max(rule.end for rule in crossing), 0, 0)]
    groups: list[list[Rule]] = []
    for rule in sorted(rules + ends):
        if groups and rule.at - groups[-1][0].at < _NARROWEST_CELL:
            groups[-1].append(rule)
        else:
            groups.append([rule])
    return [(group[0].at + group[-1].at) / 2 for group in groups], groups


def grids_of(drawing: Drawing) -> Iterator[Grid]:
    """Each set of rules that touch each other."""
    levels, heights = drawing.levels, [rule.at for rule in drawing.levels]
    parent = list(range(len(levels)))

    def root(n: int) -> int:
        while parent[n] != n:
            parent[n] = n = parent[parent[n]]
        return n

    attached = []
    for rule in drawing.uprights:
        near = range(bisect_left(heights, rule.start - _TOUCH), bisect_right(heights, rule.end + _TOUCH))
        if met := [n for n in near if levels[n].start - _TOUCH <= rule.at <= levels[n].end + _TOUCH]:
            attached.append((rule, met[0]))
            for n in met[1:]:
                parent[root(n)] = root(met[0])
    sets: dict[int, tuple[list[Rule], list[Rule]]] = defaultdict(lambda: ([], []))
    for n, rule in enumerate(levels):
        sets[root(n)][0].append(rule)
    for rule, n in attached:
        sets[root(n)][1].append(rule)
    for across, down in sets.values():
        if down and len((grid := Grid(across, down)).xs) > 2 and 1 < len(grid.ys) < MAX_CELLS / len(grid.xs):
            yield grid
