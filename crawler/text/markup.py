"""Between plain text and Markdown, in which the text of every document is stored."""

import re
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter

PAGE_BREAK = "\f"  # between the pages of a PDF
_TARGET = r"\]\(([^)\s]*)\)"
LINK_TARGET = re.compile(_TARGET.encode())  # in bytes, which are hashed
_LINK = re.compile(r"\[(?<![^\\]\\\[)(?<!^\\\[)((?:[^\[\]\\]++|\\.)*+)" + _TARGET)
_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_ESCAPE = re.compile(rf"\\({_PUNCTUATION})")

_SIGNS = re.compile(r"[\\`*_~<\[&]")
_ALWAYS_ACTIVE = rf"\\(?={_PUNCTUATION}|$)|<(?=[A-Za-z/!?]|[^\s<>@]++@)|&(?=#?\w++;)"
_ACTIVE = re.compile(rf"{_ALWAYS_ACTIVE}|(\[|`+|\*+|_+|~+)", re.MULTILINE)
# Matched against the reversed text, to find the last sign that could end what an earlier one begins.
_CLOSERS = {
    "[": re.compile(r"\(\]"),
    "`": re.compile(r"`"),
    "*": re.compile(r"\*[^\s*]"),
    "~": re.compile(r"~[^\s~]"),
    "_": re.compile(r"(?<!\w)_++\S"),
}
_BLOCK_START = re.compile(
    r"^[ \t]*+(?:\d{1,9}+(?=[.)](?:[ \t]|$))"
    r"|(?=[>|]|(?:#{1,6}|[-+*])(?:[ \t]|$)|```|~~~|\[[^\[\]]*+\]:|[-=_*:][-=_*:| \t]*+$))",
    re.MULTILINE,
)
_CLOSING_HASHES = re.compile(r"(?<!\S)#+$")


def plain_text(markdown: str) -> str:
    """Links become their texts, and escaped signs themselves."""
    text = _LINK.sub(itemgetter(1), markdown) if "](" in markdown else markdown
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def link_targets(markdown: str) -> list[str]:
    return re.findall(_TARGET, markdown)


def without_targets(markdown: str) -> str:
    return re.sub(_TARGET, "]()", markdown)


def without_links(markdown: str) -> str:
    return _LINK.sub("", markdown)


def escape_markdown(text: str) -> str:
    """Whole paragraphs or list items of plain text, so that nothing in them becomes a block, a link or HTML."""
    return escape_block_starts(escape_inline(text))


def escape_block_starts(markdown: str) -> str:
    """So that no line of a paragraph opens a heading, list, quote, table, rule or code block."""
    return _BLOCK_START.sub(r"\g<0>\\", markdown)


def escape_inline(text: str) -> str:
    """The whole text of a heading or a cell. A sign that needs a partner, and has none, is left as it is."""
    if not _SIGNS.search(text):
        return text
    backwards = text[::-1]
    last = {sign: len(text) - 1 - found.start() for sign, end in _CLOSERS.items() if (found := end.search(backwards))}

    def escaped(match: re.Match[str]) -> str:
        if match[1] and not _opens(text, match.start(), match.end(), last.get(match[1][0], -1)):
            return match[0]
        return "\\" + "\\".join(match[0])

    return _ACTIVE.sub(escaped, text)


def _opens(text: str, start: int, end: int, last_closer: int) -> bool:
    sign = text[start]
    if sign == "`":  # a backslash does not keep a backtick from closing, so the last of several is escaped too
        return last_closer >= end or text.find("`", 0, start) >= 0
    if last_closer < end:
        return False
    return sign == "[" or not (text[end].isspace() or (sign == "_" and text[start - 1 : start].isalnum()))


def markdown_heading(level: int, text: str) -> str:
    line = _CLOSING_HASHES.sub(r"\\\g<0>", escape_inline(" ".join(text.split())))
    return f"{'#' * min(max(level, 1), 6)} {line}"


def markdown_code(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"


def markdown_table(rows: Iterable[Sequence[str]], escape: Callable[[str], str] = escape_inline) -> str:
    """The first row is the header. Each row is one line, and short rows are filled. No cells give no text.

    Cells that are Markdown already go with `escape=str`.
    """
    grid = [[escape(" ".join(cell.split())).replace("|", "\\|") for cell in row] for row in rows]
    if not (width := max(map(len, grid), default=0)):
        return ""
    grid.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in grid)
