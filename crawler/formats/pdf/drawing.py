"""The rules, shaded boxes and other marks that a page draws."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from struct import Struct

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from crawler.formats.pdf import calls
from crawler.formats.pdf.calls import Matrix
from crawler.formats.pdf.model import Box, Drawing, Rule

MAX_SEGMENTS = 50_000  # a page with more is a map or a chart, and the rest of its drawing is not looked at
_THICKEST_RULE = 3.5
_LARGEST_DOT = 7.0
_LARGEST_LETTER = 12.0
_POINTS_OF_A_BOX = 5
_SAME_PLACE = 2.0
_WIDEST_BREAK = 2.5  # in a rule that is drawn cell by cell, or dashed
_WHITE = (255, 255, 255)
_TWO, _FOUR, _SIX = (Struct(f"{count}f").unpack_from for count in (2, 4, 6))
_INTEGERS = Struct("4I").unpack_from

_Points = list[tuple[float, float]]


def read_drawing(page: pdfium.PdfPage, view: Matrix) -> Drawing:
    pen, handle = _Pen(), calls.address(page.raw)
    pen.follow((calls.page_object(handle, n) for n in range(pdfium.raw.FPDFPage_CountObjects(page))), view)
    pen.drawing.strokes = joined(pen.drawing.uprights)
    for shades in pen.shades.values():
        for box in _outermost(shades):
            pen.outline(box)
    drawing = pen.drawing
    drawing.levels, drawing.uprights = joined(drawing.levels), joined(drawing.uprights)
    return drawing


def joined(rules: list[Rule]) -> list[Rule]:
    """Strokes that continue or double each other become one rule. The result is sorted."""
    groups: list[list[Rule]] = []
    for rule in sorted(rules):
        if groups and rule.at - groups[-1][0].at <= _SAME_PLACE:
            groups[-1].append(rule)
        else:
            groups.append([rule])
    whole: list[Rule] = []
    for group in groups:
        at = (group[0].at + group[-1].at) / 2
        (start, end), *others = sorted(rule[1:] for rule in group)
        for next_start, next_end in others:
            if next_start > end + _WIDEST_BREAK:
                whole.append(Rule(at, start, end))
                start = next_start
            end = max(end, next_end)
        whole.append(Rule(at, start, end))
    return [rule for rule in whole if rule.end - rule.start > 5]


def _outermost(shades: list[Box]) -> Iterator[Box]:
    """Word shades a cell, and then each of its lines again."""
    kept: list[Box] = []
    for box in shades:
        left, top, right, bottom = box
        if not any(a - 1 <= left and b - 1 <= top and right <= c + 1 and bottom <= d + 1 for a, b, c, d in kept[-20:]):
            kept.append(box)
            yield box


class _Pen:
    def __init__(self) -> None:
        self.drawing = Drawing()
        self.shades: dict[tuple[int, ...], list[Box]] = defaultdict(list)
        self._buffer = ctypes.create_string_buffer(24)
        self._slots = [ctypes.addressof(self._buffer) + 4 * n for n in range(4)]
        self._segments_left = MAX_SEGMENTS

    def follow(self, objects: Iterator[int], matrix: Matrix) -> None:
        path, form = pdfium.raw.FPDF_PAGEOBJ_PATH, pdfium.raw.FPDF_PAGEOBJ_FORM
        for each in objects:
            if (kind := calls.object_type(each)) == path:
                self._path(each, matrix)
            elif kind == form:
                inside = (calls.form_object(each, n) for n in range(calls.form_length(each)))
                self.follow(inside, self._matrix(each, matrix))
            if self._segments_left < 0:
                return

    def outline(self, box: Box) -> None:
        self.drawing.levels += Rule(box.top, box.left, box.right), Rule(box.bottom, box.left, box.right)
        self.drawing.uprights += Rule(box.left, box.top, box.bottom), Rule(box.right, box.top, box.bottom)

    def _matrix(self, drawn: int, outer: Matrix) -> Matrix:
        calls.object_matrix(drawn, self._slots[0])
        return calls.then(_SIX(self._buffer), outer)

    def _path(self, path: int, matrix: Matrix) -> None:
        self._segments_left -= 1
        calls.object_bounds(path, *self._slots)
        x0, y0, x1, y1 = _FOUR(self._buffer)
        a, b, c, d, e, f = matrix
        bounds = _box([(a * x0 + c * y0 + e, b * x0 + d * y0 + f), (a * x1 + c * y1 + e, b * x1 + d * y1 + f)])
        width, height = bounds.right - bounds.left, bounds.bottom - bounds.top
        if 2 < width < _LARGEST_DOT and abs(width - height) < 0.5:
            self.drawing.dots.append(bounds)
            return
        if self._take_rule(bounds):
            return
        calls.path_mode(path, *self._slots[:2])
        stroked = _INTEGERS(self._buffer)[1]
        calls.object_fill(path, *self._slots)
        colour = _INTEGERS(self._buffer)
        if not stroked and max(width, height) < _LARGEST_LETTER and calls.path_length(path) > _POINTS_OF_A_BOX:
            self.drawing.curves.append(bounds)  # as an outlined Ε or Θ is, whose bars are no rules
            return
        for points, curved in self._figures(path, self._matrix(path, matrix)):
            box = _box(points)
            sides = list(pairwise(points))
            if not stroked and self._take_rule(box):
                continue
            if curved or any(abs(p[0] - q[0]) > 1.5 and abs(p[1] - q[1]) > 1.5 for p, q in sides):
                self.drawing.curves.append(box)
            elif stroked:
                for side in sides:
                    self._take_rule(_box(list(side)))
            elif colour[:3] != _WHITE and colour[3]:
                self.shades[colour].append(box)

    def _take_rule(self, box: Box) -> bool:
        """False if the box is too thick for one."""
        left, top, right, bottom = box
        if min(right - left, bottom - top) > _THICKEST_RULE:
            return False
        if right - left >= bottom - top:
            self.drawing.levels.append(Rule((top + bottom) / 2, left, right))
        if right - left <= bottom - top:
            self.drawing.uprights.append(Rule((left + right) / 2, top, bottom))
        return True

    def _figures(self, path: int, matrix: Matrix) -> Iterator[tuple[_Points, bool]]:
        a, b, c, d, e, f = matrix
        x_slot, y_slot = self._slots[:2]
        points: _Points = []
        curved = False
        length = min(calls.path_length(path), self._segments_left)
        self._segments_left -= length
        for n in range(length):
            segment = calls.path_segment(path, n)
            kind = calls.segment_type(segment)
            if kind == pdfium.raw.FPDF_SEGMENT_MOVETO and points:
                yield points, curved
                points, curved = [], False
            calls.segment_point(segment, x_slot, y_slot)
            x, y = _TWO(self._buffer)
            points.append((a * x + c * y + e, b * x + d * y + f))
            curved = curved or kind == pdfium.raw.FPDF_SEGMENT_BEZIERTO
        if points:
            yield points, curved


def _box(points: _Points) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))
