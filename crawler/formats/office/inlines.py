"""Writes a line of text with its links and marks as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote

from crawler.text.characters import printable
from crawler.text.markup import escape_block_starts, escape_inline

WEB_LINK = re.compile(r"(?:https?://|mailto:)\S", re.IGNORECASE)
_PLACE = "%\0"  # begins with a sign, as the markup that takes its place does
_LIST_MARK = re.compile(r"(?:[-*+]|\d{1,3}[.)]) (?=\S)")
_SYMBOL_FONT = re.compile("[\uf020-\uf0ff]")  # bullets and ornaments that mean nothing without their font
_MEANINGFUL = dict(zip("\uf0fb\uf0fc\uf0fd\uf0fe\uf0b0\uf0b1\uf0b3", "✗✓☒☑°±≥", strict=True))  # Wingdings, Symbol
_RAISED = str.maketrans("0123456789+-−()nikx", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿⁱᵏˣ")
_WORDED = re.compile(r"[^\W\d_nikx]|[nikx]{2}")


class Markup(str):
    """Markdown among pieces of plain text."""


Piece = tuple[str, bool]  # plain text or Markup, and whether it is struck


class Run(NamedTuple):
    """A part of a cell's text that has a font of its own."""

    text: str
    is_struck: bool | None = None  # None where that is left to the cell
    is_raised: bool = False


def clean(text: str) -> str:
    text = printable(text)
    return text if text.isascii() else normalize("NFC", _SYMBOL_FONT.sub(lambda at: _MEANINGFUL.get(at[0], ""), text))


def cell_text(text: str) -> str:
    return escape_inline(clean(" ".join(text.split())).strip())


def styled_cell(runs: Iterable[Run], is_struck: bool) -> str:
    return cell_of(
        (raised(run.text) if run.is_raised else run.text, is_struck if run.is_struck is None else run.is_struck)
        for run in runs
    )


def cell_of(pieces: Iterable[Piece]) -> str:
    return " ".join(marked(pieces).split())


def marked(pieces: Iterable[Piece]) -> str:
    """A cancelled date must read as cancelled."""
    parts: list[str] = []
    for is_struck, group in groupby(pieces, itemgetter(1)):
        texts = [text for text, _ in group]
        parts += _struck(texts) if is_struck else texts
    return joined(parts)


def raised(text: str) -> str:
    """Written plainly, the hour 9³⁰ would read as 930, and 2ⁿ as 2n. Endings, as in 1st, read well as they are."""
    return text if _WORDED.search(text) else text.translate(_RAISED)


def _struck(pieces: list[str]) -> list[str]:
    if not (text := "".join(pieces)).strip():
        return pieces
    inner = Markup(f"~~{joined(pieces).strip()}~~")
    return [" " * text[0].isspace(), inner, " " * text[-1].isspace()]


def joined(pieces: Sequence[str]) -> str:
    """The plain pieces are escaped together, since a sign in one may pair with a sign in another."""
    marks = [piece for piece in pieces if isinstance(piece, Markup)]
    text = escape_inline("".join(_PLACE if isinstance(piece, Markup) else clean(piece) for piece in pieces))
    if not marks:
        return normalize("NFC", text)
    first, *others = text.replace(f"!{_PLACE}", f"\\!{_PLACE}").replace(f"{_PLACE}(", f"{_PLACE}\\(").split(_PLACE)
    return normalize("NFC", first + "".join(mark + other for mark, other in zip(marks, others, strict=True)))


def linked(text: str, url: str) -> list[str]:
    """Only links that work away from the file's own folder stay links."""
    label = " ".join(clean(text).split())
    if not label or not WEB_LINK.match(url):
        return [text]
    label = re.sub(r"[\\\[\]`<]|&(?=#?\w+;)", r"\\\g<0>", label)
    target = quote(printable(url.strip()), "%/:?#@!$&'*+,;=~")
    return [" " * text[0].isspace(), Markup(f"[{label}]({target})"), " " * text[-1].isspace()]


def link_pieces(pieces: Iterable[Piece], url: str) -> Iterator[Piece]:
    """A label that is partly struck gives a link for each part. The marks of notes follow it."""
    for is_struck, group in groupby(pieces, itemgetter(1)):
        texts = [text for text, _ in group]
        label = "".join(text for text in texts if not isinstance(text, Markup))
        marks = [text for text in texts if isinstance(text, Markup)]
        yield from ((text, is_struck) for text in (*linked(label, url), *marks))


def paragraph(markdown: str) -> str:
    """A list that was typed by hand stays a list. Nothing else at the start of a line becomes markup."""
    lines = []
    for line in markdown.split("\n"):
        if line := " ".join(line.split()):
            mark = found[0] if (found := _LIST_MARK.match(line)) else ""
            lines.append(mark + escape_block_starts(line[len(mark) :]))
    return "\n".join(lines)
