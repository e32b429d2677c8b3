from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest

from crawler.core.errors import CannotRun
from crawler.store import leases
from crawler.store.connect import open_store
from crawler.store.schema import MIGRATIONS, upgrade

ADD_NOTE = "ALTER TABLE workers ADD COLUMN note TEXT; UPDATE workers SET note = 'was ' || id"


def versions(db):
    return db.column("SELECT version FROM format")


def test_a_new_store_records_the_current_format(db):
    assert versions(db) == [len(MIGRATIONS)]


def test_an_added_step_is_taken_once_and_keeps_the_data(db):
    leases.heartbeat(db, "old")
    for _ in range(2):
        upgrade(db, [*MIGRATIONS, ADD_NOTE])
    assert versions(db) == [len(MIGRATIONS) + 1]
    assert db.rows("SELECT id, note FROM workers") == [("old", "was old")]


def test_when_a_step_fails_none_is_taken(db):
    with pytest.raises(CannotRun, match="no_such_table"):
        upgrade(db, [*MIGRATIONS, "CREATE TABLE notes (text TEXT)", "DELETE FROM no_such_table"])
    assert versions(db) == [len(MIGRATIONS)]
    assert not db.has_table("notes")


@pytest.mark.parametrize("crawling", [True, False])
def test_a_newer_format_is_refused_and_left_alone(tmp_path, store_url, crawling):
    newer = len(MIGRATIONS) + 1
    with closing(open_store(tmp_path / "site", store_url, crawling=True)) as db:
        upgrade(db, [*MIGRATIONS, ADD_NOTE])
    for _ in range(2):
        with pytest.raises(CannotRun, match=f"has format {newer}.*up to {newer - 1}: upgrade Rampilo"):
            open_store(tmp_path / "site", store_url, crawling=crawling)


def test_reading_creates_no_store(tmp_path, store_url):
    for _ in range(2):
        with pytest.raises(CannotRun, match="no crawl of site is stored"):
            open_store(tmp_path / "site", store_url)
    assert list(tmp_path.iterdir()) == []


def test_each_spider_has_a_store_of_its_own(db, tmp_path, store_url):
    leases.heartbeat(db, "worker")
    with closing(open_store(tmp_path / "ece", store_url, crawling=True)) as other:
        assert (leases.live_workers(db), leases.live_workers(other)) == (1, 0)


def test_workers_may_create_the_store_at_the_same_moment(tmp_path, postgresql_url):
    barrier = Barrier(6)

    def start(_):
        barrier.wait()
        with closing(open_store(tmp_path / "site", postgresql_url, crawling=True)) as db:
            return versions(db)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(start, range(6))) == [[len(MIGRATIONS)]] * 6


def test_a_second_crawl_on_one_sqlite_store_is_refused_but_a_reader_is_not(tmp_path):
    with closing(open_store(tmp_path, "", crawling=True)):
        with pytest.raises(CannotRun, match="another crawl is already running"):
            open_store(tmp_path, "", crawling=True)
        open_store(tmp_path, "").close()
    open_store(tmp_path, "", crawling=True).close()


def test_a_file_that_is_no_store_is_named_and_left_alone(tmp_path):
    (tmp_path / "store.sqlite").write_text("my notes " * 100)
    with pytest.raises(CannotRun, match=r"store\.sqlite"):
        open_store(tmp_path, "", crawling=True)
    assert (tmp_path / "store.sqlite").read_text() == "my notes " * 100
