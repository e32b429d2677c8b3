"""A title for a file whose metadata gives none."""

import re
from collections import Counter
from itertools import islice

from crawler.text.characters import one_line
from crawler.text.markup import plain_text
from crawler.text.titles import MAX_TITLE, useful_link_text, useful_metadata_title

_LINE_WITH_WORD = re.compile(r"^.*?[^\W\d_]{2}.*", re.MULTILINE)
_MARKS = re.compile(r"^(?:#{1,6} |[-*+>] )+|(?<!\\)\||\[\^\d+\]")


def file_title(link_texts: list[str], beginning: str) -> str:
    """What most links call it, or else its first line. A placeholder such as "Sheet1" gives way to the second."""
    if texts := Counter(filter(useful_link_text, link_texts)):
        return texts.most_common(1)[0][0]
    lines = (line for line in _LINE_WITH_WORD.findall(beginning.replace("\f", "\n")) if not line.startswith("```"))
    titles = [one_line(plain_text(_MARKS.sub(" ", line)), MAX_TITLE) for line in islice(lines, 2)]
    return next(filter(useful_metadata_title, titles), titles[0] if titles else "")
