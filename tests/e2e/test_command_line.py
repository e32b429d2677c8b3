"""What `scrapy crawl` tells its user."""

import os
import pty
import re
import select
import shlex
import threading
from contextlib import suppress

import pytest

from crawler.demo.replies import pdf, plain
from crawler.demo.server import Reply
from tests.e2e.harness import PATIENCE, article, fill


@pytest.mark.parametrize(
    ("arguments", "options", "told"),
    [
        ([], {"spider": "sight"}, "ece, esperanto, site"),
        ([], {"url": None}, "-a url="),
        (["-a", "revist=all"], {}, "revisit"),
        (["-a", "revisit=new"], {}, "all, failed, due"),
        (["-a", "strategy=words"], {"spider": "esperanto"}, "hosts, keyword, language"),
        (["-a", "seeds=missing.txt"], {}, "missing.txt"),
        ([], {"ALIAS_MODE": "on"}, "verified, address, off"),
        ([], {"SERVER_RATE": "fast"}, "SERVER_RATE must be a number"),
        (["-O", "out.yaml"], {}, "jsonl"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_usage_exits_2_with_the_choices_and_touches_nothing(crawl, arguments, options, told):
    result = crawl(*arguments, status=2, **options)
    assert told in result.err
    assert "Traceback" not in result.err
    assert not crawl.data_dir.exists()


def test_a_data_folder_that_cannot_be_made_is_explained(crawl):
    crawl.data_dir.touch()
    result = crawl(status=1)
    assert str(crawl.data_dir) in result.last_line
    assert "Traceback" not in result.err


def test_another_site_in_the_same_folder_does_not_silently_mix_with_the_first(crawl, site, web):
    fill(site, 2)
    crawl()
    web.add_site("other.test")["/"] = article("Other")
    second = crawl(url=web.url("other.test"), status=None)
    hosts = {url.split("/")[2] for url in second.urls["html"]}
    assert len(hosts) == 1 or "DATA_DIR" in second.err


def test_the_summary_is_short_and_its_retry_command_works(crawl, site):
    fill(site, 2, "/a.pdf", "/broken", "/private", "/hidden")
    site.update({"/a.pdf": pdf("A file"), "/broken": Reply(status=500)})
    site["/hidden"] = article("Hidden", head='<meta name="robots" content="noindex">')
    site["/robots.txt"] = plain("User-agent: *\nDisallow: /private")
    result = crawl()
    for told in ("3 pages and 1 PDF", "4 new, 0 changed, 0 gone", "1 noindex", "robots.txt", "1 HTTP 500"):
        assert told in result.err
    assert f"{len(result.visits)} made" in result.err
    assert (result.out, len(result.err.splitlines()) < 12) == ("", True)

    site["/broken"] = article("Mended")
    program, *line = shlex.split(result.last_line.removeprefix("Retry"))
    assert program == "scrapy"
    assert crawl.launch(*line).finish().changes == {"/broken": "new"}


def held_back(site, path):
    release, reply = threading.Event(), site[path]
    site[path] = lambda visit: release.wait(PATIENCE) and reply
    return release


def test_a_terminal_gets_one_line_that_is_redrawn(crawl, site):
    fill(site, 3, "/dead")
    release, shown = held_back(site, "/post-2"), b""
    screen, terminal = pty.openpty()
    running = crawl.start(stderr=terminal)
    os.close(terminal)
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as file:  # reading fails once the command has ended
        while select.select([file], [], [], PATIENCE)[0] and (piece := file.read(4096)):
            shown += piece
            if shown.count(b"1 failed") >= 2:
                release.set()
    running.finish()
    assert re.search(r"\r\x1b\[K\d done · 1 queued · [\d.]+/s · 1 failed\r", shown.decode())
    left_on_screen = [line.rpartition("\x1b[K")[2] for line in shown.decode().split("\r\n")]
    assert not any("queued" in line for line in left_on_screen)
    assert any(line.startswith("Kept") for line in left_on_screen)


def test_a_log_file_gets_plain_lines_and_the_summary(crawl, site, tmp_path):
    fill(site, 3)
    release, log = held_back(site, "/post-2"), tmp_path / "crawl.log"
    running = crawl.start(LOG_FILE=log, LOGSTATS_INTERVAL=0.1)
    running.wait_for(lambda: log.exists() and b"queued" in log.read_bytes())
    release.set()
    assert running.finish().err == ""
    assert b"4 pages" in log.read_bytes()
    assert not re.search(rb"[\r\x1b]", log.read_bytes())


def test_debug_tells_every_request(crawl, site):
    fill(site, 1)
    assert re.search(r"Crawled \(200\) <GET \S+/post-0>", crawl("-L", "DEBUG").err)
