"""What URLs last answered."""

from collections.abc import Iterable
from dataclasses import dataclass

from crawler.core.model import Content, State
from crawler.store.database import Database, chunks

_MOST_HOPS = 30


@dataclass(slots=True)
class UrlRow:
    id: int
    url: str
    origin: int
    state: int
    crawl: int
    document: int | None
    content: int | None
    fingerprint: int | None
    shape: int | None
    target: int | None
    canonical: int
    barren: int
    suspect: int | None
    vouched: int
    depth: int
    checked: float | None
    reason: str | None
    etag: str | None
    unsteady: str | None
    traits: int
    checked_before: float | None
    outdated: int | None = None
    language: str | None = None

    @property
    def leads_on(self) -> bool:
        return self.target is not None and self.state in (State.DONE, State.MIRRORED)

    @property
    def serves(self) -> bool:
        return self.state == State.DONE and self.content is not None

    @property
    def is_empty(self) -> bool:
        """There is evidence that no document is here."""
        is_bare = self.state == State.DONE and not self.content and not self.target
        return is_bare or self.state in (State.GONE, State.EXCLUDED)


_COLUMNS = ", ".join(UrlRow.__dataclass_fields__)


def url_rows(db: Database, condition: str, *parameters: object) -> list[UrlRow]:
    return [UrlRow(*row) for row in db.rows(f"SELECT {_COLUMNS} FROM urls WHERE {condition}", *parameters)]


def rows_by_id(db: Database, ids: Iterable[int]) -> dict[int, UrlRow]:
    return {row.id: row for chunk in chunks(ids) for row in url_rows(db, "id {in}", chunk)}


def url_row(db: Database, id: int) -> UrlRow | None:
    return next(iter(url_rows(db, "id = ?", id)), None)


def landings(db: Database, rows: Iterable[UrlRow]) -> dict[int, UrlRow]:
    """Where each row's redirects end. In a loop, or before a missing row, that is a row that still leads on."""
    ends = {row.id: row for row in rows}
    for _ in range(_MOST_HOPS):
        targets = rows_by_id(db, {end.target for end in ends.values() if end.leads_on and end.target})
        if not targets:
            break
        ends = {id: targets.get(end.target or 0, end) if end.leads_on else end for id, end in ends.items()}
    return ends


def load_content(db: Database, id: int | None) -> Content | None:
    rows = db.rows(
        """SELECT id, fingerprint, shape, kind, url, title, text, language, pages, text_layer, file_hash, format,
                  margins
           FROM contents WHERE id = ?""",
        id,
    )
    return Content(*rows[0]) if rows else None


def load_source(db: Database, content: int) -> tuple[bytes | None, str | None]:
    """The page as it was downloaded, compressed, and its encoding."""
    return db.rows("SELECT source, encoding FROM contents WHERE id = ?", content)[0]


def load_body(db: Database, content: int, url: str) -> tuple[bytes, str | None, str | None] | None:
    """The source, its encoding and a file's format, if it came from this very URL."""
    query = "SELECT source, encoding, format FROM contents WHERE id = ? AND url = ? AND source IS NOT NULL"
    return next(iter(db.rows(query, content, url)), None)


def with_own_text(db: Database, ids: list[int]) -> list[int]:
    """Those whose page had text of its own, or that a sitemap lists."""
    return db.column(
        "SELECT id FROM urls WHERE id {in} AND (listed IS NOT NULL OR (content IS NOT NULL AND barren = 0))", ids
    )
