"""The headers and footers of a text document. They may be all that names its publisher, or the date of its issue."""

import re
from collections.abc import Iterable

from crawler.formats.office.inlines import joined, paragraph

PAGE_NUMBER = "\ufdd0"  # stands for a field that counts pages

_FIELD = re.compile("\x13([^\x13\x14\x15]*)(?:\x14([^\x13\x15]*))?\x15")
_COUNTS_PAGES = re.compile(r"\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE)
_DEEPEST_FIELD = 20
_PAGE_LABEL = re.compile(rf"(?:\b\w{{1,8}}[.:]? *)?{PAGE_NUMBER}(?: *(?:/|\w{{1,4}}) *(?:{PAGE_NUMBER}|\d+))?")


def field_results(text: str) -> str:
    """Of a text in which Word's three marks enclose each field's instruction and its result."""
    for _ in range(_DEEPEST_FIELD):
        text, found = _FIELD.subn(lambda field: PAGE_NUMBER if _COUNTS_PAGES.match(field[1]) else field[2] or "", text)
        if not found:
            break
    return text


def margin_blocks(lines: Iterable[str]) -> list[str]:
    """Each once, without "Page 2 of 9"."""
    texts = (_PAGE_LABEL.sub("", line).strip(" \t|-–—") for line in lines)
    return list(dict.fromkeys(paragraph(joined([text])) for text in texts if any(map(str.isalnum, text))))
