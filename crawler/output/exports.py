"""Documents as spreadsheet rows, running text and Markdown files, for the next tool.

In an update, each record has an `op`: upsert or delete.
"""

from collections.abc import Container, Iterable, Iterator
from pathlib import Path

import orjson

from crawler.core.model import Kind
from crawler.output.streams import csv_lines
from crawler.output.terminal import CONTROLS
from crawler.store.records import Record
from crawler.text.markup import PAGE_BREAK, escape_markdown

_DATES = ("published", "modified", "first_seen", "last_changed")
_FRONT_MATTER = ("id", "kind", "url", "aliases", "title", "language", *_DATES)
_COLUMNS = (*_FRONT_MATTER, "last_checked", "pages", "file", "text")


def csv_export(records: Iterable[Record], *, is_update: bool) -> Iterator[bytes]:
    return csv_lines(("op", *_COLUMNS) if is_update else _COLUMNS, records)


def running_text(documents: Iterable[Record]) -> Iterator[bytes]:
    """An empty line stands between documents, and nowhere else."""
    for document in documents:
        if lines := "\n".join(filter(str.strip, document["text"].splitlines())):
            yield f"{CONTROLS.sub('', lines)}\n\n".encode()


def write_markdown(records: Iterable[Record], folder: Path, plain: Container[str]) -> Iterator[tuple[str, Path]]:
    """Brings the folder up to date, and yields what it did to each file. `plain` are ids whose text is not Markdown."""
    folder.mkdir(parents=True, exist_ok=True)
    for record in records:
        path = markdown_path(folder, record["id"])
        if record["op"] == "delete":
            path.unlink(missing_ok=True)
        else:
            path.write_bytes(_markdown(record, is_plain=record["id"] in plain))
        yield record["op"], path


def markdown_path(folder: Path, id: str) -> Path:
    """Nothing from a site is in the name, and a move keeps it."""
    return folder / f"{id}.md"


def _markdown(record: Record, *, is_plain: bool) -> bytes:
    # JSON values are YAML values, so no title can break out of the front matter.
    fields = b"".join(b"%b: %b\n" % (name.encode(), orjson.dumps(record[name])) for name in _FRONT_MATTER)
    text: str = record["text"]
    if record["kind"] == Kind.PDF:
        pages = map(escape_markdown if is_plain else str, text.split(PAGE_BREAK))
        text = "\n\n".join(f"## Page {number}\n\n{page}" for number, page in enumerate(pages, 1))
    return b"---\n%b---\n\n%b\n" % (fields, text.encode())
