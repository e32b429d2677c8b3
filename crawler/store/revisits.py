"""Which known URLs a crawl queues again."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from crawler.core.model import Change, Crawl, Omission, Role, State
from crawler.store.database import Database, chunks
from crawler.store.frontier import queue, queue_first

ANSWERED = f"state IN ({State.DONE}, {State.MIRRORED}, {State.PARKED})"
_REVISITED = f"({ANSWERED} OR state IN ({State.FAILED}, {State.GONE}, {State.SKIPPED}))"
# + 0 keeps the database from starting at the documents, which are many more than a quick crawl's URLs.
_OWN_URL = "d.id = u.document + 0 AND d.url_id + 0 = u.id AND d.live + 0 = 1"


def forget_validators(db: Database) -> None:
    db.execute("UPDATE urls SET etag = NULL, last_modified = NULL WHERE etag IS NOT NULL OR last_modified IS NOT NULL")


def forget_outages(db: Database) -> None:
    db.execute("UPDATE origins SET down = NULL WHERE down IS NOT NULL")


def queue_everything(db: Database, crawl: Crawl) -> None:
    db.execute("UPDATE origins SET noise = '', probes = 0 WHERE noise <> '' OR probes > 0")
    queue(db, crawl.id, _REVISITED)


def queue_state(db: Database, crawl: Crawl, state: State) -> None:
    queue(db, crawl.id, f"state > 1 AND state = {state}")


def park_queue(db: Database) -> None:
    db.execute(f"UPDATE urls SET state = {State.PARKED} WHERE state = 0 AND role = {Role.PAGE}")


def park_origin(db: Database, origin: int) -> None:
    db.execute(f"UPDATE urls SET state = {State.PARKED} WHERE state = 0 AND origin = ?", origin)


def park_unless(db: Database, is_wanted: Callable[[str, int], bool]) -> None:
    """`is_wanted` gets each queued URL and its depth."""
    rows = db.stream("SELECT id, url, depth FROM urls WHERE state = 0")
    for ids in chunks([id for id, url, depth in rows if not is_wanted(url, depth)]):
        db.execute(f"UPDATE urls SET state = {State.PARKED} WHERE id {{in}}", ids)


def queue_announced(db: Database, crawl: Crawl) -> None:
    """Those that a list called changed, and that a crawl left before it got to them."""
    queue(db, crawl.id, f"state > 1 AND state = {State.PARKED} AND announced > crawl")


def queue_unfulfilled(db: Database, crawl: Crawl) -> None:
    """Once more, those that a list called changed and that were as before: a cache may have lagged behind it."""
    told = f"""SELECT 1 FROM changes c WHERE c.document = urls.document AND c.crawl = urls.crawl
               AND c.change IN ('{Change.NEW}', '{Change.CHANGED}')"""
    announced = f"announced = crawl AND listed = crawl AND state = {State.DONE} AND document IS NOT NULL"
    queue(db, crawl.id, f"{announced} AND NOT EXISTS ({told})")


def dead_pages(db: Database) -> list[tuple[int, float, float | None, float | None]]:
    """Id, last check and the one before it, and when the document that was there went."""
    rows = db.rows(
        f"""SELECT id, checked, checked_before FROM urls WHERE state > 1 AND state = {State.GONE}
            AND role = {Role.PAGE} AND checked IS NOT NULL AND waits_with IS NULL"""
    )
    query = "SELECT url_id, max(revised_at) FROM documents WHERE live = 0 GROUP BY url_id"
    gone = dict[int, float](db.rows(query) if rows else ())
    return [(id, checked, before, gone.get(id)) for id, checked, before in rows]


class Visited(NamedTuple):
    """A URL that has given a clear answer."""

    id: int
    origin: int
    role: int
    checked: float
    watched: float  # seconds for which its document was known by then, if that has changed
    changes: int
    is_on_left_site: bool


def visited(db: Database, *, queued_too: bool = False, unless: tuple[float, float] = (0, 0)) -> Iterator[Visited]:
    """Without `queued_too`, those that wait for their turn as a mirror's or a failure are left out as well.

    So are those that never changed and were checked between the two times of `unless`.
    """
    settled = f"u.state IN ({State.DONE}, {State.GONE}, {State.SKIPPED}, {State.PARKED})"
    changing = "SELECT id FROM documents WHERE changes > 0"  # few, so that the others need no look-up
    rows = db.stream(
        f"""SELECT u.id, u.origin, u.role, u.checked, coalesce(u.checked - d.first_seen, 0), coalesce(d.changes, 0),
                   u.reason = '{Omission.OTHER_LANGUAGE}'
            FROM urls u LEFT JOIN documents d ON d.id = CASE WHEN u.document IN ({changing}) THEN u.document END
            WHERE u.checked IS NOT NULL AND {f"(u.state = 0 OR {_REVISITED})" if queued_too else settled}
            AND (u.checked NOT BETWEEN ? AND ? OR d.id IS NOT NULL)""",
        *unless,
    )
    return map(Visited._make, rows)


def unfinished_origins(db: Database) -> set[int]:
    """Those with queued pages that no crawl has got to."""
    return set(db.column(f"SELECT DISTINCT origin FROM urls WHERE state = 0 AND role = {Role.PAGE} AND crawl = 0"))


def forget_probes(db: Database, urls: Iterable[int]) -> None:
    """On the names of these URLs."""
    for ids in chunks(urls):
        db.execute(
            "UPDATE origins SET probes = 0 WHERE probes > 0 AND id IN (SELECT origin FROM urls WHERE id {in})", ids
        )


def queue_unanswered(db: Database, crawl: Crawl, state: State, *, before: float) -> None:
    """Pages that have never given a clear answer, and were last dealt with by a crawl that began `before`."""
    unanswered = f"state > 1 AND state = {state} AND checked IS NULL AND role = {Role.PAGE}"
    queue(db, crawl.id, f"{unanswered} AND crawl IN (SELECT id FROM crawls WHERE started < ?)", before)


def deferred(db: Database) -> Iterator[tuple[int, str, int, int, int]]:
    """Id, URL and `vouched` of each link that was passed over, with its name's `proven` and `probes`."""
    return db.stream(
        f"""SELECT u.id, u.url, u.vouched, o.proven, o.probes FROM urls u LEFT JOIN origins o ON o.id = u.origin
            WHERE u.state > 1 AND u.state = {State.DEFERRED}"""
    )


def deferred_among(db: Database, urls: Iterable[int]) -> list[str]:
    query = f"SELECT url FROM urls WHERE id {{in}} AND state + 0 = {State.DEFERRED}"
    return [url for ids in chunks(urls) for url in db.column(query, ids)]


def queue_after_proof(db: Database, crawl: Crawl, origin: int) -> None:
    """A name has turned out to have pages in the wanted language."""
    queue(db, crawl.id, f"state > 1 AND state = {State.DEFERRED} AND origin = ? AND vouched > 0", origin)
    queue(db, crawl.id, f"origin = ? AND reason = '{Omission.OTHER_LANGUAGE}'", origin)


def queue_siblings(db: Database, crawl: Crawl) -> int:
    """When one URL of a document answers differently, its other URLs decide what became of it."""
    differing = "SELECT document FROM urls WHERE dirty = 1"
    siblings = f"SELECT id FROM urls WHERE crawl < ? AND {ANSWERED} AND document IN ({differing})"
    return queue_first(db, crawl.id, db.column(siblings, crawl.id))


class Checked(NamedTuple):
    """A document whose own URL was dealt with in this crawl."""

    origin: int
    announced: bool
    old_content: int
    new_content: int | None
    reworded: bool  # more than its numbers differ, or it was not served


def checked_documents(db: Database, crawl: Crawl) -> list[Checked]:
    rows = db.stream(
        f"""SELECT u.origin, coalesce(u.announced, 0) >= ?, d.reading, u.content,
                   u.state <> {State.DONE} OR u.content IS NULL OR u.shape <> d.shape
            FROM urls u CROSS JOIN documents d
            WHERE {_OWN_URL} AND u.crawl >= ? AND u.state NOT IN (0, {State.MIRRORED})""",
        crawl.id,
        crawl.id,
    )
    return [Checked(*row) for row in rows]


def queue_controls(db: Database, crawl: Crawl, wanted: dict[int, int]) -> int:
    """For each origin, so many of the pages that have gone unchecked the longest, once in a crawl."""
    origins = db.column(
        "UPDATE origins SET witnessed = ? WHERE id {in} AND coalesce(witnessed, 0) < ? RETURNING id",
        *(crawl.id, [origin for origin, number in wanted.items() if number > 0], crawl.id),
    )
    if not origins:
        return 0
    rows = db.rows(
        f"""SELECT id, origin, place FROM (
                SELECT u.id, u.origin, row_number() OVER (PARTITION BY u.origin ORDER BY u.checked, u.id) AS place
                FROM documents d JOIN urls u ON u.id = d.url_id
                WHERE d.live = 1 AND d.kind = 'html' AND u.crawl < ? AND u.{ANSWERED} AND u.origin {{in}}) ranked
            WHERE place <= ?""",
        crawl.id,
        origins,
        max(wanted.values()),
    )
    return queue_first(db, crawl.id, [id for id, origin, place in rows if place <= wanted[origin]])


def count_unchecked(db: Database, crawl: Crawl) -> int:
    number: int = db.value(
        f"""SELECT (SELECT count(*) FROM documents WHERE live = 1) - count(*)
            FROM urls u CROSS JOIN documents d WHERE {_OWN_URL} AND u.crawl >= ?""",
        crawl.id,
    )
    return number
