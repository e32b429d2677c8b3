"""Databases as people have them: read-only, old, strict, or behind a pool."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from crawler import CannotRun, Corpus
from crawler.output.feeds import write_feeds
from crawler.store.connect import open_store
from tests.e2e.harness import wait_until
from tests.filling import Filler

PAGE = "https://a.test/page"


def connect(url):
    return pytest.importorskip("psycopg").connect(url, autocommit=True)


def assert_readable(corpus):
    assert [document.url for document in corpus.documents()] == [hit.url for hit in corpus.search("word")] == [PAGE]


def test_an_old_sqlite_is_named_with_the_version_needed(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(CannotRun, match=r"needs SQLite 3\.35 or later"):
        open_store(tmp_path, "", crawling=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("with_journal", [False, True])
def test_a_read_only_copy_is_read_and_searched_and_stays_as_it_is(tmp_path, monkeypatch, with_journal):
    original, copy = tmp_path / "site", tmp_path / "copy"
    with closing(open_store(original, "", crawling=True)) as db:
        Filler(db).add(PAGE, "", "words")
        if not with_journal:
            db.close()
        shutil.copytree(original, copy, ignore=shutil.ignore_patterns("*-shm"))
    before, access = {path: path.read_bytes() for path in copy.iterdir()}, os.access
    # Modes do not stop root.
    monkeypatch.setattr(os, "access", lambda path, mode: not Path(path).is_relative_to(copy) and access(path, mode))
    assert_readable(Corpus(copy))
    assert {path: path.read_bytes() for path in copy.iterdir()} == before


def test_a_role_that_may_only_select_can_search(tmp_path, postgresql_url):
    with closing(open_store(tmp_path / "site", postgresql_url, crawling=True)) as db:
        Filler(db).add(PAGE, "", "words")
        db.execute("CREATE ROLE reader LOGIN")
        db.execute("GRANT USAGE ON SCHEMA rampilo_site TO reader")
        db.execute("GRANT SELECT ON ALL TABLES IN SCHEMA rampilo_site TO reader")
        reader = Corpus(postgresql_url.replace("rampilo@", "reader@"))
        assert_readable(reader)
        assert_readable(Corpus(postgresql_url))  # makes tables that the role has no right to
        assert_readable(reader)


def count_in_turns(folder, url):
    with closing(open_store(folder, url, crawling=True)) as db:

        def count():
            db.exclude_others()
            db.execute("INSERT INTO horizon SELECT count(*) FROM horizon")

        for _ in range(10):
            db.atomically(count)


def assert_workers_see_each_other(folder, url):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(count_in_turns, [folder] * 3, [url] * 3))
    with closing(open_store(folder, url)) as db:
        assert [number for (number,) in db.stream("SELECT crawl FROM horizon ORDER BY crawl")] == list(range(30))


def test_texts_are_packed_with_lz4(tmp_path, postgresql_url):
    with closing(open_store(tmp_path / "site", postgresql_url, crawling=True)) as db:
        Filler(db).add(PAGE, "Title", "word " * 5000)
        assert db.column("SELECT pg_column_compression(text) FROM contents") == ["lz4"]


def test_a_stricter_default_isolation_does_not_matter(tmp_path, postgresql_url):
    with connect(postgresql_url) as admin:
        admin.execute(f"ALTER DATABASE {admin.info.dbname} SET default_transaction_isolation = 'repeatable read'")
    assert_workers_see_each_other(tmp_path / "site", postgresql_url)


def test_a_server_that_is_set_up_for_old_programs_garbles_nothing(tmp_path, postgresql_url):
    with connect(postgresql_url) as admin:
        for setting in ("standard_conforming_strings = off", "extra_float_digits = 0"):
            admin.execute(f"ALTER DATABASE {admin.info.dbname} SET {setting}")
    row = (b"\0\\\xff", 1_800_000_000.1234567)
    with closing(open_store(tmp_path / "site", postgresql_url, crawling=True)) as db:
        db.execute("CREATE TABLE trial (data {blob}, at DOUBLE PRECISION)")
        db.insert_many("trial", [row])
        assert db.rows("SELECT * FROM trial") == [row]


@pytest.fixture
def pooled_url(postgresql_url):
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("PgBouncer is not installed (on Debian: apt install pgbouncer)")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port, direct = probe.getsockname()[1], urlsplit(postgresql_url).port

    def listens():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with tempfile.NamedTemporaryFile("w") as settings:
        print(f"[databases]\n* = host=127.0.0.1 port={direct} user=rampilo\n[pgbouncer]", file=settings)
        print(f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any", file=settings)
        print("pool_mode = transaction\ndefault_pool_size = 2", file=settings, flush=True)
        Path(settings.name).chmod(0o644)
        with subprocess.Popen([program, "-q", settings.name], user="postgres" if os.geteuid() == 0 else None) as pool:
            try:
                wait_until(listens)
                yield postgresql_url.replace(f":{direct}/", f":{port}/")
            finally:
                pool.kill()


def test_a_pool_of_transactions_works_and_its_other_clients_notice_nothing(tmp_path, pooled_url):
    assert_workers_see_each_other(tmp_path / "site", pooled_url)
    with closing(open_store(tmp_path / "site", pooled_url, crawling=True)) as db:
        Filler(db).add(PAGE, "", "words")
        assert write_feeds(db, tmp_path)
        db.scrub()
    assert_readable(Corpus(pooled_url))
    with connect(pooled_url) as other:
        assert other.execute("SHOW enable_seqscan").fetchone() == ("on",)
