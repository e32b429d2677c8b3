import gzip
import random
import zlib

import brotli
import pytest

from crawler.net.compression import Damaged, pack_source, unpack

TEXT = random.Random(1).randbytes(50_000).hex().encode()
PACKED = [
    pytest.param(b"gzip", gzip.compress(TEXT), id="gzip"),
    pytest.param(b"gzip", gzip.compress(TEXT[:9]) + gzip.compress(TEXT[9:]) + b"<!-- 0.2 s -->", id="gzip in parts"),
    pytest.param(b"deflate", zlib.compress(TEXT), id="deflate"),
    pytest.param(b"deflate", zlib.compress(TEXT)[2:-4], id="bare deflate"),
    pytest.param(b"br", brotli.compress(TEXT), id="brotli"),
    pytest.param(b"zstd", pack_source(TEXT), id="zstd"),
]


@pytest.mark.parametrize(("encoding", "body"), PACKED)
def test_a_stream_is_whole_only_with_its_end(encoding, body):
    assert unpack(body, encoding) == (TEXT, True)
    assert not unpack(body[: len(body) // 2], encoding).whole


@pytest.mark.parametrize(("encoding", "body"), PACKED)
def test_unpacking_stops_soon_after_the_limit(encoding, body):
    assert 1000 < len(unpack(body, encoding, 1000).data) < len(TEXT) / 2


def test_what_is_not_compressed_is_damaged():
    with pytest.raises(Damaged):
        unpack(b"<html>", b"gzip")


def test_zstd_is_all_its_frames():
    skippable = b"\x50\x2a\x4d\x18\x02\0\0\0hi"
    body = pack_source(b"first, ") + skippable + pack_source(b"second")
    assert unpack(body, b"zstd") == (b"first, second", True)
    assert not unpack(body[:-2], b"zstd").whole
