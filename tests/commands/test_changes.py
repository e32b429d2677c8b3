import pytest

from crawler.core.model import url_id

EXAMS, NEWS, OLD = "https://a.test/%CE%B5%CE%BE", "https://a.test/news", "https://a.test/old"


@pytest.fixture(autouse=True)
def three_crawls(store):
    for url, title in ((EXAMS, "Εξετάσεις"), (NEWS, "News"), (OLD, "Old")):
        store.add(url, title, "first")
    store.next_crawl()
    store.edit(NEWS, "second", "- first\n+ second")
    store.remove(OLD)
    store.next_crawl()
    store.edit(NEWS, "third", "- second\n+ third")
    store.edit(EXAMS, "19", "  June\n- 12\n+ 19\x1b[2J\x9b")


def told(result):
    return [(record["crawl"], record["change"], record["url"]) for record in result.records]


@pytest.mark.parametrize("since", ["1", "2026-01-08", "2026-01-08T02:00+02:00", "2026-01-02T00:00Z"])
def test_since(scrapy, since):
    assert told(scrapy("changes", "site", "--json", "--since", since)) == [
        (2, "changed", NEWS),
        (2, "gone", OLD),
        (3, "changed", EXAMS),
        (3, "changed", NEWS),
    ]


def test_the_text_is_readable_and_holds_no_controls(scrapy):
    assert scrapy("changes", "site", "--since", "2").out.splitlines()[:5] == [
        "Crawl 3, 2026-01-15",
        "  changed  https://a.test/εξ  Εξετάσεις",
        "             June",
        "           - 12",
        "           + 19�[2J�",
    ]
    as_json = scrapy("changes", "site", "--since", "2", "--json")
    assert "\x9b" not in as_json.out
    assert as_json.records[0]["diff"].endswith("\x1b[2J\x9b")
    assert scrapy("changes", "site", "--since", "3").out == "No changes.\n"


def test_any_url_of_a_document_finds_its_history(scrapy, store):
    store.url("https://www.a.test/exams", document=url_id(EXAMS))
    store.url("https://a.test/moved", target=url_id("https://www.a.test/exams"))
    for spelling in ("HTTPS://A.test:443/εξ?utm_source=x#top", "a.test/εξ", "www.a.test/exams", "a.test/moved"):
        assert told(scrapy("changes", "site", "--json", "--url", spelling)) == [
            (1, "new", EXAMS),
            (3, "changed", EXAMS),
        ]
    unknown = scrapy("changes", "site", "--url", "https://a.test/never")
    assert (unknown.status, unknown.err) == (1, "Error: no document was ever stored under https://a.test/never\n")


def test_volatile(scrapy):
    def ranking(*options):
        records = scrapy("changes", "site", "--json", "--volatile", *options).records
        return [(record["url"], record["changes"], record["days_per_change"]) for record in records]

    assert ranking() == [(NEWS, 2, 7), (EXAMS, 1, 14)]
    assert ranking("1") == [(NEWS, 2, 7)]
    assert ranking("--since", "2") == [(EXAMS, 1, 7), (NEWS, 1, 7)]
    assert scrapy("changes", "site", "--volatile").out.splitlines()[1].split() == [
        *("2", "7.0", "2026-01-15T00:00:00Z", NEWS)
    ]


def test_reasons_a_common_edit_and_the_past(scrapy, store, tmp_path):
    pages = [f"https://a.test/course{number}" for number in range(5)]
    for url in pages:
        store.add(url, "Course", f"{url} until 1 May")
    store.next_crawl()
    for url in pages:
        store.edit(url, f"{url} until 8 May", f"  {url}\n- until 1 May\n+ until 8 May")
    store.edit(NEWS, "fourth", "- 7 views\n+ 9 views", reason="a view count")
    store.remove(EXAMS, "HTTP 410")

    shown = scrapy("changes", "site", "--since", "3").out
    scrapy("report", "site")
    for text in (shown, (tmp_path / "site" / "report.html").read_text()):
        assert [text.count(part) for part in ("same edit on 5 pages", "HTTP 410", "views")] == [1, 1, 0]
    assert shown.count("+ until 8 May") == 1
    assert f"minor    {NEWS}  News  (a view count)\n" in scrapy("changes", "site", "--minor").out
    assert len(scrapy("changes", "site", "--since", "3", "--json").records) == 6
    assert told(scrapy("changes", "site", "--since", "1", "--until", "2", "--json"))[-1] == (2, "gone", OLD)
    assert "- first\n           + third\n" in scrapy("changes", "site", "--compare", "1", "3", "--url", NEWS).out
    assert scrapy("changes", "site", "--compare", "1", "3", "--minor").status == 2
    assert scrapy("show", "site", NEWS, "--at", "2").out == "second\n"
    assert scrapy("show", "site", EXAMS, "--at", "2026-01-01", "--json").records[0]["text"] == "first"
    assert scrapy("show", "site", EXAMS).err.endswith("--at 3 shows its last text\n")
