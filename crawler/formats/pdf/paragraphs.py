"""Joins lines into paragraphs and list items."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from crawler.formats.pdf.lines import MARKER, has_leader, without_leaders
from crawler.formats.pdf.model import Line, Page, Paragraph, Span, Table
from crawler.formats.pdf.spelling import is_broken, run_on, tidy

_SENTENCE_END = re.compile(r"[.!?;:;…][\"'”’»)\]]*$")


@dataclass(frozen=True, slots=True)
class Body:
    """The type that most of a file is set in."""

    size: float
    bold: bool
    mono: bool
    leading: dict[int, float]  # from base to base within a paragraph, for each size


def body_of(pages: list[Page]) -> Body:
    styles: Counter[tuple[float, bool, bool]] = Counter()
    drops: dict[int, Counter[float]] = defaultdict(Counter)
    for page in pages:
        spans = [item.span for item in page.items if isinstance(item, Line)]
        for span in spans:
            styles[round(span.size, 1), span.bold, span.mono] += len(span.text)
        for table in (item for item in page.items if isinstance(item, Table)):
            # Tables are often in smaller type, so they decide only where there is little else.
            styles[round(table.size, 1), False, False] += min(sum(len(cell) for row in table.rows for cell in row), 200)
        for upper, lower in pairwise(spans):
            if lower.text[0].islower() and 0.8 < (lower.base - upper.base) / upper.size < 2.6:
                drops[round(upper.size)][round(lower.base - upper.base, 1)] += 1
    size, bold, mono = max(styles, key=lambda style: styles[style], default=(10.0, False, False))
    return Body(size, bold, mono, {size: counts.most_common(1)[0][0] for size, counts in drops.items()})


def paragraphs_of(items: list[Line | Table], body: Body) -> list[Paragraph | Table]:
    blocks: list[Paragraph | Table] = []
    for is_text, group in groupby(items, lambda item: isinstance(item, Line)):
        if is_text:
            blocks += _paragraphs([item for item in group if isinstance(item, Line)], body)
        else:
            blocks += [item for item in group if isinstance(item, Table)]
    return blocks


def finish_items(pages: list[list[Paragraph | Table]]) -> None:
    """The last words of a list item move back to the page on which it began, since alone they would break the list."""
    for before, after in pairwise(pages):
        item, rest = _first_of_text(before[::-1]), _first_of_text(after)
        if not (item and rest and item.marker) or rest.marker or rest.level or rest.code or len(rest.lines) > 3:
            continue
        if rest.text[:1].islower() and not _SENTENCE_END.search(item.text):
            item.text = run_on([item.text, rest.text])
            after[:] = [block for block in after if block is not rest]


def _first_of_text(blocks: list[Paragraph | Table]) -> Paragraph | None:
    first = next((block for block in blocks if isinstance(block, Table) or not block.lines[0].running), None)
    return first if isinstance(first, Paragraph) else None


def _paragraphs(lines: list[Line], body: Body) -> Iterator[Paragraph]:
    margins = _right_margins(lines, body)
    for is_code, run in groupby(lines, lambda line: line.span.mono and not body.mono and not line.running):
        group = list(run)
        if is_code and len(group) > 1:
            yield _code(group)
            continue
        groups = [group[:1]]
        for line in group[1:]:
            if _Break(groups[-1], line, margins[groups[-1][-1]], body).is_within_paragraph():
                groups[-1].append(line)
            else:
                groups.append([line])
        yield from map(_paragraph, groups)


def _right_margins(lines: list[Line], body: Body) -> dict[Line, float]:
    """Where each line could have run to: its column's edge, or that of an indented block."""
    margins = {}
    for n, line in enumerate(lines):
        span, column = line.span, line.column
        near = [
            other.span.right
            for other in lines[max(n - 4, 0) : n + 5]
            if other.column == column and abs(other.span.size - span.size) < 0.5
        ]
        local = max(near)
        is_block = sum(local - right < 3 * span.size for right in near) > 1 and local - span.left > 22 * span.size
        reached = sum(column.right - right < 3 * span.size for right in near) > 2  # or else all its lines may be short
        margins[line] = (
            local
            if is_block and column.right - local > 4 * span.size
            else max(column.right, 0 if reached else column.left + 18 * body.size)
        )
    return margins


def _is_full(span: Span, following: Span, margin: float, column_left: float) -> bool:
    """Whether the next line's first word had no room on it."""
    word = following.text.split(" ", 1)[0]
    width = (following.right - following.left) * (len(word) + 1) / len(following.text)
    centred = abs(span.left + span.right - following.left - following.right) < 3 and abs(span.left - following.left) > 1
    room = margin - span.right + (span.left - column_left if centred else 0)
    return room < 1.2 * width + 0.5 * span.size


def _is_spread(line: Line) -> bool:
    """A row of a form, of a table of contents, or of a table that is in doubt."""
    return len(line.parts) > 1 + bool(MARKER.fullmatch(line.parts[0])) or has_leader(line.span.text)


class _Break:
    """The place between the lines of a paragraph so far and the next line."""

    def __init__(self, paragraph: list[Line], line: Line, margin: float, body: Body) -> None:
        self._paragraph, self._last, self._line, self._margin, self._body = paragraph, paragraph[-1], line, margin, body
        self._upper, self._lower = upper, lower = self._last.span, line.span
        self._size, self._drop = upper.size, lower.base - upper.base
        self._full = _is_full(upper, lower, margin, self._last.column.left)
        self._unfinished = not _SENTENCE_END.search(upper.text)
        self._goes_on = self._unfinished and (lower.text[0].islower() or is_broken(upper.text))
        self._wraps = self._full and self._goes_on
        self._in_item = bool(MARKER.match(paragraph[0].span.text))

    def is_within_paragraph(self) -> bool:
        upper, lower = self._upper, self._lower
        if self._parts_kinds() or self._begins_item():
            return False
        if upper.tag and lower.tag and (self._full or upper.tag.level or upper.tag != lower.tag):
            return upper.tag == lower.tag or (self._wraps and self._is_close() and not upper.tag.level)
        if self._parts_rows() or self._ends_bold():
            return False
        return self._runs_into_next_column() if self._drop < 0.5 * self._size else self._runs_into_line_below()

    def _is_close(self) -> bool:
        return 0 < self._drop < 1.6 * self._size

    def _parts_kinds(self) -> bool:
        aside = self._last.running or self._line.running or self._upper.turned or self._lower.turned
        return aside or abs(self._lower.size - self._size) > 0.12 * self._size

    def _begins_item(self) -> bool:
        """A number or a dash may also begin a line by chance."""
        if not MARKER.match(self._lower.text):
            return False
        hangs = len(self._paragraph) > 1 and self._lower.left < self._upper.left - 2
        return self._in_item or hangs or not (self._full and self._unfinished) or _is_bullet(self._lower.text)

    def _parts_rows(self) -> bool:
        spread = _is_spread(self._last) or _is_spread(self._line)
        return spread and not (self._wraps and not has_leader(self._upper.text))

    def _ends_bold(self) -> bool:
        mid_sentence = self._wraps or (self._full and self._unfinished and len(self._paragraph) > 1)
        return self._upper.bold != self._lower.bold and not mid_sentence

    def _runs_into_next_column(self) -> bool:
        column = self._line.column
        indented = self._lower.left - column.left > 0.8 * self._size and not self._in_item
        flush = self._margin - self._upper.right < 1.5 * self._size  # as a paragraph's last line seldom is
        return column.left > self._last.column.left and self._full and (self._unfinished or flush) and not indented

    def _runs_into_line_below(self) -> bool:
        upper, lower, size = self._upper, self._lower, self._size
        if lower.left > upper.right or lower.right < upper.left:
            return False
        own = upper.base - self._paragraph[-2].span.base if len(self._paragraph) > 1 else 0
        leading = own if own > 0 else self._body.leading.get(round(size), 1.4 * size)
        if self._drop > leading + 0.2 * size:
            return self._wraps and self._drop < 2.6 * size and own <= 0
        if self._goes_on and (self._full or is_broken(upper.text) or self._is_long(upper.left)):
            return True
        return self._is_aligned_as_one()

    def _is_long(self, left: float) -> bool:
        return self._upper.right - self._upper.left > 0.6 * (self._margin - left)

    def _breaks_alignment(self, shift: float) -> bool:
        """Only a paragraph's first line may be indented otherwise than the next."""
        leaves_item = shift < 0 and self._in_item and not self._unfinished
        return abs(shift) > 0.6 * self._size and (len(self._paragraph) > 1 or leaves_item)

    def _is_aligned_as_one(self) -> bool:
        upper, lower, size = self._upper, self._lower, self._size
        shift = lower.left - upper.left
        centred = abs(upper.left + upper.right - lower.left - lower.right) < 3
        if not centred and self._breaks_alignment(shift):
            return False
        if size > 1.15 * self._body.size and self._unfinished and (centred or abs(shift) < 1):  # a heading
            return self._full or self._goes_on or self._is_long(self._last.column.left)
        return self._full and (self._unfinished or self._in_item or shift < 0.6 * size)


def _is_bullet(text: str) -> bool:
    found = MARKER.match(text)
    return bool(found and found["bullet"] and found["bullet"] not in "-–—−")


def _paragraph(lines: list[Line]) -> Paragraph:
    text = run_on([line.span.text for line in lines])
    found = MARKER.match(text)
    if found and found.end() < len(text):
        marker = found["number"] or "-"
        return Paragraph(lines, text if found["letter"] else text[found.end() :], marker=marker)
    if len(lines) == 1 and _is_spread(lines[0]):
        return Paragraph(lines, " ".join(without_leaders(text, " … ").split()), verbatim=True)
    return Paragraph(lines, text)


def _code(lines: list[Line]) -> Paragraph:
    left = min(line.span.left for line in lines)
    indents = [min(round((line.span.left - left) / (0.6 * line.span.size)), 40) for line in lines]
    text = "\n".join(" " * indent + tidy(line.span.text) for indent, line in zip(indents, lines, strict=True))
    return Paragraph(lines, text, code=True)
