"""What the store needs from a database.

Queries are written once, with `?` for parameters and these words where dialects differ:
`{in}` tests against a list parameter, `{triples}` is a table (a, b, c) made of a list of three ids each,
`{now}` is the database's clock, `{skip_locked}` ends a SELECT that claims rows, `{join}` is the aggregate that joins
text, `{differs}` is `<>` for values that may be NULL, and `{blob}` and `{bytewise}` are a column type and a collation.

Two idioms steer the planners: `column + 0` keeps an index from being used, and a redundant `state > 1` lets SQLite use
the partial index `urls_set_aside`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
Row = tuple[Any, ...]


class Database(ABC):
    shared: bool  # whether other workers may be writing
    writable: bool

    @abstractmethod
    def execute(self, sql: str, *parameters: object) -> int:
        """Run a statement, and return how many rows it changed."""

    @abstractmethod
    def execute_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None: ...

    @abstractmethod
    def rows(self, sql: str, *parameters: object) -> list[Row]: ...

    @abstractmethod
    def stream(self, sql: str, *parameters: object) -> Iterator[Row]:
        """Rows in constant memory. Other queries may run meanwhile, but must not change these tables."""

    @abstractmethod
    def atomically(self, work: Callable[[], T]) -> T:
        """Run `work` in a transaction. It may be run again after a lost connection or a deadlock."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """Within it, queries see the store as it was at the first of them. No writer waits, and none may write here."""

    @abstractmethod
    def scrub(self) -> None:
        """Rewrite the tables, so that their files hold nothing of deleted rows. Call it outside a transaction."""

    @abstractmethod
    def exclude_others(self) -> None:
        """Wait for the store's one lock, and hold it until the transaction ends."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def close(self) -> None: ...

    def can_read(self, table: str) -> bool:
        return self.has_table(table)

    def patiently(self, work: Callable[[], T]) -> T:
        """Run `work` again if the connection is lost in the middle of it."""
        return work()

    def insert_many(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        """Whole new rows, the fastest way."""
        if rows:
            self.execute_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def blob_rows(self, sql: str, *parameters: object) -> list[Row]:
        """As `rows`, the fastest way for large blobs."""
        return self.rows(sql, *parameters)

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]


def chunks(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk
