"""The words of stored Markdown, without its markup."""

import re

PAGE_BREAK = "\f"  # between the pages of a PDF
_LINK = re.compile(r"\[((?:[^\[\]\\]|\\.)*+)\]\((?:https?|mailto):[^)\s]*\)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def plain_text(markdown: str) -> str:
    """Links become their texts, and escaped signs themselves."""
    text = _LINK.sub(r"\1", markdown) if "](" in markdown else markdown
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text
