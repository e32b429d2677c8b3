"""URLs that a command left out. They stay in the store, so that a wider command takes them without a new link."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from crawler.core.model import Role, Skip, State
from crawler.store.database import Database, chunks
from crawler.store.frontier import unpack_targets

# Validators stay only with content, since a 304 could not bring back an overwritten reason.
_LIMIT = f"""UPDATE urls SET state = {State.LIMITED}, reason = ?, etag = CASE WHEN content IS NOT NULL THEN etag END,
    last_modified = CASE WHEN content IS NOT NULL THEN last_modified END WHERE id {{in}}"""
_EXCLUDE = f"""UPDATE urls SET state = {State.EXCLUDED}, reason = ?, content = NULL, fingerprint = NULL, shape = NULL,
    target = NULL, etag = NULL, last_modified = NULL, dirty = CASE WHEN document IS NULL THEN 0 ELSE 1 END
    WHERE id {{in}}"""


class Known(NamedTuple):
    id: int
    url: str
    depth: int
    vouched: int
    state: int
    reason: str | None
    shape: int | None
    read_with: int | None

    @property
    def is_left_out(self) -> bool:
        return self.state in (State.LIMITED, State.EXCLUDED)

    @property
    def was_read(self) -> bool:
        return self.state == State.DONE and self.shape is not None


def has_new_signature(db: Database, signature: int | None) -> bool:
    """Whether the last command decided by other rules. Notes the present ones."""
    if signature is not None and signature == db.value("SELECT signature FROM skip_rules"):
        return False
    db.execute("DELETE FROM skip_rules")
    db.execute("INSERT INTO skip_rules VALUES (?)", signature)
    return True


def known_pages(db: Database) -> Iterator[Known]:
    """Those that a command may take."""
    query = f"""SELECT {", ".join(Known._fields)} FROM urls
                WHERE role = {Role.PAGE} AND state NOT IN ({State.UNLINKED}, {State.UNFOLLOWED})"""
    return map(Known._make, db.stream(query))


def links_to(db: Database, targets: Collection[int]) -> Iterator[tuple[int, str, int]]:
    """The id and URL of the page or redirect, and the id of the target."""
    wanted = set(targets)
    query = f"SELECT u.id, u.url, l.targets FROM links l JOIN urls u ON u.id = l.source WHERE u.role = {Role.PAGE}"
    for id, url, packed in db.stream(query):
        yield from ((id, url, target) for target in wanted.intersection(unpack_targets(packed)))


def leave_out(db: Database, skip: Skip, ids: Collection[int]) -> None:
    """A limit keeps what is known. An excluded URL shows nothing and links to nothing."""
    for chunk in chunks(ids):
        db.execute(_LIMIT if skip.state == State.LIMITED else _EXCLUDE, skip.reason, chunk)
        if skip.state == State.EXCLUDED:
            db.execute("DELETE FROM links WHERE source {in}", chunk)


def readmit(db: Database, ids: Collection[int]) -> None:
    for chunk in chunks(ids):
        db.execute(f"UPDATE urls SET state = {State.DEFERRED}, reason = NULL WHERE id {{in}}", chunk)


def unlinked_urls(db: Database, condition: str) -> set[int]:
    """Of the URLs that meet an SQL condition, those that no page, redirect, list or start URL leads to."""
    ids = set(db.column(f"SELECT id FROM urls WHERE {condition} AND listed IS NULL AND depth > 0"))
    for (packed,) in db.stream("SELECT targets FROM links") if ids else ():
        ids.difference_update(unpack_targets(packed))
    return ids


def forget_unlinked(db: Database) -> None:
    """Those that were never requested, and that nothing links to any more."""
    left_out = f"state > 1 AND state IN ({State.LIMITED}, {State.EXCLUDED}, {State.UNFOLLOWED})"
    for ids in chunks(unlinked_urls(db, f"{left_out} AND crawl = 0")):
        db.execute("DELETE FROM urls WHERE id {in}", ids)
