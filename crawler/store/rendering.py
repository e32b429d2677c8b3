"""Which kinds of page need the browser, and what it last showed of each page."""

from dataclasses import dataclass

from crawler.store.database import Database


@dataclass(slots=True)
class KindRecord:
    origin: int
    kind: int
    samples: int = 0
    renders: bool = False
    sampled: float = 0


@dataclass(frozen=True, slots=True)
class Rendering:
    text: int  # a hash
    length: int
    misses: frozenset[int]  # hashes of the requests that failed, and that the page did without


def load_kinds(db: Database, origin: int, since: float) -> list[KindRecord]:
    """Those that are rendered, and those that were sampled lately."""
    rows = db.rows(
        "SELECT kind, samples, renders, sampled FROM page_kinds WHERE origin = ? AND (renders = 1 OR sampled >= ?)",
        origin,
        since,
    )
    return [KindRecord(origin, kind, samples, bool(renders), sampled) for kind, samples, renders, sampled in rows]


def save_kind(db: Database, record: KindRecord) -> None:
    db.execute(
        """INSERT INTO page_kinds VALUES (?, ?, ?, ?, ?) ON CONFLICT (origin, kind) DO UPDATE
           SET samples = excluded.samples, renders = excluded.renders, sampled = excluded.sampled""",
        *(record.origin, record.kind, record.samples, int(record.renders), record.sampled),
    )


def load_rendering(db: Database, url: int) -> Rendering | None:
    rows = db.rows("SELECT text, length, misses FROM renderings WHERE url = ?", url)
    return next((Rendering(text, length, frozenset(map(int, misses.split()))) for text, length, misses in rows), None)


def save_rendering(db: Database, url: int, rendering: Rendering | None) -> None:
    """None says that the page is read as it is served."""
    if rendering is None:
        db.execute("DELETE FROM renderings WHERE url = ?", url)
        return
    db.execute(
        """INSERT INTO renderings VALUES (?, ?, ?, ?) ON CONFLICT (url) DO UPDATE
           SET text = excluded.text, length = excluded.length, misses = excluded.misses""",
        *(url, rendering.text, rendering.length, " ".join(map(str, sorted(rendering.misses)))),
    )


def page_source(db: Database, content: int) -> bytes | None:
    """A page as it was read, packed. None for a file."""
    source = db.value("SELECT source FROM contents WHERE id = ? AND kind = 'html'", content)
    return None if source is None else bytes(source)
