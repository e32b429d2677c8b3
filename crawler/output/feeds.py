"""Writes the five output files and the saved PDFs from the store."""

import os
import re
import secrets
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson

from crawler.core.errors import CannotRun
from crawler.store.database import Database
from crawler.store.records import PDF_FOLDER, Record, change_records, document_records, failure_records, pdf_path

_SAVED_PDF = re.compile(r"[0-9a-f]{64}\.pdf")
_FIRST_REPORTED = "SELECT coalesce(reports_from, id) FROM crawls ORDER BY id DESC LIMIT 1"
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
        (folder / PDF_FOLDER).mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(folder)
        files = {
            pdf_path(file_hash): content
            for file_hash, content in db.rows(
                """SELECT c.file_hash, c.id FROM documents d JOIN contents c ON c.id = d.content
                   WHERE d.live = 1 AND d.kind = 'pdf'"""
            )
        }
        for name, content in files.items():
            if not (folder / name).exists():
                draft(name, [db.value("SELECT source FROM contents WHERE id = ?", content)])
        for kind in ("html", "pdf"):
            draft(f"{kind}.jsonl", _lines(document_records(db, kind)))
        draft("urls.json", _url_lists(db))
        draft("changes.jsonl", _lines(change_records(db, f"ch.crawl >= ({_FIRST_REPORTED})")))
        draft("failed.jsonl", _lines(failure_records(db)))
        for path, final in drafts.items():
            path.replace(final)
        for path in (folder / PDF_FOLDER).iterdir():
            if _SAVED_PDF.fullmatch(path.name) and pdf_path(path.stem) not in files:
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
    for kind, opening in (("html", b'{"html": ['), ("pdf", b'\n], "pdf": [')):
        yield opening
        urls = db.stream("SELECT url FROM documents WHERE live = 1 AND kind = ? ORDER BY url, id", kind)
        for number, (url,) in enumerate(urls):
            yield (b",\n " if number else b"\n ") + orjson.dumps(url)
    yield b"\n]}\n"


def _remove_abandoned_drafts(folder: Path) -> None:
    for path in folder.glob(".draft-*"):
        try:
            if path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                path.unlink()
        except FileNotFoundError:  # another worker has just finished it
            continue
