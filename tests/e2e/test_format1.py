"""Stores that the released format 1 left, with their output files, are read and crawled again."""

import json
import tarfile
from pathlib import Path

import pytest

from crawler import Corpus
from tests.format1.site import HOME, serve

EXAMS = HOME + "εξετάσεις"


@pytest.fixture
def released(crawl, store_url):
    """The records that format 1 wrote, by the name of their file."""
    name = "postgresql" if store_url else "sqlite"
    with tarfile.open(Path(__file__).parents[1] / "format1" / f"{name}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (path := crawl.data_dir / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    if store_url:
        import psycopg

        with psycopg.connect(store_url, client_encoding="utf8") as connection:
            connection.execute((crawl.data_dir / "dump.sql").read_text())
    crawl.settings["STORE_URL"] = store_url
    files = crawl.data_dir.rglob("*.jsonl")
    return {path.stem: list(map(json.loads, path.read_bytes().splitlines())) for path in files}


def within(old, new):
    """Records may have gained fields."""
    return [{name: now[name] for name in then} for then, now in zip(old, new, strict=True)]


def test_it_opens_whole_and_the_next_crawl_reports_only_the_edit(crawl, web, store_url, released):
    corpus = Corpus(store_url or crawl.data_dir / "site")
    documents = released["html"] + released["pdf"]
    assert (len(documents), len(released["history"])) == (4, 8)
    assert within(documents, map(vars, corpus.documents())) == documents
    assert within(released["history"], map(vars, corpus.changes())) == released["history"]
    assert "12 Μαρτίου" in corpus.version(EXAMS, at=1).text
    assert corpus.version(HOME + "old", at=1).title == "Old"
    assert [change.change for change in corpus.compare(1, 2)] == ["changed", "changed", "gone"]
    assert corpus.search("πότε λήγει η δήλωση μαθήματος;")[0].title == "Εξετάσεις"

    crawl.environment |= serve(web, 3)
    third = crawl(url=HOME)
    assert third.changes == {"/εξετάσεις": "changed"}
    assert third.failed == {"/broken": "HTTP 404"}
    lasting = [{name: record[name] for name in ("id", "url", "aliases", "first_seen")} for record in documents]
    assert within(lasting, third.records("html.jsonl") + third.records("pdf.jsonl")) == lasting
    assert (third.folder / third.pdfs["/guide.pdf"]["file"]).read_bytes().startswith(b"%PDF")
    assert [corpus.version(EXAMS, at=number).text[-11:-9] for number in (1, 2, 3)] == ["12", "19", "26"]
    assert "26 Μαρτίου" in corpus.search("δηλώσεις")[0].text
