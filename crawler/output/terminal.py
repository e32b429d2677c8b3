"""Text for a terminal, in which nothing that was crawled can act as a control sequence."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from urllib.parse import unquote

# Controls but tab and newline, and the marks that reorder text.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ESCAPED_LETTERS = re.compile("(?:%[89A-F][0-9A-F])+")


class Style(StrEnum):
    BOLD = "1"
    DIM = "2"
    RED = "31"
    GREEN = "32"


def harmless(text: str) -> str:
    """On one line."""
    return text if text.isprintable() else CONTROLS.sub("\ufffd", " ".join(text.split()))


def readable_url(url: str) -> str:
    """With its letters spelled out, as in a browser's address bar."""
    return _ESCAPED_LETTERS.sub(_letters, url) if "%" in url else url


def _letters(escapes: re.Match[str]) -> str:
    letters = unquote(escapes[0])
    return letters if letters.isalpha() else escapes[0]


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def styled(text: str, style: Style) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else text


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Lines with aligned columns. Numbers stand to the right."""
    values = list(rows)
    cells = [headings, *([harmless("" if value is None else str(value)) for value in row] for row in values)]
    numeric = [isinstance(value, int | float) for value in (values[0] if values else headings)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    layout = "  ".join(f"{{:{'>' if right else '<'}{width}}}" for right, width in zip(numeric, widths, strict=True))
    return (layout.format(*row).rstrip() for row in cells)
