"""Old texts, each packed against the one that followed it, so that it costs about what changed.

Whatever is in `contents` is plain. A text that comes back is simply inserted there again, and wins over its packed
self. A base is plain at the moment when it is chosen, so a chain of bases cannot loop.
"""

import sys
from collections.abc import Collection
from typing import NamedTuple

from crawler.store.database import Database, chunks

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

IN_USE = "SELECT content FROM urls UNION ALL SELECT content FROM documents UNION ALL SELECT reading FROM documents"
_SHORTEST_BASE = 8  # bytes; Zstandard takes no shorter dictionary
_LEVEL = 9  # lower levels index only the end of a long base


class Text(NamedTuple):
    title: str
    text: str


def load_text(db: Database, content: int | None) -> Text | None:
    """Of any version, current or old. None if it was erased."""
    chain: list[tuple[str, bytes]] = []
    found = None
    while content is not None and not (found := _plain(db, content)):
        if not (rows := db.rows("SELECT base, title, packed FROM versions WHERE id = ?", content)):
            return None
        content = rows[0][0]
        chain.append(rows[0][1:])
    if not chain:
        return found
    text = found.text.encode() if found else b""
    for _, packed in reversed(chain):
        text = zstd.decompress(packed, zstd_dict=_dictionary(text))
    return Text(chain[0][0], text.decode())


def pack_old_versions(db: Database, crawl: int) -> None:
    """Those that earlier crawls replaced. The changes of this one may still be rewritten, and lose their contents."""
    replaced = db.rows(
        """SELECT old_content, new_content, (SELECT content FROM documents WHERE id = ch.document) FROM changes ch
           WHERE old_content IS NOT NULL AND crawl + 0 < ? AND old_content <> coalesce(new_content, 0)
           AND EXISTS (SELECT 1 FROM contents c WHERE c.id = ch.old_content) ORDER BY crawl + 0""",
        crawl,
    )
    successors: dict[int, tuple[int | None, int]] = {}
    for old, new, current in replaced:  # by their last replacement, so that most successors are still plain
        successors.pop(old, None)
        successors[old] = new, current
    used = in_use(db, successors)
    for old, (new, current) in successors.items():
        if old not in used and (text := _plain(db, old)):
            _pack(db, old, text, new if _plain(db, new) else current)
            db.execute("DELETE FROM contents WHERE id = ?", old)


def in_use(db: Database, contents: Collection[int]) -> set[int]:
    """Those that a URL or a document has."""
    query = f"SELECT content FROM ({IN_USE}) used WHERE content {{in}}"
    return set(db.column(query, list(contents))) if contents else set()


def erase_texts(db: Database, contents: Collection[int]) -> None:
    """Versions that were packed against one of them stay readable."""
    doomed = set(contents)
    for id in db.column("SELECT id FROM versions WHERE base {in}", list(doomed)):
        if id not in doomed and (text := load_text(db, id)):
            _pack(db, id, text, None)
    for ids in chunks(doomed):
        db.execute("DELETE FROM contents WHERE id {in}", ids)
        db.execute("DELETE FROM versions WHERE id {in}", ids)


def _plain(db: Database, content: int | None) -> Text | None:
    rows = db.rows("SELECT title, text FROM contents WHERE id = ?", content)
    return Text(*rows[0]) if rows else None


def _pack(db: Database, id: int, text: Text, base: int | None) -> None:
    successor = _plain(db, base)
    packed = zstd.compress(text.text.encode(), _LEVEL, zstd_dict=_dictionary(successor and successor.text.encode()))
    db.execute(
        """INSERT INTO versions VALUES (?, ?, ?, ?)
           ON CONFLICT (id) DO UPDATE SET base = excluded.base, packed = excluded.packed""",
        *(id, base if successor else None, text.title, packed),
    )


def _dictionary(text: bytes | None) -> tuple[zstd.ZstdDict, int] | None:
    return zstd.ZstdDict(text, is_raw=True).as_prefix if text and len(text) >= _SHORTEST_BASE else None
