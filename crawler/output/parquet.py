"""Documents as a Parquet file. Its schema is fixed, so that no reader has to guess it from the first rows."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from crawler.store.records import Record

_TIME = pa.timestamp("ms", "UTC")  # Parquet has no seconds
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(("id", "kind", "url"), pa.string()),
        **dict.fromkeys(("aliases", "presumed_aliases"), pa.list_(pa.string())),
        **dict.fromkeys(("title", "language", "text", "content_hash"), pa.string()),
        **dict.fromkeys(("published", "modified", "first_seen", "last_changed", "last_checked"), _TIME),
        "pages": pa.int32(),
        "text_layer": pa.bool_(),
        "file": pa.string(),
        "found_on": pa.list_(pa.struct({"url": pa.string(), "text": pa.string()})),
    }
)
_GROUP_CHARACTERS = 8_000_000
_ROW_CHARACTERS = 1000  # about what a record takes beside its text


def write_parquet(records: Iterable[Record], file: BinaryIO, *, is_update: bool) -> None:
    schema = _SCHEMA.insert(0, pa.field("op", pa.string())) if is_update else _SCHEMA
    as_given = pa.schema([field.with_type(pa.string()) if field.type == _TIME else field for field in schema])
    with ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _row_groups(records):
            writer.write_table(pa.Table.from_pylist(group, as_given).cast(schema))


def _row_groups(records: Iterable[Record]) -> Iterator[list[Record]]:
    group, size = [], 0
    for record in records:
        group.append(record)
        if (size := size + len(record.get("text", "")) + _ROW_CHARACTERS) >= _GROUP_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group
