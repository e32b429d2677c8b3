"""Turns a stored diff of lines into one of words."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

HUNK_BREAK = "@@"
_TOKEN = re.compile(r"\w+|\s+|[^\w\s]")
_MOST_TOKENS = 1500  # comparing takes quadratic time; a longer stretch is shown as replaced whole
_LEAST_LIKENESS = 0.5  # below it, the words in common are chance

Piece = tuple[str, str]  # "-", "+" or " ", and text


def word_diff(diff: str) -> Iterator[Iterator[Piece]]:
    """The pieces of each hunk. Nothing is compared until it is asked for."""
    runs = groupby(diff.split("\n"), HUNK_BREAK.__eq__)
    return (_pieces(list(lines)) for is_break, lines in runs if not is_break)


def _pieces(lines: list[str]) -> Iterator[Piece]:
    for changed, run in groupby(lines, lambda line: line.startswith(("-", "+"))):
        stretch = list(run)
        if changed:
            old, new = ("".join(f"{line[2:]}\n" for line in stretch if line[0] == sign) for sign in "-+")
            yield from (piece for piece in _compared(old, new) if piece[1])
        else:
            yield " ", "".join(f"{line[2:]}\n" for line in stretch)


def _compared(old: str, new: str) -> list[Piece]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    head = _in_common(before, after)
    tail = _in_common(before[head:][::-1], after[head:][::-1])
    pieces = [
        (" ", "".join(before[:head])),
        *_aligned(before[head : len(before) - tail], after[head : len(after) - tail]),
        (" ", "".join(before[len(before) - tail :])),
    ]
    shared = sum(len(text) for sign, text in pieces if sign == " ")
    return pieces if shared >= _LEAST_LIKENESS * min(len(old), len(new)) else [("-", old), ("+", new)]


def _in_common(before: list[str], after: list[str]) -> int:
    differences = (at for at, (one, other) in enumerate(zip(before, after, strict=False)) if one != other)
    return next(differences, min(len(before), len(after)))


def _aligned(before: list[str], after: list[str]) -> Iterator[Piece]:
    if len(before) + len(after) > _MOST_TOKENS:
        yield from [("-", "".join(before)), ("+", "".join(after))]
        return
    for step, a, b, c, d in SequenceMatcher(str.isspace, before, after, autojunk=False).get_opcodes():
        removed, added = "".join(before[a:b]), "".join(after[c:d])
        yield from [(" ", removed)] if step == "equal" else [("-", removed), ("+", added)]
