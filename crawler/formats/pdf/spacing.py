"""Words whose letters are s p a c e d for emphasis, as Greek and German official papers like them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from crawler.formats.pdf.model import Span

_FEWEST_LETTERS = 4  # that stand alone
_WIDEST_GAP = 0.37  # between letters, in sizes of the type
_WIDEST_SPACE = 1.6
_WIDER_FOR_A_SPACE = 0.1


def without_letter_spacing(words: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for is_short, group in groupby(words, lambda word: len(word.text) <= 2):  # kerning leaves some pairs whole
        pieces = list(group)
        if is_short and len(pieces) >= _FEWEST_LETTERS:
            pieces = [span for run in _runs(pieces) for span in _closed_up(run)]
        joined += pieces
    return joined


def _runs(pieces: list[Span]) -> Iterator[list[Span]]:
    """Of letters that follow each other on a line."""
    run = pieces[:1]
    for before, piece in pairwise(pieces):
        are_letters = _is_cased(before.text) and _is_cased(piece.text)
        is_level = abs(piece.base - before.base) < 0.1 * piece.size and not (piece.turned or before.turned)
        if not (are_letters and is_level and piece.tag == before.tag and 0 < _gap(before, piece) < _WIDEST_SPACE):
            yield run
            run = []
        run.append(piece)
    yield run


def _closed_up(run: list[Span]) -> list[Span]:
    letters = "".join(piece.text for piece in run if len(piece.text) == 1)
    if len(letters) < max(_FEWEST_LETTERS, len(run) / 2) or _counts(letters):
        return run
    if (usual := median(_gap(*pair) for pair in pairwise(run))) > _WIDEST_GAP:
        return run
    spaces = ["", *(" " * (_gap(*pair) > usual + _WIDER_FOR_A_SPACE) for pair in pairwise(run))]
    text = "".join(space + piece.text for space, piece in zip(spaces, run, strict=True))
    return [replace(run[0], text=text, right=run[-1].right)]  # apart, its words would pass for the cells of a row


def _is_cased(text: str) -> bool:
    """Many fonts give the sign of an increment for a capital delta."""
    return text == "∆" or (text.isalpha() and text != text.swapcase())


def _counts(letters: str) -> bool:
    """As "a b c d" does, and "α ή β ή γ"."""
    codes = list(map(ord, letters.lower()))
    return any(codes[: 3 * step : step] == [codes[0], codes[0] + 1, codes[0] + 2] for step in (1, 2))


def _gap(before: Span, piece: Span) -> float:
    return (piece.left - before.right) / piece.size
