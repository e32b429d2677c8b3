"""The same command goes on after any interruption."""

import signal
import threading
from collections import Counter

import pytest

from crawler.demo.replies import pdf
from tests.e2e.harness import PATIENCE, article, fill


@pytest.fixture
def barrier(web):
    """Requests beyond `barrier.after` get no answer until `barrier.set()`."""
    event = threading.Event()
    event.after = float("inf")

    def hold(visit):
        if len(web.log) > event.after:
            event.wait(PATIENCE)

    web.gate = hold
    yield event
    event.set()


def grow(site):
    """Each post is the only way to a PDF or to another page."""
    for number, path in enumerate(fill(site, 60)):
        leaf = f"/leaf-{number}" + (".pdf" if number % 10 == 0 else "")
        site[path] = article(f"Post {number}", leaf)
        site[leaf] = pdf(f"File {number}") if number % 10 == 0 else article(f"Leaf {number}")
    return set(site)


def repeats(web):
    return sum(count - 1 for count in Counter(visit.path for visit in web.log).values())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_loses_nothing_and_repeats_little(crawl, site, web, barrier, number):
    paths, barrier.after, web.latency = grow(site), 80, 0.03
    running = crawl.start()
    running.wait_for(lambda: len(web.log) > 80)
    stopped = running.stop(number)
    if number != signal.SIGKILL:
        assert "Traceback" not in stopped.err
        assert "same command" in stopped.last_line
        assert len(stopped.files) == 5
    web.gate, web.latency = None, 0
    resumed = crawl()
    assert resumed.changes == dict.fromkeys(paths, "new")
    assert resumed.failed == {}
    assert repeats(web) <= (45 if number == signal.SIGKILL else 10)


def test_close_limits_cut_a_crawl_into_parts(crawl, site, web):
    paths = grow(site)
    first = crawl(CLOSESPIDER_PAGECOUNT=40)
    assert 25 <= len(first.pages) <= 50
    assert "same command" in first.last_line
    second = crawl(CLOSESPIDER_ITEMCOUNT=30)
    assert set(first.pages) < set(second.pages)
    assert "same command" in second.last_line
    assert crawl().changes == dict.fromkeys(paths, "new")
    assert repeats(web) <= 10


def test_an_interrupted_revisit_keeps_every_document_and_every_change(crawl, site, web):
    paths = fill(site, 40)
    crawl()
    edited = paths[::8]
    site.update({path: article(f"Post {path[6:]}", extra=f"<p>Edited in {path}.</p>") for path in edited})
    del site["/post-1"]
    partly = crawl(CLOSESPIDER_PAGECOUNT=20)
    assert set(partly.pages) >= set(site)
    assert crawl().changes == dict.fromkeys(edited, "changed") | {"/post-1": "gone"}


def test_an_interruption_in_an_outage_removes_nothing(crawl, site):
    paths = fill(site, 40)
    crawl()
    for path in paths:
        del site[path]
    assert len(crawl(CLOSESPIDER_PAGECOUNT=15, status=None).pages) == 41
    assert len(crawl(status=1).pages) == 41


def test_a_second_crawl_on_the_folder_is_refused_and_harms_nothing(crawl, site, web, barrier):
    paths, barrier.after = fill(site, 5), 0
    running = crawl.start()
    running.wait_for(lambda: web.log)
    refused = crawl(status=1)
    assert "another crawl" in refused.last_line
    assert "Traceback" not in refused.err
    barrier.set()
    assert set(running.finish().pages) == {"/", *paths}
