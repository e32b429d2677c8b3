"""Cuts endless URL spaces by what they yield.

URLs that differ only in numbers, dates and their query are a family. A page is barren if it has no line
and leads to no document that its family had not shown already, or if it repeats a page above it.
A URL that only barren pages link to is suspect, and only suspects are ever cut.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache
from urllib.parse import unquote

from crawler.core.model import Content, digest, url_id
from crawler.core.recent import Recent
from crawler.core.urls import origin_of, path_of
from crawler.text.markup import LINK_TARGET, without_links
from crawler.text.numbers import figures_in, plain_words, wording

PATIENCE = 24  # barren pages of a family in a row
AREA_PATIENCE = 48  # the same for a top directory, where each URL may be a family of its own
_FIGURES_WEIGHT = 1 / 10  # of a barren page
_WORDS_TO_LEARN = (20, 150)  # from the first page of a family, and from later ones
_TRUSTED_RUN, _READ_EVERY = 50, 10  # after so many pages with new text in a row, reading them all is a waste
_LINE_WIDTH = 300
_segment_wording = lru_cache(maxsize=1024)(wording)


class Yield(IntEnum):
    TEXT = 0
    NOTHING = 1
    LINKS = 2
    FIGURES = 3  # only new measurements, which a visitor counter also gives


class Traps:
    """A URL's `suspect` is the family of the page that led to it, negated if that page was suspect too."""

    def __init__(self, with_own_text: Callable[[list[int]], list[int]]) -> None:
        """`with_own_text` picks, from URL ids, those of documents."""
        self._with_own_text = with_own_text
        self._barren_runs = Recent[int, float](5000)  # by family and by area
        self._fertile_runs = Recent[int, int](5000)
        self._areas = Recent[int, int](5000)  # of barren families
        self._shown = Recent[int, bool](20_000)
        self._shapes_by_folder = Recent[int, bool](10_000)
        self._endless_folders: set[str] = set()

    def judge(self, content: Content, suspect: int | None, earlier: Yield | None) -> tuple[Yield, int | None]:
        """The verdict, and the `suspect` of the page's links.

        An unchanged page keeps its `earlier` verdict, so that a later crawl cuts at the same place.
        """
        family, area = _family_of(content.url), _area_of(content.url)
        verdict = self._yield_of(content, family, area, suspect) if content.is_page else Yield.TEXT
        verdict = verdict if earlier is None else earlier
        if verdict != Yield.NOTHING and earlier is None and suspect is not None and abs(suspect) != family:
            # The page before looked barren, and led somewhere after all.
            self._barren_runs.put(abs(suspect), 0)
            if finder_area := self._areas.get(abs(suspect)):
                self._barren_runs.put(finder_area, 0)
        if verdict in (Yield.NOTHING, Yield.FIGURES):
            self._count_barren(family, area, suspect, 1 if verdict == Yield.NOTHING else _FIGURES_WEIGHT)
            if verdict == Yield.NOTHING:
                self._areas.put(family, area)
            return verdict, family if suspect is None else -family
        self._barren_runs.put(family, 0)
        self._barren_runs.put(area, 0)
        return verdict, None

    def note_dead_end(self, url: str, suspect: int | None) -> None:
        if suspect is not None:
            self._count_barren(_family_of(url), _area_of(url), suspect)

    def is_endless(self, url: str, suspect: int) -> bool:
        return (
            (self._barren_runs.get(_family_of(url)) or 0) >= PATIENCE
            or (suspect < 0 and (self._barren_runs.get(_area_of(url)) or 0) >= AREA_PATIENCE)
            or not self._endless_folders.isdisjoint(_folders(url)[:-1])
        )

    def _count_barren(self, family: int, area: int, suspect: int | None, weight: float = 1) -> None:
        for key in (family,) if suspect is None else (family, area):
            self._barren_runs.put(key, (self._barren_runs.get(key) or 0) + weight)

    def _yield_of(self, content: Content, family: int, area: int, suspect: int | None) -> Yield:
        *above, own = _folders(content.url)
        copies = [folder for folder in above if self._shapes_by_folder.get(hash((folder, content.shape)))]
        self._shapes_by_folder.put(hash((own, content.shape)), True)
        if copies:
            self._endless_folders.update(copies[1:])  # one copy is an index that moved; two are a growing path
            return Yield.NOTHING
        # The first page of a family can only be compared with its neighbours.
        is_first = self._barren_runs.get(family) is None
        memory = area if is_first else family
        fertile = self._fertile_runs.get(memory) or 0
        trusted = suspect is None and fertile > _TRUSTED_RUN and fertile % _READ_EVERY
        if trusted or self._has_new_lines(content, memory, _WORDS_TO_LEARN[not is_first]):
            self._fertile_runs.put(memory, fertile + 1)
            return Yield.TEXT
        self._fertile_runs.put(memory, 0)
        targets = [url_id(target.decode()) for target in LINK_TARGET.findall(content.text.encode())]
        unshown = [target for target in targets if not self._shown.get(hash((memory, target)))]
        documents = self._with_own_text(unshown) if unshown else []
        for target in documents:
            self._shown.put(hash((memory, target)), True)
        if documents:
            return Yield.LINKS
        figures = figures_in(without_links(content.text), unquote(path_of(content.url)))
        if not figures or self._shown.get(mark := hash((memory, *figures))):
            return Yield.NOTHING
        self._shown.put(mark, True)
        return Yield.FIGURES

    def _has_new_lines(self, content: Content, memory: int, enough: int) -> bool:
        """Reading stops after `enough` new words. What a page echoes from its own URL is not new."""
        echo, new_words = set(plain_words(unquote(path_of(content.url)).replace("_", " "))), 0
        for line in (content.title, *content.text.splitlines()):
            if "](" in line:
                line = LINK_TARGET.sub(b"]", line.encode()).decode()
            for start in range(0, len(line), _LINE_WIDTH):
                words = [word for word in plain_words(line[start : start + _LINE_WIDTH]) if word not in echo]
                if words and not self._shown.get(mark := hash((memory, *words))):
                    self._shown.put(mark, True)
                    new_words += len(words)
                    if new_words >= enough:
                        return True
        return new_words > 0


def _family_of(url: str) -> int:
    path, mark, _ = path_of(url).partition("?")
    return digest(origin_of(url) + "/".join(map(_segment_wording, unquote(path).split("/"))) + mark)


def _area_of(url: str) -> int:
    return digest(_folders(url)[:2][-1], 1)


def _folders(url: str) -> list[str]:
    """From the site's root down to the folder that holds the URL."""
    path = url.partition("?")[0]
    folders, end = [], path.find("/", len("https://"))
    while end > 0:
        folders.append(path[:end])
        end = path.find("/", end + 1)
    return folders
