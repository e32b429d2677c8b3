"""The names that are asked at their last address, because DNS gives no answer."""

from crawler.store.database import Database


def load(db: Database) -> dict[int, float]:
    """Since when, by origin."""
    return dict(db.rows("SELECT origin, since FROM unresolved"))


def add(db: Database, origin: int, since: float) -> None:
    db.execute("INSERT INTO unresolved VALUES (?, ?) ON CONFLICT DO NOTHING", origin, since)


def remove(db: Database, origin: int) -> None:
    db.execute("DELETE FROM unresolved WHERE origin = ?", origin)
