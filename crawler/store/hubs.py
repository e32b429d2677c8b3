"""The pages that announce a site's news where no list does: those on which its unlisted documents were found."""

from collections import Counter
from collections.abc import Collection

from crawler.core.model import Crawl, Kind, Omission, Role, State
from crawler.store.database import Database, chunks
from crawler.store.frontier import link_targets, queue_ids

_MOST_HUBS = 8  # among the links of one page
_UNLISTED = "listed IS NULL AND in_library IS NULL"


def start_pages(db: Database) -> list[int]:
    """With those that they redirect to."""
    return db.column(f"SELECT id FROM urls WHERE depth = 0 AND role = {Role.PAGE} AND target IS NULL")


def pages_with_news(db: Database, crawl: Crawl) -> list[int]:
    """The known pages on which this crawl has found a document that no list names."""
    news = f"SELECT finder FROM urls WHERE dirty = 1 AND document IS NULL AND content IS NOT NULL AND {_UNLISTED}"
    return db.column(f"SELECT id FROM urls WHERE id IN ({news}) AND crawl = ? AND checked_before IS NOT NULL", crawl.id)


def queue_hubs(db: Database, crawl: Crawl, pages: Collection[int]) -> int:
    """For each page, the largest hubs that it links to. Lists speak for WordPress's archives."""
    links = [link_targets(db, page) for page in pages]
    read_before = f"""SELECT id, lastmod FROM urls WHERE id {{in}} AND state + 0 = {State.DONE} AND crawl < ?
                      AND coalesce(reason, '') <> '{Omission.LISTING}'"""
    linked = chunks({id for ids in links for id in ids})
    dates = {id: date for ids in linked for id, date in db.rows(read_before, ids, crawl.id)}
    if not dates:
        return 0
    unlisted = f"""SELECT finder, (SELECT kind FROM documents d WHERE d.id = urls.id) FROM urls
                   WHERE document + 0 = id AND {_UNLISTED}"""
    # No list names a post's files. But one that lacks the pages behind a hub is stale, and so is its date of the hub.
    finds = Counter(hub for hub, kind in db.stream(unlisted) if hub in dates and (kind == Kind.PAGE or not dates[hub]))
    hubs = (sorted(finds.keys() & ids, key=lambda id: (-finds[id], id)) for ids in links)
    return queue_ids(db, crawl.id, {id for ids in hubs for id in ids[:_MOST_HUBS]})
