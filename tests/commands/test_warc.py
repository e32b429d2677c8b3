import gzip
import json
import subprocess
import sys

import pytest

from crawler.demo.replies import links, page, redirect
from crawler.demo.server import Reply

archiveiterator = pytest.importorskip("warcio.archiveiterator")


def crawl(rampilo, web, *settings):
    fixed = ["SERVER_RATE=0", "DATA_DIR=.", f"DNS_OVERRIDES={json.dumps(web.addresses)}"]
    options = [word for setting in (*fixed, *settings) for word in ("-s", setting)]
    process = rampilo("crawl", "site", "-a", f"url={web.url('a.test')}", *options)
    return process.communicate()[1], process.returncode


def test_an_archive_holds_the_bodies_as_sent_and_no_secrets(rampilo, web, tmp_path):
    zipped = gzip.compress(page("Zipped", "<p>Ελληνικά</p>").body.encode())
    routes = web.add_site("a.test")
    routes["/"] = page("Home", links(["/zipped", "/chunked", "/old", "/film", "/lost"]))
    routes["/zipped"] = Reply(zipped, headers={"Content-Encoding": "gzip", "Set-Cookie": "id=secret", "X-Note": "\xe9"})
    routes["/chunked"] = Reply([b"<p>in ", b"pieces</p>"])
    routes["/old"] = redirect("/zipped")
    routes["/film"] = Reply(b"x" * 2**20, content_type="video/mp4")
    routes["/lost"] = Reply(b"x" * 2**20, status=404)
    headers = {"Authorization": "Bearer secret", "Cookie": "id=secret", "X-Kept": "yes"}

    log, status = crawl(rampilo, web, "WARC=1", f"DEFAULT_REQUEST_HEADERS={json.dumps(headers)}")
    assert status == 0, log
    [path] = (tmp_path / "site" / "warc").iterdir()
    subprocess.run([sys.executable, "-c", "from warcio.cli import main; main()", "check", path], check=True)
    whole = gzip.decompress(path.read_bytes())
    assert b"secret" not in whole
    assert b"X-Kept: yes" in whole

    with path.open("rb") as file:
        records = [(record, record.raw_stream.read()) for record in archiveiterator.ArchiveIterator(file)]
    assert [record.rec_type for record, _ in records] == ["warcinfo", *["response", "request"] * len(web.log)]
    answers = {record.rec_headers["WARC-Target-URI"].split("/")[3]: (record, body) for record, body in records[1::2]}
    assert answers["zipped"][1] == zipped
    assert answers["chunked"][1] == b"<p>in pieces</p>"
    assert answers["chunked"][0].http_headers["Transfer-Encoding"] is None
    assert answers["old"][0].http_headers.statusline == "301 Moved Permanently"
    assert (answers["film"][0].rec_headers["WARC-Truncated"], answers["film"][1]) == ("unspecified", b"")
    assert answers["lost"][0].rec_headers["WARC-Truncated"] == "length"
    assert answers["zipped"][0].rec_headers["WARC-Truncated"] is None
    assert answers["zipped"][0].rec_headers["WARC-IP-Address"] == "127.0.0.1"


def test_nothing_is_archived_unless_asked(rampilo, web, tmp_path):
    web.add_site("a.test", routes={"/": page("Home", "<p>Text</p>")})
    assert crawl(rampilo, web)[1] == 0
    assert not (tmp_path / "site" / "warc").exists()


def test_a_crawl_that_cannot_archive_fails(rampilo, web, tmp_path):
    web.add_site("a.test", routes={"/": page("Home", "<p>Text</p>")})
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "warc").write_text("a file is in the way")
    log, status = crawl(rampilo, web, "WARC=1")
    assert status == 1
    assert "cannot write site/warc/" in log.splitlines()[-1]


def test_an_unchanged_page_is_a_revisit_of_a_capture_that_the_archive_has(rampilo, web, tmp_path):
    web.add_site("a.test", routes={"/": page("Home", "<p>Text</p>")})
    for setting in ("WARC=0", "WARC=1", "WARC=1"):
        assert crawl(rampilo, web, setting)[1] == 0
    records = {}
    for path in sorted((tmp_path / "site" / "warc").iterdir(), key=lambda path: path.stat().st_mtime):
        with path.open("rb") as file:
            for record in archiveiterator.ArchiveIterator(file):
                if record.rec_headers["WARC-Target-URI"] == web.url("a.test"):
                    records.setdefault(record.rec_type, record.rec_headers)
    assert [visit.status for visit in web.log if visit.path == "/"][:3] == [200, 200, 304]  # then it is checked
    assert "zstd" not in web.log[-1].headers["Accept-Encoding"]
    revisit, response = records["revisit"], records["response"]
    assert revisit["WARC-Profile"].endswith("/server-not-modified")
    assert revisit["WARC-Refers-To-Date"] == response["WARC-Date"]
    assert revisit["WARC-Payload-Digest"] == response["WARC-Payload-Digest"]
