from types import SimpleNamespace

import pytest

from crawler.aliases.dropping import is_same_service, may_be_put_off, stands_in
from crawler.core.model import Omission, Task

TWIN, DOCUMENT, SHAPE, LATELY, LONG_AGO = 2, 20, 200, 1000, 10


def twin(**fields):
    return SimpleNamespace(**{"id": TWIN, "document": DOCUMENT, "shape": SHAPE, "reason": None} | fields)


def task(**fields):
    return Task(1, "http://mirror.test/a", **fields)


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        pytest.param(task(), True, id="new"),
        pytest.param(task(target=TWIN), False, id="dropped before, and never asked"),
        pytest.param(task(target=TWIN, checked=LATELY), True, id="had its twin's ETag"),
        pytest.param(task(target=TWIN, checked=LONG_AGO), False, id="had it long ago"),
        pytest.param(task(target=3, checked=LATELY), False, id="led elsewhere"),
        pytest.param(task(content=5, document=DOCUMENT, shape=SHAPE, checked=LATELY), True, id="the same document"),
        pytest.param(task(content=5, document=DOCUMENT, shape=7, checked=LATELY), False, id="its twin is edited"),
        pytest.param(task(content=5, document=21, shape=SHAPE, checked=LATELY), False, id="showed another"),
        pytest.param(task(shape=SHAPE, checked=LATELY), True, id="showed the same listing"),
        pytest.param(task(checked=LATELY), False, id="was gone"),
    ],
)
def test_which_request_may_be_put_off(own, expected):
    assert may_be_put_off(own, twin(), asked_after=500) is expected


@pytest.mark.parametrize(
    ("other", "own", "keeps_pages", "expected"),
    [
        pytest.param(twin(), task(), True, True, id="a document"),
        pytest.param(twin(reason=Omission.LISTING), task(), True, True, id="a listing"),
        pytest.param(twin(shape=None), task(), True, False, id="an error or a redirect"),
        pytest.param(twin(reason=Omission.NOINDEX), task(), True, False, id="noindex on that name"),
        pytest.param(twin(reason=Omission.SUBDOMAIN), task(), True, False, id="left out for a name unlike ours"),
        pytest.param(twin(reason=Omission.SUBDOMAIN), task(), False, True, id="left out on both names"),
        pytest.param(twin(), task(content=5, document=21), True, False, id="known to differ"),
    ],
)
def test_which_answer_stands_in(other, own, keeps_pages, expected):
    assert stands_in(other, own, keeps_pages=keeps_pages) is expected


@pytest.mark.parametrize(("other", "expected"), [("http://b", True), ("https://b", True), ("http://a:8080", False)])
def test_another_port_is_another_service(other, expected):
    assert is_same_service("http://a", other) is expected
