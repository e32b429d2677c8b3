"""Drops from a corpus what an earlier document has said."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator

from xxhash import xxh3_64_intdigest

from crawler.output.terminal import counted
from crawler.store.records import Record
from crawler.text.markup import PAGE_BREAK, plain_text
from crawler.text.passages import CODE_BLOCK

_BLOCK = re.compile(rf"(?P<block>{CODE_BLOCK}|.++(?:\n.++)*+)")
_HEADING = re.compile(r"#{1,6} .*")
_LIKENESS = 0.8  # the share of their runs of three words that near-duplicates have in common
_SKETCH = 64  # a text's smallest hashes of such runs, which estimate that share
_KEYS = 4  # the smallest of those; texts that have none in common are not compared
_MOST_COMPARED = 8  # for each key, the latest


class Deduplicator:
    def __init__(self) -> None:
        self.documents = self.paragraphs = 0  # that were dropped
        self._seen: set[int] = set()
        self._sketches: defaultdict[int, tuple[array[int], ...]] = defaultdict(tuple)

    def __str__(self) -> str:
        documents, paragraphs = counted(self.documents, "near-duplicate document"), "repeated paragraph"
        return f"Dropped {documents} and {counted(self.paragraphs, paragraphs)}"

    def filter(self, documents: Iterable[Record]) -> Iterator[Record]:
        for document in documents:
            text = document["text"]
            kept = None if self._has_likeness(_sketch(text)) else self._without_repeats(text)
            if kept is None:
                self.documents += 1
            else:
                yield document | {"text": kept}

    def _has_likeness(self, sketch: list[int]) -> bool:
        """Notes the sketch if it has none."""
        own, keys = set(sketch), sketch[:_KEYS]
        for other in {id(other): other for key in keys for other in self._sketches.get(key, ())}.values():
            if len(shared := own.intersection(other)) >= _LIKENESS * len(own):
                sample = sorted(own.union(other))[:_SKETCH]
                if len(shared.intersection(sample)) >= _LIKENESS * len(sample):
                    return True
        packed = array("q", sketch)
        for key in keys:
            self._sketches[key] = (packed, *self._sketches[key][: _MOST_COMPARED - 1])
        return False

    def _without_repeats(self, text: str) -> str | None:
        """Headings stay. None if nothing else would."""
        pages, own, dropped = [], set(), 0
        for page in text.split(PAGE_BREAK):
            pages.append(kept := list[str]())
            for block, _ in _BLOCK.findall(page):
                if not _HEADING.fullmatch(block):
                    if (key := xxh3_64_intdigest(b" ".join(_words(block)))) in self._seen:
                        dropped += 1
                        continue
                    own.add(key)
                kept.append(block)
        self._seen |= own
        if dropped and not own:
            return None
        self.paragraphs += dropped
        return PAGE_BREAK.join(map("\n\n".join, pages)) if dropped else text


def _words(markdown: str) -> list[bytes]:
    """Link targets and spacing make no text new."""
    return plain_text(markdown).encode().split()


def _sketch(text: str) -> list[int]:
    # Unlike that of a string, the hash of numbers is the same in every process.
    words = list(map(xxh3_64_intdigest, _words(text)))
    return sorted(set(map(hash, zip(words, words[1:], words[2:], strict=False))))[:_SKETCH]
