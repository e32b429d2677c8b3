"""The words of a page, each with its place and type."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator
from math import hypot
from statistics import median
from struct import Struct

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from crawler.formats.pdf import calls
from crawler.formats.pdf.calls import Matrix
from crawler.formats.pdf.lines import POWER
from crawler.formats.pdf.model import Box, Span, Tag

# From the file's coordinates to ours, for text that runs to the right, up, left and down.
_VIEWS: tuple[Matrix, ...] = ((1, 0, 0, -1, 0, 0), (0, 1, 1, 0, 0, 0), (-1, 0, 0, 1, 0, 0), (0, -1, -1, 0, 0, 0))
# PDFium puts U+FFFE, or U+0002, for a hyphen at a line's end, and no line break after it.
_WORD = re.compile(r"[^\s\0\x02\ufffe]+[\x02\ufffe]?")
_BOLD = re.compile(rb"(?i:bold|black|heavy|demi)|-Medi(?!um)|-Bd|CMB|[SE][FC]BX|grxn")
_MONO = re.compile(rb"(?i:mono(?!type)|courier|consol|typewriter)|NimbusMon|CM\w*TT|SFTT")
_FORCE_BOLD = 1 << 18
_FOUR, _SIX = Struct("4f").unpack_from, Struct("6f").unpack_from

_Style = tuple[float, float, bool, bool, Tag | None, bool]  # size, base, bold, mono, tag, turned


class Words:
    def __init__(self, textpage: pdfium.PdfTextPage, tags: dict[int, Tag]) -> None:
        self._page, self._tags = calls.address(textpage.raw), tags
        self._buffer = ctypes.create_string_buffer(128)
        self._out = ctypes.addressof(self._buffer)
        self._fonts: dict[int, tuple[bool, bool]] = {}
        self.text = self._characters(textpage)
        self._places = [found.span() for found in _WORD.finditer(self.text)]
        sample = self._places[:: len(self._places) // 24 + 1]
        directions = Counter(_direction(self._matrix(start)) for start, _ in sample)
        self._direction = max(range(4), key=lambda each: directions[each])
        self.view = _VIEWS[self._direction]

    def read(self) -> list[Span]:
        page, text, box = self._page, self.text, self._box
        words: list[Span] = []
        current, typed_spaces, shift = None, 0, 0.0
        size, base, bold, mono, tag, turned = 0.0, 0.0, False, False, None, False
        for start, end in self._places:
            left, top, right, bottom = box(start)
            if (drawn_by := calls.char_object(page, start)) != current:
                current = drawn_by
                size, base, bold, mono, tag, turned = self._style(drawn_by, start, bottom - top)
                if shift := 0.0 if turned or self._direction else self._hidden_by(drawn_by):
                    turned = True  # so that it joins no line
                typed: bool | None = start > 0 and text[start - 1] in " \xa0" and self._is_typed(start - 1)
            else:  # PDFium also takes a stretched space for one of its own making
                typed = self._is_typed(start - 1) or None
            typed_spaces += bool(typed)
            word = Span(text[start:end], left, right, base, size, start, bold, mono, tag, typed, turned)
            last_left, last_top, last_right, last_bottom = (
                box(end - 1) if end - start > 1 else (left, top, right, bottom)
            )
            word.left, word.right = min(left, last_left), max(right, last_right)
            if turned:
                word.base = shift + (min(top, last_top) + max(bottom, last_bottom)) / 2 + 0.3 * size
            elif end - start > 1 and self._is_uneven(word, bottom, last_bottom):
                words += self._pieces(word)
                continue
            words.append(word)
        if words:
            _drop_empty_hints(words, typed_spaces, calls.object_render_mode(current))
        return words

    def middles(self, word: Span) -> list[float]:
        """Of its letters, from the left of the page."""
        last = min(word.order + len(word.text), len(self.text))
        return [(left + right) / 2 for left, _, right, _ in map(self._box, range(word.order, last))]

    def viewed(self, left: float, bottom: float, right: float, top: float) -> Box:
        a, b, c, d, _, _ = self.view
        xs, ys = (
            sorted((a * left + c * bottom, a * right + c * top)),
            sorted((b * left + d * bottom, b * right + d * top)),
        )
        return Box(xs[0], ys[0], xs[1], ys[1])

    def _characters(self, textpage: pdfium.PdfTextPage) -> str:
        """One for each of PDFium's indexes, which its own text has only while all characters are ordinary."""
        text: str = textpage.get_text_range()
        if len(text) == (count := textpage.count_chars()):
            return text
        return "".join([chr(min(calls.char_code(self._page, index), 0x10FFFF)) for index in range(count)])

    def _is_uneven(self, word: Span, bottom: float, last_bottom: float) -> bool:
        """Not level, too wide, or with a raised number before its last sign. The bottoms are of its end letters."""
        text, size = word.text, word.size
        if abs(last_bottom - bottom) > 0.25 * size or word.right - word.left > size * (0.7 * len(text) + 0.3):
            return True
        if text[-1] not in ",.;:)" or not text[-2].isdigit():
            return False
        return bottom - self._box(word.order + len(text) - 2)[3] > 0.25 * size

    def _is_typed(self, index: int) -> bool:
        return not calls.char_is_generated(self._page, index)

    def _box(self, index: int) -> tuple[float, float, float, float]:
        calls.char_box(self._page, index, self._out)
        left, top, right, bottom = _FOUR(self._buffer)
        return self.viewed(left, bottom, right, top) if self._direction else (left, -top, right, -bottom)

    def _matrix(self, index: int) -> Matrix:
        calls.char_matrix(self._page, index, self._out)
        return _SIX(self._buffer)

    def _style(self, drawn_by: int, index: int, height: float) -> _Style:
        a, b, c, d, e, f = matrix = self._matrix(index)
        nominal = calls.char_size(self._page, index)
        size = abs(nominal * (a * d - b * c)) / (hypot(a, b) or 1)
        turned = _direction(matrix) != self._direction or min(abs(a), abs(b)) > 0.2 * max(abs(a), abs(b))
        if not turned and not height / 4 < size < height * 3:  # a Type 3 font has a scale of its own
            size = height
        if (font := calls.object_font(drawn_by)) not in self._fonts:
            name = self._buffer.value if 0 < calls.font_name(font, self._out, 128) <= 128 else b""
            forced = max(calls.font_flags(font), 0) & _FORCE_BOLD
            self._fonts[font] = bool(forced or _BOLD.search(name)), bool(_MONO.search(name))
        bold, mono = self._fonts[font]
        tag = self._tags.get(calls.object_mark(drawn_by)) if self._tags else None
        return max(size, 1.0), self.view[1] * e + self.view[3] * f, bold, mono, tag, turned

    def _hidden_by(self, drawn: int) -> float:
        """How far down a text must move to show in its clipping box, if it lies wholly above or below that.

        Where a page's end cuts a merged cell, spreadsheets draw its text on both pages, and hide one copy.
        """
        if (last := calls.clip_paths(clip := calls.object_clip(drawn)) - 1) < 0 or calls.clip_length(clip, last) > 5:
            return 0.0
        heights = []
        for n in range(calls.clip_length(clip, last)):
            calls.segment_point(calls.clip_segment(clip, last, n), self._out, self._out + 4)
            heights.append(_FOUR(self._buffer)[1])
        calls.object_bounds(drawn, *range(self._out, self._out + 16, 4))
        _, bottom, _, top = _FOUR(self._buffer)
        if bottom > (ceiling := max(heights, default=top)):
            return float(top - ceiling + 1)
        return float(bottom - floor - 1) if top < (floor := min(heights, default=bottom)) else 0.0

    def _pieces(self, word: Span) -> Iterator[Span]:
        """Letter by letter, for a word that is too wide or not level: it may be several, or end in a raised number."""
        text, start = word.text, word.order
        word.text = text[0]
        word.left, _, word.right, level = self._box(start)
        raised = False
        for index, letter in enumerate(text[1:], start + 1):
            left, top, right, bottom = self._box(index)
            if max(left - word.right, word.left - right) > 0.5 * word.size or abs(bottom - level) > 0.9 * word.size:
                yield word
                size, base, *style = self._style(calls.char_object(self._page, index), index, bottom - top)
                word = Span(letter, left, right, base, size, index, bool(style[0]), word.mono, word.tag, False)
                level, raised = bottom, False
                continue
            was_raised, raised = raised, level - bottom > 0.25 * word.size
            is_power = raised and not was_raised and word.text[-1].isdigit() and POWER.match(text, index - start)
            word.text += "^" * bool(is_power) + letter
            word.left, word.right = min(word.left, left), max(word.right, right)
            if bottom - level > 0.25 * word.size:  # the word began with a footnote's mark
                size, base, *_ = self._style(calls.char_object(self._page, index), index, bottom - top)
                if size > word.size:
                    word.size, word.base, level = size, base, bottom
                    word.text = f"{word.text[:-1]} {letter}"
        yield word


def _drop_empty_hints(words: list[Span], typed_spaces: int, render_mode: int) -> None:
    if typed_spaces * 20 <= len(words):
        for word in words:
            word.typed_space = None
    if render_mode == pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE:
        size = median(word.size for word in words)
        for word in words:  # the type of a text that OCR laid under a scan means nothing
            word.size, word.bold, word.mono = size, False, False


def _direction(matrix: Matrix) -> int:
    a, b = matrix[:2]
    return (0 if a >= 0 else 2) if abs(a) >= abs(b) else (1 if b > 0 else 3)
