"""Whether a notice belongs to the page whose text it has replaced. A wall says the same before any page."""

from collections import Counter
from functools import cache

from crawler.core.model import Content
from crawler.store import doubts
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.store.documents import Document
from crawler.text.folding import fold
from crawler.text.markup import plain_text
from crawler.text.numbers import plain_words

_STEM = 5  # letters
_QUOTED_TITLE = 3  # words; a template may put the whole title into its notice
_SAMPLE = 30  # pages of a site
_KEYWORD_SHARE = 0.01  # of a text's longer words
_COMMON_SHARE = 1 / 3  # of the other pages; what more of them say is said of the site


class Subjects:
    def __init__(self, db: Database) -> None:
        self._db, self._sample = db, cache(self._stems_of_pages)

    def ties(self, notice: str, document: Document, old: Content, row: UrlRow) -> bool:
        """It has a word of the title or a keyword of the `old` text, or the site has dated it as an edit."""
        if len(old.title.split()) >= _QUOTED_TITLE:
            notice = notice.replace(old.title, "")
        said, in_text = set(_stems(notice)), Counter(_stems(old.text))
        keywords = {stem for stem in said if in_text[stem] > _KEYWORD_SHARE * in_text.total()}
        others = [page for page in self._sample(row.origin) if page[0] != document.id]
        titles, texts = [title for _, title, _ in others], [text for _, _, text in others]
        is_named = _has_own(said.intersection(_stems(old.title)), titles) or _has_own(keywords, texts)
        return is_named or doubts.has_later_date(self._db, row.id, document.id)

    def _stems_of_pages(self, origin: int) -> list[tuple[int, set[str], set[str]]]:
        pages = doubts.some_pages(self._db, origin, _SAMPLE)
        return [(id, set(_stems(title)), set(_stems(text))) for id, title, text in pages]


def _has_own(stems: set[str], others: list[set[str]]) -> bool:
    return any(sum(stem in each for each in others) <= _COMMON_SHARE * len(others) for stem in stems)


def _stems(text: str) -> list[str]:
    """The beginnings of its longer words, since endings vary."""
    return [word[:_STEM] for word in plain_words(fold(plain_text(text))) if len(word) >= _STEM]
