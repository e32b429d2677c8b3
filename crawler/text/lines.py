"""A text's lines as they are compared: without host names, and without numbers that move at every request.

A number's *spot* is the wording of its line and its place in it.
"""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from ada_url import idna

from crawler.core.model import Content, digest
from crawler.core.urls import host_of
from crawler.text.numbers import split_numbers, wording

BLANK = "\0"  # stands for a number that moves
_LONGEST_SHORT_TEXT = 20  # words
_LETTER = re.compile(r"[^\W\d_]")
_HOST = re.compile(r"(?:https?://)?(?<![\w.-])([\w-]++(?:\.[\w-]++)*+|(?<=//)\[[0-9a-f:]+\])(?::\d+)?")


def lines_of(content: Content) -> list[str]:
    lines = [line for line in content.text.splitlines() if line.strip()]
    return [f"Title: {content.title}", *lines] if content.is_page else lines


def without_hosts(lines: list[str], hosts: Collection[str]) -> list[str]:
    def blank(match: re.Match[str]) -> str:
        host = match[1].strip("[]").lower()
        if not host.isascii() and "." in host:
            host = idna.encode(host).decode()
        return "@" if host in hosts else match[0]

    return [_HOST.sub(blank, line) if "." in line or ":" in line else line for line in lines]


def numbers_by_spot(lines: Sequence[str], place: int) -> tuple[list[str], list[str]]:
    """The parts of one line, words and numbers in turn, and the spot of each number."""
    parts = split_numbers(lines[place])
    words = "#".join(parts[::2])
    if place and not _LETTER.search(words):  # a bare number is known by the line above it
        words = wording(lines[place - 1]) + words
    key = f"{digest(words):x}"
    return parts, [f"{key}:{n}" for n in range(1, len(parts), 2)]


def blanked(lines: Sequence[str], place: int, spots: Collection[str]) -> str:
    if not spots:
        return lines[place]
    parts, own = numbers_by_spot(lines, place)
    parts[1::2] = [BLANK if spot in spots else number for number, spot in zip(parts[1::2], own, strict=True)]
    return "".join(parts)


def steady_lines(content: Content, hosts: Collection[str], spots: Collection[str]) -> list[str]:
    """`lines_of(content)`, with its own host, `hosts` and the numbers at `spots` blanked."""
    lines = without_hosts(lines_of(content), {host_of(content.url)})
    lines = [blanked(lines, place, spots) for place in range(len(lines))]
    return without_hosts(lines, hosts) if len(hosts) > 1 else lines


def same_text(one: Content, other: Content, spots: Collection[str]) -> bool:
    if one.fingerprint == other.fingerprint:
        return True
    if not one.is_page or not other.is_page or one.shape != other.shape:
        return False
    hosts = {host_of(one.url), host_of(other.url)}
    return steady_lines(one, hosts, spots) == steady_lines(other, hosts, spots)


def shares_most_words(one: str, other: str) -> bool:
    """Whether one text can be an edit of the other. Long texts on one subject share words, but not pairs of them."""
    texts = one.split(), other.split()
    is_long = min(map(len, texts)) > _LONGEST_SHORT_TEXT
    words, others = (set[object](pairwise(text) if is_long else text) for text in texts)
    return 2 * len(words & others) >= max(len(words), len(others))
