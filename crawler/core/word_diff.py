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


def _compared(old: str, new: str) -> Iterator[Piece]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    if len(before) + len(after) <= _MOST_TOKENS:
        steps = SequenceMatcher(str.isspace, before, after, autojunk=False).get_opcodes()
        texts = [(step == "equal", "".join(before[a:b]), "".join(after[c:d])) for step, a, b, c, d in steps]
        if sum(len(text) for same, text, _ in texts if same) >= _LEAST_LIKENESS * min(len(old), len(new)):
            for same, removed, added in texts:
                yield from [(" ", removed)] if same else [("-", removed), ("+", added)]
            return
    yield from [("-", old), ("+", new)]
