"""Keeps invisible and unstorable characters out of text."""

import re
from unicodedata import normalize

# Controls but tab and newline, soft hyphens, zero-width spaces, lone surrogates and noncharacters.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
SEAM = "\ufdd0"  # a noncharacter that stays, since it marks places in a text while that is written


def printable(text: str) -> str:
    text = text.replace("\xa0", " ")
    # Python's own test is quicker than the pattern, and nearly all text passes it.
    is_clean = text.replace("\n", " ").replace("\t", " ").replace(SEAM, " ").isprintable()
    return text if is_clean else _UNPRINTABLE.sub("", text)


def one_line(text: str, limit: int) -> str:
    """With accents composed, so that titles and headings can be compared."""
    line = " ".join(text.split(None, limit))[:limit]
    return normalize("NFC", line if line.isprintable() else " ".join(printable(line).split())).rstrip()
