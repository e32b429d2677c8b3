from concurrent.futures import ThreadPoolExecutor

import pytest

from crawler import WrongUsage
from crawler.search import candidates, catalogue, indexing
from crawler.search.query import Query
from crawler.store import search_index

SITE = "https://a.test/"


def found(corpus, question, **options):
    return [hit.url.removeprefix(SITE) for hit in corpus.search(question, **options)]


def test_spelling_and_inflection_do_not_matter(corpus, store):
    cases = [
        ("el", "Οδηγός σπουδών", "ΟΔΗΓΟΥΣ"),
        ("el", "Οι εξετάσεις του Ιουνίου", "πότε είναι η εξέταση;"),
        ("el", "προϊόν", "προιον"),
        ("eo", "Ĉiuĵaŭde", "cxiujxauxde"),
        ("eo", "CXEVALOJN", "ĉevalo"),
        ("en", "Running the libraries", "library"),
        ("de", "Die Häuser", "Haus"),
        ("zh", "图书馆周末开放", "图书馆"),
        ("el", "τηλ. 24610-56500", "56500"),
        (None, "NOT OR near", 'NOT "OR" near( * & | ! \' \\ %s ? {in}'),
    ]
    for number, (language, written, _) in enumerate(cases):
        store.add(f"{SITE}{number}", "", written, language=language)
    assert [found(corpus, typed) for _, _, typed in cases] == [[str(number)] for number in range(len(cases))]


def test_a_word_is_found_however_people_write_it(corpus, store):
    cases = [
        ("el", "στο Τ.Η.Μ.Μ.Υ.", "ΤΗΜΜΥ"),
        ("el", "του ΔΟΑΤΑΠ", "Δ.Ο.Α.Τ.Α.Π.;"),
        ("el", "ποσό 1.500€", "1500"),
        ("el", "μάθημα ΜΚ23", "MK23"),
        ("el", "αίθουσα A7", "Α 7"),
        ("el", "Η εξεταστική αρχίζει", "εξετάσεις"),
        ("en", "Send an e-mail.", "email"),
        ("en", "Free WiFi", "wi-fi"),
        ("eo", "La ĉevaloj kuras", "cevalo"),
        ("eo", "ĉiuĵaŭde", "chiujhaude"),
    ]
    for number, (language, written, _) in enumerate(cases):
        store.add(f"{SITE}{number}", "", written, language=language)
    store.add(SITE + "others", "", "Ŝi pagis 1,5 eŭrojn", language="eo")
    assert [found(corpus, typed, limit=1) for _, _, typed in cases] == [[str(number)] for number in range(len(cases))]
    assert found(corpus, "si 15") == []
    assert found(corpus, '"an e-mail"') == ["6"]


def test_any_word_will_do_and_titles_rank_first(corpus, store):
    store.add(SITE + "a", "News", "The exam timetable is out, among other things.", language="en")
    store.add(SITE + "b", "Exam timetable", "It is out, among some other things.", language="en")
    store.add(SITE + "c", "News", "An exam, and a [link](https://a.test/timetable).", language="en")
    assert found(corpus, "exam timetable") == ["b", "a", "c"]
    assert found(corpus, "tim") == []
    assert found(corpus, "tim", prefix=True) == ["b", "a"]
    assert found(corpus, '"timetable is out" exam') == ["a"]
    assert found(corpus, "«timetable exam»") == []
    assert found(corpus, "?!") == []
    with pytest.raises(WrongUsage, match="200 different words"):
        corpus.search(" ".join(map(str, range(300))))


def test_a_phrase_is_found_among_many_passages_with_its_words(corpus, store, monkeypatch):
    monkeypatch.setattr(candidates, "_MOST_ADDED_TO", 1)

    def fill():
        for number in range(400):
            store.add(f"{SITE}{number}", "", f"study guide to guide study n{number}", language="en")
        store.add(SITE + "rare", "", "and so on " * 9 + "study to guide", language="en")

    store.db.atomically(fill)
    for number in range(0, 400, 57):
        assert found(corpus, f'"study guide" n{number}', limit=1) == [str(number)]
    assert found(corpus, '"study to guide"') == ["rare"]
    assert len(set(found(corpus, '"study guide"', limit=500))) == 400


def test_only_passages_whose_words_follow_each_other_are_read_for_a_phrase(corpus, store, monkeypatch):
    written = {
        "sign": "the study — guide",
        "hyphen": "a study-guide",
        "cell": "| study | guide |",
        "wrapped": "a " * 255 + "study guide",
        "stems": "studies guides",
        "apart": "study the guide",
        "reversed": "guide study",
    }
    for name, text in written.items():
        store.add(SITE + name, "", text, language="en")
    read, has_phrases = [], Query.has_phrases
    monkeypatch.setattr(Query, "has_phrases", lambda query, text: read.append(text) or has_phrases(query, text))
    assert set(found(corpus, '"study guide"')) == {"sign", "hyphen", "cell", "wrapped"}
    assert len(read) == 5


def test_a_hit_is_a_chunk_with_its_heading_or_page(corpus, store):
    filler = "Some words about nothing. " * 50
    store.add(SITE, "Studies", f"## Rooms\n\n{filler}\n\n## Fees\n\nA term costs 90 euros. {filler}", language="en")
    store.add(SITE + "a.pdf", "Guide", f"{filler}\fThe library closes at nine.", kind="pdf", language="en")
    [fee], [library] = corpus.search("what does a term cost?"), corpus.search("when do libraries close")
    assert (fee.headings, fee.page, library.page) == (["Fees"], None, 2)
    texts = {chunk.id: chunk.text for chunk in corpus.chunks()}
    assert [texts[fee.chunk], texts[library.chunk]] == [fee.text, library.text]


def test_of_near_equal_hits_the_newer_is_first(corpus, store):
    words = "and so on " * 30
    store.add(SITE + "old", "Timetable", f"Exams in room 1 {words}", language="en")
    store.next_crawl()
    store.add(SITE + "new", "Timetable", f"Exams in room 2, corrected {words}", language="en")
    store.add(SITE + "newer-but-worse", "News", f"Exams {words}", language="en")
    assert found(corpus, "exam timetable") == ["new", "old", "newer-but-worse"]


def test_the_index_follows_the_documents(corpus, store):
    for name in ("edited", "removed", "kept"):
        store.add(SITE + name, name, "old")
    told = []
    assert len(found(corpus, "old", progress=lambda *done: told.append(done))) == 3
    assert told == [(0, 3), (3, 3)]

    store.next_crawl()
    store.edit(SITE + "edited", "fresh")
    store.remove(SITE + "removed")
    store.add(SITE + "added", "added", "fresh")
    assert found(corpus, "old") == ["kept"]
    assert sorted(found(corpus, "fresh")) == ["added", "edited"]
    search_index.drop_index(store.db)
    assert found(corpus, "old") == ["kept"]


def test_weekly_segments_are_joined(corpus, store):
    for week in range(16):
        store.add(f"{SITE}{week}", "", f"week{week} news")
        assert found(corpus, f"week{week}") == [str(week)]
        store.next_crawl()
    assert len(found(corpus, "news", limit=20)) == 16
    assert len(search_index.load_segments(store.db)) <= 4


def test_an_interrupted_build_goes_on(corpus, store, monkeypatch):
    monkeypatch.setattr(indexing, "_SEGMENT_WORDS", 1)
    store.db.atomically(lambda: [store.add(f"{SITE}{number}", "", f"word n{number}") for number in range(250)])

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        corpus.search("word", progress=interrupt)
    totals = []
    assert len(set(found(corpus, "word", limit=300, progress=lambda _, total: totals.append(total)))) == 250
    assert set(totals) == {50}


def test_threads_share_a_corpus(corpus, store):
    store.add(SITE + "a", "", "one")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: found(corpus, "one"), range(8))) == [["a"]] * 8


def test_a_huge_document_does_not_break_the_index(corpus, store):
    store.add(SITE + "a", "", "x" * 5000 + " " + " ".join(f"λεξη{number}" for number in range(20_000)))
    [hit] = corpus.search("λέξη13000")
    assert "λεξη13000" in hit.text.split()


def test_answers_do_not_depend_on_what_stays_in_memory(corpus, store, monkeypatch):
    monkeypatch.setattr(catalogue, "_WORTH_KEEPING", 1)
    monkeypatch.setattr(catalogue, "_MOST_KEPT", 70)
    for number in range(60):
        store.add(
            f"{SITE}{number}", "", "red fox" if number == 17 else f"fox {'red ' * (number % 3)}hen", language="en"
        )
    questions = ['"red fox"', "hen", "red hen", "fox"]
    first = [found(corpus, question) for question in questions]
    assert first[0] == ["17"]
    assert [found(corpus, question) for question in reversed(questions)] == first[::-1]
