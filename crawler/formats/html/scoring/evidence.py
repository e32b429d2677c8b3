"""What is known of a page before the model sees it."""

from enum import IntEnum
from typing import NamedTuple

from turbohtml import Element

from crawler.formats.html.metadata import Genre, Metadata


class Verdict(IntEnum):
    """Of the rules, on one element."""

    DROPPED = 0
    DOUBTED = 1
    KEPT = 2


class Evidence(NamedTuple):
    metadata: Metadata
    genre: Genre
    title: str
    headline: Element | None
    verdicts: dict[Element, Verdict]  # without those that were dropped
