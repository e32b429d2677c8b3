"""What the store needs from a database.

Queries are written once, with `?` for parameters and these words where dialects differ:
`{in}` tests against a list parameter, `{now}` is the database's clock, `{skip_locked}` ends a
SELECT that claims rows, `{join}` is the aggregate that joins text, and `{blob}` and `{bytewise}`
are a column type and a collation.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
Row = tuple[Any, ...]


class Database(ABC):
    dialect: str
    shared: bool  # whether other workers may be writing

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
    def exclude_others(self) -> None:
        """Wait for the store's one lock, and hold it until the transaction ends."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def close(self) -> None: ...

    def patiently(self, work: Callable[[], T]) -> T:
        """Run `work` again if the connection is lost in the middle of it."""
        return work()

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]


def chunks(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    remaining = iter(values)
    while chunk := list(islice(remaining, size)):
        yield chunk
