"""The Python API. The commands that read documents are built on it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

from crawler.api.records import Change, Chunk, Deletion, Document, Hit, Removal, Version
from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.model import Kind
from crawler.output.chunk_records import chunk_records
from crawler.store import change_history, past
from crawler.store.change_history import parse_since, parse_until
from crawler.store.connect import POSTGRESQL_SCHEMES, open_store, stored_spiders
from crawler.store.database import Database
from crawler.store.records import Record, all_documents, language_code
from crawler.store.since import Moment
from crawler.text.chunks import DEFAULT_SIZE

if TYPE_CHECKING:
    from crawler.search.searcher import Searcher

__all__ = ["CannotRun", "Corpus", "WrongUsage"]

T = TypeVar("T")


class Corpus:
    """What one spider has crawled.

    Each call has a connection of its own, and sees the store as it was when the call was made. So threads may share a
    corpus, a crawl may run meanwhile, and there is nothing to close. A moment is a crawl's number, a date or a time.
    """

    def __init__(self, location: str | PathLike[str], spider: str | None = None) -> None:
        """`location` is a spider's folder, or a PostgreSQL URL. With `spider`, a folder is the `DATA_DIR`."""
        if isinstance(location, str) and "://" in location:
            if not location.startswith(POSTGRESQL_SCHEMES):
                raise WrongUsage("a corpus is a spider's folder, or a URL that starts with postgresql://")
            self._folder, self._store_url = Path(spider or _only_spider(location)), location
        else:
            self._folder, self._store_url = Path(location, spider or "").expanduser().absolute(), ""
        self._open().close()

    def last_crawl(self) -> int:
        """The latest that has ended, or 0. Note it before you read, and pass it as `since` the next time."""
        with closing(self._open()) as db:
            return change_history.last_ended_crawl(db)

    def documents(
        self, *, since: Moment | None = None, language: str | None = None, kind: str | None = None
    ) -> Iterator[Document]:
        """The live ones, by kind and URL. With `since`, those whose record is new or differs."""
        if kind is not None and kind not in list(Kind):
            raise WrongUsage(f"the kinds of document are {', '.join(Kind)}, not {kind!r}")
        code = language_code(language)
        return self._stream(Document.of, lambda db: all_documents(db, parse_since(db, since), code, kind))

    def removed(self, *, since: Moment, language: str | None = None) -> Iterator[Removal]:
        """What `documents` gave then, and may not give now."""
        code = language_code(language)
        return self._stream(Removal.of, lambda db: change_history.removed_records(db, parse_since(db, since), code))

    @overload
    def chunks(self, *, since: None = None, language: str | None = None, size: int = ...) -> Iterator[Chunk]: ...

    @overload
    def chunks(self, *, since: Moment, language: str | None = None, size: int = ...) -> Iterator[Chunk | Deletion]: ...

    def chunks(
        self, *, since: Moment | None = None, language: str | None = None, size: int = DEFAULT_SIZE
    ) -> Iterator[Chunk | Deletion]:
        """With `since`, each revised or removed document gives a deletion, and then the chunks that it has now."""
        code = language_code(language)
        _require_positive("size", size)

        def read(db: Database) -> Iterator[Record]:
            start = parse_since(db, since)
            removed = None if since is None else change_history.removed_records(db, start, code)
            return chunk_records(all_documents(db, start, code), removed, size)

        return self._stream(_chunk_or_deletion, read)

    def changes(
        self,
        since: Moment | None = None,
        until: Moment | None = None,
        *,
        url: str | None = None,
        minor: bool = False,
    ) -> Iterator[Change]:
        """Oldest first. With `minor`, the differences that were taken for noise instead."""

        def read(db: Database) -> Iterator[Record]:
            return change_history.history(db, parse_since(db, since), _at(db, url), parse_until(db, until), minor=minor)

        return self._stream(Change.of, read)

    def compare(self, first: Moment, second: Moment, *, url: str | None = None) -> Iterator[Change]:
        """What is new, changed or gone at the second moment, seen from the first. Either may be the earlier."""

        def read(db: Database) -> Iterator[Record]:
            one, other = (parse_until(db, moment, "--compare") for moment in (first, second))
            return past.compare(db, one, other, _at(db, url))

        return self._stream(Change.of, read)

    def version(self, url: str, at: Moment | None = None, *, whole: bool = False) -> Version:
        """A document's text, now or as it was. Any URL that it has or had will do.

        With `whole`, a page has the lines that were left out as its site's frame or as unlikely.
        """
        if whole and at is not None:
            raise WrongUsage("only the present text is kept whole, so --whole does not go with --at")
        with closing(self._open()) as db, db.snapshot():
            return Version.of(past.version_at(db, url, parse_until(db, at, "--at"), whole))

    def search(
        self,
        question: str,
        limit: int = 10,
        *,
        prefix: bool = False,
        progress: Callable[[int, int], object] | None = None,
    ) -> list[Hit]:
        """The best passages first. The first search builds the index, and tells `progress` how many of how many."""
        from crawler.search.query import Query

        _require_positive("limit", limit)
        if not (query := Query.parse(question, prefix=prefix)).words:
            return []
        with closing(self._open()) as db:
            return list(map(Hit.of, self._searcher.search(db, query, limit, progress)))

    @cached_property
    def _searcher(self) -> "Searcher":
        from crawler.search.searcher import Searcher

        return Searcher()

    def _open(self) -> Database:
        return open_store(self._folder, self._store_url)

    def _stream(self, make: Callable[[Record], T], read: Callable[[Database], Iterable[Record]]) -> Iterator[T]:
        def records() -> Iterator[Any]:
            with closing(self._open()) as db, db.snapshot():
                found = read(db)
                yield None
                yield from map(make, found)

        stream = records()
        next(stream)  # so that a wrong argument fails at the call
        return stream


def _only_spider(store_url: str) -> str:
    if not (names := stored_spiders(store_url)):
        raise CannotRun("no crawl is stored in this database")
    if len(names) > 1:
        raise WrongUsage(f"this database holds several spiders: pass spider= one of {', '.join(names)}")
    return names[0]


def _at(db: Database, url: str | None) -> list[int] | None:
    return None if url is None else change_history.documents_at(db, url)


def _chunk_or_deletion(record: Record) -> Chunk | Deletion:
    return Chunk.of(record) if record["op"] == "upsert" else Deletion.of(record)


def _require_positive(name: str, number: int) -> None:
    if not isinstance(number, int) or number < 1:
        raise WrongUsage(f"{name} must be a whole number from 1 on, not {number!r}")
