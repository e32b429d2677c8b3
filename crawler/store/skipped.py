"""URLs that a command left out. They stay in the store, so that a wider command takes them without a new link."""

from collections import defaultdict
from collections.abc import Callable

from crawler.core.model import Role, Skip, State
from crawler.store.database import Database, chunks
from crawler.store.frontier import queue_ids, unpack_targets

_LEFT_OUT = (State.LIMITED, State.EXCLUDED)
# Validators stay only with content, since a 304 could not bring back an overwritten reason.
_SKIP = """UPDATE urls SET state = ?, reason = ?, etag = CASE WHEN content IS NOT NULL THEN etag END,
    last_modified = CASE WHEN content IS NOT NULL THEN last_modified END WHERE id {in}"""


def has_new_signature(db: Database, signature: int | None) -> bool:
    """Whether the last command decided by other rules. Notes the present ones."""
    if signature is not None and signature == db.value("SELECT signature FROM skip_rules"):
        return False
    db.execute("DELETE FROM skip_rules")
    db.execute("INSERT INTO skip_rules VALUES (?)", signature)
    return True


def decide_again(
    db: Database, crawl: int, decide: Callable[[str, int], Skip | None], admits: Callable[[str, int, int], bool]
) -> None:
    """`decide` gets each URL and its depth. Of those that it no longer skips, the link strategy `admits` some."""
    skips: defaultdict[Skip, list[int]] = defaultdict(list)
    admitted, deferred = list[int](), list[int]()
    for id, url, depth, vouched, state, reason in db.stream(
        f"""SELECT id, url, depth, vouched, state, reason FROM urls
            WHERE role = {Role.PAGE} AND state NOT IN ({State.UNLINKED}, {State.UNFOLLOWED})"""
    ):
        if skip := decide(url, depth):
            if skip != (state, reason):
                skips[skip].append(id)
        elif state in _LEFT_OUT:
            (admitted if admits(url, depth, vouched) else deferred).append(id)
    for skip, ids in skips.items():
        for chunk in chunks(ids):
            db.execute(_SKIP, int(skip.state), skip.reason, chunk)
    for chunk in chunks(admitted + deferred):
        db.execute(f"UPDATE urls SET state = {State.DEFERRED}, reason = NULL WHERE id {{in}}", chunk)
    queue_ids(db, crawl, admitted)


def forget_unlinked(db: Database) -> None:
    """Those that were never requested, and that nothing links to any more."""
    unlinked = set(
        db.column(
            f"""SELECT id FROM urls WHERE state > 1 AND state IN ({State.LIMITED}, {State.EXCLUDED}, {State.UNFOLLOWED})
                AND crawl = 0 AND listed IS NULL AND depth > 0"""
        )
    )
    for (packed,) in db.stream("SELECT targets FROM links") if unlinked else ():
        unlinked.difference_update(unpack_targets(packed))
    for ids in chunks(unlinked):
        db.execute("DELETE FROM urls WHERE id {in}", ids)
