"""Learns from a few samples which kinds of link lead to nothing on a site.

Software puts the same links on every page: edit, history, log in, print. They have the same text and the same
query keys each time, while the links to documents differ in their text. No name of any software is known here.
"""

from collections.abc import Callable
from dataclasses import dataclass

from crawler.core.model import digest
from crawler.core.recent import Recent

SAMPLES = 3
FURTHER_SAMPLES = 3  # in each later crawl
_SPOT_CHECKS = (16, 256, 4096)  # the waiting URLs that are requested all the same
_KEYS_THAT_TELL = 3  # so many query keys make a kind whatever the text, as a wiki's links to missing pages do


def link_kind(url: str, origin: str, text: str) -> int | None:
    path, _, query = url.partition("?")
    if not query:
        return digest(f"{origin} {path.count('/')} {text}") if text else None
    keys = sorted({pair.partition("=")[0] for pair in query.split("&")})
    return digest(f"{origin} {'&'.join(keys)} {text if len(keys) < _KEYS_THAT_TELL else path}")


@dataclass(slots=True)
class _Samples:
    fruitless: int = 0
    waiting: int = 0
    is_fruitful: bool | None = None  # None until a sample or the store has told


class LinkKinds:
    def __init__(self, has_documents: Callable[[int], bool]) -> None:
        """`has_documents` asks the store whether a link of the kind has ever led to one."""
        self._has_documents = has_documents
        self._kinds = Recent[int, _Samples](5000)

    def note_nothing(self, kind: int) -> None:
        if (samples := self._kinds.get(kind)) is None:
            self._kinds.put(kind, samples := _Samples())
        samples.fruitless += 1

    def note_something(self, kind: int) -> bool:
        """Returns whether URLs of the kind may be waiting."""
        samples = self._kinds.get(kind)
        self._kinds.put(kind, _FRUITFUL)
        return samples is not None and samples.waiting > 0

    def must_wait(self, kind: int) -> bool:
        samples = self._kinds.get(kind)
        if samples is None or samples.is_fruitful or samples.fruitless < SAMPLES:
            return False
        if samples.is_fruitful is None:
            samples.is_fruitful = self._has_documents(kind)
        samples.waiting += not samples.is_fruitful
        return not samples.is_fruitful and samples.waiting not in _SPOT_CHECKS


_FRUITFUL = _Samples(is_fruitful=True)
