"""What a site's template fills with other words on each page: its stamps, its fields, and its lists of other posts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from crawler.formats.html.margin_record import STAMP, Filling, fields_of, fillings_of

_NO_POST = 3 << 32  # in the entry of a page
_LEAST_PAGES = 3
_MOST_TRACED = 5000  # pages with one box, whose links are remembered

_Links = dict[int, tuple[int, ...]]  # the pages that each page's box leads to


class Fixtures:
    """Gathers the evidence from the records of a site's pages."""

    def __init__(self, of_start_pages: Collection[str]) -> None:
        self._at_start = {each.make for record in of_start_pages for each in fillings_of(record)}
        self._start_languages = {record.partition(" ")[0] for record in of_start_pages}
        self._languages: Counter[str] = Counter()
        self._stamps: Counter[tuple[int, str]] = Counter()  # of the start page, by language
        self._everywhere: dict[str, set[int]] = {}  # the stamps that all pages of a language have
        self._lists: defaultdict[int, _Links] = defaultdict(dict)
        self._labels_at_start = {label for record in of_start_pages for label in fields_of(record)}
        self._values: defaultdict[tuple[str, str], set[int]] = defaultdict(set)  # by language and label

    def add(self, record: str, language: str) -> None:
        self._languages[language] += 1
        for label, key in fields_of(record).items():
            if label not in self._labels_at_start:
                self._values[language, label].add(key)
        fillings = fillings_of(record)
        stamps = {each.make for each in fillings if each.kind == STAMP}
        self._everywhere.setdefault(language, stamps).intersection_update(stamps)
        for make in stamps & self._at_start:
            self._stamps[make, language] += 1
        for each in (each for each in fillings if each.kind != STAMP):
            page, *targets = each.pages
            links = self._lists[each.make]
            links[page] = (*links.get(page, ()), *targets) if len(links) < _MOST_TRACED else ()

    def entries(self) -> set[int]:
        """For the frame: the makes, and the pages that such lists lead to though they are no posts."""
        lists = set(self._list_makes())
        lists.update(list(self._chain_ends(lists)))
        posts = {page for make in lists for page in self._lists[make]}
        others = {to for make in lists for targets in self._lists[make].values() for to in targets} - posts
        return {*self._stamp_makes(), *lists, *(_NO_POST | page for page in others)}

    def own_values(self) -> set[int]:
        """The lines of a field that differs between pages. Many courses may have one teacher, who is no frame."""
        return {key for keys in self._values.values() if len(keys) > 1 for key in keys}

    def _stamp_makes(self) -> Iterator[int]:
        """A clock or a counter is on most pages and on the start page, where a course's deadline is not."""
        for (make, language), count in self._stamps.items():
            if 2 * count > self._languages[language]:
                yield make
        for language, makes in self._everywhere.items():
            if language not in self._start_languages and self._languages[language] >= _LEAST_PAGES:
                yield from makes

    def _list_makes(self) -> Iterator[int]:
        """Posts list each other. A teacher's courses have no such box, and prerequisites lead only one way."""
        common = {make: links for make, links in self._lists.items() if len(links) >= _LEAST_PAGES}
        pairs = {make: {(page, to) for page in links for to in links[page]} for make, links in common.items()}
        anywhere = set[tuple[int, int]]().union(*pairs.values())
        for make, links in common.items():
            own, targets = pairs[make], {to for _, to in pairs[make]}
            if 2 * len(targets & links.keys()) <= len(targets):
                continue
            answered = sum((to, page) in anywhere and (to, page) not in own for page, to in own)
            is_chain = len(own) == len(targets) == len(links) < 2 * answered  # "previous", which "next" answers
            if is_chain or len(links) >= _MOST_TRACED or (len(own) > len(links) and _leads_in_circles(links)):
                yield make

    def _chain_ends(self, lists: set[int]) -> Iterator[int]:
        """With its one neighbour, the first or the last post has a box that is headed as no other is."""
        neighbours = {
            (page, to)
            for make in lists
            for page, targets in self._lists[make].items()
            for to in targets
            if len(targets) <= 2 and to not in self._lists[make]
        }
        for make, links in self._lists.items():
            if len(links) < _LEAST_PAGES and all(
                len(to) == 1 and (to[0], page) in neighbours for page, to in links.items()
            ):
                yield make


def lists_posts(box: Filling, frame: frozenset[int]) -> bool:
    """A page's own link to a form may stand in a box of the same make."""
    return box.make in frame and any(_NO_POST | page not in frame for page in box.pages[1:])


def _leads_in_circles(links: _Links) -> bool:
    """From most of its pages."""
    order, ending = TopologicalSorter(links), set[int]()
    with suppress(CycleError):
        order.prepare()
    while ready := order.get_ready():
        ending.update(ready)
        order.done(*ready)
    return 2 * len(links.keys() - ending) > len(links)
