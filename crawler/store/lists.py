"""What sitemaps, feeds and APIs have listed, and which of them are asked for again."""

import time
from typing import NamedTuple

from crawler.core.model import DAY, Crawl, Omission, Role, State
from crawler.store.database import Database, chunks
from crawler.store.frontier import link_targets, queue, queue_ids
from crawler.store.revisits import ANSWERED

_KNOWN_LIST = f"state > 1 AND role <> {Role.PAGE} AND checked IS NOT NULL"
_UNREAD_LIST = f"{_KNOWN_LIST} AND state IN ({State.FAILED}, {State.PARKED}) AND id IN (SELECT source FROM links)"
_FAILED_LIST = f"{_KNOWN_LIST} AND state = {State.FAILED}"


class Listing(NamedTuple):
    """The dates that a sitemap or API gives for a URL."""

    modified: float | None
    published: float | None


def announces_change(lastmod: float | None, earlier: float | None, checked: float | None, now: float) -> bool:
    """`earlier` is the lastmod that the site gave before."""
    if lastmod is None or checked is None:
        return False
    if earlier is not None and lastmod > earlier:
        return True
    # A bare date stands for any time of that day. One far in the future is a mistake.
    latest = lastmod + DAY if lastmod % DAY == 0 else lastmod
    return latest > checked and lastmod < now + DAY and (earlier is None or latest != lastmod)


def merge_listing(listings: dict[int, Listing], id: int, listing: Listing) -> None:
    """A sitemap without dates must not hide those of the API."""
    other = listings.setdefault(id, listing)
    if other is not listing:
        modified = max(other.modified or 0, listing.modified or 0) or None
        listings[id] = Listing(modified, listing.published or other.published)


def add_listings(db: Database, listings: dict[int, Listing], crawl: int, sweep: int) -> set[int]:
    """Store the announced dates, and queue what they say has changed. Returns the origins of those."""
    gained, now = set(), time.time()
    for ids in chunks(sorted(listings), 2000):
        updates, changed = [], []
        rows = db.rows("SELECT id, origin, state, crawl, checked, lastmod, listed FROM urls WHERE id {in}", ids)
        for id, origin, state, last_crawl, checked, lastmod, listed in rows:
            modified, published = listings[id]
            back = state == State.GONE and listed is None
            announced = last_crawl < sweep and (back or announces_change(modified, lastmod, checked, now))
            if announced and state in (State.DONE, State.MIRRORED, State.GONE, State.PARKED):
                changed.append(id)
                gained.add(origin)
            # Of two sources the later date counts, but one far in the future must not hide those after it.
            latest = max((date for date in (modified, lastmod) if date and date < now + 86400), default=None)
            updates.append((crawl, crawl if announced else None, latest, published, id))
        db.execute_many(
            """UPDATE urls SET listed = ?, announced = coalesce(?, announced), lastmod = ?,
               published = coalesce(?, published) WHERE id = ?""",
            updates,
        )
        queue_ids(db, crawl, changed)
    return gained


def queue_lists(db: Database, crawl: Crawl) -> None:
    """Those that announce changes."""
    lists = db.column(f"SELECT id FROM urls WHERE role <> {Role.PAGE} AND state = {State.DONE}")
    queue_ids(db, crawl.id, [id for id in lists if not _lists_only_archives(db, id)])


def _lists_only_archives(db: Database, sitemap: int) -> bool:
    """As do a site's sitemaps of tags and authors, which never announce a document."""
    targets = list(link_targets(db, sitemap)[:1000])
    archives = db.value("SELECT count(*) FROM urls WHERE id {in} AND reason = ?", targets, Omission.LISTING.value)
    return bool(targets) and archives == len(targets)


def queue_vanished(db: Database, crawl: Crawl) -> int:
    """What the lists named before and no longer do, unless a list could not be read."""
    vanished = f"""listed < ? AND coalesce(reason, '') <> '{Omission.LISTING}'
                   AND origin NOT IN (SELECT origin FROM urls WHERE {_UNREAD_LIST})"""
    number = queue(db, crawl.id, f"{vanished} AND crawl < ? AND {ANSWERED}", crawl.sweep, crawl.sweep)
    db.execute(f"UPDATE urls SET listed = NULL, announced = ? WHERE {vanished}", crawl.id, crawl.sweep)
    return number


def origins_with_failed_lists(db: Database) -> set[int]:
    return set(db.column(f"SELECT DISTINCT origin FROM urls WHERE {_FAILED_LIST}"))
