import struct

import pytest

from crawler.core.model import Omission, State, Wait, Why, url_id
from crawler.output.reasons import WORDINGS
from crawler.output.report.html import join
from crawler.output.report.left_out import left_out
from crawler.output.summary import summary_lines
from crawler.store import fates
from crawler.store.crawls import latest_crawls
from crawler.store.totals import read_totals

HOME = "https://a.test/"
FILE_ELSEWHERE = "https://cdn.test/plan.pdf"
LEFT_OUT = {  # state, stored reason, a part of the words, a part of the argument
    f"{HOME}private": (State.SKIPPED, Why.ROBOTS.value, "robots.txt forbids", "ROBOTSTXT_OBEY"),
    f"{HOME}tour.mp4": (State.EXCLUDED, f"{Why.TYPE}: mp4", "its type, mp4, is not read", None),
    f"{HOME}form.docm": (State.EXCLUDED, f"{Why.TYPE}: docm", "docm", "SKIP_FORMATS, without docx"),
    f"{HOME}old/a": (State.EXCLUDED, f"{Why.EXCLUDE}: /old/", "matches /old/ in exclude", "-a exclude="),
    f"{HOME}shop": (State.EXCLUDED, Why.INCLUDE.value, "nothing in include", "/shop$"),
    f"{HOME}cal?m=99": (State.CUT, None, "endless", "-a seeds="),
    f"{HOME}upload.pdf": (State.UNLINKED, None, "no page links to it", "-a media=all"),
    f"{HOME}print": (State.DONE, f"{Omission.COPY}: {HOME}", f"a copy of {HOME},", None),
    f"{HOME}odd.txt": (State.SKIPPED, "a reader's {own} words: why", "a reader's {own} words: why", None),
    f"{HOME}broken": (State.GONE, "HTTP 404", "HTTP 404", "revisit=failed"),
    f"{HOME}later": (State.QUEUED, None, "queued", None),
    "https://other.test/": (State.EXCLUDED, Why.SCOPE.value, "out of scope", "-a seeds="),
    FILE_ELSEWHERE: (State.EXCLUDED, Why.SCOPE.value, "out of scope", "-a file_hosts=cdn.test"),
}


def link(store, source, texts):
    targets = struct.pack(f"<{len(texts)}q", *map(url_id, texts))
    store.insert("links", source=url_id(source), targets=targets, texts="\n".join(texts.values()))


@pytest.fixture(autouse=True)
def home(store):
    id = store.add(HOME, "Home", "Welcome")
    for url, (state, reason, *_) in LEFT_OUT.items():
        store.url(url, state, reason=reason)
    link(store, HOME, dict.fromkeys(LEFT_OUT, "Here\x1b[2J"))
    return id


def why(scrapy, url):
    [record] = scrapy("why", "site", url, "--json").records
    return record


def test_every_cause_has_words():
    assert set(WORDINGS) == {*Why, *Omission, *Wait}


def test_all_that_is_no_document_is_listed_with_reason_argument_and_referrers(scrapy):
    records = scrapy("why", "site", "--json").records
    assert [record["url"] for record in records] == sorted(LEFT_OUT)
    for record in records:
        *_, words, argument = LEFT_OUT[record["url"]]
        assert words in record["reason"]
        assert argument in record["argument"] if argument else record["argument"] is None
        assert (record["document"], [page["url"] for page in record["found_on"]]) == (None, [HOME])
    assert len(scrapy("why", "site", "--cause", "Out of scope", "--json").records) == 2
    text = scrapy("why", "site").out
    assert "  To take   -a file_hosts=cdn.test\n" in text
    assert "\x1b" not in text


def test_aliases_name_their_document_and_redirects_their_end(scrapy, store, home):
    store.url(f"{HOME}copy", document=url_id(HOME), content=1)
    store.url(f"{HOME}go", target=url_id(f"{HOME}broken"))
    store.url(f"{HOME}loop", target=url_id(f"{HOME}loop"))
    store.url("https://mirror.test/", State.MIRRORED, document=url_id(HOME), target=url_id(HOME))
    store.db.execute("UPDATE urls SET checked = NULL WHERE state = 2")
    assert (why(scrapy, "a.test")["document"], why(scrapy, " https://A.test/#top ")["reason"]) == (home, "it is kept")
    copy, mirror, redirect = (why(scrapy, url) for url in (f"{HOME}copy", "https://mirror.test/", f"{HOME}go"))
    assert (copy["document"], f"same text as {HOME}" in copy["reason"]) == (home, True)
    assert (mirror["document"], mirror["cause"], mirror["argument"]) == (home, "presumed mirror", "-s ALIAS_MODE=off")
    assert (redirect["cause"], f"redirects to {HOME}broken" in redirect["reason"]) == ("HTTP 404", True)
    assert why(scrapy, f"{HOME}loop")["document"] is None


def test_a_url_that_is_not_known(scrapy, store):
    assert why(scrapy, f"{HOME}never")["reason"] == "no page or list that was read links to it"
    assert why(scrapy, "http://www.a.test/shop/")["reason"].endswith(f"the crawl knows {HOME}shop")
    store.add(f"{HOME}past", "Past", "Once")
    store.next_crawl()
    store.remove(f"{HOME}past")
    store.db.execute("DELETE FROM urls WHERE id = ?", url_id(f"{HOME}past"))
    assert why(scrapy, f"{HOME}past")["reason"].endswith("crawl 2 removed its document")
    for wrong in ("/shop", "ftp://a.test/", ""):
        result = scrapy("why", "site", wrong)
        assert (result.status, "is no http or https URL" in result.err) == (2, True)


def test_the_summary_counts_each_cause_and_the_report_shows_examples(db, tmp_path):
    totals = read_totals(db, latest_crawls(db)[0])
    assert totals.skipped.total() == len(LEFT_OUT) - 2  # one failed, and one is queued
    summary = "\n".join(summary_lines(totals, tmp_path / "site", "retry"))
    for cause, number in totals.skipped.items():
        assert f" {number} {cause}\n" in summary
    assert "Elsewhere 1 linked file on cdn.test (-a file_hosts=cdn.test takes it)" in summary
    html = join(left_out("site", fates.skipped_by_cause(db), fates.files_out_of_scope(db)))
    for example in (f"{HOME}tour.mp4", f"{HOME}form.docm", FILE_ELSEWHERE):
        assert f'href="{example}"' in html
