"""The store in a PostgreSQL schema that many workers share."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.sql import SQL, Identifier

from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.model import digest
from crawler.store.database import Database, Row, T

logger = logging.getLogger(__name__)

RECONNECT_SECONDS = 300
_WORDS = {
    "in": "= ANY(%s)",
    "now": "date_part('epoch', clock_timestamp())",
    "skip_locked": "FOR UPDATE SKIP LOCKED",
    "join": "string_agg",
    "blob": "BYTEA",
    "bytewise": 'COLLATE "C"',
}


@cache
def _translate(sql: str) -> bytes:
    return sql.replace("%", "%%").replace("?", "%s").format_map(_WORDS).encode()


class Postgresql(Database):
    dialect = "postgresql"
    shared = True

    def __init__(self, url: str, schema: str, *, crawling: bool) -> None:
        self._url, self._schema, self._crawling = url, schema, crawling
        self._in_transaction = False
        self._cursor_numbers = count()
        try:
            options = conninfo_to_dict(url)
        except psycopg.Error:
            # The driver's message quotes the URL, password and all.
            raise WrongUsage("STORE_URL is not a valid PostgreSQL URL; percent-encode its password") from None
        if "@" in f"{options.get('host')}{options.get('dbname')}":
            raise WrongUsage("STORE_URL has a stray @ or /; percent-encode its password")
        try:
            self._connection = self._connect()
            if crawling:
                self.atomically(self._create_schema)
        except psycopg.Error as error:
            raise _explained(error) from None

    def execute(self, sql: str, *parameters: object) -> int:
        return self.patiently(lambda: self._connection.execute(_translate(sql), parameters).rowcount)

    def execute_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self._connection.cursor().executemany(_translate(sql), rows)

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return self.patiently(lambda: self._connection.execute(_translate(sql), parameters).fetchall())

    def stream(self, sql: str, *parameters: object) -> Iterator[Row]:
        name = f"rows_{next(self._cursor_numbers)}"
        with self._connection.cursor(name, withhold=not self._in_transaction) as cursor:
            cursor.itersize = 500
            yield from cursor.execute(_translate(sql), parameters)

    def atomically(self, work: Callable[[], T]) -> T:
        def transaction() -> T:
            self._in_transaction = True
            try:
                with self._connection.transaction():
                    return work()
            finally:
                self._in_transaction = False

        return work() if self._in_transaction else self.patiently(transaction)

    def exclude_others(self) -> None:
        self.execute("SELECT pg_advisory_xact_lock(?)", digest(self._schema))

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM pg_tables WHERE schemaname = ? AND tablename = ?", self._schema, name))

    def close(self) -> None:
        self._connection.close()

    def _connect(self) -> psycopg.Connection[Row]:
        connection = psycopg.connect(
            self._url, autocommit=True, connect_timeout=10, client_encoding="utf8", tcp_user_timeout=30_000
        )
        if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
            connection.close()
            raise CannotRun(f"the database at STORE_URL is in {encoding}; create one in UTF-8: createdb -E UTF8")
        connection.execute(SQL("SET search_path = {}").format(Identifier(self._schema)))
        # The frontier's statistics are always stale, and each of its queries has an index.
        connection.execute("SET enable_seqscan = off; SET jit = off")
        if self._crawling:
            # A frozen worker must not keep its servers' rows locked.
            connection.execute("SET idle_in_transaction_session_timeout = '20s'")
        return connection

    def _create_schema(self) -> None:
        self.exclude_others()
        if not self.rows("SELECT 1 FROM pg_namespace WHERE nspname = ?", self._schema):
            self._connection.execute(SQL("CREATE SCHEMA {}").format(Identifier(self._schema)))

    def patiently(self, work: Callable[[], T]) -> T:
        """Outlast a deadlock or a restart of the database. Inside a transaction, the whole of it is run again."""
        if self._in_transaction:
            return work()
        deadline = None
        while True:
            try:
                if self._connection.closed:
                    self._connection = self._connect()
                return work()
            except errors.DeadlockDetected:
                continue
            except psycopg.Error as error:
                if deadline is None and self._connection.closed:
                    logger.warning("Lost the connection to the store; trying for %d seconds", RECONNECT_SECONDS)
                    deadline = time.monotonic() + RECONNECT_SECONDS
                if not self._connection.closed or time.monotonic() > (deadline or 0):
                    raise _explained(error) from error
                time.sleep(0.5)


def _explained(error: psycopg.Error) -> CannotRun:
    return CannotRun(f"cannot use the store at STORE_URL: {' '.join(str(error).split())}")
