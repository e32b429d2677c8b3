"""Whether a page says or leads to anything that the similar pages before it did not."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from itertools import chain, filterfalse
from operator import itemgetter
from urllib.parse import unquote

from crawler.core.model import Content, url_id
from crawler.core.recent import Recent
from crawler.core.urls import path_of
from crawler.frontier.families import area_of, folders_of
from crawler.text.markup import LINK_TARGET
from crawler.text.numbers import plain_words

_FEW_WORDS, _MANY_WORDS = 20, 150  # to learn from a page that may have no siblings, and from others
_TRUSTED_RUN, _READ_EVERY = 50, 10  # after so many pages with new text in a row, reading them all is a waste
_LINE = re.compile(r"[^\n\f]+")  # found one by one, since the first few usually settle it
_LINE_WIDTH = 300
_words_of = lru_cache(maxsize=2048)(plain_words)  # it is the repeated lines that make a page slow to judge


class Novelty:
    def __init__(self, with_own_text: Callable[[list[int]], list[int]]) -> None:
        """`with_own_text` picks, from URL ids, those of documents."""
        self._with_own_text = with_own_text
        self._fertile_runs = Recent[int, int](5000)  # by family and by area
        self._shown = Recent[int, bool](20_000)
        self._shapes_by_folder = Recent[int, bool](10_000)
        self._shapes = Recent[int, int](10_000)  # how many pages of a family had each
        self._statements = Recent[int, bool](10_000)

    def note_page(self, content: Content, family: int) -> None:
        self._shapes.put(mark := hash((family, content.shape)), (self._shapes.get(mark) or 0) + 1)

    def has_siblings_shape(self, content: Content, family: int) -> bool:
        return (self._shapes.get(hash((family, content.shape))) or 0) > 1

    def was_stated(self, content: Content, words: int) -> bool:
        """Whether a page of the area had these words and this title, but for numbers and what the URLs say."""
        echo = _echo(content.url)
        title = [word for word in plain_words(content.title) if word not in echo]
        return self.was_shown(area_of(content.url), (words, *title))

    def was_shown(self, group: int, trait: Hashable) -> bool:
        """Whether an earlier call named this trait for the family or area."""
        was_shown = bool(self._statements.get(mark := hash((group, trait))))
        self._statements.put(mark, True)
        return was_shown

    def copies_above(self, content: Content) -> list[str]:
        """The folders above the page that showed the same, the highest first."""
        *above, own = folders_of(content.url)
        self._shapes_by_folder.put(hash((own, content.shape)), True)
        return [folder for folder in above if self._shapes_by_folder.get(hash((folder, content.shape)))]

    def has_new_text(self, content: Content, family: int, *, doubted: bool, is_selection: bool = False) -> bool:
        is_first = self._fertile_runs.get(family) is None
        memories = _memories(content, family, with_area=is_first or is_selection)
        fertile = self._fertile_runs.get(memories[0]) or 0
        trusted = not doubted and fertile > _TRUSTED_RUN and fertile % _READ_EVERY > 0
        enough = _FEW_WORDS if is_first and not doubted and "?" not in content.url else _MANY_WORDS
        is_new = trusted or self._has_new_lines(content, memories, enough)
        if is_first:
            self._fertile_runs.put(family, 0)
        self._fertile_runs.put(memories[0], fertile + 1 if is_new else 0)
        return is_new

    def shows_further_documents(self, content: Content, family: int, *, is_selection: bool) -> bool:
        """Only the first page to show a link earns by it, or a document that answers late would renew a trap's run."""
        targets = [url_id(target.decode()) for target in LINK_TARGET.findall(content.text.encode())]
        memories = _memories(content, family, with_area=is_selection or not self._shown.get(family))
        self._shown.put(family, True)
        unshown = [target for target in targets if self._is_first_sight(memories, target)]
        return bool(unshown and self._with_own_text(unshown))

    def _is_first_sight(self, memories: tuple[int, ...], *trait: Hashable) -> bool:
        is_first = True
        for memory in memories:
            if self._shown.get(mark := hash((memory, *trait))):
                is_first = False
            self._shown.put(mark, True)
        return is_first

    def _has_new_lines(self, content: Content, memories: tuple[int, ...], enough: int) -> bool:
        """Reading stops after `enough` new words. What a page echoes from its own URL is not new."""
        echo, new_words = _echo(content.url), 0
        for line in chain([content.title], map(itemgetter(0), _LINE.finditer(content.text))):
            if "](" in line:
                line = LINK_TARGET.sub(b"]", line.encode()).decode()
            for start in range(0, len(line), _LINE_WIDTH):
                words = tuple(filterfalse(echo.__contains__, _words_of(line[start : start + _LINE_WIDTH])))
                if words and self._is_first_sight(memories, *words):
                    new_words += len(words)
                if new_words >= enough:
                    return True
        return new_words > 0


def _memories(content: Content, family: int, *, with_area: bool) -> tuple[int, ...]:
    """A family's first page can only be compared with its neighbours, and filters in the path make each a first."""
    return (area_of(content.url), family) if with_area else (family,)


def _echo(url: str) -> set[str]:
    return set(plain_words(unquote(path_of(url))))
