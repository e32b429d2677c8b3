"""What tells, without reading any text, which lines of the output files are out of date."""

from collections.abc import Iterator

from crawler.core.model import Kind, Outcome, digest
from crawler.store.database import Database, Row
from crawler.store.records import IN_LANGUAGE, LAST_CHECKED

_PRIME = 2**31 - 1  # sums of remainders do not overflow


def checksum(db: Database, kind: Kind) -> str | None:
    """While it stays the same, so do the `stamps`. None where it takes them all to tell."""
    if kind != Kind.PAGE:
        return None
    [sums] = db.rows(
        f"""SELECT count(*), sum(id % {_PRIME}), sum(content % {_PRIME}),
                   sum(CAST(revised_at * 1000000 AS BIGINT) % {_PRIME}), sum(CAST(confirmed AS BIGINT) % {_PRIME})
            FROM documents WHERE live + 0 = 1 AND kind = ?""",
        kind.value,
    )
    return " ".join(map(str, sums))


def stamps(db: Database, kind: Kind) -> Iterator[tuple[int, int]]:
    """Each live document in order, with a number that changes with its record, but for a newer `urls.checked`."""
    of_file = """, (SELECT c.file_hash FROM contents c WHERE c.id = d.content), (
        SELECT {join}(r.url || ' ' || r.text, ' ') FROM urls u JOIN referrers r ON r.target = u.id
        WHERE u.document = d.id)"""
    rows = db.stream(
        f"""SELECT d.id, d.content, d.revised_at, coalesce(d.confirmed, 0) {of_file * (kind != Kind.PAGE)}
            FROM documents d WHERE d.live = 1 AND d.kind = ? ORDER BY d.url, d.id""",
        kind.value,
    )
    # Unlike that of a string, the hash of numbers is the same in every process.
    return ((row[0], hash(row) if kind == Kind.PAGE else digest(repr(row))) for row in rows)


def checked_after(db: Database, kind: Kind, crawl: int) -> Iterator[Row]:
    """The documents whose own URL a later crawl has dealt with, and when each was last confirmed."""
    return db.stream(
        f"""SELECT d.id, {LAST_CHECKED} FROM urls u CROSS JOIN documents d
            WHERE u.crawl > ? AND d.id = u.document + 0 AND d.url_id + 0 = u.id AND d.live + 0 = 1 AND d.kind = ?""",
        crawl,
        kind.value,
    )


def saved_files(db: Database, kind: Kind, language: str | None) -> dict[str, int]:
    """The content of each live file, by the hash of its bytes."""
    query = "SELECT c.file_hash, c.id FROM documents d JOIN contents c ON c.id = d.content WHERE d.live = 1"
    return dict(
        db.rows(f"{query} AND d.kind = ? {IN_LANGUAGE * bool(language)}", kind.value, *filter(None, [language]))
    )


def load_file(db: Database, content: int) -> tuple[str, bytes]:
    """Its format and its bytes."""
    format, source = db.rows("SELECT format, source FROM contents WHERE id = ?", content)[0]
    return format, source or b""


def crawl_marks(db: Database) -> list[tuple[str, bool]]:
    """For each crawl, oldest first: a mark that no other store has, and whether the crawl did its job."""
    rows = db.rows("SELECT id, started, outcome FROM crawls ORDER BY id")
    return [(f"{id} {started:.3f}", outcome in (Outcome.FINISHED, Outcome.BUDGET)) for id, started, outcome in rows]
