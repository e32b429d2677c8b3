"""The queue of URLs. A URL stays queued while it is being fetched, so a killed crawl loses none."""

import struct
from collections.abc import Iterable
from operator import attrgetter

from crawler.core.model import Offer, Role, State, Task, digest
from crawler.store.database import Database, Row, chunks

_SPREAD = 2**20
_LAST = 2**20  # levels by which a URL is put back if only suspects link to it
FIRST = f"rank < {_SPREAD}"  # on `urls`: lists, start URLs, and pages that are announced or due
_LEFT_OUT = (State.LIMITED, State.EXCLUDED, State.UNFOLLOWED)
_OFFER_COLUMNS = ("role", "state", "depth", "hops", "suspect", "vouched", "url", "reason", "finder", "link_kind")
_OFFER_FIELDS = attrgetter(*_OFFER_COLUMNS)
# What was known stays. Validators stay only with content, since a 304 could not bring back an overwritten reason.
UNANSWERED = """UPDATE urls SET state = ?, crawl = ?, attempts = attempts + ?, reason = ?,
    dirty = CASE WHEN document IS NULL THEN dirty ELSE 1 END,
    etag = CASE WHEN content IS NOT NULL THEN etag END,
    last_modified = CASE WHEN content IS NOT NULL THEN last_modified END WHERE """


def _shift(crawl: int) -> int:
    """Within one depth, each crawl takes URLs in another order, and so compares names on other samples."""
    return crawl * 7 % 43


def _rank(id: int, offer: Offer, shift: int) -> int:
    return (offer.depth + _LAST * ((offer.suspect or 0) < 0)) * _SPREAD + (id >> shift) % _SPREAD


def queue(db: Database, crawl: int, condition: str, *parameters: object) -> int:
    """Queue the known URLs that meet an SQL condition. Returns how many."""
    level = f"""CASE WHEN announced > crawl THEN 0 WHEN suspect < 0 THEN CAST(depth AS BIGINT) + {_LAST}
        ELSE CAST(depth AS BIGINT) END"""
    rank = f"({level}) * {_SPREAD} + ((id >> {_shift(crawl)}) & {_SPREAD - 1})"
    hops = f"CASE WHEN role = {Role.PAGE} THEN 0 ELSE hops END"  # a redirect loop may have been mended
    update = f"UPDATE urls SET state = 0, rank = {rank}, hops = {hops}"
    return db.execute(f"{update} WHERE state <> 0 AND ({condition})", *parameters)


def queue_ids(db: Database, crawl: int, ids: Iterable[int]) -> int:
    return sum(queue(db, crawl, "id {in}", chunk) for chunk in chunks(sorted(ids)))


def queue_first(db: Database, crawl: int, ids: Iterable[int]) -> int:
    """Ahead of all that is only being discovered. Returns how many were not queued before."""
    number = 0
    for chunk in chunks(sorted(ids)):
        number += queue(db, crawl, "id {in}", chunk)
        db.execute(f"UPDATE urls SET rank = rank & {_SPREAD - 1} WHERE id {{in}} AND rank > 0", chunk)
    return number


def make_starts(db: Database, ids: Iterable[int]) -> None:
    """A start URL may have been known as a link before, deep in the queue."""
    for chunk in chunks(sorted(ids)):
        db.execute(f"UPDATE urls SET depth = 0, rank = rank & {_SPREAD - 1} WHERE id {{in}} AND depth > 0", chunk)


def merge_offer(offers: dict[int, Offer], id: int, offer: Offer) -> None:
    """A URL that was found twice gets the better of both claims."""
    other = offers.setdefault(id, offer)
    if other is not offer:
        if offer.state < other.state:
            other.state, other.reason = offer.state, offer.reason
        other.depth = min(other.depth, offer.depth)
        other.link_kind = offer.link_kind and other.link_kind
        other.vouched |= offer.vouched
        other.suspect = offer.suspect and other.suspect
        if offer.again:
            other.again, other.hops = True, offer.hops


def add_offers(db: Database, offers: dict[int, Offer], crawl: int) -> set[int]:
    """Returns the origins that have gained queued URLs."""
    gained, shift = set[int](), _shift(crawl)
    for ids in chunks(sorted(offers), 2000):
        # Reading first keeps workers from locking each other's rows for links that are known anyway.
        known = db.rows("SELECT id, origin, state, suspect, vouched, hops FROM urls WHERE id {in}", ids)
        gained |= _offer_again(db, known, offers, shift)
        if len(known) < len(ids):
            fresh = sorted(set(ids).difference(row[0] for row in known))
            gained |= _insert_offers(db, [(id, offers[id]) for id in fresh], shift)
    return gained


def _offer_again(db: Database, known: list[Row], offers: dict[int, Offer], shift: int) -> set[int]:
    gained, updates, lifted = set(), [], []
    for id, origin, *old in known:
        if old[0] in _LEFT_OUT:
            if (o := offers[id]).state < old[0] and o.state != State.UNLINKED:
                lifted.append((_rank(id, o, shift), *_OFFER_FIELDS(o), id, old[0]))
                gained |= {origin} if o.state == State.QUEUED else set()
        elif (new := _revised(offers[id], *old)) != tuple(old):
            updates.append((*new, id, old[0]))
            if new[0] == State.QUEUED:
                gained.add(origin)
    db.execute_many(
        f"""UPDATE urls SET state = ?, suspect = ?, vouched = ?, hops = ?,
            link_kind = CASE WHEN state <> {State.POSTPONED} THEN link_kind END WHERE id = ? AND state = ?""",
        updates,
    )
    db.execute_many(f"UPDATE urls SET rank = ?, {' = ?, '.join(_OFFER_COLUMNS)} = ? WHERE id = ? AND state = ?", lifted)
    return gained


def _insert_offers(db: Database, fresh: list[tuple[int, Offer]], shift: int) -> set[int]:
    names = {name: digest(name) for name in {offer.origin for _, offer in fresh}}
    db.execute_many(
        "INSERT INTO origins (id, url, first_seen) VALUES (?, ?, {now}) ON CONFLICT DO NOTHING",
        sorted((id, name) for name, id in names.items()),
    )
    db.execute_many(
        f"""INSERT INTO urls (id, origin, rank, {", ".join(_OFFER_COLUMNS)})
            VALUES (?, ?, ?{", ?" * len(_OFFER_COLUMNS)}) ON CONFLICT (id) DO UPDATE
            SET state = excluded.state, vouched = urls.vouched | excluded.vouched
            WHERE urls.state IN ({State.DEFERRED}, {State.UNLINKED}) AND excluded.state <= urls.state""",
        [(id, names[o.origin], _rank(id, o, shift), *_OFFER_FIELDS(o)) for id, o in fresh],
    )
    return {names[offer.origin] for _, offer in fresh if offer.state == State.QUEUED}


def _revised(
    offer: Offer, state: int, suspect: int | None, vouched: int, hops: int
) -> tuple[int, int | None, int, int]:
    """A known URL's row after it was found again."""
    if offer.state == State.UNLINKED or offer.state in _LEFT_OUT:
        return state, suspect, vouched, hops
    if offer.again and offer.state == State.QUEUED:
        state, hops = State.QUEUED, offer.hops
    elif _ends_wait(offer, state):
        state = offer.state
    elif state == State.PARKED and offer.role != Role.PAGE:  # a sitemap on another host is named again
        state = State.QUEUED
    return int(state), offer.suspect and suspect, vouched | offer.vouched, hops


def _ends_wait(offer: Offer, state: int) -> bool:
    if state == State.CUT:
        return offer.suspect is None
    if state == State.POSTPONED:
        return offer.finder is None  # a list names it, or the user
    return state in (State.DEFERRED, State.UNLINKED)


def waiting_origins(db: Database) -> list[tuple[int, str, str | None]]:
    """Id, name and server of each origin that has queued URLs and does not rest, at one index probe for each."""
    return db.rows(
        """WITH RECURSIVE waiting (origin) AS (
               SELECT min(origin) FROM urls WHERE state = 0
               UNION ALL
               SELECT (SELECT min(origin) FROM urls WHERE state = 0 AND origin > waiting.origin)
               FROM waiting WHERE origin IS NOT NULL)
           SELECT o.id, o.url, o.server FROM waiting CROSS JOIN origins o
           WHERE o.id = waiting.origin AND o.resting = 0"""
    )


def next_tasks(db: Database, origin: int, limit: int) -> list[Task]:
    rows = db.rows(
        f"""SELECT id, url, role, depth, hops, suspect, vouched, crawl, document, content, fingerprint, shape, target,
                  canonical, barren, checked, announced, reason, etag, last_modified, finder, link_kind,
                  waits_with, unsteady, read_with, {FIRST}, listed IS NOT NULL
           FROM urls WHERE state = 0 AND origin = ? ORDER BY rank LIMIT ?""",
        origin,
        limit,
    )
    return [Task(*row) for row in rows]


def count_queued(db: Database) -> int:
    number: int = db.value("SELECT count(*) FROM urls WHERE state = 0")
    return number


def fail_origin(db: Database, origin: int, crawl: int, attempts: int, reason: str) -> None:
    for state, roles in ((State.FAILED, [Role.PAGE, Role.SITEMAP]), (State.SKIPPED, [Role.GUESS, Role.API])):
        condition = "state = 0 AND origin = ? AND role {in}"
        db.execute(UNANSWERED + condition, int(state), crawl, attempts, reason, origin, [int(role) for role in roles])


def unpack_targets(packed: bytes) -> tuple[int, ...]:
    return struct.unpack(f"<{len(packed) // 8}q", packed)


def link_targets(db: Database, source: int) -> tuple[int, ...]:
    return unpack_targets(db.value("SELECT targets FROM links WHERE source = ?", source) or b"")
