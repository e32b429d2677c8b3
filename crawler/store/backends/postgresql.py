"""The store in a PostgreSQL schema that many workers share."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from itertools import count

import orjson
import psycopg
from psycopg import IsolationLevel, errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.sql import SQL, Composed, Identifier

from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.model import digest
from crawler.store.database import Database, Row, T

logger = logging.getLogger(__name__)

RECONNECT_SECONDS = 300
_ROWS_A_FETCH = 500
_BRACES = bytes.maketrans(b"[]", b"{}")
_HAS_LZ4 = "SELECT 1 FROM pg_settings WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)"
_WORDS = {
    "in": "= ANY(%s)",
    "triples": """(SELECT list[i][1] AS a, list[i][2] AS b, list[i][3] AS c
        FROM CAST(%s AS BIGINT[]) AS list, generate_subscripts(list, 1) AS i)""",
    "now": "date_part('epoch', clock_timestamp())",
    "skip_locked": "FOR UPDATE SKIP LOCKED",
    "join": "string_agg",
    "differs": "IS DISTINCT FROM",
    "blob": "BYTEA",
    "bytewise": 'COLLATE "C"',
}


@cache
def _translate(sql: str) -> bytes:
    return sql.replace("%", "%%").replace("?", "%s").format_map(_WORDS).encode()


def _adapted(parameters: Sequence[object]) -> list[object]:
    """A list of ids goes as an array's text, which is many times faster than the driver's way."""
    return [
        orjson.dumps(value).translate(_BRACES).decode()
        if isinstance(value, list) and {*map(type, value)} in ({int}, {tuple})
        else value
        for value in parameters
    ]


class Postgresql(Database):
    """Behind a connection pool, each transaction brings its own settings, and nothing outlasts it."""

    shared = True

    def __init__(self, url: str, schema: str, *, crawling: bool) -> None:
        self._url, self._schema, self._crawling = url, schema, crawling
        self._in_transaction = self._pooled = self._has_lz4 = False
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
        return self._run(lambda: self._connection.execute(_translate(sql), _adapted(parameters)).rowcount)

    def execute_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self._run(lambda: self._connection.cursor().executemany(_translate(sql), rows))

    def insert_many(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        def copy() -> None:
            with self._connection.cursor().copy(SQL("COPY {} FROM STDIN").format(Identifier(table))) as stream:
                for row in rows:
                    stream.write_row(row)

        self._run(copy)

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        return self._run(lambda: self._connection.execute(_translate(sql), _adapted(parameters)).fetchall())

    def blob_rows(self, sql: str, *parameters: object) -> list[Row]:
        """As text, they would come in hexadecimal."""
        query, values = _translate(sql), _adapted(parameters)
        return self._run(lambda: self._connection.execute(query, values, binary=True).fetchall())

    def stream(self, sql: str, *parameters: object) -> Iterator[Row]:
        if self._pooled and not self._in_transaction:
            with closing(Postgresql(self._url, self._schema, crawling=False)) as other, other.snapshot():
                yield from other.stream(sql, *parameters)
            return
        name = f"rows_{next(self._cursor_numbers)}"
        with self._connection.cursor(name, binary=True, withhold=not self._in_transaction) as cursor:
            cursor.execute(_translate(sql), _adapted(parameters))
            while len(rows := cursor.fetchmany(_ROWS_A_FETCH)) == _ROWS_A_FETCH:
                yield from rows
            yield from rows

    def atomically(self, work: Callable[[], T]) -> T:
        def transaction() -> T:
            with self._transaction():
                return work()

        return work() if self._in_transaction else self.patiently(transaction)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        if self._in_transaction:
            yield
            return
        try:
            with self._transaction():
                self._connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY", prepare=False)
                self._connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0", prepare=False)
                yield
        except psycopg.Error as error:
            if self._connection.closed and self._crawling:  # for `patiently`
                raise
            raise _explained(error) from error

    def scrub(self) -> None:
        tables = self.column("SELECT tablename FROM pg_tables WHERE schemaname = ?", self._schema)
        names = SQL(", ").join(Identifier(self._schema, table) for table in tables)
        # Statistics hold samples of the rows, too.
        self.patiently(lambda: self._connection.execute(SQL("VACUUM (FULL, ANALYZE) {}").format(names)))

    def exclude_others(self) -> None:
        self.execute("SELECT pg_advisory_xact_lock(?)", digest(self._schema))

    def has_table(self, name: str) -> bool:
        return bool(self.rows("SELECT 1 FROM pg_tables WHERE schemaname = ? AND tablename = ?", self._schema, name))

    def can_read(self, table: str) -> bool:
        return bool(self.value("SELECT has_table_privilege(to_regclass(?), 'SELECT')", table))

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._in_transaction = True
        try:
            with self._connection.transaction():
                if self._pooled:
                    self._connection.execute(self._settings("SET LOCAL"))
                yield
        finally:
            self._in_transaction = False

    def _run(self, statement: Callable[[], T]) -> T:
        return self.atomically(statement) if self._pooled else self.patiently(statement)

    def _connect(self) -> psycopg.Connection[Row]:
        connection = psycopg.connect(
            self._url, autocommit=True, connect_timeout=10, client_encoding="utf8", tcp_user_timeout=30_000
        )
        if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", "SQL_ASCII"):
            connection.close()
            raise CannotRun(f"the database at STORE_URL is in {encoding}; create one in UTF-8: createdb -E UTF8")
        [(process, self.writable)] = connection.execute(
            """SELECT pg_backend_pid(), current_setting('transaction_read_only') = 'off' AND NOT EXISTS (
                   SELECT 1 FROM pg_namespace WHERE nspname = %s AND NOT pg_has_role(nspowner, 'USAGE')
                   AND NOT has_schema_privilege(oid, 'CREATE'))""",
            [self._schema],
        ).fetchall()
        self._pooled = process != connection.info.backend_pid  # a pool makes up the number that it announces
        self._has_lz4 = self._crawling and bool(connection.execute(_HAS_LZ4).fetchall())
        connection.isolation_level = IsolationLevel.READ_COMMITTED
        if self._pooled:
            connection.prepare_threshold = None
        else:
            connection.execute(self._settings("SET"))
        return connection

    def _settings(self, command: str) -> Composed:
        # Workers wait for each other's locks, and must then see each other's rows.
        settings = {"search_path": self._schema, "default_transaction_isolation": "read committed"}
        # A server that is set up for old programs reads backslashes differently, and rounds times.
        settings |= {"standard_conforming_strings": "on", "extra_float_digits": "3"}
        # The frontier's statistics are always stale, and each of its queries has an index.
        settings |= {"enable_seqscan": "off", "jit": "off"}
        if self._crawling:
            # A frozen worker must not keep its servers' rows locked.
            settings["idle_in_transaction_session_timeout"] = "20s"
        if self._has_lz4:  # it packs a page in a quarter of the time, and unpacks it in half
            settings["default_toast_compression"] = "lz4"
        return SQL("; ").join(SQL(f"{command} {name} = {{}}").format(value) for name, value in settings.items())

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
