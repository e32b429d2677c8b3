import subprocess
import sys
from dataclasses import fields
from datetime import UTC, date, datetime

import pytest

from crawler import CannotRun, Corpus, Document, WrongUsage
from crawler.core.model import url_id
from crawler.store.connect import open_store

PAGE, GUIDE, OLD, CLOCK = (f"https://a.test/{name}" for name in ("page", "guide.pdf", "old", "clock"))


@pytest.fixture
def weeks(store):
    store.add(PAGE, "Fees", "Intro\n\nFee: 1")
    store.add(OLD, "Old", "Malnova", language="eo")
    store.add(CLOCK, "Clock", "Monday")
    store.next_crawl()
    store.edit(PAGE, "Intro\n\nFee: 2", "- Fee: 1\n+ Fee: 2")
    store.edit(CLOCK, "Tuesday", "- Monday\n+ Tuesday", reason="the day's date")
    store.add(GUIDE, "Guide", "one\ftwo", kind="pdf", language="eo")
    store.next_crawl()
    store.edit(PAGE, "Intro\n\nFee: 3", "- Fee: 2\n+ Fee: 3")
    store.remove(OLD, "HTTP 404")
    store.conclude()


def told(changes):
    return [(change.change, change.url) for change in changes]


def test_documents(corpus, weeks):
    clock, page, guide = corpus.documents()
    assert (clock.text, page.text, page.pages, guide.pages) == ("Tuesday", "Intro\n\nFee: 3", None, 2)
    assert guide.as_dict().keys() == {field.name for field in fields(Document)}
    assert list(corpus.documents(language="EO")) == list(corpus.documents(kind="pdf")) == [guide]
    assert list(corpus.documents(since=2)) == list(corpus.documents(since=date(2026, 1, 15))) == [page]
    assert [removal.url for removal in corpus.removed(since=2)] == [OLD]
    assert corpus.last_crawl() == 3


def test_history(corpus, weeks):
    assert told(corpus.changes(1, 2)) == told(corpus.changes(1, "2026-01-08")) == [("new", GUIDE), ("changed", PAGE)]
    assert [change.reason for change in corpus.changes(2)] == ["HTTP 404", None]
    assert [(change.url, change.reason) for change in corpus.changes(minor=True)] == [(CLOCK, "the day's date")]

    moments = (1, datetime(2026, 1, 9, tzinfo=UTC), None)
    assert [corpus.version("a.test/page", at).text[-1] for at in moments] == ["1", "2", "3"]
    assert [corpus.version(CLOCK, at).text for at in (1, 2)] == ["Monday", "Tuesday"]
    assert corpus.version(OLD, 2).text == "Malnova"
    for url, at, cause in ((OLD, None, "gone since crawl 3"), (GUIDE, 1, "came with crawl 2"), (PAGE + "x", 1, "ever")):
        with pytest.raises(CannotRun, match=cause):
            corpus.version(url, at)

    forward, back = list(corpus.compare(1, 3)), list(corpus.compare(3, 1))
    assert told(forward) == [("new", GUIDE), ("gone", OLD), ("changed", PAGE)]
    assert told(back) == [("gone", GUIDE), ("new", OLD), ("changed", PAGE)]
    assert forward[2].diff.endswith("- Fee: 1\n+ Fee: 3")
    assert back[2].diff.endswith("- Fee: 3\n+ Fee: 1")
    assert list(corpus.compare(2, 2)) == []


def test_replaying_updates_gives_the_full_export(corpus, store):
    copies = {None: {}, "eo": {}}

    def replay():
        store.conclude()
        for language, copy in copies.items():
            for record in corpus.chunks(since=store.crawl - 1, language=language):
                if record.op == "upsert":
                    copy[record.id] = record
                    continue
                for id in {id for id, chunk in copy.items() if chunk.document == record.document} - set(record.keep):
                    del copy[id]
            assert copy == {chunk.id: chunk for chunk in corpus.chunks(language=language)}
        store.next_crawl()

    for url in (PAGE, OLD, CLOCK):
        store.add(url, "", f"Saluton {url} " * 200, language="eo")
    replay()
    store.db.execute("UPDATE urls SET lastmod = 86400 WHERE id = ?", url_id(CLOCK))  # as a sitemap does
    store.edit(PAGE, "Mallonga", "…", language="eo")
    store.edit(OLD, "In English now", "…", language="en")
    replay()
    assert {chunk.modified for chunk in copies["eo"].values()} == {None, "1970-01-02T00:00:00Z"}
    store.remove(CLOCK)
    replay()
    assert [chunk.text for chunk in copies["eo"].values()] == ["Mallonga"]


def test_a_reader_sees_one_moment_and_keeps_no_crawl_waiting(corpus, store, weeks):
    reading = corpus.documents()
    next(reading)
    store.next_crawl()
    store.db.atomically(lambda: store.remove(GUIDE))
    assert [document.url for document in reading] == [PAGE, GUIDE]
    assert len(list(corpus.documents())) == 2


def test_wrong_arguments_fail_at_the_call(corpus, tmp_path):
    for call, cause in (
        (lambda: corpus.changes(since=7), "the latest crawl is number 1"),
        (lambda: corpus.changes(until="May"), "takes a crawl number, a date"),
        (lambda: corpus.documents(language="Esperanto"), "named by its code"),
        (lambda: corpus.documents(kind="image"), "html, pdf, file"),
        (lambda: corpus.chunks(size=0), "size must be"),
        (lambda: corpus.search("a", limit=-1), "limit must be"),
        (lambda: Corpus("mysql://host/db"), "postgresql://"),
    ):
        with pytest.raises(WrongUsage, match=cause):
            call()
    with pytest.raises(CannotRun, match="no crawl of ece is stored"):
        Corpus(tmp_path, "ece")


def test_a_database_with_several_spiders_needs_a_name(postgresql_url, tmp_path):
    for spider in ("ece", "site"):
        open_store(tmp_path / spider, postgresql_url, crawling=True).close()
    with pytest.raises(WrongUsage, match="one of ece, site"):
        Corpus(postgresql_url)
    assert Corpus(postgresql_url, "ece").last_crawl() == 0


def test_scrapy_is_not_imported(weeks, tmp_path, store_url):
    program = """import sys, crawler
corpus = crawler.Corpus(sys.argv[1])
found = [*corpus.chunks(), *corpus.compare(1, 2), *corpus.search("fee")]
print(len(found) > 3, {"scrapy", "twisted"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program, store_url or tmp_path / "site"]) == b"True set()\n"


def test_a_url_shows_the_document_that_has_it_and_not_one_that_moved_on(corpus, store):
    for first, second in ((PAGE, OLD), (CLOCK, GUIDE)):
        store.add(first, "First", f"First of {first}")
        store.add(second, "Second", f"Second of {first}")
        store.next_crawl()
        for id, url in ((url_id(first), f"{first}/archive"), (url_id(second), first)):
            store.db.execute("UPDATE documents SET url = ?, revised = ? WHERE id = ?", url, store.crawl, id)
        store.db.execute("UPDATE urls SET document = ? WHERE id = ?", url_id(second), url_id(first))
        store.edit(first, "Archived", "…")
        store.db.execute("UPDATE changes SET url = ? WHERE crawl = ?", f"{first}/archive", store.crawl)
        assert [corpus.version(first, at).title for at in (store.crawl - 1, None)] == ["First", "Second"]


def test_an_old_version_of_a_file_does_not_take_its_title_from_todays_text(corpus, store):
    store.add(GUIDE, "", "Exams in June\n\nRoom 1", kind="pdf")
    store.next_crawl()
    store.edit(GUIDE, "Exams in September\n\nRoom 2", "…")
    for today, then in (("Exams in September", "Exams in June"), ("What links call it", "What links call it")):
        store.db.execute("UPDATE documents SET title = ?", today)
        assert corpus.version(GUIDE, 1).title == then
