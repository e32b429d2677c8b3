"""Streams lines, JSON and CSV to standard output or a file, in UTF-8 whatever the locale."""

import csv
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import orjson

from crawler.output.terminal import CONTROLS
from crawler.store.records import Record
from crawler.text.markup import PAGE_BREAK

# C1 controls and the marks that reorder text: JSON allows them raw, and a terminal obeys them.
_RAW_CONTROLS = re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2(?:\x80[\xaa-\xae]|\x81[\xa6-\xa9])")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")


def write(parts: Iterable[bytes], path: Path | None = None) -> None:
    with writing(path) as file:
        file.writelines(parts)


@contextmanager
def writing(path: Path | None) -> Iterator[BinaryIO]:
    """An earlier file stays whole until the new one is, for whoever is watching it."""
    if path is None or path.is_symlink() or (path.exists() and not path.is_file()):
        with path.open("wb") if path else open(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
        return
    draft = path.with_name(f".rampilo-{os.getpid()}")
    try:
        with draft.open("wb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def text_lines(lines: Iterable[str]) -> Iterator[bytes]:
    return (f"{line}\n".encode(errors="replace") for line in lines)


def json_line(record: Record) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def json_lines(records: Iterable[Record]) -> Iterator[bytes]:
    return (_escape_controls(json_line(record)) for record in records)


def json_document(value: object) -> Iterator[bytes]:
    yield _escape_controls(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def csv_lines(columns: Sequence[str], records: Iterable[Record]) -> Iterator[bytes]:
    writer = csv.writer(_Echo())
    yield writer.writerow(columns)
    for record in records:
        yield writer.writerow([csv_cell(record.get(column)) for column in columns])


def _escape_controls(json: bytes) -> bytes:
    for first_byte, controls in zip(b"\xc2\xe2", _RAW_CONTROLS, strict=True):
        if first_byte in json:
            json = controls.sub(lambda control: b"\\u%04x" % ord(control[0].decode()), json)
    return json


def csv_cell(value: object) -> object:
    if isinstance(value, list):
        value = " ".join(value)
    if not isinstance(value, str):
        return value
    text = CONTROLS.sub("", value.replace(PAGE_BREAK, "\n\n"))
    return f"'{text}" if _FORMULA.match(text) else text  # a spreadsheet would run it


class _Echo:
    """Makes `writerow` return its line."""

    def write(self, line: str) -> bytes:
        return line.encode()
