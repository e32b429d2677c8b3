"""Workers, and their leases on servers. Every time here is read from the database's clock.

That clock may be set back. A heartbeat or a lease from the future therefore counts as expired, and a server's
`leased_until` tells when its pause was set, so that no pause lasts longer than it was meant to.
"""

from collections.abc import Collection

from crawler.store.database import Database

LEASE_SECONDS = 15
LIVE = f"abs(seen - {{now}}) < {LEASE_SECONDS}"  # a condition on `workers`
_SET_BACK = f"(leased_until - {LEASE_SECONDS} - {{now}})"  # positive only if the clock was


def live_workers(db: Database) -> int:
    number: int = db.value(f"SELECT count(*) FROM workers WHERE {LIVE}")
    return number


def forget_dead_workers(db: Database) -> None:
    """On SQLite the caller holds the folder's lock, so any worker on record is dead."""
    db.execute(f"DELETE FROM workers WHERE NOT {LIVE}" if db.shared else "DELETE FROM workers")
    if not db.shared:
        db.execute("UPDATE servers SET worker = NULL WHERE worker IS NOT NULL")


def heartbeat(db: Database, worker: str) -> None:
    db.execute(
        "INSERT INTO workers VALUES (?, {now}, {now}) ON CONFLICT (id) DO UPDATE SET seen = excluded.seen", worker
    )


def still_held(db: Database, worker: str, addresses: Collection[str]) -> set[str]:
    """Renews them, and is the fence: no other worker can take these servers until the transaction ends."""
    return set(
        db.column(
            "UPDATE servers SET leased_until = {now} + ? WHERE worker = ? AND address {in} RETURNING address",
            LEASE_SECONDS,
            worker,
            list(addresses),
        )
    )


def claim(db: Database, worker: str, addresses: Collection[str], limit: int) -> dict[str, float]:
    """Lease those that have waited longest. Returns how long each must still be left alone."""
    rows = db.rows(
        f"""UPDATE servers SET worker = ?, leased_until = {{now}} + ?, last_turn = {{now}},
                not_before = not_before - CASE WHEN {_SET_BACK} > 0 THEN {_SET_BACK} ELSE 0 END
            WHERE address IN (
                SELECT address FROM servers
                WHERE address {{in}}
                AND (worker IS NULL OR worker = ? OR leased_until < {{now}} OR {_SET_BACK} > {LEASE_SECONDS})
                ORDER BY last_turn > {{now}} DESC, last_turn LIMIT ? {{skip_locked}})
            RETURNING address, not_before - {{now}}""",
        worker,
        LEASE_SECONDS,
        list(addresses),
        worker,
        limit,
    )
    return dict(rows)


def leave_alone(db: Database, worker: str, address: str, seconds: float) -> None:
    db.execute("UPDATE servers SET not_before = {now} + ? WHERE worker = ? AND address = ?", seconds, worker, address)


def release(db: Database, worker: str, rests: dict[str, float]) -> None:
    """Give servers up, each with the seconds that its next request has to wait."""
    db.execute_many(
        """UPDATE servers SET worker = NULL, leased_until = {now} + ?, not_before = {now} + ?
           WHERE worker = ? AND address = ?""",
        [(LEASE_SECONDS, rest, worker, address) for address, rest in sorted(rests.items())],
    )


def retire(db: Database, worker: str) -> None:
    db.execute("DELETE FROM workers WHERE id = ?", worker)
