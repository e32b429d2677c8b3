"""What a `Corpus` gives. docs/output.md explains the fields; times are ISO 8601 in UTC."""

from dataclasses import dataclass
from typing import Any, Literal, Self


class _Record:
    @classmethod
    def of(cls, fields: dict[str, Any]) -> Self:
        """Fields that do not apply are left out, and read as None."""
        record = object.__new__(cls)
        record.__dict__.update(fields)
        return record

    def as_dict(self) -> dict[str, Any]:
        """As the commands print it in JSON."""
        return self.__dict__.copy()


@dataclass(frozen=True)
class Document(_Record):
    id: str
    kind: str
    url: str
    aliases: list[str]
    presumed_aliases: list[str]
    title: str
    language: str | None
    text: str
    content_hash: str
    published: str | None
    modified: str | None
    first_seen: str
    last_changed: str
    last_checked: str | None
    pages: int | None = None
    text_layer: bool | None = None
    file: str | None = None
    found_on: list[dict[str, str]] | None = None


@dataclass(frozen=True)
class Removal(_Record):
    """A document that is no longer there. One that was forgotten has no URL."""

    id: str
    kind: str
    url: str | None


@dataclass(frozen=True)
class Change(_Record):
    change: Literal["new", "changed", "gone", "minor"]
    id: str
    url: str
    kind: str
    title: str
    crawl: int
    at: str
    diff: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Version(_Record):
    """A document as a crawl left it."""

    id: str
    kind: str
    url: str
    title: str
    crawl: int  # the one that stored this text
    text: str


@dataclass(frozen=True)
class Chunk(_Record):
    op: Literal["upsert"]
    id: str
    document: str
    kind: str
    url: str
    title: str
    language: str | None
    published: str | None
    modified: str | None
    first_seen: str
    last_changed: str
    headings: list[str]
    page: int | None
    text_hash: str
    text: str


@dataclass(frozen=True)
class Deletion(_Record):
    """Remove the document's chunks, but for those in `keep`."""

    op: Literal["delete"]
    document: str
    url: str | None
    keep: list[str]


@dataclass(frozen=True)
class Hit(_Record):
    """A passage that answers a question."""

    id: str  # of the document
    chunk: str  # the passage's id among the chunks of the default size
    url: str
    kind: str
    title: str
    language: str | None
    headings: list[str]
    page: int | None
    score: float
    text: str
