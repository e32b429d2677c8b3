"""Brings an older store up to date."""

from collections.abc import Sequence

from crawler.core.errors import CannotRun
from crawler.store.database import Database
from crawler.store.migrations import first, second, third

# A store's format version is the number of steps that it has taken. Released steps never change.
MIGRATIONS: Sequence[str] = (first.STEP, second.STEP, third.STEP)


def upgrade(db: Database, steps: Sequence[str] = MIGRATIONS) -> None:
    """Take the missing steps, all or none."""

    def migrate() -> None:
        db.exclude_others()
        db.execute("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)")
        for step in steps[_version(db, steps) :]:
            for statement in filter(str.strip, step.split(";")):
                db.execute(statement)
        db.execute("DELETE FROM format")
        db.execute("INSERT INTO format VALUES (?)", len(steps))

    if is_outdated(db, steps):
        db.atomically(migrate)


def is_outdated(db: Database, steps: Sequence[str] = MIGRATIONS) -> bool:
    return _version(db, steps) < len(steps)


def _version(db: Database, steps: Sequence[str]) -> int:
    version: int = (db.has_table("format") and db.value("SELECT version FROM format")) or 0
    if version > len(steps):
        raise CannotRun(
            f"the store has format {version}, and this Rampilo reads formats up to {len(steps)}: upgrade Rampilo"
        )
    return version
