"""URLs that wait on a guess: suspected traps, and links of a kind that has led to nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from crawler.core.model import Omission, State, Yield
from crawler.store.database import Database, chunks
from crawler.store.frontier import queue, queue_ids, unpack_targets

_WAITING = f"state IN ({State.CUT}, {State.POSTPONED})"
_NO_DOCUMENTS_HOME = "(document IS NULL OR id <> (SELECT url_id FROM documents d WHERE d.id = urls.document))"
_MOST_STEPS_BACK = 10_000


def has_waited(db: Database, group: int) -> bool:
    return bool(db.rows("SELECT 1 FROM urls WHERE waits_with = ? LIMIT 1", group))


def has_documents(db: Database, first_kind: int, last_kind: int) -> bool:
    query = "SELECT 1 FROM urls WHERE link_kind BETWEEN ? AND ? AND content IS NOT NULL LIMIT 1"
    return bool(db.rows(query, first_kind, last_kind))


def postponed_groups(db: Database) -> list[int]:
    return db.column(f"SELECT DISTINCT waits_with FROM urls WHERE state > 1 AND state = {State.POSTPONED}")


def has_shape(db: Database, origin: int, shape: int) -> bool:
    return bool(db.rows("SELECT 1 FROM urls WHERE shape = ? AND origin = ? LIMIT 1", shape, origin))


def has_barren_shape(db: Database, origin: int, shape: int) -> bool:
    query = "SELECT 1 FROM urls WHERE shape = ? AND origin = ? AND reason LIKE ? LIMIT 1"
    return bool(db.rows(query, shape, origin, f"{Omission.BARREN}%"))


def link_text(db: Database, source: int, target: int) -> str:
    for packed, texts in db.rows("SELECT targets, texts FROM links WHERE source = ?", source):
        return str(dict(zip(unpack_targets(packed), texts.split("\n"), strict=False)).get(target, ""))
    return ""


def answered_with(db: Database, reasons: list[str]) -> list[tuple[int, str, str, int]]:
    """Id, URL, reason and origin of those that are no document for one of these reasons."""
    marks = ", ".join("?" * len(reasons))
    query = f"SELECT id, url, reason, origin FROM urls WHERE reason IN ({marks}) AND state = {State.DONE}"
    return db.rows(query, *reasons)


def reasons_that_begin(db: Database, start: str) -> Iterable[tuple[str, str]]:
    """With their URLs."""
    return db.rows("SELECT url, reason FROM urls WHERE reason LIKE ?", f"{start}%")


def unreached(db: Database, origins: Iterable[int]) -> list[str]:
    """Their URLs that are queued, or that a guess or a limit has kept from a first request."""
    states = f"0, {State.CUT}, {State.PARKED}, {State.LIMITED}, {State.POSTPONED}"
    query = f"SELECT url FROM urls WHERE state IN ({states}) AND checked IS NULL AND origin {{in}}"
    return [url for ids in chunks(origins) for url in db.column(query, ids)]


def queue_with(db: Database, crawl: int, reason: str, ids: list[int]) -> int:
    for chunk in chunks(ids):
        db.execute("UPDATE urls SET reason = ? WHERE id {in}", reason, chunk)
    return queue_ids(db, crawl, ids)


def release(db: Database, crawl: int, group: int) -> None:
    queue(db, crawl, f"waits_with = ? AND {_WAITING}", group)
    db.execute("UPDATE urls SET waits_with = NULL WHERE waits_with = ?", group)


def credit_finders(db: Database, finder: int | None) -> list[str]:
    """The barren pages on the way to a document were not barren after all. Returns their URLs, and the finder's."""
    urls: list[str] = []
    for _ in range(_MOST_STEPS_BACK):
        rows = db.rows("SELECT url, barren, target, finder FROM urls WHERE id = ?", finder)
        if not rows:
            break
        url, barren, target, earlier = rows[0]
        was_barren = barren in (Yield.NOTHING, Yield.FIGURES)
        urls += [url] if was_barren or not urls else []
        if was_barren:
            db.execute(f"UPDATE urls SET barren = {Yield.LINKS} WHERE id = ?", finder)
        elif target is None:
            break
        finder = earlier
    return urls


def rest_barren_pages(
    db: Database, groups_of: Callable[[str], Iterable[int]], groups_of_kind: Callable[[int], Iterable[int]]
) -> None:
    """Where a group has URLs that were never reached, those that gave nothing wait with them for their turn."""
    unreached = f"waits_with IS NOT NULL AND checked IS NULL AND state IN ({State.CUT}, {State.POSTPONED})"
    groups = set(db.column(f"SELECT DISTINCT waits_with FROM urls WHERE {unreached}"))
    if not groups:
        return
    resting: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for id, url, kind, is_barren, is_empty in db.stream(
        f"""SELECT id, url, link_kind, suspect IS NOT NULL AND (barren = {Yield.NOTHING} OR state = {State.GONE}),
                   content IS NULL
            FROM urls WHERE state IN ({State.DONE}, {State.GONE}) AND target IS NULL
            AND (suspect IS NOT NULL OR content IS NULL) AND {_NO_DOCUMENTS_HOME}"""
    ):
        if is_empty and kind and (group := next((group for group in groups_of_kind(kind) if group in groups), None)):
            resting[int(State.POSTPONED), group].append(id)
        elif is_barren and (group := next((group for group in groups_of(url) if group in groups), None)):
            resting[int(State.CUT), group].append(id)
    for (state, group), ids in resting.items():
        for chunk in chunks(ids):
            db.execute("UPDATE urls SET state = ?, waits_with = ? WHERE id {in}", state, group, chunk)


def resume(db: Database, crawl: int, state: State, unreached: int, again: int) -> None:
    """Queue, of each group, so many URLs that were never reached, and so many that have waited longest since."""
    rows = db.rows(
        f"""SELECT id FROM (
                SELECT id, checked, row_number() OVER (
                    PARTITION BY waits_with, checked IS NULL ORDER BY crawl, depth, rank) AS place
                FROM urls WHERE waits_with IS NOT NULL AND state = {state}) ranked
            WHERE place <= CASE WHEN checked IS NULL THEN {unreached} ELSE {again} END"""
    )
    queue_ids(db, crawl, [id for (id,) in rows])


def release_finished(db: Database, crawl: int) -> None:
    """A group in which every URL has been reached had an end, and is no trap."""
    for group in db.column(
        f"""SELECT waits_with FROM urls WHERE waits_with IS NOT NULL AND state IN (0, {State.CUT})
            GROUP BY waits_with HAVING count(*) = count(checked)"""
    ):
        release(db, crawl, group)
