"""What a reader of files is given, and what it returns."""

from collections.abc import Callable, Collection
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Options:
    max_pages: int
    ocr: bool
    keep_alive: Callable[[], None]  # starts the time limit anew, as before a page of OCR
    format: str  # the one that the server's answer suggests
    charset: str | None = None  # as the server declared it
    skipped: Collection[str] = ()  # the formats that are switched off


@dataclass(slots=True)
class Reading:
    format: str  # the one that the bytes turned out to have
    text: str  # Markdown; pages are joined by form feeds
    title: str | None = None
    pages: int | None = None
    published: float | None = None
    modified: float | None = None
    text_layer: bool = True
    language: str | None = None  # filled in outside the sandbox


FileReader = Callable[[bytes, Options], Reading]
