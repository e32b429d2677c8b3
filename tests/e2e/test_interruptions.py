"""The same command goes on after any interruption."""

import os
import signal
import sys
import threading
from collections import Counter

import pytest

from crawler.demo.replies import pdf
from crawler.demo.server import Reply
from tests.e2e.harness import PATIENCE, article, fill
from tests.pdf_files import lines, make_scan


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
        assert len(stopped.files) == 6
    web.gate, web.latency = None, 0
    resumed = crawl()
    assert resumed.changes == dict.fromkeys(paths, "new")
    assert resumed.failed == {}
    assert repeats(web) <= (45 if number == signal.SIGKILL else 10)


def test_ctrl_c_on_a_terminal_fails_no_pdf_that_is_being_read(crawl, site, web):
    """A terminal signals the whole process group."""
    files = {f"/{n}.pdf": pdf(*(f"File {n}, page {m}" for m in range(100))) for n in range(30)}
    fill(site, 0, *files)
    site.update(files)
    own_group = [sys.executable, "-c", "import os, sys; os.setsid(); os.execv(sys.argv[1], sys.argv[1:])"]
    running = crawl.start(prefix=own_group, SERVER_RATE=20)
    running.wait_for(lambda: any(visit.path in files for visit in web.log))
    os.killpg(running.process.pid, signal.SIGINT)
    stopped = running.finish(None)
    assert "Traceback" not in stopped.err
    resumed = crawl()
    assert (set(resumed.pdfs), resumed.failed) == (set(files), {})


@pytest.fixture
def slow_ocr(crawl, site, tmp_path):
    """A site of scans, and a Tesseract that notes its start and takes the given seconds."""

    def install(seconds):
        script = tmp_path / "tesseract"
        script.write_text(f"#!/bin/sh\n[ $1 = stdin ] && touch '{tmp_path}/began' && sleep {seconds}\necho Decision\n")
        script.chmod(0o755)
        crawl.environment["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        return (tmp_path / "began").exists

    site.update({f"/{n}.pdf": Reply(make_scan(lines(str(n))), content_type="application/pdf") for n in range(3)})
    fill(site, 0, *site)
    return install


def test_ctrl_c_does_not_wait_for_slow_pdfs_and_the_next_run_reads_them(crawl, slow_ocr):
    has_begun = slow_ocr(2 * PATIENCE)
    running = crawl.start(OCR=1, PDF_TIMEOUT=2 * PATIENCE)
    running.wait_for(has_begun)
    stopped = running.stop(status=0)
    assert (stopped.pdfs, stopped.failed, "Traceback" in stopped.err) == ({}, {}, False)
    slow_ocr(0)
    assert [record["text"] for record in crawl(OCR=1).pdfs.values()] == ["Decision"] * 3


def test_a_close_limit_waits_for_a_slow_pdf(crawl, slow_ocr):
    slow_ocr(5)
    partly = crawl(OCR=1, CLOSESPIDER_PAGECOUNT=6, SERVER_CONCURRENCY=1)  # robots.txt, home, three sitemaps, a scan
    assert {record["text"] for record in partly.pdfs.values()} == {"Decision"}
    assert "same command" in partly.last_line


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


def test_a_killed_revisit_leaves_the_earlier_feeds_and_reports_its_changes_later(crawl, site, web, barrier):
    paths = fill(site, 20)
    first = crawl()
    site.update({path: article(f"Post {path[6:]}", extra=f"<p>Edited in {path}.</p>") for path in paths[:3]})
    barrier.after = len(web.log) + 20
    running = crawl.start()
    running.wait_for(lambda: len(web.log) > barrier.after)
    assert running.stop(signal.SIGKILL).files == first.files
    barrier.set()
    assert crawl().changes == dict.fromkeys(paths[:3], "changed")


def test_another_kind_of_crawl_in_between_loses_nothing(crawl, site):
    paths = grow(site)
    crawl(CLOSESPIDER_PAGECOUNT=30)
    crawl("-a", "revisit=failed")
    last = crawl()
    assert {*last.pages, *last.pdfs} == paths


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
