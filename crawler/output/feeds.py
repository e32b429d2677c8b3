"""Writes the output files and the saved documents from the store."""

import fcntl
import logging
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson

from crawler.core.errors import CannotRun
from crawler.core.model import Kind
from crawler.output.document_feed import DocumentFeed
from crawler.output.streams import json_line
from crawler.store import feed_state, records
from crawler.store.database import Database, chunks

logger = logging.getLogger(__name__)

_STATE = ".feeds"  # the folder of the lock and the indexes
_MARK = f"{_STATE}/crawl"  # of the crawl that wrote last
_SAVED_FILE = re.compile(r"[0-9a-f]{64}\.\w+")
_FILE_KINDS = [kind for kind in Kind if kind != Kind.PAGE]


def write_feeds(db: Database, folder: Path, language: str | None = None) -> bool:
    """No file is replaced until all are written, so a full disk leaves the earlier ones whole.

    Workers that share the folder take turns, and all but the first find the documents written already.
    False if the documents of another store were left in place.
    """
    try:
        (folder / _STATE).mkdir(parents=True, exist_ok=True)
        with (folder / _STATE / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            return _Delivery(db, folder, language).run()
    except OSError as error:
        raise CannotRun(f"cannot write the output files in {folder}: {error.strerror}") from error


def written_records(folder: Path) -> Iterator[records.Record]:
    """The documents as the output files have them."""
    for path in filter(Path.is_file, (folder / f"{kind.feed}.jsonl" for kind in Kind)):
        with path.open("rb") as file:
            yield from map(orjson.loads, file)


def may_replace(crawls: list[tuple[str, bool]], written_by: str | None) -> bool:
    """Files that a lost store left are the only copy, until a crawl of this store has done its job.

    `crawls` are the store's, each with its mark and its success. Files of format 1 have no mark.
    """
    if written_by is None:
        return any(succeeded for _, succeeded in crawls)
    return any(mark == written_by for mark, _ in crawls) or any(succeeded for _, succeeded in crawls[-1:])


class _Delivery:
    def __init__(self, db: Database, folder: Path, language: str | None) -> None:
        self._db, self._folder, self._state, self._language = db, folder, folder / _STATE, language
        self._drafts: dict[Path, Path] = {}
        self._feeds: list[DocumentFeed] = []
        self._unwanted: list[Path] = []

    def run(self) -> bool:
        db, mark = self._db, self._folder / _MARK
        self._remove_drafts()
        try:
            with db.snapshot():
                crawls = feed_state.crawl_marks(db)
                written_by = mark.read_text() if mark.exists() else None
                whole = not self._holds_documents() or may_replace(crawls, written_by)
                self._draft("failed.jsonl", map(json_line, records.failure_records(db)))
                if whole:
                    self._draft_all(is_ours=written_by in dict(crawls), mark=crawls[-1][0] if crawls else None)
                else:
                    self._draft("changes.jsonl", ())
            for draft, final in self._drafts.items():
                draft.replace(final)
        finally:
            self._remove_drafts()
        for feed in self._feeds:
            feed.save_index()
        for path in self._unwanted:
            path.unlink(missing_ok=True)
        if not whole:
            logger.warning("The documents in %s come from another store, and stay until a crawl succeeds", self._folder)
        return whole

    def _draft_all(self, *, is_ours: bool, mark: str | None) -> None:
        self._unwanted = [path for kind in _FILE_KINDS for path in self._draft_files(kind)]
        self._feeds = self._draft_documents(is_ours=is_ours)
        self._draft("changes.jsonl", map(json_line, records.unreported_changes(self._db, self._language)))
        if mark:
            self._draft(_MARK, [mark.encode()])
        for feed in self._feeds:
            if feed.can_stay:
                feed.update_times(feed.path)

    def _holds_documents(self) -> bool:
        paths = (self._folder / f"{kind.feed}.jsonl" for kind in Kind)
        saved = (path for kind in _FILE_KINDS for path in (self._folder / kind.feed).glob("*"))
        has_records = any(path.is_file() and path.stat().st_size for path in paths)
        return has_records or any(_SAVED_FILE.fullmatch(path.name) for path in saved)

    def _draft_documents(self, *, is_ours: bool) -> list[DocumentFeed]:
        if not is_ours or self._language:
            for kind in Kind:
                (self._state / kind.feed).unlink(missing_ok=True)
        if self._language:
            self._draft("urls.json", self._url_lists())
            for kind in Kind:
                documents = records.document_records(self._db, kind, language=self._language)
                self._draft(f"{kind.feed}.jsonl", map(json_line, documents))
            return []
        feeds = [DocumentFeed(self._db, kind, self._folder, self._state) for kind in Kind]
        if not all(feed.can_stay for feed in feeds) or not (self._folder / "urls.json").is_file():
            self._draft("urls.json", self._url_lists())
        for feed in feeds:
            if not feed.can_stay:
                feed.update_times(self._draft(feed.path.name, feed.parts()))
        return feeds

    def _draft_files(self, kind: Kind) -> list[Path]:
        """Returns the saved files that no document has any more."""
        folder = self._folder / kind.feed
        folder.mkdir(exist_ok=True)
        wanted = feed_state.saved_files(self._db, kind, self._language)
        present = {name: name.partition(".")[0] for name in os.listdir(folder) if _SAVED_FILE.fullmatch(name)}  # noqa: PTH208
        for file_hash in wanted.keys() - present.values():
            format, source = feed_state.load_file(self._db, wanted[file_hash])
            self._draft(records.saved_path(kind, file_hash, format), [source])
        return [folder / name for name, file_hash in present.items() if file_hash not in wanted]

    def _draft(self, name: str, parts: Iterable[bytes]) -> Path:
        path = self._folder / f".draft-{len(self._drafts)}"
        self._drafts[path] = self._folder / name
        with path.open("wb", buffering=2**18) as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        return path

    def _remove_drafts(self) -> None:
        for path in self._folder.glob(".draft-*"):
            path.unlink()

    def _url_lists(self) -> Iterator[bytes]:
        for place, kind in enumerate(Kind):
            yield b'%b"%b": [' % (b"\n], " if place else b"{", kind.feed.encode())
            for number, urls in enumerate(chunks(records.document_urls(self._db, kind, self._language))):
                yield (b",\n " if number else b"\n ") + b",\n ".join(map(orjson.dumps, urls))
        yield b"\n]}\n"
