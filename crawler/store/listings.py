"""What sitemaps, feeds and APIs say of each URL, and which URLs that queues again."""

import time
from typing import NamedTuple

from crawler.core.model import DAY, Kind, State
from crawler.store.database import Database, chunks
from crawler.store.frontier import link_targets, queue_ids

_ASKED_AGAIN = (State.DONE, State.MIRRORED, State.GONE, State.PARKED)


class Listing(NamedTuple):
    modified: float | None
    published: float | None
    republished: float | None  # RSS has no date of an edit, but editors publish a corrected item anew
    size: int | None
    is_listed: bool  # by a sitemap, or an API's list of posts
    in_library: bool


class Known(NamedTuple):
    """A URL's row before the listing."""

    state: int
    checked: float | None
    lastmod: float | None
    listed: int | None
    in_library: int | None
    library_size: int | None


def announces_change(lastmod: float | None, earlier: float | None, checked: float | None, now: float) -> bool:
    """`earlier` is the lastmod that the site gave before."""
    if lastmod is None or checked is None:
        return False
    if earlier is not None and lastmod > earlier:
        return True
    # A bare date stands for any time of that day, and a time for its whole second. One far ahead is a mistake.
    is_bare = lastmod % DAY == 0
    return lastmod + (DAY if is_bare else 1) > checked and lastmod < now + DAY and (earlier is None or is_bare)


def is_news(listing: Listing, known: Known, now: float) -> bool:
    """It has a later date, or another size, or is listed again after it was gone."""
    anew = (listing.is_listed and known.listed is None) or (listing.in_library and known.in_library is None)
    resized = None not in (listing.size, known.library_size) and listing.size != known.library_size
    # A list may be ahead of its site, whose cache still says 404 for a new page.
    date = listing.modified or listing.published
    came_early = bool(date and known.checked and known.checked - DAY < date < now + DAY)
    back = known.state == State.GONE and (anew or came_early)
    republished = announces_change(listing.republished, None, known.checked, now)
    return back or resized or republished or announces_change(listing.modified, known.lastmod, known.checked, now)


def merge_listing(listings: dict[int, Listing], id: int, listing: Listing) -> None:
    """A sitemap without dates must not hide those of the API."""
    other = listings.setdefault(id, listing)
    if other is not listing:
        listings[id] = Listing(
            max(other.modified or 0, listing.modified or 0) or None,
            listing.published or other.published,
            max(other.republished or 0, listing.republished or 0) or None,
            listing.size or other.size,
            listing.is_listed or other.is_listed,
            listing.in_library or other.in_library,
        )


def add_listings(db: Database, listings: dict[int, Listing], crawl: int) -> set[int]:
    """Store what is announced, and queue what has changed by it. Returns the origins of those."""
    changed, now = dict[int, int](), time.time()
    for ids in chunks(sorted(listings), 2000):
        updates = []
        for id, origin, last_crawl, *row in db.rows(
            f"SELECT id, origin, crawl, {', '.join(Known._fields)} FROM urls WHERE id {{in}}", ids
        ):
            listing, known = listings[id], Known(*row)
            announced = last_crawl < crawl and is_news(listing, known, now)
            if announced and known.state in _ASKED_AGAIN:
                changed[id] = origin
            # Of two sources the later date counts, but one far in the future must not hide those after it.
            latest = max(
                (date for date in (listing.modified, known.lastmod) if date and date < now + DAY), default=None
            )
            named = (crawl if listing.is_listed else known.listed, crawl if listing.in_library else known.in_library)
            updates.append((*named, listing.size, crawl if announced else None, latest, listing.published, id))
        db.execute_many(
            """UPDATE urls SET listed = ?, in_library = ?, library_size = coalesce(?, library_size),
               announced = coalesce(?, announced), lastmod = ?, published = coalesce(?, published) WHERE id = ?""",
            updates,
        )
    changed |= _files_on(db, list(changed), crawl)
    queue_ids(db, crawl, changed)
    return set(changed.values())


def _files_on(db: Database, pages: list[int], crawl: int) -> dict[int, int]:
    """With their origins. Who replaces a file under its name often edits only the page that offers it."""
    query = f"""SELECT u.id, u.origin FROM urls u JOIN documents d ON d.id = u.document
                WHERE u.id {{in}} AND u.crawl < ? AND u.state = {State.DONE} AND d.kind <> '{Kind.PAGE}'"""
    targets = {target for page in pages for target in link_targets(db, page)}
    return {id: origin for ids in chunks(targets) for id, origin in db.rows(query, ids, crawl)}
