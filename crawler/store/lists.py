"""Which sitemaps, feeds and pages of APIs are asked for again, and what they have stopped listing."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from crawler.core.model import DAY, Crawl, Omission, Role, State
from crawler.store.database import Database, chunks
from crawler.store.frontier import link_targets, queue, queue_ids
from crawler.store.revisits import ANSWERED

HOLD_SECONDS = 30 * DAY  # for so long, a list that fails still lists what it did
REDIRECT = "redirect"  # the reason of a list whose one link is where it leads
_NOT_THERE = ("HTTP 401", "HTTP 404", "HTTP 410")
_NO_LIST = ("HTTP 404", "HTTP 410", "not a sitemap", REDIRECT)  # what a wrong guess gets
_MOST_REDIRECTS = 10


class ListRow(NamedTuple):
    id: int
    origin: int
    role: int
    state: int
    hops: int
    reason: str | None
    checked: float | None
    has_links: bool

    @property
    def is_unread(self) -> bool:
        """It gave a list once, but not the last time."""
        return self.has_links and self.state != State.DONE and self.reason != REDIRECT


def is_asked_again(row: ListRow, target: ListRow | None, *, on_start_site: bool, site_has_list: bool) -> bool:
    """By a quick revisit, which leaves the others until they are due. `target` is where the list redirects to."""
    if target:  # that is asked for itself, unless its address may have expired
        away = target.origin != row.origin and (row.role != Role.GUESS or target.has_links)
        if away or target.is_unread:
            return True
    if row.state == State.DONE or row.is_unread or (row.role != Role.GUESS and not target):
        return True
    return on_start_site and not (site_has_list and row.reason in _NO_LIST)


def queue_lists(db: Database, crawl: Crawl) -> None:
    """Those that announce changes, or did until they failed."""
    rows = _list_rows(db)
    with_list = {row.origin for row in rows.values() if row.state == State.DONE}
    starts = set(db.column(f"SELECT DISTINCT origin FROM urls WHERE depth = 0 AND role = {Role.PAGE}"))
    wanted = []
    for row in rows.values():
        targets = link_targets(db, row.id) if row.has_links else ()
        target = rows.get(targets[0]) if targets and row.reason == REDIRECT else None
        again = is_asked_again(row, target, on_start_site=row.origin in starts, site_has_list=row.origin in with_list)
        if again and not _are_archives(db, targets):
            wanted.append(row.id)
    queue_ids(db, crawl.id, wanted)


def queue_vanished(db: Database, crawl: Crawl) -> int:
    """What the lists named before and no longer do. That of a list which is not there is checked too, once."""
    rows, lately = _forget_unnamed(db, _list_rows(db)), time.time() - HOLD_SECONDS
    unread = [row for row in rows if row.is_unread and (row.checked or 0) > lately]
    held = _targets(db, unread)
    waiting = _targets(db, (row for row in unread if row.reason not in _NOT_THERE))
    return sum(_queue_unlisted(db, crawl, column, held, waiting) for column in ("listed", "in_library"))


def _queue_unlisted(db: Database, crawl: Crawl, column: str, held: set[int], waiting: set[int]) -> int:
    """`held` were named by a list that could not be read, and `waiting` by one that may still be there."""
    missed = db.rows(
        f"""SELECT id, coalesce(announced, 0) <= {column} FROM urls
            WHERE {column} < ? AND coalesce(reason, '') <> '{Omission.LISTING}'""",
        crawl.id,
    )
    number = 0
    for ids in chunks(id for id, is_news in missed if id not in held or (is_news and id not in waiting)):
        number += queue(db, crawl.id, f"id {{in}} AND crawl < ? AND {ANSWERED}", ids, crawl.id)
        db.execute("UPDATE urls SET announced = ? WHERE id {in}", crawl.id, ids)
    for ids in chunks(id for id, _ in missed if id not in held):
        db.execute(f"UPDATE urls SET {column} = NULL WHERE id {{in}}", ids)
    return number


def origins_with_failed_lists(db: Database) -> set[int]:
    failed = f"state > 1 AND state = {State.FAILED} AND role <> {Role.PAGE} AND checked IS NOT NULL"
    return set(db.column(f"SELECT DISTINCT origin FROM urls WHERE {failed}"))


def count_redirects_to(db: Database, lists: list[int], target: int) -> int:
    """How many of these lists end there."""
    for _ in range(_MOST_REDIRECTS):
        lists = [id if id == target else links[0] for id in lists if (links := link_targets(db, id)) or id == target]
    return lists.count(target)


def _list_rows(db: Database) -> dict[int, ListRow]:
    rows = db.rows(
        f"""SELECT id, origin, role, state, hops, reason, checked, EXISTS (SELECT 1 FROM links WHERE source = urls.id)
            FROM urls WHERE role <> {Role.PAGE}"""
    )
    return {row[0]: ListRow(*row) for row in rows}


def _targets(db: Database, rows: Iterable[ListRow]) -> set[int]:
    return {target for row in rows if row.has_links for target in link_targets(db, row.id)}


def _forget_unnamed(db: Database, rows: dict[int, ListRow]) -> list[ListRow]:
    """Those to which an index, a redirect or an API led, and none does now. Returns the others."""
    kept = {id for id, row in rows.items() if not row.hops or row.state == State.QUEUED}
    level = kept if len(kept) < len(rows) else set()
    while level := (_targets(db, (rows[id] for id in level)) & rows.keys()) - kept:
        kept |= level
    for ids in chunks(rows.keys() - kept):
        db.execute("DELETE FROM links WHERE source {in}", ids)
        db.execute("DELETE FROM urls WHERE id {in}", ids)
    return [rows[id] for id in kept]


def _are_archives(db: Database, targets: tuple[int, ...]) -> bool:
    """As in a site's sitemaps of tags and authors, which never announce a document."""
    sample = list(targets[:1000])
    query = "SELECT count(*) FROM urls WHERE id {in} AND reason = ?"
    return bool(sample) and db.value(query, sample, Omission.LISTING.value) == len(sample)
