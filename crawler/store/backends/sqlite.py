"""The store in one SQLite file."""

import fcntl
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import orjson

from crawler.core.errors import CannotRun
from crawler.store.database import Database, Row, T

_WORDS = {
    "in": "IN (SELECT value FROM json_each(?))",
    "now": "((julianday('now') - 2440587.5) * 86400)",
    "skip_locked": "",
    "join": "group_concat",
    "blob": "BLOB",
    "bytewise": "",
}


@cache
def _translate(sql: str) -> str:
    return sql.format_map(_WORDS)


class Sqlite(Database):
    dialect = "sqlite"
    shared = False

    def __init__(self, path: Path, *, crawling: bool) -> None:
        self._path = path
        self._lock = path.with_suffix(".lock").open("w") if crawling else None
        if self._lock:
            try:
                # The kernel frees this lock however the process ends, so a killed crawl resumes at once.
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._lock.close()
                raise CannotRun(
                    f"another crawl is already running in {path.parent}: wait for it, or set another DATA_DIR"
                ) from None
        try:
            self._connection = sqlite3.connect(path, isolation_level=None, timeout=600)
        except sqlite3.Error as error:
            raise self._explained(error) from error
        for pragma in (
            "page_size = 16384",
            "journal_mode = WAL",
            "synchronous = NORMAL",
            "cache_size = -12000",
            "wal_autocheckpoint = 4000",
        ):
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
