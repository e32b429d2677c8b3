import shutil
import subprocess

import pytest
from parsel import Selector

from crawler.store.crawls import add_progress

ATTACK = """"'></td></svg></title><script>document.title = 'ran'</script><img src=x onerror="document.title = 'ran'">"""
HOME = "https://a.test/"


@pytest.fixture
def report(scrapy, tmp_path):
    def write(*options):
        assert scrapy("report", "site", *options).out == f"Wrote {tmp_path / 'site' / 'report.html'}\n"
        return Selector((tmp_path / "site" / "report.html").read_text())

    return write


def rows(page, section):
    return [[cell.xpath("string()").get() for cell in row.css("td")] for row in page.css(f"#{section} tbody tr")]


def test_every_section_has_the_right_values(report, store):
    store.add(HOME, "Home", "old")
    for requests, documents in ((10, 8), (10, 1)):
        add_progress(store.db, 1, requests, documents)
    store.insert("switches", crawl=1, at=0, requests=10, old="keyword", new="language", reason="low", **{"yield": 0.1})
    store.name("https://a.test", "192.0.2.1")
    store.name("https://other.test", "192.0.2.1")
    store.name("https://www.a.test", "192.0.2.1", site="https://a.test")
    store.fail(HOME + "lost", "HTTP 404", found_on=[(HOME, "Lost page")])
    store.next_crawl()
    store.edit(HOME, "new", "- The exam is on 12 June.\n+ The exam is on 19 June.")

    page = report()
    assert page.css(".totals dd::text").getall() == ["1", "0", "0", "1", "0", "0", "0", "1"]
    assert page.css("svg::attr(aria-label)").get() == "9 new documents in 20 requests"
    middle = page.css("polyline::attr(points)").get().split()[1].split(",")[0]
    assert page.css(".switch line::attr(x1)").getall() == [middle]
    assert page.css(".hunk").get() == '<div class="hunk">The exam is on <del>12</del><ins>19</ins> June.\n</div>'
    assert [row[:3] for row in rows(page, "names")] == [
        ["192.0.2.1", "a.test", "a.test"],
        ["", "", "www.a.test"],
        ["", "other.test", "other.test"],
    ]
    assert rows(page, "most-changeable") == [[f"Home{HOME}", "1", "7.0"]]
    assert rows(page, "broken-links") == [[HOME + "lost", "HTTP 404", f"{HOME} “Lost page”"]]
    assert report("--since", "0").css("summary::text").getall() == ["1 changed", "1 new"]


def test_long_lists_are_cut_and_say_so(report, store):
    store.db.atomically(lambda: [store.add(f"{HOME}{number}", "", str(number)) for number in range(230)])
    page = report()
    assert len(rows(page, "changes")) == 200
    assert "200 of 230 are shown" in page.css("#changes").get()


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
@pytest.mark.parametrize("store_url", [""])
def test_crawled_text_stays_text_in_a_browser(report, store, tmp_path):
    url = HOME + ATTACK.replace(" ", "")
    store.add(url, ATTACK, "old")
    store.edit(url, "new", "x")
    store.fail(HOME + "lost", ATTACK, found_on=[(url, ATTACK), ("javascript:alert(1)", "")])
    store.name("https://a.test", "192.0.2.1")
    store.section("https://a.test", ATTACK, differs="https://b.test")
    store.next_crawl()
    store.edit(url, "newer", f"  {ATTACK}\n+ {ATTACK}")
    report()

    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
    offline = "--host-resolver-rules=MAP * ~NOTFOUND"
    command = ["chromium", *flags, offline, f"--user-data-dir={tmp_path / 'profile'}", tmp_path / "site/report.html"]
    page = Selector(subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout)
    assert page.css("title::text").get() == "Rampilo report: site"
    assert not page.css("script, img, link, [src], [onerror], [href^=javascript]")
    assert page.css("article h3::text").get() == ATTACK
    assert page.css("article a::attr(href)").get() == url
    assert page.css("ins::text").get() == ATTACK + "\n"
