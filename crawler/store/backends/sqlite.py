"""The store in one SQLite file."""

import fcntl
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import orjson

from crawler.core.errors import CannotRun
from crawler.store.database import Database, Row, T

_OLDEST = (3, 35, 0)  # the first with RETURNING
_WORDS = {
    "in": "IN (SELECT value FROM json_each(?))",
    "triples": """(SELECT json_extract(value, '$[0]') AS a, json_extract(value, '$[1]') AS b,
        json_extract(value, '$[2]') AS c FROM json_each(?))""",
    "now": "((julianday('now') - 2440587.5) * 86400)",
    "skip_locked": "",
    "join": "group_concat",
    "differs": "IS NOT",
    "blob": "BLOB",
    "bytewise": "",
}


@cache
def _translate(sql: str) -> str:
    return sql.format_map(_WORDS)


def can_write(path: Path) -> bool:
    """The journal lies beside the file."""
    return os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists())


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


class Sqlite(Database):
    shared = False

    def __init__(self, path: Path, *, crawling: bool) -> None:
        if sqlite3.sqlite_version_info < _OLDEST:
            raise CannotRun(
                f"Rampilo needs SQLite {_OLDEST[0]}.{_OLDEST[1]} or later, and this Python has "
                f"{sqlite3.sqlite_version}: use a newer Python, or PostgreSQL (STORE_URL)"
            )
        self._path = path
        self.writable = crawling or can_write(path)
        # Without a journal nobody is writing, and a reader that cannot create one has to do without locks.
        self._unlocked_since = None if self.writable or journal_of(path).exists() else path.stat().st_mtime_ns
        try:
            self._lock = path.with_suffix(".lock").open("w") if crawling else None
        except OSError as error:
            raise CannotRun(f"cannot write in {path.parent}: {error.strerror}") from None
        if self._lock:
            try:
                # The kernel frees this lock however the process ends, so a killed crawl resumes at once.
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._lock.close()
                raise CannotRun(
                    f"another crawl is already running in {path.parent}: wait for it, or set another DATA_DIR"
                ) from None
        mode = "mode=rwc" if self.writable else "mode=ro" if self._unlocked_since is None else "immutable=1"
        try:
            # An iterator may be handed to another thread, but no two use a connection at once.
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?{mode}", 600, isolation_level=None, check_same_thread=False, uri=True
            )
        except sqlite3.Error as error:
            raise self._explained(error) from error
        writing = ("page_size = 16384", "journal_mode = WAL", "synchronous = NORMAL", "wal_autocheckpoint = 4000")
        for pragma in (*writing * self.writable, "cache_size = -12000"):
            self.rows(f"PRAGMA {pragma}")

    def execute(self, sql: str, *parameters: object) -> int:
        return self._run(sql, parameters).rowcount

    def execute_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        self._connection.executemany(_translate(sql), rows)

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return self._run(sql, parameters).fetchall()

    def stream(self, sql: str, *parameters: object) -> Iterator[Row]:
        return self._run(sql, parameters)

    def atomically(self, work: Callable[[], T]) -> T:
        if self._connection.in_transaction:
            return work()
        try:
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                return work()
        except sqlite3.OperationalError as error:
            raise self._explained(error) from error

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self._connection.execute("BEGIN")
        try:
            yield
        finally:
            self._connection.rollback()
        if self._unlocked_since not in (None, self._path.stat().st_mtime_ns):
            raise CannotRun(f"a crawl wrote to {self._path} while it was read without write access: read it again")

    def scrub(self) -> None:
        self.execute("VACUUM")
        self.rows("PRAGMA busy_timeout = 10000")
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise CannotRun(
                f"another program is reading {self._path}, so erased text is still in its free pages: "
                "run this again when it is done"
            )

    def exclude_others(self) -> None:
        """Every transaction here already does."""

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    def close(self) -> None:
        self._connection.close()
        if self._lock:
            self._lock.close()

    def _run(self, sql: str, parameters: Sequence[object]) -> sqlite3.Cursor:
        values = [orjson.dumps(value).decode() if isinstance(value, list) else value for value in parameters]
        try:
            return self._connection.execute(_translate(sql), values)
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _explained(self, error: sqlite3.Error) -> CannotRun:
        # With no room even for its journal, SQLite says only "I/O error".
        cause = error if shutil.disk_usage(self._path.parent).free else "the disk is full"
        return CannotRun(f"cannot use the store {self._path}: {cause}")
