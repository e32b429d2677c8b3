"""Which known URLs a crawl queues again."""

import time
from collections.abc import Callable
from typing import NamedTuple

from crawler.config.strategies import Strategies, may_probe
from crawler.core.model import Crawl, Omission, Revisit, Role, State
from crawler.frontier.revisits import SAME_VISIT, Candidate, choose_revisits, is_due
from crawler.store.database import Database, chunks
from crawler.store.frontier import queue, queue_first, queue_ids

ANSWERED = f"state IN ({State.DONE}, {State.MIRRORED}, {State.PARKED})"
_REVISITED = f"({ANSWERED} OR state IN ({State.FAILED}, {State.GONE}, {State.SKIPPED}))"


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


def queue_due(db: Database, crawl: Crawl, most_age: float) -> None:
    """The pages whose time has come."""
    queue(db, crawl.id, f"state > 1 AND state = {State.PARKED} AND announced > crawl")
    now = time.time()
    rows = db.stream(
        f"""SELECT u.id, u.checked, d.first_seen, d.changes FROM urls u LEFT JOIN documents d ON d.id = u.document
            WHERE u.checked IS NOT NULL AND u.state IN ({State.DONE}, {State.GONE}, {State.SKIPPED}, {State.PARKED})"""
    )
    due = [
        id
        for id, checked, first_seen, changes in rows
        if is_due(id, now - checked, checked - (first_seen or checked), changes or 0, most_age)
    ]
    queue_ids(db, crawl.id, due)


def queue_within_budget(db: Database, crawl: Crawl, most_age: float, budget: int, starts: int) -> None:
    """The revisits of a crawl that goes on. A full one also begins anew on names that have nothing left to find."""
    now, is_full = time.time(), crawl.mode == Revisit.ALL
    unfinished = set(
        db.column(f"SELECT DISTINCT origin FROM urls WHERE state = 0 AND role = {Role.PAGE} AND crawl = 0")
    )
    candidates, lists = [], []
    for id, origin, role, checked, is_left, first_seen, changes in db.stream(
        f"""SELECT u.id, u.origin, u.role, u.checked, u.reason = '{Omission.OTHER_LANGUAGE}', d.first_seen, d.changes
            FROM urls u LEFT JOIN documents d ON d.id = u.document
            WHERE u.checked IS NOT NULL AND (u.state = 0 OR {_REVISITED})"""
    ):
        due = is_due(id, now - checked, checked - (first_seen or checked), changes or 0, most_age)
        if role != Role.PAGE:
            lists += [id] if due else []
        elif due or (is_full and now - checked > SAME_VISIT and origin not in unfinished and not is_left):
            candidates.append(Candidate(id, origin, now - checked, due))
    queue_ids(db, crawl.id, lists)
    queue_first(db, crawl.id, chosen := choose_revisits(candidates, budget, starts))
    for ids in chunks(chosen):
        db.execute(
            "UPDATE origins SET probes = 0 WHERE probes > 0 AND id IN (SELECT origin FROM urls WHERE id {in})", ids
        )
    # What has never answered itself, such as a presumed mirror's page, stands in line with the undiscovered.
    unanswered = f"state > 1 AND checked IS NULL AND role = {Role.PAGE}"
    for state, age in ((State.MIRRORED, SAME_VISIT), (State.SKIPPED, most_age)):
        earlier = "crawl IN (SELECT id FROM crawls WHERE started < ?)"
        queue(db, crawl.id, f"{unanswered} AND state = {state} AND {earlier}", now - age)


def queue_deferred(db: Database, crawl: Crawl, strategies: Strategies, language: str | None) -> int:
    """The links that were passed over and are admitted now, except on names that were probed in vain."""
    rows = db.stream(
        f"""SELECT u.id, u.url, u.vouched, o.proven, o.probes FROM urls u LEFT JOIN origins o ON o.id = u.origin
            WHERE u.state > 1 AND u.state = {State.DEFERRED}"""
    )
    admitted = [
        id
        for id, url, vouched, proven, probes in rows
        if strategies.admits(url, bool(language and vouched and (proven or may_probe(language, url, probes, vouched))))
    ]
    return queue_ids(db, crawl.id, admitted)


def queue_after_proof(db: Database, crawl: Crawl, origin: int) -> None:
    """A name has turned out to have pages in the wanted language."""
    queue(db, crawl.id, f"state > 1 AND state = {State.DEFERRED} AND origin = ? AND vouched > 0", origin)
    queue(db, crawl.id, f"origin = ? AND reason = '{Omission.OTHER_LANGUAGE}'", origin)


def queue_siblings(db: Database, crawl: Crawl) -> int:
    """When one URL of a document answers differently, its other URLs decide what became of it."""
    differing = "SELECT document FROM urls WHERE dirty = 1 AND document IS NOT NULL"
    siblings = f"SELECT id FROM urls WHERE crawl < ? AND {ANSWERED} AND document IN ({differing})"
    return queue_first(db, crawl.id, db.column(siblings, crawl.id))


class Checked(NamedTuple):
    """A document whose own URL was dealt with in this crawl."""

    origin: int
    is_html: bool
    announced: bool
    old_content: int
    new_content: int | None
    reworded: bool  # more than its numbers differ, or it was not served


def checked_documents(db: Database, crawl: Crawl) -> list[Checked]:
    rows = db.stream(
        f"""SELECT u.origin, d.kind = 'html', coalesce(u.announced, 0) >= ?, d.reading, u.content,
                   u.state <> {State.DONE} OR u.content IS NULL OR u.shape <> d.shape
            FROM documents d JOIN urls u ON u.id = d.url_id
            WHERE d.live = 1 AND u.crawl >= ? AND u.state NOT IN (0, {State.MIRRORED})""",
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
        "SELECT count(*) FROM documents d JOIN urls u ON u.id = d.url_id WHERE d.live = 1 AND u.crawl < ?", crawl.id
    )
    return number
