"""Learns from a few samples which kinds of link lead to nothing on a site.

Software puts the same links on every page: edit, history, log in, print. They have the same text and the same
query keys each time, while the links to documents differ in their text. No name of any software is known here.

A kind is one number. Its upper bits are the URL's form, so that the store finds all kinds of a form as a range.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from crawler.core.model import digest
from crawler.core.recent import Recent
from crawler.frontier.standing import is_language_switch

SAMPLES = 8  # fruitless ones, before a kind waits; and fruitless kinds, before all of their form do
FURTHER_SAMPLES = 1  # in each later crawl
_CLEAR_SAMPLES = (2, 4)  # what one counts for if it is clearly no document; and if it is also a tool of its page
_BROKEN_SAMPLE = 1 / 4  # the files of old posts go missing, while those of others are there
_SPOT_CHECKS = (128, 1024, 8192)  # the waiting URLs that are requested all the same
_FIRST_DOUBTFUL_CHECK = 4  # and each double of it, where the samples were only missing or locked
_LISTING = 4  # waiting links of one group, which make their page a listing
_UNDER_WAY = 4  # samples of a form, after which its other links give the first answer some time
_MOST_DELAYS = 200  # for one form
_PAGER = re.compile(r"(?:/page/|[?&]paged=)(\d{1,6})/?$")
_FORM = 2**31
_HAS_KEYS, _IS_SOLE = _FORM, 1


def link_kind(url: str, origin: str, text: str, *, is_sole: bool) -> int | None:
    """`is_sole`: no other link of its page has this text. "Edit" stands once, and "Read more" many times."""
    if is_language_switch(text):  # a page without a translation says nothing of the next
        return None
    if "page" in url and (place := pager_place(url)):  # each listing is judged by itself
        return digest(place[0]) & ~_HAS_KEYS | _IS_SOLE
    path, _, query = url.partition("?")
    if query:
        keys = sorted({pair.partition("=")[0] for pair in query.split("&")})
        # A script's path is part of the form, while /any-post/?print=1 has a path of its own.
        if len(keys) > 1:
            form = digest(f"{path} {'&'.join(keys)}") | _HAS_KEYS
        else:
            form = digest(f"{origin} ?{keys[0]}") & ~_HAS_KEYS
        text = "" if text.startswith(origin) else text
    elif text:
        form = digest(f"{origin} {path.count('/')}") & ~_HAS_KEYS
    else:
        return None
    return form_of(form) | digest(text) % _FORM & ~_IS_SOLE | is_sole


def pager_place(url: str) -> tuple[str, int] | None:
    """For a later page of a listing: the listing's URL, and the page's number."""
    return (url[: found.start()], int(found[1])) if (found := _PAGER.search(url)) else None


def form_of(kind: int) -> int:
    return kind - kind % _FORM


def groups_of_kind(kind: int) -> tuple[int, ...]:
    """Those with which a link of the kind may wait.

    A plain path, or one key as in ?id=7, is how documents are named, so those never wait by their form.
    """
    return (kind, form_of(kind)) if kind & _HAS_KEYS else (kind,)


@dataclass(slots=True)
class _Samples:
    fruitless: float = 0  # by weight
    answered: int = 0
    asked: int = 0
    waiting: int = 0
    listings: int = 0
    delays: int = 0
    is_clear: bool = False
    is_fruitful: bool | None = None  # None until a sample or the store has told

    def add(self, weight: float) -> None:
        self.fruitless, self.answered = self.fruitless + weight, self.answered + 1
        self.is_clear |= weight > 1

    def wants_spot_check(self, *, of_listing: bool) -> bool:
        """Call once for each link that could wait. One list may be dead or closed, and the next one not."""
        self.waiting += 1
        self.listings += of_listing
        if self.is_clear:
            return self.waiting in _SPOT_CHECKS or (of_listing and self.listings.bit_count() == 1)
        return of_listing or (self.waiting >= _FIRST_DOUBTFUL_CHECK and self.waiting.bit_count() == 1)

    @property
    def suffice(self) -> bool:
        """Those under way count like those that are back. If one of them is a document, the wait ends anyway."""
        if self.fruitless >= SAMPLES:
            return True
        return 4 * self.fruitless >= SAMPLES and self.fruitless * self.asked >= SAMPLES * self.answered


class LinkKinds:
    def __init__(self, has_documents: Callable[[int, int], bool], waiting: Collection[int]) -> None:
        """`has_documents` asks the store about a range of kinds. `waiting` are the groups of earlier crawls.

        Those are sampled anew, since last year's dead links say little of this week's new ones.
        """
        self._has_documents, self._waiting = has_documents, set(waiting)
        self._groups = Recent[int, _Samples](5000)
        self._waiting_on_page = Recent[tuple[int, int | None], int](20_000)

    def note_nothing(self, kind: int, *, clearly: bool = False, is_broken: bool = False) -> None:
        """`clearly`: the page was a copy, or closed to robots, and not just missing or locked.

        `is_broken`: it was missing, and the link stands in a page's own text rather than among its tools.
        """
        samples = self._samples(kind)
        if not samples.fruitless and kind & _HAS_KEYS:
            self._samples(form_of(kind)).add(_CLEAR_SAMPLES[0] if clearly else 1)
        samples.add(_CLEAR_SAMPLES[kind & _IS_SOLE] if clearly else _BROKEN_SAMPLE if is_broken else 1)

    def note_something(self, kind: int) -> list[int]:
        """Returns the groups whose waiting URLs may go on."""
        groups = groups_of_kind(kind)
        for group in groups:
            self._groups.put(group, _Samples(is_fruitful=True))
        released = [group for group in groups if group in self._waiting]
        self._waiting.difference_update(released)
        return released

    def awaits_samples(self, kind: int) -> bool:
        """Whether enough of its form are being read, as by the browser, and the link can do with a short delay."""
        samples = self._groups.get(form_of(kind)) if kind & _HAS_KEYS else None
        if samples is None or samples.asked < _UNDER_WAY or samples.answered or samples.is_fruitful:
            return False
        samples.delays += 1
        return samples.delays <= _MOST_DELAYS

    def group_to_wait_with(self, kind: int, finder: int | None = None) -> int | None:
        """None if a link of the kind, on the page `finder`, is worth a request."""
        for group in groups_of_kind(kind):
            samples = self._groups.get(group)
            if samples is None or not samples.suffice:
                continue
            if samples.is_fruitful is None:
                samples.is_fruitful = self._has_documents(group, group if group == kind else group + _FORM - 1)
            if not samples.is_fruitful:
                self._waiting.add(group)
                on_page = (self._waiting_on_page.get((group, finder)) or 0) + 1
                self._waiting_on_page.put((group, finder), on_page)
                return None if samples.wants_spot_check(of_listing=on_page == _LISTING) else group
        self._note_request(kind)
        return None

    def _note_request(self, kind: int) -> None:
        samples = self._samples(kind)
        if not samples.asked and kind & _HAS_KEYS:
            self._samples(form_of(kind)).asked += 1
        samples.asked += 1

    def _samples(self, group: int) -> _Samples:
        if (samples := self._groups.get(group)) is None:
            self._groups.put(group, samples := _Samples())
        return samples
