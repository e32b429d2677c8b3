"""Between the two kinds of stored text: a page's is Markdown, and a PDF's is plain."""

import re

PAGE_BREAK = "\f"  # between the pages of a PDF
_TARGET = r"\]\(([^)\s]*)\)"
LINK_TARGET = re.compile(_TARGET.encode())  # in bytes, which are hashed
_LINK = re.compile(r"\[((?:[^\[\]\\]|\\.)*+)" + _TARGET)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_ACTIVE = re.compile(r"[\\`*<\[]|&(?=#?\w+;)|^[#>=~-]", re.MULTILINE)


def plain_text(markdown: str) -> str:
    """Links become their texts, and escaped signs themselves."""
    text = _LINK.sub(r"\1", markdown) if "](" in markdown else markdown
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def without_links(markdown: str) -> str:
    return _LINK.sub("", markdown)


def escape_markdown(text: str) -> str:
    """So that plain text cannot become HTML, a link or a heading."""
    return _ACTIVE.sub(r"\\\g<0>", text)
