"""What a reader of files is given, and what it returns."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Options:
    max_pages: int
    ocr: bool
    keep_alive: Callable[[], None]  # starts the time limit anew, as before a page of OCR
    format: str  # the one that the server's answer suggests
    charset: str | None = None  # as the server declared it
    skipped: Collection[str] = ()  # the formats that are switched off
    fatal_pages: Collection[int] = ()  # those that crashed an earlier attempt, counted from 1
    begin_page: Callable[[int], None] = lambda number: None  # so that a crash can be traced; 0 after the last page


@dataclass(slots=True)
class Reading:
    format: str  # the one that the bytes turned out to have
    text: str  # Markdown; pages are joined by form feeds
    title: str | None = None
    pages: int | None = None
    published: float | None = None
    modified: float | None = None
    text_layer: bool = True
    lost_pages: Sequence[int] = ()  # damaged or fatal, counted from 1
    language: str | None = None  # filled in outside the sandbox


FileReader = Callable[[bytes, Options], Reading]
