"""Past a limit one URL fails with its reason, and the crawl goes on."""

import gzip
import itertools
import sys
import time

import pytest

from crawler.demo.replies import page, pdf, plain, redirect
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill, prose

MIB = 2**20
GZIP = {"Content-Encoding": "gzip"}


def capped(resource, limit):
    """A prefix that runs a command under a resource limit."""
    code = f"import os, resource, sys; resource.setrlimit(resource.{resource}, ({limit}, {limit}))"
    return [sys.executable, "-c", f"{code}; os.execv(sys.argv[1], sys.argv[1:])"]


def endless(start, piece, pause=0.0):
    def pieces():
        yield start
        for each in itertools.repeat(piece):
            time.sleep(pause)
            yield each

    return pieces()


def bomb(start):
    """Two GiB in two MiB."""
    return gzip.compress(start) + gzip.compress(b" " * 16 * MIB) * 128


@pytest.fixture(scope="module")
def result(shared_crawl, tmp_path_factory):
    web, secret = shared_crawl.web, tmp_path_factory.mktemp("local") / "secret.html"
    secret.write_text(article("Local file").body)
    site = web.add_site(HOST)
    site.update(
        {
            "/large": Reply(article("Large").body + " " * 17 * MIB),
            "/stream": lambda _: Reply(endless(b"<html>", b"<p>More</p>" * 5000)),
            "/stream.pdf": lambda _: Reply(endless(b"%PDF-1.4", bytes(2**16)), content_type="application/pdf"),
            "/radio": lambda _: Reply(endless(b"ID3", bytes(2000), 0.1), content_type="audio/mpeg"),
            "/bomb": Reply(bomb(b"<html>"), headers=GZIP),
            "/bomb.pdf": Reply(bomb(b"%PDF-1.4"), content_type="application/pdf", headers=GZIP),
            "/links": page("Links", "".join(f'<a href="/to/{n}">.</a>' for n in range(120_000))),
            "/nested": page("Nested", "<div><b>" * 50_000 + "Deep down"),
            "/spans": page("Spans", "<table>" + '<tr><td colspan="1000" rowspan="65534">Wide<td>Cell' * 2000),
            "/long.pdf": pdf(*(f"Page {n}" for n in range(11))),
            "/damaged.pdf": Reply(pdf("Damaged").body[:200], content_type="application/pdf"),
            "/to-file": redirect(secret.as_uri()),
            "/..%2F..%2Fescape.pdf": Reply(
                pdf("Escape").body,
                content_type="application/pdf",
                headers={"Content-Disposition": 'attachment; filename="../../escape.pdf"'},
            ),
        }
    )
    fill(site, 3, *site, secret.as_uri(), "data:text/html,<p>Inline</p>", "/" + "long" * 1000)
    site["/robots.txt"] = lambda _: Reply(
        endless(f"Sitemap: {web.url(HOST, '/bomb.xml.gz')}\n".encode(), b"# comment\n" * 1000),
        content_type="text/plain",
    )
    site["/bomb.xml.gz"] = Reply(gzip.compress(b"<urlset>" + b" " * 100 * MIB, 1), content_type="application/gzip")
    return shared_crawl(prefix=capped("RLIMIT_DATA", 1024 * MIB), PDF_MAX_PAGES=10)


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/large", "too large"),
        ("/stream", "too large"),
        ("/stream.pdf", "too large"),
        ("/bomb", "too large"),
        ("/bomb.pdf", "too large"),
        ("/bomb.xml.gz", "larger than"),
        ("/links", "links"),
        ("/long.pdf", "too many pages"),
        ("/damaged.pdf", "damaged"),
    ],
)
def test_a_url_past_a_limit_fails_with_its_reason(result, path, reason):
    assert reason in result.failed[path]


def test_the_rest_is_kept(result):
    assert {"/", "/post-0", "/post-1", "/post-2"} <= set(result.pages)
    assert "Traceback" not in result.err


def test_absurd_markup_is_read_or_refused(result):
    assert {"/nested", "/spans"} <= {*result.pages, *result.failed}


def test_an_endless_stream_of_another_type_is_only_skipped(result):
    assert "/radio" not in result.pages | result.failed


def test_local_files_are_not_read_and_saved_files_stay_in_their_folder(result):
    assert b"Local file" not in result.files["html.jsonl"]
    [record] = result.pdfs.values()
    assert list(result.folder.parent.parent.rglob("*.pdf")) == [result.folder / record["file"]]
    assert ".." not in record["file"]


def test_settings_lower_the_limits_of_size_and_time(crawl, site):
    fill(site, 2, "/large.pdf", "/silent", "/trickle")
    site["/trickle"] = lambda _: Reply(endless(b"<html>" + b" " * 2000, b"a", 0.1))
    site["/large.pdf"] = Reply(pdf("Large").body + bytes(20_000), content_type="application/pdf")
    site["/silent"], site["/robots.txt"] = Reply(delay=30), plain("")
    failed = crawl(DOWNLOAD_MAXSIZE=10_000, DOWNLOAD_TIMEOUT=3, PAGE_TIMEOUT=1).failed
    assert {path: reason.partition(":")[0] for path, reason in failed.items()} == {
        "/large.pdf": "too large",
        "/silent": "timeout",
        "/trickle": "too slow",
    }


def test_a_full_disk_leaves_the_store_and_the_earlier_feeds_whole(crawl, site):
    fill(site, 3)
    before = crawl()
    paths = fill(site, 60)
    site.update({path: page(path[1:], prose(path, 400)) for path in paths[3:]})
    full = crawl(prefix=capped("RLIMIT_FSIZE", MIB // 2), status=1)
    assert full.files == before.files
    assert "Traceback" not in full.err
    assert "disk" in full.last_line
    assert crawl().changes == dict.fromkeys(paths[3:], "new") | {"/": "changed"}
