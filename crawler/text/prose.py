"""The Markdown of a document as the words that a reader sees."""

import re

from crawler.text.markup import PAGE_BREAK, plain_text
from crawler.text.passages import CODE_BLOCK

_CODE = re.compile(rf"\n[ >]*+({CODE_BLOCK})")
_RULE = re.compile(r"\n[ >]*+(?:\|(?: *+:?-++:? *+\|)++|-{3,}+|\*{3,}+) *+(?=\n|\Z)")
_LINE_MARKS = re.compile(r"\n(?: *+(?:>|(?:[-*+]|#{1,6})(?= )))++ *+")
_ROW = re.compile(r"\n *+\|(.*)\|(?=\n|\Z)")
_CELL = re.compile(r"(?:[^|\\]|\\.?)++")
_CODE_SPAN = re.compile(r"\\.|(`++)(.+?)\1")
_EMPHASIS = re.compile(r"\\.|(\*\*?|~~)(?=[^\s*])((?:[^\\*~\n]|\\.)++)(?<=\S)\1")
_SIGN = re.compile(r"[!-/:-@\[-`{-~]")


def without_markup(markdown: str) -> str:
    """Without link targets and the signs of headings, bullets, quotes and code. Tabs separate a table's cells."""
    return PAGE_BREAK.join(map(_page, markdown.split(PAGE_BREAK)))


def _page(markdown: str) -> str:
    parts = _CODE.split(f"\n{markdown}")
    pieces = [_prose(parts[0])]
    for block, fence, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        pieces += ["".join(f"\n{line}" for line in block.split("\n")[1:] if line.strip() != fence), _prose(after)]
    return "".join(pieces).strip("\n")


def _prose(text: str) -> str:
    text = _LINE_MARKS.sub("\n", _RULE.sub("", text))
    text = _ROW.sub(lambda row: "\n" + "\t".join(cell.strip() for cell in _CELL.findall(row[1])), text)
    if "`" in text:  # what a span holds is escaped, so that the next steps leave it alone
        text = _CODE_SPAN.sub(lambda span: _SIGN.sub(r"\\\g<0>", span[2].strip()) if span[1] else span[0], text)
    if "*" in text or "~~" in text:
        text = _EMPHASIS.sub(lambda found: found[2] or found[0], text)
    return plain_text(text)
