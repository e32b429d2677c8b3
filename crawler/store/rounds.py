"""The rounds of a budgeted crawl, and the names that rest until the next. See frontier/shares.py."""

from crawler.core.model import Role
from crawler.store import crawls, frontier
from crawler.store.database import Database
from crawler.store.frontier import FIRST


def number(db: Database, crawl: int) -> int:
    return db.value("SELECT value FROM counters WHERE crawl = ? AND name = 'rounds'", crawl) or 0


def rest(db: Database, origin: int) -> None:
    db.execute("UPDATE origins SET resting = 1 WHERE id = ?", origin)


def rest_all_but_first(db: Database) -> None:
    """The names that have no list, start URL or due page to read."""
    db.execute(
        f"""UPDATE origins SET resting = 1 WHERE EXISTS (SELECT 1 FROM urls WHERE state = 0 AND origin = origins.id)
            AND NOT EXISTS (SELECT 1 FROM urls WHERE state = 0 AND origin = origins.id AND {FIRST})"""
    )


def wake_all(db: Database, crawl: int) -> bool:
    """Begins a round. False if no name was resting."""
    if woken := db.execute("UPDATE origins SET resting = 0 WHERE resting = 1"):
        crawls.add_counts(db, crawl, {"rounds": 1})
    return woken > 0


def count_first(db: Database) -> int:
    number: int = db.value(f"SELECT count(*) FROM urls WHERE state = 0 AND {FIRST} AND role = {Role.PAGE}")
    return number


def count_servers(db: Database) -> int:
    """Those with work in this round, and one at least."""
    return len({server or name for _, name, server in frontier.waiting_origins(db)}) or 1
