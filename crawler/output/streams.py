"""Streams lines, JSON and CSV to standard output or a file, in UTF-8 whatever the locale."""

import csv
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import orjson

from crawler.output.feeds import json_line
from crawler.output.terminal import CONTROLS
from crawler.store.records import Record
from crawler.text.markup import PAGE_BREAK

_C1_CONTROL = re.compile(rb"\xc2([\x80-\x9f])")  # JSON allows them raw, and a terminal obeys them
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")


def write(parts: Iterable[bytes], path: Path | None = None) -> None:
    with path.open("wb") if path else open(sys.stdout.fileno(), "wb", closefd=False) as file:
        file.writelines(parts)


def text_lines(lines: Iterable[str]) -> Iterator[bytes]:
    return (f"{line}\n".encode(errors="replace") for line in lines)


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
    return _C1_CONTROL.sub(lambda control: b"\\u%04x" % control[1][0], json) if b"\xc2" in json else json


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
