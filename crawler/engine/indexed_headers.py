"""Scrapy's headers, for the two sets that every page has."""

from collections.abc import Iterable
from typing import Any, Self

from scrapy.http import Headers


class IndexedHeaders(Headers):
    """Scrapy's own compare a missing name with every other, and convert each value that they are given."""

    def __init__(self, seq: Any = None, encoding: str = "utf-8") -> None:
        self._spellings: dict[bytes, bytes] = {}
        super().__init__(seq, encoding)

    @classmethod
    def of(cls, fields: dict[bytes, list[bytes]]) -> Self:
        """No two of the names may differ only in case."""
        headers = cls()
        dict.update(headers, fields)
        headers._spellings.update(zip(map(bytes.lower, fields), fields, strict=True))
        return headers

    def getlist(self, key: str | bytes, def_val: Any = None) -> list[bytes]:
        values: list[bytes] | None = dict.get(self, self._normkey(key))
        return values if values is not None else [] if def_val is None else self._normvalue(def_val)

    def items(self) -> Iterable[tuple[bytes, list[bytes]]]:  # type: ignore[override]
        return dict.items(self)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (list(self.items()), self.encoding)

    def _normkey(self, key: str | bytes) -> bytes:
        name = key if isinstance(key, bytes) else self._tobytes(key)
        return self._spellings.setdefault(name.lower(), name)
