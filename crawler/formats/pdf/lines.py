"""Gathers words into phrases, and phrases into lines."""

import re
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from crawler.formats.pdf.model import Box, Line, Span

BULLETS = "•◦▪▫■□●○◆◇♦❖►▸▶➢➤➔✓✔‣⁃∙·\ue000-\uf8ff"
MARKER = re.compile(
    rf"(?:(?P<bullet>[{BULLETS}]|[-–—−*](?= |$))|(?P<number>\d{{1,3}}[.)])(?= |$)"
    r"|(?P<letter>\(?(?:[a-zα-ωA-ZΑ-Ω]|στ|ι[α-θ]|[ivx]{2,4}|\d{1,2})\)|(?:[a-zα-ω]|στ|[ivx]{2,4})\.)(?= |$)) ?"
)
POWER = re.compile(r"[-−+\d]|[nikx](?![^\W\d])")  # raised after a digit, unlike the ending of 1st
_KERNING = 0.25  # how far one letter may reach under another, as in "To", in sizes of the type
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEADER = re.compile(r"(?: ?[.…·_]){4,}|…{2,}")
_BASE, _LEFT, _ORDER = attrgetter("base"), attrgetter("left"), attrgetter("order")

Row = list[Span]  # side by side, from the left


def rows_of(spans: Sequence[Span]) -> list[Row]:
    """From the top."""
    rows: list[Row] = []
    main = None
    for span in sorted(spans, key=_BASE):
        if main and _is_level(main, span):
            rows[-1].append(span)
            if span.size > main.size:
                main = span
        else:
            rows.append([main := span])
    for row in rows:
        row.sort(key=_LEFT)
    return rows


def _is_level(one: Span, other: Span) -> bool:
    """Raised and lowered letters stay in their line."""
    if (drop := abs(one.base - other.base)) < 0.3 * min(one.size, other.size):
        return True
    small, large = (one, other) if one.size < other.size else (other, one)
    return drop < 0.5 * large.size and small.size < 0.85 * large.size and len(small.text) < 12


def phrases_of(words: list[Span]) -> list[Span]:
    """Joins the words that are drawn one after the other, and that no more than a space parts."""
    runs: list[Row] = []
    for word in words:
        if runs and (word.base == runs[-1][-1].base or _is_level(runs[-1][-1], word)):
            runs[-1].append(word)
        else:
            runs.append([word])
    phrases: list[Span] = []
    for run in runs:
        if len(run) > 1 and run[0].text == "o" and run[0].mono and not run[1].mono:
            run[0].text = "◦"  # Word's bullet of the second level
        phrases += map(join, _cut_at_gaps(_printed_once(sorted(run, key=_LEFT))))
    return phrases


def lines_of(phrases: list[Span]) -> list[Row]:
    return [_printed_once(row) for row in rows_of(phrases)]


def _printed_once(row: Row) -> Row:
    """Some programs make bold type or a shadow by printing twice."""
    return row[:1] + [b for a, b in pairwise(row) if a.text != b.text or b.left - a.left > 0.15 * b.size]


def _cut_at_gaps(run: Row) -> list[Row]:
    groups = [[run[0]]]
    stretched = None
    for before, word in pairwise(run):
        gap = word.left - before.right
        apart = gap > _widest_space(before, word, gap)
        if word.tag and before.tag and word.tag.cell != before.tag.cell:
            apart = True
        elif apart and word.typed_space is not False:
            stretched = _stretched_space(run) if stretched is None else stretched
            apart = gap > stretched
        if apart:
            groups.append([word])
        else:
            groups[-1].append(word)
    return groups


def _widest_space(before: Span, word: Span, gap: float) -> float:
    size = max(word.size, before.size)
    if word.mono and before.mono:
        return 0.9 * size
    if word.typed_space is False and word.order > before.order and gap <= 0.7 * size:
        return 0.15 * size  # on a page that types its spaces, a gap without one lies between two texts
    if not word.typed_space and word.text[0].isdigit() and before.text[-1].isdigit():
        return 0.4 * size
    return 0.7 * size


def _stretched_space(run: Row) -> float:
    """The widest space of a justified line, whose gaps are all alike."""
    size = run[0].size
    gaps = sorted([b.left - a.right for a, b in pairwise(run) if b.text[0].isalpha() and not a.text[-1].isdigit()])
    if len(gaps) < 2 or (usual := gaps[len(gaps) // 2]) > 5 * size:
        return 0.0
    alike = sum(abs(gap - usual) < 0.06 * size for gap in gaps)
    enough = len(run) - 1 if usual > 1.5 * size else max((len(run) - 1) / 2, 2)
    return 1.4 * usual if alike >= enough else 0.0


def join(row: Row) -> Span:
    if len(row) == 1:
        return row[0]
    text = row[0].text
    for before, span in pairwise(row):
        text += _joint(before, span) + span.text
    if not text.isascii() and _RIGHT_TO_LEFT.search(text):
        text = " ".join([span.text for span in sorted(row, key=_ORDER)])
    main = max(row, key=lambda span: len(span.text))
    bold = main.bold and all(span.bold for span in row if len(span.text) > 1)
    mono = main.mono and all(span.mono for span in row)
    right, order = max([span.right for span in row]), min([span.order for span in row])
    return Span(text, row[0].left, right, main.base, main.size, order, bold, mono, main.tag, row[0].typed_space)


def _joint(before: Span, span: Span) -> str:
    """A space, nothing if they touch, or the sign of a power."""
    if span.typed_space or not -_KERNING < (span.left - before.right) / span.size < 0.08:
        return " "
    if span.tag and before.tag and span.tag != before.tag:
        return " "
    is_raised = span.base < before.base - 0.2 * before.size
    return "^" if is_raised and before.text[-1].isdigit() and POWER.match(span.text) else ""


def as_drawn(spans: list[Span]) -> list[str]:
    """The words of a turned text. Browsers draw that letter by letter, and only a space takes longer."""
    spans = sorted(spans, key=_ORDER)
    if len(spans) < 3 or any(len(span.text) > 1 for span in spans):
        return [span.text for span in spans]
    steps = [after.order - before.order for before, after in pairwise(spans)]
    shortest = min(steps)
    return "".join([" " * (step > shortest) + span.text for step, span in zip([0, *steps], spans, strict=True)]).split()


def line_of(row: Row, column: Box) -> Line:
    groups = [[row[0]]]
    for before, phrase in pairwise(row):
        if phrase.left - before.right > 1.5 * phrase.size:
            groups.append([])
        groups[-1].append(phrase)
    return Line(join(row), [join(group).text for group in groups], column)


def has_leader(text: str) -> bool:
    return bool(_LEADER.search(text))


def without_leaders(text: str, instead: str = " ") -> str:
    """The dots that lead the eye from a name to its number."""
    return _LEADER.sub(instead, text)


def with_bullets(words: list[Span], dots: list[Box]) -> list[Span]:
    """Browsers draw a list's bullets as shapes."""
    bullets = []
    for dot in dots if len(dots) <= 100 else ():
        height = (dot.top + dot.bottom) / 2
        beside = [word for word in words if abs(word.base - 0.3 * word.size - height) < 0.25 * word.size]
        near = [word for word in beside if word.right > dot.left - word.size]
        if near and 0 < (first := min(near, key=_LEFT)).left - dot.right < 1.5 * first.size:
            bullets.append(Span("•", dot.left, dot.right, first.base, first.size, first.order, tag=first.tag))
    return words + bullets
