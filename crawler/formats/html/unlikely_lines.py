"""Finds the lines of a text that a page read alone can do without."""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import groupby

_OPENING = re.compile(r"(?:[\s>]|[-*+] |\d+[.)] )*")  # these depend on the lines before
_SENTENCE_END = re.compile(r"(?<=[.!?;]) +")
_TARGET = re.compile(r"\]\([^)\s]{0,8000}+\)")  # of a link
_SHORTEST_COPY = 45  # characters; two people may well give the same short answer
_QUOTED_SHARE = 0.5  # the rest names who is quoted, and when


def lines_missing(text: str, rest: str) -> frozenset[int]:
    """The numbers of the lines that `rest` lacks. None at all, unless it is `text` without some lines."""
    places = defaultdict(list)
    for number, line in enumerate(text.split("\n")):
        if said := _said(line):
            places[said].append(number)
    missing, last = {number for numbers in places.values() for number in numbers}, -1
    for said in filter(None, map(_said, rest.split("\n"))):
        numbers = places.get(said, [])
        if (index := bisect_right(numbers, last)) < len(numbers):
            missing.remove(last := numbers[index])
        elif any(map(str.isalnum, said)):
            return frozenset()
    return frozenset(missing if last >= 0 else ())


def second_copies(text: str) -> frozenset[int]:
    """The numbers of a thread's lines that say again what stands above: quoted posts, and signatures."""
    seen: set[str] = set()
    copies: list[int] = []
    in_code = False
    for is_quotation, group in groupby(enumerate(text.split("\n")), lambda pair: pair[1].lstrip().startswith(">")):
        lines = [(number, _said(line)) for number, line in group]
        if is_quotation and not in_code:
            sentences = [each for _, said in lines for each in _sentences(said)]
            if _is_quoted(sentences, seen):
                copies += [number for number, _ in lines]
            seen.update(sentences)
            continue
        for number, said in lines:
            in_code ^= said.startswith("```")
            if len(said) >= _SHORTEST_COPY and said in seen and not in_code and not said.startswith("|"):
                copies.append(number)
            seen.update([said, *_sentences(said)])
    return frozenset(copies)


def _sentences(line: str) -> list[str]:
    return _SENTENCE_END.split(_TARGET.sub("]", line))


def _is_quoted(sentences: list[str], seen: set[str]) -> bool:
    return sum(len(each) for each in sentences if each in seen) > sum(map(len, sentences)) * _QUOTED_SHARE


def _said(line: str) -> str:
    return _OPENING.sub("", line, 1).rstrip()
