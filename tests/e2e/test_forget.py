import json
import shlex
import subprocess

import pytest

from crawler import CannotRun, Corpus
from crawler.demo.replies import links, pdf, redirect
from tests.e2e.harness import HOST, article, fill
from tests.postgresql_server import find_programs


def everything_in(folder, store_url):
    dump = subprocess.check_output([find_programs() / "pg_dump", store_url]) if store_url else b""
    return dump + b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_nothing_of_a_forgotten_document_is_left(crawl, site, web, store_url):
    def everything():
        return everything_in(folder, store_url)

    crawl.settings["STORE_URL"] = store_url
    fill(site, 3, "/grades/list", "/grades/all.pdf", "/short", "/results,2")
    site["/short"], site["/grades/all.pdf"] = redirect("/grades/list"), pdf("Zacharias failed")
    for name in ("Xenakis", "Ypsilantis"):
        site["/grades/list"] = site["/results,2"] = article("Results", extra=f"<p>{name} passed.</p>")
        site["/post-0"] = article("Post 0", extra=f"<p>Room {len(name)}.</p>")
        folder = crawl().folder
    corpus = Corpus(store_url or folder)
    [hit] = corpus.search("Ypsilantis")
    crawl.command("export", "--format", "markdown")
    crawl.command("report")

    assert "Would erase 2 documents, 4 URLs, 3 texts and 3 changes" in crawl.command("forget", "/grades/").out
    assert all(name in everything() for name in (b"Xenakis", b"Ypsilantis", b"Zacharias"))
    told = crawl.command("forget", "/grades/", "--yes").out
    assert [name for name in (b"enakis", b"psilanti", b"acharia", b"%PDF") if name in everything()] == []
    assert "WARC" in told
    assert hit.id in {removal.id for removal in corpus.removed(since=2)}
    assert corpus.search("Ypsilantis") == []

    rule = shlex.split(told.partition("crawl with ")[2].partition(", or")[0])
    after = crawl(*rule)
    assert (sorted(after.pages), after.changes) == (["/", "/post-0", "/post-1", "/post-2"], {})
    assert not [path for path in after.asked if "grades" in path]

    assert b"Room 7" in everything()
    assert "Erased 1 old text and 1 diff" in crawl.command("forget", "--before", "3", "--yes").out
    assert b"Room 7" not in everything()
    assert "Room 10" in json.loads(crawl.command("show", web.url(HOST, "/post-0"), "--at", "2", "--json").out)["text"]
    with pytest.raises(CannotRun, match="were forgotten"):
        corpus.version(web.url(HOST, "/post-0"), at=1)


def test_what_a_forgotten_page_said_in_its_links_goes_with_it(crawl, site, web, store_url):
    crawl.settings["STORE_URL"] = store_url
    fill(site, 3, "/people/", "/people/rooms", "/lost")
    named = {"/cv.pdf": "Life of Xenakis", "/Ypsilantis": "a", "/Zacharias.jpg": "b", "/lost": "c"}
    site["/people/"], site["/people/rooms"] = article("People", extra=links(named)), article("Rooms")
    site["/cv.pdf"] = pdf("Born in spring")
    folder = crawl().folder
    crawl.command("export", "--format", "markdown")
    crawl.command("report")

    told = crawl.command("forget", web.url(HOST, "/people/"), "--yes").out
    left = everything_in(folder, store_url)
    assert [name for name in (b"Xenakis", b"Ypsilantis", b"Zacharias") if name in left] == []
    assert b"/lost" in (folder / "failed.jsonl").read_bytes()
    assert [each.title for each in Corpus(store_url or folder).documents(since=1)] == ["Born in spring"]
    assert f"linked only from there, and stay:\n  {web.url(HOST, '/cv.pdf')}" in told
    assert "1 other URL below it" in told


def test_a_document_that_lives_on_elsewhere_stays(crawl, site, web, store_url):
    crawl.settings["STORE_URL"] = store_url
    fill(site, 6, "/a", "/b", "/left")
    site["/a"], site["/b"], site["/left"] = article("Moves"), article("Is led on"), article("Xenakis")
    crawl()
    fill(site, 6, "/a", "/b", "/left", "/a2")
    site["/a2"], site["/b2"] = site["/a"], site["/b"]
    site["/a"], site["/b"], site["/left"] = article("Newcomer"), redirect("/b2"), redirect("/")
    before = crawl()

    told = "".join(crawl.command("forget", web.url(HOST, path), "--yes").out for path in ("/a", "/b", "/left"))
    corpus = Corpus(store_url or before.folder)
    assert {each.id for each in corpus.documents()} == {
        page["id"] for path, page in before.pages.items() if path != "/a"
    }
    assert [name for name in (b"Xenakis", b"Newcomer") if name in everything_in(before.folder, store_url)] == []
    assert all(f"name one to erase it:\n  {web.url(HOST, path)}\n" in told for path in ("/a2", "/b2", "/"))
    assert "Moves" in corpus.version(web.url(HOST, "/a2"), at=1).title
    assert "lives on at" in crawl.command("forget", web.url(HOST, "/b"), status=1).err
