"""What a user searches for, and the passage of a document that shows it best."""

import re
from collections import deque
from dataclasses import dataclass

from crawler.core.errors import WrongUsage
from crawler.text.folding import WORD, folded
from crawler.text.markup import PAGE_BREAK

_WIDTH = 200  # characters, about
_LEAD = 50  # of them before the first match
_SPACE_AND_MARKUP = re.compile(r"(?:\s+(?:#+|-+|[|>*])(?=\s))*\s+")


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...]  # folded, so they hold only letters and digits; a document must have them all
    prefix: bool = False  # whether longer words that begin with them count

    @classmethod
    def parse(cls, text: str, *, prefix: bool = False) -> "Query":
        words = tuple(dict.fromkeys(folded(text).split()))
        if not words:
            raise WrongUsage("give at least one word with a letter or a digit in it")
        return cls(words, prefix)

    def matched_by(self, written: str) -> str | None:
        word = folded(written)
        if not word.startswith(self.words):
            return None
        if word in self.words:
            return word
        return next(filter(word.startswith, self.words)) if self.prefix else None


@dataclass(frozen=True, slots=True)
class Snippet:
    parts: list[tuple[str, bool]]  # text as the document spells it, and whether it is a match
    page: int

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.parts)


def snippet(text: str, query: Query) -> Snippet:
    """The first passage with as many of the query's words as any has."""
    anchor = _best_anchor(text, query)
    start = max(anchor - _LEAD, text.rfind(PAGE_BREAK, 0, anchor) + 1)
    end = start + _WIDTH
    words = list(WORD.finditer(text, max(start - 1, 0), end + 1))
    whole = [word for word in words if word.start() >= start and word.end() <= end] or words
    if whole:
        start, end = whole[0].start(), whole[-1].end() if end < len(text) else end
    passage = _SPACE_AND_MARKUP.sub(" ", text[start:end]).strip()
    passage = f"{'…' if WORD.search(text, 0, start) else ''}{passage}{'…' if end < len(text) else ''}"
    parts, position = [], 0
    for word in WORD.finditer(passage):
        if query.matched_by(word[0]):
            parts += [(passage[position : word.start()], False), (word[0], True)]
            position = word.end()
    parts.append((passage[position:], False))
    return Snippet([part for part in parts if part[0]], text.count(PAGE_BREAK, 0, anchor) + 1)


def _best_anchor(text: str, query: Query) -> int:
    nearby: deque[tuple[int, str]] = deque()
    anchor = most = 0
    for written in WORD.finditer(text):
        if word := query.matched_by(written[0]):
            nearby.append((written.start(), word))
            while len(nearby) > 1 and written.end() - nearby[0][0] > _WIDTH - _LEAD:
                nearby.popleft()
            if (found := len({word for _, word in nearby})) > most:
                anchor, most = nearby[0][0], found
                if most == len(query.words):
                    break
    return anchor
