"""Compressed bodies, unpacked within a limit, and with a word on whether they were whole."""

import re
import sys
import zlib
from io import BytesIO
from typing import NamedTuple

import brotli

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ENCODINGS = (b"gzip", b"deflate", b"br", b"zstd")
GZIP_MAGIC = b"\x1f\x8b"
_BINARY = re.compile(rb"[\0-\x08\x0e-\x1a\x1c-\x1f]")
_NO_LIMIT = 2**40
_MOST_MEMBERS = 1000
_fast = zstd.ZstdCompressor(level=-5)


class Damaged(Exception):
    pass


class Unpacked(NamedTuple):
    data: bytes  # a little longer than the limit if there was more
    whole: bool


def unpack(body: bytes, encoding: bytes, limit: int = 0) -> Unpacked:
    """`encoding` is one of ENCODINGS. Raises Damaged."""
    room = (limit or _NO_LIMIT) + 1
    try:
        if encoding == b"gzip":
            return _gunzip(body, room)
        if encoding == b"br":
            stream = brotli.Decompressor()
            return Unpacked(stream.process(body, output_buffer_limit=room), stream.is_finished())
        if encoding == b"zstd":
            return _unzstd(body, room)
        has_header = body[:1] and body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0  # many servers omit it
        inflater = zlib.decompressobj(15 if has_header else -15)
        return Unpacked(inflater.decompress(body, room), inflater.eof)
    except (zlib.error, brotli.error, zstd.ZstdError) as error:
        raise Damaged(str(error)) from error


def is_plain_text(body: bytes) -> bool:
    """All of it, since a script's warning may stand in front of a packed page."""
    return not _BINARY.search(body)


def pack_source(body: bytes) -> bytes:
    return _fast.compress(body, zstd.ZstdCompressor.FLUSH_FRAME)


def unpack_source(source: bytes) -> bytes:
    return zstd.decompress(source)


def _unzstd(body: bytes, room: int) -> Unpacked:
    """The content is that of all frames, one after another."""
    parts = []
    with zstd.ZstdFile(BytesIO(body)) as frames:
        try:
            while room and (part := frames.read1(min(room, 2**18))):
                parts.append(part)
                room -= len(part)
        except EOFError:
            return Unpacked(b"".join(parts), False)
    return Unpacked(b"".join(parts), bool(room))


def _gunzip(body: bytes, room: int) -> Unpacked:
    """A file may have several members, and scripts print things after the last."""
    parts = []
    for _ in range(_MOST_MEMBERS):
        member = zlib.decompressobj(31)
        parts.append(member.decompress(body, room))
        room, body = room - len(parts[-1]), member.unused_data
        if not room or not body.startswith(GZIP_MAGIC):
            return Unpacked(b"".join(parts), member.eof)
    return Unpacked(b"".join(parts), False)
