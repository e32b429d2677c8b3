"""The evidence that a directory of one name repeats another name's, and the requests that were dropped for it."""

import time
from dataclasses import dataclass, field

from crawler.core.model import Crawl, State
from crawler.store.answers import UrlRow, url_rows
from crawler.store.database import Database

SAMPLES = 3  # different pages that must agree
# On `urls`: it stands for its twin, and has never answered itself. A dropped request leaves `checked` alone.
PRESUMED = "target IS NOT NULL AND checked IS NULL"
_DROPPED = f"state > 1 AND state = {State.MIRRORED}"


@dataclass(slots=True)
class SectionRow:
    """One directory of one name. The schema explains the fields."""

    origin: int
    directory: str
    sweep: int
    mirrors: int | None = None
    matches: int = 0
    differs: set[int] = field(default_factory=set)
    saved: int = 0

    @property
    def trusted(self) -> bool:
        return self.mirrors is not None and self.matches >= SAMPLES


def load_sections(db: Database, origin: int | None = None) -> list[SectionRow]:
    """Of one name, or of all."""
    query = "SELECT origin, directory, sweep, mirrors, matches, differs, saved FROM sections"
    rows = db.rows(query) if origin is None else db.rows(f"{query} WHERE origin = ?", origin)
    return [
        SectionRow(name, directory, sweep, mirrors, matches, set(map(int, differs.split())), saved)
        for name, directory, sweep, mirrors, matches, differs, saved in rows
    ]


def save_section(db: Database, s: SectionRow) -> None:
    db.execute(
        """INSERT INTO sections VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (origin, directory) DO UPDATE
           SET sweep = excluded.sweep, mirrors = excluded.mirrors, matches = excluded.matches,
               differs = excluded.differs, saved = excluded.saved""",
        *(s.origin, s.directory, s.sweep, s.mirrors, s.matches, " ".join(map(str, sorted(s.differs))), s.saved),
    )


def alike_elsewhere(db: Database, shape: int, origin: int, limit: int) -> list[UrlRow]:
    """URLs of other names whose page has this shape."""
    return url_rows(db, "shape = ? AND origin <> ? LIMIT ?", shape, origin, limit)


def dropped_urls(db: Database, origin: int, crawl: Crawl) -> list[UrlRow]:
    """Those of a name that stand for their twins without having been asked in this crawl."""
    return url_rows(db, f"{_DROPPED} AND origin = ? AND coalesce(checked, 0) < ?", origin, crawl.started)


def keep_checked(db: Database, id: int, checked: float | None) -> None:
    db.execute("UPDATE urls SET checked = ? WHERE id = ?", checked, id)


def end_presumption(db: Database, crawl: Crawl, document: int) -> None:
    """A presumed alias has answered, which shows in its document's record."""
    db.execute("UPDATE documents SET revised = ?, revised_at = ? WHERE id = ?", crawl.id, time.time(), document)


def detach(db: Database, id: int) -> None:
    """The URL never showed the document that it was presumed to, so what it shows is no edit of that."""
    db.execute("UPDATE urls SET document = NULL WHERE id = ?", id)


def count_presumed(db: Database) -> dict[int, int]:
    """By origin."""
    return dict(db.rows(f"SELECT origin, count(*) FROM urls WHERE {PRESUMED} GROUP BY origin"))
