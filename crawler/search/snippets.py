"""The few words of a hit that show best why it was found."""

import re
from collections import deque
from dataclasses import dataclass

from crawler.search.query import Matcher, Query
from crawler.search.terms import stem_language
from crawler.text.folding import WORD
from crawler.text.markup import plain_text

_WIDTH = 200  # characters, about
_LEAD = 50  # of them before the first match
_SPACE_AND_MARKUP = re.compile(r"(?:\s+(?:#+|-+|[|>*])(?=\s))*\s+")


@dataclass(frozen=True, slots=True)
class Snippet:
    parts: list[tuple[str, bool]]  # text as the document spells it, and whether it is a match

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.parts)


def snippet(markdown: str, query: Query, language: str | None = None) -> Snippet:
    """The first stretch in which the query's words make up the most letters."""
    text, matcher = plain_text(markdown), Matcher(query, stem_language(language))
    start = max(_best_anchor(text, matcher) - _LEAD, 0)
    end = start + _WIDTH
    words = list(WORD.finditer(text, max(start - 1, 0), end + 1))
    whole = [word for word in words if word.start() >= start and word.end() <= end] or words
    if whole:
        start, end = whole[0].start(), whole[-1].end() if end < len(text) else end
    passage = _SPACE_AND_MARKUP.sub(" ", text[start:end]).strip()
    passage = f"{'…' if WORD.search(text, 0, start) else ''}{passage}{'…' if end < len(text) else ''}"
    parts, position = [], 0
    for word in WORD.finditer(passage):
        if matcher[word[0]]:
            parts += [(passage[position : word.start()], False), (word[0], True)]
            position = word.end()
    parts.append((passage[position:], False))
    return Snippet([part for part in parts if part[0]])


def _best_anchor(text: str, matcher: Matcher) -> int:
    nearby: deque[tuple[int, str]] = deque()
    anchor = most = 0
    for written in WORD.finditer(text):
        for stem, _ in matcher[written[0]]:
            nearby.append((written.start(), stem))
            while len(nearby) > 1 and written.end() - nearby[0][0] > _WIDTH - _LEAD:
                nearby.popleft()
            if (found := sum(map(len, {stem for _, stem in nearby}))) > most:
                anchor, most = nearby[0][0], found
    return anchor
