import pytest

from crawler.search.snippets import Query
from crawler.store import search as index
from tests.filling import Filler

SITE = "https://a.test/"


@pytest.fixture
def store(db):
    return Filler(db)


def found(db, words, **options):
    index.refresh(db)
    return [hit.url.removeprefix(SITE) for hit in index.search(db, Query.parse(words, **options), 10)]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Οδηγός σπουδών", "ΟΔΗΓΟΣ σπουδων"),
        ("ΟΔΗΓΟΣ", "οδηγός"),
        ("προϊόν 5 µm", "προιον μm"),
        ("Ĉiuĵaŭde", "cxiujxauxde"),
        ("CXIUJXAUXDE", "ĉiuĵaŭde"),
        ("τηλ. 24610-56500, e-mail", "56500 mail"),
        ("NOT OR near", 'NOT "OR" near( * & | ! \' \\'),
    ],
)
def test_spelling_does_not_matter(db, store, written, typed):
    store.add(SITE + "hit", "", written)
    store.add(SITE + "miss", "", "something else")
    assert found(db, typed) == ["hit"]


def test_every_word_is_needed_and_titles_rank_first(db, store):
    store.add(SITE + "a", "News", "The exam timetable is out, among other things.")
    store.add(SITE + "b", "Exam timetable", "It is out, among some other things.")
    store.add(SITE + "c", "News", "An exam, and a [link](https://a.test/timetable).")
    assert found(db, "exam timetable") == ["b", "a"]
    assert found(db, "time") == []
    assert found(db, "exam time", prefix=True) == ["b", "a"]


def test_the_index_follows_the_documents(db, store):
    for name in ("edited", "removed", "kept"):
        store.add(SITE + name, name, "old")
    index.refresh_if_built(db)
    assert not index.is_built(db)
    assert len(found(db, "old")) == 3

    store.next_crawl()
    store.edit(SITE + "edited", "fresh")
    store.remove(SITE + "removed")
    store.add(SITE + "added", "added", "fresh")
    index.refresh_if_built(db)
    assert db.value("SELECT issued FROM search_state") == 5
    assert found(db, "old") == ["kept"]
    assert sorted(found(db, "fresh")) == ["added", "edited"]


def test_a_dropped_or_mostly_stale_index_is_built_again(db, store):
    store.add(SITE + "a", "", "one")
    assert found(db, "one") == ["a"]
    index.drop_index(db)
    assert found(db, "one") == ["a"]
    db.execute("UPDATE search_state SET issued = 5000")
    store.add(SITE + "b", "", "two")
    assert found(db, "one") == ["a"]
    assert db.value("SELECT issued FROM search_state") == 2


def test_a_huge_document_does_not_break_the_index(db, store):
    store.add(SITE + "a", "", "x" * 5000 + " " + " ".join(f"λεξη{number}" for number in range(120_000)))
    assert found(db, "λέξη30000") == ["a"]
