"""Marks headings: those that the file's tags and bookmarks name, and those that its type sets off."""

import re
from collections import Counter, defaultdict

from crawler.formats.pdf.lines import has_leader
from crawler.formats.pdf.model import Paragraph, Table
from crawler.formats.pdf.paragraphs import Body
from crawler.formats.pdf.spelling import letters, run_on
from crawler.formats.pdf.structure import Bookmarks

_LONGEST = 200  # characters
_LONGEST_IN_BODY_SIZE = 100
_WORD = re.compile(r"[^\W\d_]{3}")
_SECTION_NUMBER = re.compile(r"(?:\w+ )?(?:\d+|[A-ZΑ-Ω]|[IVX]+)(?:\.\d+)*[.:)]? ")

_Style = tuple[float, bool]


def mark_headings(pages: list[list[Paragraph | Table]], bookmarks: Bookmarks, body: Body) -> None:
    named: dict[_Style, Counter[int]] = defaultdict(Counter)
    guessed: list[Paragraph] = []
    for number, blocks in enumerate(pages):
        titles = {letters(title): level for title, level in reversed(bookmarks.get(number, []))}
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if isinstance(block, Table) or block.code or len(block.text) > _LONGEST:
                continue
            tag = block.lines[0].span.tag
            if level := (tag and tag.level) or (titles and _bookmarked(block, titles, body)):
                _promote(block, level)
                named[_style(block)][level] += 1
            elif _stands_out(block, following, body):
                guessed.append(block)
    levels, level = {}, 0
    for style in sorted({*named, *map(_style, guessed)}, reverse=True):
        levels[style] = level = named[style].most_common(1)[0][0] if style in named else level + 1
    for block in guessed:
        _promote(block, levels[_style(block)])


def _style(block: Paragraph) -> _Style:
    span = block.lines[0].span
    return round(span.size), span.bold


def _whole_text(block: Paragraph) -> str:
    return run_on([line.span.text for line in block.lines])


def _promote(block: Paragraph, level: int) -> None:
    if block.marker[:1].isdigit():
        block.text = _whole_text(block)
    block.level, block.marker, block.verbatim = level, "", False


def _bookmarked(block: Paragraph, titles: dict[str, int], body: Body) -> int:
    """A bookmark may leave out the section's number, if the type shows that this is no mere mention."""
    text, span = _whole_text(block), block.lines[0].span
    number = _SECTION_NUMBER.match(text)
    for words in (text, text[number.end() :]) if number and (span.bold or span.size > body.size + 0.5) else (text,):
        if (key := letters(words)) and key in titles:
            return titles.pop(key)
    return 0


def _stands_out(block: Paragraph, following: Paragraph | Table | None, body: Body) -> bool:
    if not _could_be_heading(block):
        return False
    if block.lines[0].span.size > 1.14 * body.size:
        return block.text[-1] != "." or len(block.text) < 60
    if following is None or not _is_bold_phrase(block, body):
        return False
    # Of several bold lines, such as a letterhead or a signature, only one that heads other text counts.
    is_numbered = bool(_SECTION_NUMBER.match(block.lines[0].span.text))
    return isinstance(following, Table) or _style(following) != _style(block) or is_numbered


def _could_be_heading(block: Paragraph) -> bool:
    first, text = block.lines[0], block.text
    span = first.span
    if span.turned or len(block.lines) > 3 or block.marker == "-" or not _WORD.search(text) or has_leader(span.text):
        return False
    spread = len(first.parts) > 1 + bool(_SECTION_NUMBER.fullmatch(first.parts[0] + " "))
    return not (spread and len(block.lines) == 1) and text[-1] != ","


def _is_bold_phrase(block: Paragraph, body: Body) -> bool:
    """Set off by its weight alone, and no sentence."""
    first, text = block.lines[0], block.text
    if first.running or body.bold or first.span.size < 0.97 * body.size:
        return False
    is_phrase = len(text) <= _LONGEST_IN_BODY_SIZE and text[-1] != "." and not text[0].islower()
    return is_phrase and all(line.span.bold for line in block.lines)
