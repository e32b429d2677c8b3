"""Documents as chunks, spreadsheet rows and Markdown files, for the next tool."""

from collections.abc import Iterator
from pathlib import Path

import orjson

from crawler.core.model import Kind, digest, public_id
from crawler.output.streams import csv_lines
from crawler.store.change_history import removed_records
from crawler.store.database import Database
from crawler.store.records import Record, document_records
from crawler.store.since import ALWAYS, Since
from crawler.text.chunks import split_document
from crawler.text.markup import PAGE_BREAK, escape_markdown

_DATES = ("published", "modified", "first_seen", "last_changed")
_COLUMNS = ("id", "kind", "url", "aliases", "title", "language", *_DATES, "last_checked", "pages", "file", "text")
_FRONT_MATTER = ("id", "kind", "url", "aliases", "title", "language", *_DATES)


def chunk_records(db: Database, since: Since | None, size: int) -> Iterator[Record]:
    """With `since`, each revised document begins with a delete of those of its chunks that it no longer has."""
    if since:
        for removed in removed_records(db, since):
            yield _deletion(removed, keep=[])
    for document in _documents(db, since):
        shared = {name: document[name] for name in ("kind", "url", "title", "language", *_DATES)}
        chunks = [
            {
                "op": "upsert",
                "id": f"{document['id']}-{chunk.key}",
                "document": document["id"],
                **shared,
                "headings": chunk.headings,
                "page": chunk.page,
                "text_hash": public_id(digest(chunk.text)),
                "text": chunk.text,
            }
            for chunk in split_document(document["kind"], document["text"], size)
        ]
        if since:
            yield _deletion(document, keep=[chunk["id"] for chunk in chunks])
        yield from chunks


def csv_export(db: Database, since: Since | None) -> Iterator[bytes]:
    return csv_lines(("op", *_COLUMNS), _operations(db, since)) if since else csv_lines(_COLUMNS, _documents(db, None))


def write_markdown(db: Database, since: Since | None, folder: Path) -> Iterator[tuple[str, Path]]:
    """Brings the folder up to date, and yields what it did to each file."""
    folder.mkdir(parents=True, exist_ok=True)
    for record in _operations(db, since or ALWAYS):
        path = folder / f"{record['id']}.md"  # nothing from a site is in the name, and a move keeps it
        if record["op"] == "delete":
            path.unlink(missing_ok=True)
        else:
            path.write_bytes(_markdown(record))
        yield record["op"], path


def _documents(db: Database, since: Since | None) -> Iterator[Record]:
    for kind in Kind:
        for record in document_records(db, kind, since or ALWAYS):
            yield record | {"kind": kind.value}


def _operations(db: Database, since: Since) -> Iterator[Record]:
    yield from (record | {"op": "delete"} for record in removed_records(db, since))
    yield from (record | {"op": "upsert"} for record in _documents(db, since))


def _deletion(document: Record, keep: list[str]) -> Record:
    return {"op": "delete", "document": document["id"], "url": document["url"], "keep": keep}


def _markdown(record: Record) -> bytes:
    # JSON values are YAML values, so no title can break out of the front matter.
    fields = b"".join(b"%b: %b\n" % (name.encode(), orjson.dumps(record[name])) for name in _FRONT_MATTER)
    text: str = record["text"]
    if record["kind"] == "pdf":
        text = "\n\n".join(
            f"## Page {n}\n\n{escape_markdown(page)}" for n, page in enumerate(text.split(PAGE_BREAK), 1)
        )
    return b"---\n%b---\n\n%b\n" % (fields, text.encode())
