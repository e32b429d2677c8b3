"""Writes the output files and the saved documents from the store."""

import os
import re
import secrets
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson

from crawler.core.errors import CannotRun
from crawler.core.model import Kind
from crawler.store import records
from crawler.store.answers import load_source
from crawler.store.database import Database
from crawler.store.records import Record

_SAVED_FILE = re.compile(r"[0-9a-f]{64}\.\w+")
_FILE_FOLDERS = [kind.feed for kind in Kind if kind != Kind.PAGE]
_ABANDONED_SECONDS = 3600


def write_feeds(db: Database, folder: Path) -> None:
    """No file is replaced until all are written, so a full disk leaves the earlier ones whole."""
    drafts: dict[Path, Path] = {}

    def draft(name: str, parts: Iterable[bytes]) -> None:
        # Workers may share the folder, so each has its own drafts.
        path = folder / f".draft-{secrets.token_hex(8)}"
        drafts[path] = folder / name
        with path.open("wb", buffering=2**18) as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())

    try:
        for name in _FILE_FOLDERS:
            (folder / name).mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(folder)
        files = records.saved_files(db)
        for name, content in files.items():
            if not (folder / name).exists():
                draft(name, [load_source(db, content)[0] or b""])
        for kind in Kind:
            draft(f"{kind.feed}.jsonl", _lines(records.document_records(db, kind)))
        draft("urls.json", _url_lists(db))
        draft("changes.jsonl", _lines(records.unreported_changes(db)))
        draft("failed.jsonl", _lines(records.failure_records(db)))
        for path, final in drafts.items():
            path.replace(final)
        for name in _FILE_FOLDERS:
            for path in (folder / name).iterdir():
                if _SAVED_FILE.fullmatch(path.name) and f"{name}/{path.name}" not in files:
                    path.unlink(missing_ok=True)
    except OSError as error:
        raise CannotRun(f"cannot write the output files in {folder}: {error.strerror}") from error
    finally:
        for path in drafts:
            path.unlink(missing_ok=True)


def json_line(record: Record) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def _lines(records: Iterable[Record]) -> Iterator[bytes]:
    return map(json_line, records)


def _url_lists(db: Database) -> Iterator[bytes]:
    for place, kind in enumerate(Kind):
        yield b'%b"%b": [' % (b"\n], " if place else b"{", kind.feed.encode())
        for number, url in enumerate(records.document_urls(db, kind)):
            yield (b",\n " if number else b"\n ") + orjson.dumps(url)
    yield b"\n]}\n"


def _remove_abandoned_drafts(folder: Path) -> None:
    for path in folder.glob(".draft-*"):
        try:
            if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                path.unlink()
        except FileNotFoundError:  # another worker has just finished it
            continue
