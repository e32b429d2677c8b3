"""The names whose 304 is not believed."""

from crawler.core.model import Crawl, Role, State
from crawler.store.database import Database
from crawler.store.frontier import queue


def distrusted_origins(db: Database, now: float) -> set[int]:
    return set(db.column("SELECT origin FROM distrusted WHERE expires > ?", now))


def distrust(db: Database, crawl: Crawl, origin: int, expires: float) -> None:
    db.execute("DELETE FROM distrusted WHERE origin = ?", origin)
    db.execute("INSERT INTO distrusted VALUES (?, ?)", origin, expires)
    conditional = f"origin = ? AND role = {Role.PAGE} AND (etag IS NOT NULL OR last_modified IS NOT NULL)"
    queue(db, crawl.id, f"{conditional} AND state = {State.DONE} AND crawl >= ?", origin, crawl.sweep)
    db.execute(f"UPDATE urls SET etag = NULL, last_modified = NULL WHERE {conditional}", origin)
