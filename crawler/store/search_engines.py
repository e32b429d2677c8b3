"""The part of full-text search that each database does in its own way.

Both get words that are already folded, and keep them under the numbers of `search_entries`.
"""

from collections.abc import Sequence
from typing import Protocol

from crawler.search.snippets import Query
from crawler.store.database import Database

Entry = tuple[int, str, str]  # number, title, text


class Engine(Protocol):
    def create(self, db: Database) -> None: ...

    def add(self, db: Database, entries: Sequence[Entry]) -> None: ...

    def matches(self, query: Query) -> tuple[str, str]:
        """A SELECT of `number` and `score`, and its one parameter."""


class Fts5:
    """Keeps no copy of the text. Such a table cannot delete, so stale rows stay until the index is rebuilt."""

    def create(self, db: Database) -> None:
        db.execute("CREATE VIRTUAL TABLE search_words USING fts5(title, text, content = '', tokenize = 'ascii')")

    def add(self, db: Database, entries: Sequence[Entry]) -> None:
        db.execute_many("INSERT INTO search_words (rowid, title, text) VALUES (?, ?, ?)", entries)

    def matches(self, query: Query) -> tuple[str, str]:
        return (
            "SELECT rowid AS number, -bm25(search_words, 8, 1) AS score FROM search_words WHERE search_words MATCH ?",
            " ".join(f'"{word}"{"*" * query.prefix}' for word in query.words),
        )


class Tsvector:
    _MOST_BYTES = 900_000  # a tsvector holds a megabyte

    def create(self, db: Database) -> None:
        db.execute(
            """CREATE TABLE search_words (
                   number BIGINT PRIMARY KEY REFERENCES search_entries ON DELETE CASCADE, words TSVECTOR NOT NULL)"""
        )
        # Ranking reads every match, so words stay in their row and uncompressed wherever they fit.
        db.execute("ALTER TABLE search_words SET (toast_tuple_target = 8160)")
        db.execute("CREATE INDEX search_by_word ON search_words USING gin (words)")

    def add(self, db: Database, entries: Sequence[Entry]) -> None:
        db.execute_many(
            "INSERT INTO search_words VALUES (?, setweight(to_tsvector('simple', ?), 'A') || to_tsvector('simple', ?))",
            [(number, title, self._fitted(text)) for number, title, text in entries],
        )

    def matches(self, query: Query) -> tuple[str, str]:
        return (
            """SELECT number, ts_rank(words, query, 1) AS score
               FROM search_words, to_tsquery('simple', ?) query WHERE words @@ query""",
            " & ".join(f"'{word}'{':*' * query.prefix}" for word in query.words),
        )

    def _fitted(self, text: str) -> str:
        """A very long text gives up its repeated words, and then its last ones."""
        if len(text) < self._MOST_BYTES // 8:
            return text
        kept, size = [], 0
        for word in dict.fromkeys(text.split()):
            size += len(word.encode()) + 5
            if size > self._MOST_BYTES:
                break
            kept.append(word)
        return " ".join(kept)


ENGINES: dict[str, Engine] = {"sqlite": Fts5(), "postgresql": Tsvector()}
