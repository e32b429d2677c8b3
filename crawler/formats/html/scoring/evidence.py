"""What is known of a page before the model sees it."""

from typing import NamedTuple

from turbohtml import Element

from crawler.formats.html.metadata import Genre, Metadata


class Evidence(NamedTuple):
    body: Element
    metadata: Metadata
    genre: Genre
    title: str
    headline: Element | None
    root: Element  # of the content, by the rules
    doubted: list[Element]  # named like chrome, and kept
    spares: list[Element]  # removed as chrome, and put back for the model
