from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from crawler.store import leases, origins
from crawler.store.connect import open_store

A, B, C = ADDRESSES = ["127.0.0.2", "127.0.0.3", "127.0.0.4"]


def add_servers(db, addresses=ADDRESSES):
    db.atomically(lambda: origins.place(db, 1, addresses))


def let_pass(db, seconds):
    db.execute("UPDATE servers SET leased_until = leased_until - ?, last_turn = last_turn - ?", seconds, seconds)
    db.execute("UPDATE workers SET seen = seen - ?", seconds)


@pytest.fixture
def connect(tmp_path, postgresql_url):
    """Opens one more connection to the same store."""
    return lambda: closing(open_store(tmp_path / "site", postgresql_url, crawling=True))


def test_a_server_has_one_worker_at_a_time(db):
    add_servers(db)
    first = leases.claim(db, "first", ADDRESSES, 2).keys()
    second = leases.claim(db, "second", ADDRESSES, 3).keys()
    assert len(first) == 2
    assert second == set(ADDRESSES) - first
    assert leases.still_held(db, "first", ADDRESSES) == first


def test_an_expired_lease_passes_on_and_its_old_holder_can_do_nothing(db):
    add_servers(db)
    leases.claim(db, "old", [A, B], 2)
    let_pass(db, leases.LEASE_SECONDS + 1)
    assert leases.claim(db, "new", [A], 1).keys() == {A}
    assert leases.still_held(db, "old", [A, B]) == {B}
    leases.leave_alone(db, "old", A, 1000)
    db.atomically(lambda: leases.release(db, "old", {A: 1000}))
    assert leases.still_held(db, "new", [A]) == {A}
    assert leases.claim(db, "new", [A], 1)[A] <= 0


def test_renewing_keeps_a_lease(db):
    add_servers(db)
    leases.claim(db, "holder", [A], 1)
    let_pass(db, 1000)
    leases.still_held(db, "holder", [A])
    assert leases.claim(db, "other", [A], 1) == {}


def test_a_pause_goes_with_the_server_to_its_next_worker(db):
    add_servers(db)
    leases.claim(db, "first", [A, B], 2)
    db.atomically(lambda: leases.release(db, "first", {A: 1000}))
    leases.leave_alone(db, "first", B, 2000)
    let_pass(db, leases.LEASE_SECONDS + 1)
    assert leases.claim(db, "second", [A, B], 2) == pytest.approx({A: 1000, B: 2000}, abs=100)


def test_a_clock_that_is_set_back_prolongs_no_lease_and_no_pause(db):
    add_servers(db)
    leases.claim(db, "first", [A, B], 2)
    db.atomically(lambda: leases.release(db, "first", {A: 1000}))
    let_pass(db, -86400)
    db.execute("UPDATE servers SET not_before = not_before + 86400 WHERE not_before > 0")
    waits = leases.claim(db, "second", [A, B], 2)
    assert waits[A] == pytest.approx(1000, abs=100)
    assert waits[B] <= 0


def test_the_server_that_has_waited_longest_is_next(db):
    add_servers(db)
    for address in (B, C, A):
        leases.claim(db, "first", [address], 1)
        let_pass(db, 100)
    assert [address for worker in "xyz" for address in leases.claim(db, worker, ADDRESSES, 1)] == [B, C, A]


def test_a_worker_is_live_until_it_falls_silent_or_retires(db):
    leases.heartbeat(db, "silent")
    let_pass(db, leases.LEASE_SECONDS + 1)
    for worker in ("busy", "busy", "leaving"):
        leases.heartbeat(db, worker)
    assert leases.live_workers(db) == 2
    leases.retire(db, "leaving")
    assert leases.live_workers(db) == 1


def test_a_new_worker_frees_the_leases_of_the_last_only_where_it_must_be_alone(db):
    add_servers(db)
    leases.heartbeat(db, "earlier")
    leases.claim(db, "earlier", [A], 1)
    leases.forget_dead_workers(db)
    assert list(leases.claim(db, "new", [A], 1)) == ([] if db.shared else [A])


def test_workers_that_claim_at_once_get_each_server_once(connect):
    addresses = [f"127.0.1.{number}" for number in range(1, 201)]
    with connect() as db:
        add_servers(db, addresses)

    def claim_all(worker):
        held = set()
        with connect() as db:
            while more := leases.claim(db, worker, set(addresses) - held, 3):
                held |= more.keys()
        return held

    with ThreadPoolExecutor(4) as pool:
        claimed = [address for held in pool.map(claim_all, "wxyz") for address in held]
    assert sorted(claimed) == sorted(addresses)


def test_an_expired_server_cannot_be_taken_while_its_holder_writes(connect):
    with connect() as holder, connect() as other:
        add_servers(holder)
        leases.claim(holder, "holder", [A], 1)
        let_pass(holder, leases.LEASE_SECONDS + 1)

        def write():
            assert leases.still_held(holder, "holder", [A]) == {A}
            return leases.claim(other, "other", [A, B], 2)

        assert holder.atomically(write).keys() == {B}


def test_a_transaction_cut_by_a_restart_is_run_again_whole(connect, postgresql_server):
    with connect() as db:
        runs = []

        def write():
            runs.append(f"run {len(runs) + 1}")
            leases.heartbeat(db, runs[-1])
            if len(runs) == 1:
                postgresql_server.restart()
            leases.heartbeat(db, "last")

        db.atomically(write)
        assert db.column("SELECT id FROM workers ORDER BY id") == ["last", "run 2"]
