"""Keeps one file of document records up to date, at a cost that follows what changed.

An index beside the file says where each line is and what it was made from. Lines that still hold are copied as they
are. If all do, the file stays, and only the times of `last_checked`, which have a fixed width, are overwritten.
"""

import os
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import orjson

from crawler.core.model import Kind
from crawler.output.streams import json_line
from crawler.store import feed_state, records
from crawler.store.change_history import last_ended_crawl
from crawler.store.database import Database, chunks

_LAYOUT = [1, *records.PAGE_FIELDS, *records.FILE_FIELDS]  # raise the number when a field is written differently
_LAST_CHECKED = b'"last_checked":"'  # within a string its quotes would be escaped
_BLOCK = 2**20


@dataclass(slots=True)
class _Index:
    checksum: str | None = None
    crawl: int = 0  # the times of this one, and of those before, are in the file
    ids: "array[int]" = field(default_factory=lambda: array("q"))
    stamps: "array[int]" = field(default_factory=lambda: array("q"))
    offsets: "array[int]" = field(default_factory=lambda: array("q", [0]))  # and the end of the last line


class DocumentFeed:
    def __init__(self, db: Database, kind: Kind, folder: Path, index_folder: Path) -> None:
        self.path = folder / f"{kind.feed}.jsonl"
        self._db, self._kind, self._index_path = db, kind, index_folder / kind.feed
        old = self._load_index()
        self._old, self._new = old or _Index(), _Index(feed_state.checksum(db, kind), last_ended_crawl(db))
        if old and old.checksum and old.checksum == self._new.checksum:
            self._new.ids, self._new.stamps = old.ids, old.stamps
        else:
            for id, stamp in feed_state.stamps(db, kind):
                self._new.ids.append(id)
                self._new.stamps.append(stamp)
        # A second link to the file is somebody's backup.
        self.can_stay = old is not None and old.stamps == self._new.stamps and self.path.stat().st_nlink == 1
        if self.can_stay:
            self._new.offsets = self._old.offsets

    def parts(self) -> Iterator[bytes]:
        """The new file, for which `update_times` is still due."""
        old, new = self._old, self._new
        if not old.ids:
            yield from self._lines(records.document_records(self._db, self._kind))
            return
        places = {stamp: place for place, stamp in enumerate(old.stamps)}

        def shift(place: int) -> int | None:
            return places[stamp] - place if (stamp := new.stamps[place]) in places else None

        with self.path.open("rb") as file:
            for distance, group in groupby(range(len(new.ids)), shift):
                run = list(group)
                if distance is None:
                    for ids in chunks(new.ids[place] for place in run):
                        yield from self._lines(records.records_by_id(self._db, self._kind, ids))
                    continue
                start, *ends = old.offsets[run[0] + distance : run[-1] + distance + 2]
                moved = new.offsets[-1] - start
                new.offsets.extend([end + moved for end in ends])
                for offset in range(start, ends[-1], _BLOCK):
                    yield os.pread(file.fileno(), min(_BLOCK, ends[-1] - offset), offset)

    def update_times(self, path: Path) -> None:
        """In the file itself, or in the draft that was made of `parts`."""
        if not self._old.ids:
            return
        places, offsets = {id: place for place, id in enumerate(self._new.ids)}, self._new.offsets
        with path.open("r+b", buffering=0) as file:
            for id, checked in feed_state.checked_after(self._db, self._kind, self._old.crawl):
                start, end = offsets[places[id]], offsets[places[id] + 1]
                line, time = os.pread(file.fileno(), end - start, start), (records.iso_time(checked) or "").encode()
                before, found, after = line.rpartition(_LAST_CHECKED)
                if found and not after.startswith(time):
                    os.pwrite(file.fileno(), time, start + len(before) + len(found))
            os.fsync(file.fileno())

    def save_index(self) -> None:
        """Once the file is in its place. An index that is lost or cut short only costs a full rewrite."""
        new = self._new
        header = orjson.dumps([self._identity(), len(new.ids), new.checksum, new.crawl])
        self._index_path.write_bytes(b"%b\n%b" % (header, (new.ids + new.stamps + new.offsets).tobytes()))

    def _lines(self, documents: Iterator[records.Record]) -> Iterator[bytes]:
        offsets = self._new.offsets
        for line in map(json_line, documents):
            offsets.append(offsets[-1] + len(line))
            yield line

    def _load_index(self) -> _Index | None:
        """None if it does not describe the file as that is now."""
        try:
            header, _, body = self._index_path.read_bytes().partition(b"\n")
            identity, count, checksum, crawl = orjson.loads(header)
            numbers = array("q", body)
            if identity != self._identity() or len(numbers) != 3 * count + 1:
                return None
        except (FileNotFoundError, ValueError):
            return None
        return _Index(checksum, crawl, numbers[:count], numbers[count : 2 * count], numbers[2 * count :])

    def _identity(self) -> list[object]:
        status = self.path.stat()
        return [*_LAYOUT, status.st_size, status.st_mtime_ns]
