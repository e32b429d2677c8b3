"""What a worker has learnt since its last commit.

A page's content, its links and "this URL is done" enter the store in one transaction. Each row belongs
to a server, and is written only if the worker still holds that server's lease.
"""

import struct
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from crawler.core.model import Content, Offer, Origin, State, Task
from crawler.store import frontier, origins
from crawler.store.database import Database
from crawler.store.listings import Listing, add_listings, merge_listing

# What another reader, or another URL, may say otherwise of the same text.
_READ = ("shape", "language", "pages", "text_layer", "format", "margins")
_CONTENT = f"""INSERT INTO contents (id, fingerprint, shape, kind, language, pages, text_layer, file_hash, encoding,
        format, margins, url, title, text, source)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
    SET {", ".join(f"{name} = excluded.{name}" for name in (*_READ, "source", "encoding", "url", "file_hash"))}
    WHERE contents.source IS NULL OR contents.file_hash <> excluded.file_hash OR (
        ({" OR ".join(f"contents.{name} {{differs}} excluded.{name}" for name in _READ)})
        AND (excluded.file_hash IS NOT NULL
            OR (length(excluded.url), excluded.url) <= (length(contents.url), contents.url)))"""
_SOURCE = "UPDATE contents SET source = ?, encoding = ? WHERE id = ? AND url = ?"
_LINKS = """INSERT INTO links VALUES (?, ?, ?) ON CONFLICT (source) DO UPDATE
    SET targets = excluded.targets, texts = excluded.texts
    WHERE links.targets <> excluded.targets OR links.texts <> excluded.texts"""
_NO_LINKS = "DELETE FROM links WHERE source = ?"
_ANSWERED = """UPDATE urls SET dirty = CASE WHEN language {differs} ? THEN 1 ELSE dirty | ? END, language = ?,
    state = ?, crawl = ?, content = ?, fingerprint = ?, shape = ?, target = ?, canonical = ?, barren = ?, attempts = ?,
    checked = ?, published = coalesce(?, published), modified = ?, reason = ?, etag = ?, last_modified = ?,
    unsteady = ?, traits = ?, read_with = ?, outdated = coalesce(outdated, ?), checked_before = checked WHERE id = ?"""
_UNMODIFIED = f"""UPDATE urls SET state = {State.DONE}, crawl = ?, dirty = dirty | ?, checked = ?, attempts = 0,
    reason = ? WHERE id = ?"""
_WAITS = f"""UPDATE urls SET state = ?, waits_with = ?
    WHERE id = ? AND (suspect IS NOT NULL OR ? = {State.POSTPONED})"""
_DEFERRED = f"UPDATE urls SET state = {State.DEFERRED} WHERE id = ?"


@dataclass(slots=True)
class Answer:
    """A clear answer for a URL. Without content or target, no document is there."""

    state: State = State.DONE
    reason: str | None = None
    content: int | None = None
    fingerprint: int | None = None
    shape: int | None = None
    target: int | None = None
    canonical: int = 0
    barren: int = 0
    published: float | None = None
    modified: float | None = None
    etag: str | None = None
    last_modified: str | None = None
    unsteady: str | None = None
    traits: int = 0
    read_with: int | None = None
    language: str | None = None


@dataclass(slots=True)
class Batch:
    """The rows of one server."""

    crawl: int
    offers: dict[int, Offer] = field(default_factory=dict)
    listings: dict[int, Listing] = field(default_factory=dict)
    origins: dict[int, Origin] = field(default_factory=dict)
    _steps: list[Callable[[], object]] = field(default_factory=list)
    _rows: defaultdict[str, list[tuple[object, ...]]] = field(default_factory=lambda: defaultdict(list))

    def content(self, c: Content, source: bytes, encoding: str | None) -> None:
        about = (c.id, c.fingerprint, c.shape, c.kind, c.language, c.pages, c.text_layer, c.file_hash, encoding)
        self._rows[_CONTENT].append((*about, c.format, c.margins, c.url, c.title, c.text, source))

    def source(self, content: Content, source: bytes, encoding: str | None) -> None:
        """The page has other markup around the same text."""
        self._rows[_SOURCE].append((source, encoding, content.id, content.url))

    def links(self, task: Task, links: dict[int, str]) -> None:
        if links:
            self._rows[_LINKS].append((task.id, struct.pack(f"<{len(links)}q", *links), "\n".join(links.values())))
        elif task.crawl:
            self._rows[_NO_LINKS].append((task.id,))

    def answered(self, task: Task, a: Answer) -> None:
        before = (task.content, task.target, task.canonical, task.reason)
        dirty = before != (a.content, a.target, a.canonical, a.reason) or bool(a.content and not task.document)
        is_read_anew = bool(a.content) and a.read_with != task.read_with
        dirty |= is_read_anew
        attempts = task.attempts if a.state == State.GONE else 0
        what = (int(a.state), self.crawl, a.content, a.fingerprint, a.shape, a.target, a.canonical, a.barren)
        when = (attempts, time.time(), a.published, a.modified)
        how = (
            a.reason,
            a.etag,
            a.last_modified,
            a.unsteady,
            a.traits,
            a.read_with,
            task.content if is_read_anew else None,
        )
        self._rows[_ANSWERED].append((a.language, int(dirty), a.language, *what, *when, *how, task.id))

    def unmodified(self, task: Task) -> None:
        dirty = bool(task.content and (task.reason or not task.document))
        self._rows[_UNMODIFIED].append(
            (self.crawl, int(dirty), time.time(), None if task.content else task.reason, task.id)
        )

    def unanswered(self, task: Task, state: State, reason: str) -> None:
        self._rows[frontier.UNANSWERED + "id = ?"].append((int(state), self.crawl, task.attempts, reason, task.id))

    def waits(self, task: Task, state: State, group: int) -> None:
        self._rows[_WAITS].append((int(state), group, task.id, int(state)))

    def deferred(self, task: Task) -> None:
        self._rows[_DEFERRED].append((task.id,))

    def then(self, step: Callable[[], object]) -> None:
        """A further write, which follows the rows in their transaction."""
        self._steps.append(step)


def write(db: Database, batches: Collection[Batch], crawl: int) -> set[int]:
    """Returns the origins that have gained queued URLs. Call it in a transaction."""
    rows: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
    offers: dict[int, Offer] = {}
    listings: dict[int, Listing] = {}
    for batch in batches:
        for statement, values in batch._rows.items():
            rows[statement] += values
        for id, offer in batch.offers.items():
            frontier.merge_offer(offers, id, offer)
        for id, listing in batch.listings.items():
            merge_listing(listings, id, listing)
    rows[_CONTENT].sort(key=lambda row: row[:1])  # workers that lock rows in one order cannot deadlock
    for statement in sorted(rows):
        db.execute_many(statement, rows[statement])
    origins.save_origins(db, [origin for batch in batches for origin in batch.origins.values()])
    gained = frontier.add_offers(db, offers, crawl) | add_listings(db, listings, crawl)
    for batch in batches:
        for step in batch._steps:
            step()
    return gained
