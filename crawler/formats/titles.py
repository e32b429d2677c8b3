"""A title for a file whose metadata gives none."""

import re
from collections import Counter

from crawler.text.characters import one_line
from crawler.text.titles import MAX_TITLE, useful_link_text

_LINE_WITH_WORD = re.compile(r"^.*?[^\W\d_]{2}.*", re.MULTILINE)


def file_title(link_texts: list[str], beginning: str) -> str:
    """What most links call it, or else its first line."""
    if texts := Counter(filter(useful_link_text, link_texts)):
        return texts.most_common(1)[0][0]
    line = _LINE_WITH_WORD.search(beginning.replace("\f", "\n"))
    return one_line(line[0], MAX_TITLE) if line else ""
