"""Numbers in running text: words with a digit, and the names of days and months that make a date of them."""

import re
from itertools import filterfalse, pairwise

from crawler.text.calendar import DATE_NAMES

_JOINING_WORDS = frozenset(("at", "of", "the", "de", "la", "je", "um", "à", "στις", "ώρα", "a", "an"))
_WORD = re.compile(r"\w+")
_WORD_OF_A_NAME = re.compile(r"[^\W_]+")
_DIGIT = re.compile(r"\d")
_JOINER = re.compile(r"[ :/.,-]{1,3}")


def split_numbers(line: str) -> list[str]:
    """The text around the numbers, and the numbers, in turn. "Monday, 4 May at 10:15" is one number."""
    spans: list[list[int]] = []
    reach = -1  # how far the last number and the joining words after it go
    for word in _WORD.finditer(line):
        joined = reach >= 0 and _JOINER.fullmatch(line, reach, word.start())
        lower = word[0].lower()
        if lower in DATE_NAMES or _DIGIT.search(lower):
            if not joined:
                spans.append([word.start(), 0])
            spans[-1][1] = reach = word.end()
        else:
            reach = word.end() if joined and lower in _JOINING_WORDS else -1
    cuts = [0, *(edge for span in spans for edge in span), len(line)]
    return [line[start:end] for start, end in pairwise(cuts)]


def wording(line: str) -> str:
    return "#".join(split_numbers(line)[::2])


def plain_words(text: str) -> list[str]:
    """In lower case, without the numbers. The name of a file or a function has words too."""
    return list(filterfalse(DATE_NAMES.__contains__, filter(str.isalpha, _WORD_OF_A_NAME.findall(text.lower()))))
