"""Tells which lines of a text came from some of its elements."""

import re
from bisect import bisect_right
from collections import defaultdict

_OPENING = re.compile(r"(?:[\s>]|[-*+] |\d+[.)] )*")  # these depend on the lines before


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


def _said(line: str) -> str:
    return _OPENING.sub("", line, 1).rstrip()
