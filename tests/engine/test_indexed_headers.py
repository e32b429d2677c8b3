import pickle
from copy import deepcopy

import pytest
from scrapy.http import Headers

from crawler.engine.indexed_headers import IndexedHeaders

FIELDS = {b"Content-Type": [b"text/html"], b"DNT": [b"1"], b"Set-Cookie": [b"a=1", b"b=2"]}
USES = [
    lambda headers: headers["content-type"],
    lambda headers: headers.get(b"dnt"),
    lambda headers: headers.get("Etag", "none"),
    lambda headers: headers.getlist("set-cookie"),
    lambda headers: headers.getlist("Etag"),
    lambda headers: headers.getlist("Etag", "none"),
    lambda headers: "SET-COOKIE" in headers,
    lambda headers: headers.pop("dnt"),
    lambda headers: headers.setdefault("Dnt", "0"),
    lambda headers: headers.__setitem__("X-API-key", 7),
    lambda headers: headers.__setitem__("dnt", None),
    lambda headers: headers.appendlist("set-cookie", "c=3"),
    lambda headers: headers.update({"content-TYPE": "text/plain", "x-a": "1", "X-A": "2"}),
    lambda headers: headers.copy()["dnt"],
    lambda headers: deepcopy(headers).getlist("set-cookie"),
    lambda headers: pickle.loads(pickle.dumps(headers)).getlist("set-cookie"),
]


@pytest.mark.parametrize("use", USES)
def test_they_behave_as_scrapys(use):
    ours, theirs = IndexedHeaders.of(deepcopy(FIELDS)), Headers(FIELDS)
    assert use(ours) == use(theirs)
    assert list(ours.items()) == list(theirs.items())
