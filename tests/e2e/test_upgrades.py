"""A newer Rampilo on an older store, and the other way round."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from crawler import Corpus
from crawler.demo.replies import links, page, pdf
from crawler.demo.server import Reply
from crawler.store.migrations import third
from tests.e2e.harness import article, fill, prose

NEWER_EXTRACTOR = """
from crawler.formats.html import page
from crawler.formats import version

version.RULES += 1
read_as_before = page.read_page_in_steps


def read_page_in_steps(*arguments):
    result = yield from read_as_before(*arguments)
    result.text = result.text.replace("students", "*students*")
    return result


page.read_page_in_steps = read_page_in_steps

from crawler.settings import *
"""


@pytest.mark.parametrize("revisit", ["all", "due"])
def test_a_better_extractor_renews_the_text_and_reports_only_real_edits(crawl, site, tmp_path, revisit):
    fill(site, 8)
    first = crawl()
    (tmp_path / "newer.py").write_text(NEWER_EXTRACTOR)
    newer = ["env", "SCRAPY_SETTINGS_MODULE=newer"]  # it must come before the imports of a forked process
    site["/post-3"] = article("Post 3", extra="<p>Postponed.</p>")
    second = crawl("-a", f"revisit={revisit}", prefix=newer, REVISIT_MAX_DAYS=0)
    assert second.changes == {"/post-3": "changed"}
    assert [line for line in second.diff("/post-3").splitlines() if line[0] in "+-"] == ["+ Postponed."]
    for path in first.pages.keys() - {"/post-3"}:
        assert second.pages[path]["text"] == first.pages[path]["text"].replace("students", "*students*")
        assert second.pages[path]["last_changed"] == first.pages[path]["last_changed"]


def test_a_store_that_is_newer_or_damaged_is_refused_and_the_feeds_stay(crawl, site):
    fill(site, 1)
    first = crawl()
    [store] = first.folder.glob("*.sqlite*")
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("UPDATE format SET version = version + 1")
    newer = crawl(status=1)
    assert "upgrade Rampilo" in newer.last_line
    store.write_bytes(b"not a database" * 1000)
    damaged = crawl(status=1)
    assert store.name in damaged.last_line
    assert newer.files == damaged.files == first.files
    assert "Traceback" not in newer.err + damaged.err


WITHOUT_SIDEBARS = """
from crawler.formats.html import body

body.BodyReader._leftovers = lambda *_: []
"""


def test_a_sidebar_that_the_last_extractor_left_out_loses_no_lines(crawl, site, tmp_path):
    def publish(latest):
        items = "".join(f"<li><a href=/post-{n}>The notice with the number {n}</a>" for n in latest)
        for path in ("/", *(f"/post-{n}" for n in range(8))):
            text = f"<h1>At {path}</h1>{prose(path, 5)}{links(f'/post-{n}' for n in range(8))}"
            site[path] = Reply(
                f"<title>{path}</title><main>{text}</main><aside><h3>Latest</h3><ul>{items}</ul></aside>"
            )

    (tmp_path / "other.py").write_text(WITHOUT_SIDEBARS + NEWER_EXTRACTOR)
    publish([1, 2, 3])
    assert "Latest" not in crawl(prefix=["env", "SCRAPY_SETTINGS_MODULE=other"]).pages["/"]["text"]
    publish([3, 4, 5])
    assert crawl().changes == {}


WITHOUT_LEADS = """
from crawler.formats import version
from crawler.formats.html.leads import LeadFinder

version.RULES -= 1
LeadFinder.after_text = lambda *_: []

from crawler.settings import *
"""


def test_a_list_of_posts_that_the_last_extractor_took_for_text_is_not_lost(crawl, site, tmp_path):
    def publish(count):
        for n in range(count):
            others = (to for to in range(count - 4, count) if to != n)
            cards = "".join(f"<div><h4><a href=/post-{to}>Notice {to}</a></h4>{prose(to, 1)}</div>" for to in others)
            text = f"<time>3 May</time><div itemprop=articleBody>{prose(n, 4)}{prose([n], 4)}</div>"
            more = f"<section class=more><h3>Read on</h3><div>{cards}</div></section>"
            site[f"/post-{n}"] = Reply(f"<title>Post {n}</title><main><div><h2>Post {n}</h2>{text}{more}</div></main>")
        site["/"] = article("Home", *sorted(site.keys() - {"/"}))

    (tmp_path / "older.py").write_text(WITHOUT_LEADS)
    publish(6)
    assert "Read on" in crawl(prefix=["env", "SCRAPY_SETTINGS_MODULE=older"]).pages["/post-0"]["text"]
    publish(7)
    assert crawl().changes == {"/": "changed", "/post-6": "new"}


def test_copies_that_the_last_extractor_took_for_one_are_no_change(crawl, site, tmp_path):
    def guide(path, beside=""):
        text = f"<h1>Guide</h1>{prose('the guide', 5)}<p>Go on with <a href=steps>the first steps</a>.</p>"
        return Reply(f"<title>Guide</title><!-- {path} --><main>{text}</main><aside>{beside}</aside>")

    fill(site, 4)
    site["/"] = article("Home", *site, "/guide", "/node/7", "/nl/guide")
    site["/guide"], site["/node/7"] = guide("/guide"), guide("/node/7")  # the relative link leads elsewhere
    site["/nl/guide"] = guide(
        "/nl/guide", "<p>Deze gids is nog niet vertaald, maar de vertaling volgt in het najaar.</p>"
    )
    (tmp_path / "other.py").write_text(WITHOUT_SIDEBARS + NEWER_EXTRACTOR)
    assert len(crawl(prefix=["env", "SCRAPY_SETTINGS_MODULE=other"]).pages["/guide"]["aliases"]) == 2
    second = crawl()
    assert second.changes == {"/nl/guide": "new"}
    assert [url.endswith("/node/7") for url in second.pages["/guide"]["aliases"]] == [True]


WITHOUT_BOXES = """
import re

from crawler.formats import version
from crawler.formats.html import page

version.RULES -= 1
read_whole = page.read_page_in_steps
page.read_page_in_steps = lambda html, *rest: read_whole(re.sub(r"<(aside|section)>.*?</\\1>", "", html), *rest)

from crawler.settings import *
"""
BOXES = {
    "en": ("Filed under {} by the office.", "Ask the secretary about {}, on any morning of the week."),
    "nl": ("Door het bureau bij {} geplaatst.", "Vraag de secretaresse naar {}, op elke ochtend van de week."),
}
NODES = ["optics", "logic", "algebra", "music", "botany"]


def node(name, language, note="<p>It meets in room 4.</p>"):
    """The first language that is fetched gives the source, and the canonical one the document's URL."""
    inside, beside = (text.format(name) for text in BOXES[language])
    main = f"<h1>{name}</h1>{prose(name, 5)}<section><p>{inside}</p></section>{prose([name], 5)}{note}"
    head = f"<title>{name}</title>" + f"<link rel=canonical href=/nl/{name}>" * (language == "nl")
    return Reply(f"{head}<main>{main}</main><aside><p>{beside}</p></aside>")


@pytest.fixture
def translated(crawl, site, tmp_path):
    """Crawled by an extractor that saw no difference between the languages."""
    site.update({f"/{language}/{name}": node(name, language) for name in NODES for language in BOXES})
    site["/"] = article("Home", *site)
    (tmp_path / "older.py").write_text(WITHOUT_BOXES)
    first = crawl(prefix=["env", "SCRAPY_SETTINGS_MODULE=older"], CONCURRENT_REQUESTS=1)
    assert first.pages.keys() == {"/", *(f"/nl/{name}" for name in NODES)}
    return first


def test_the_source_of_another_url_shows_no_change_and_hides_no_edit(crawl, site, translated):
    site["/nl/optics"] = node("optics", "nl", "<p>It meets in room 5.</p>")
    site["/nl/logic"] = node("logic", "nl", "<p>It meets in room 4.</p><p>Postponed.</p>")
    site["/nl/algebra"] = node("algebra", "nl", "")
    second = crawl()
    edits = {
        "/nl/optics": ["- It meets in room 4.", "+ It meets in room 5."],
        "/nl/logic": ["+ Postponed."],
        "/nl/algebra": ["- It meets in room 4."],
    }
    assert second.changes == dict.fromkeys(edits, "changed") | {f"/en/{name}": "new" for name in NODES}
    assert {path: [line for line in second.diff(path).splitlines() if line[0] in "+-"] for path in edits} == edits
    assert second.pages["/nl/music"]["id"] == translated.pages["/nl/music"]["id"]
    assert "secretaresse" in second.pages["/nl/music"]["text"]
    assert "did not read this part" in crawl.command("changes", "--minor").out
    assert crawl().changes == {}


def test_a_copy_that_the_new_extractor_reads_later_is_compared_with_its_own_past(crawl, site, translated):
    site["/en/optics"] = site["/en/logic"] = site["/nl/music"] = Reply(status=500)
    assert "changed" not in crawl().changes.values()
    site["/en/optics"], site["/nl/music"] = node("optics", "en"), node("music", "nl")
    site["/en/logic"] = node("logic", "en", "<p>It meets in room 5.</p>")
    later = crawl()
    assert [path for path, change in later.changes.items() if change != "new"] == ["/en/logic"]
    assert {f"/{language}/{name}" for name in NODES for language in BOXES} <= later.pages.keys()


OLDER_READER = """
from dataclasses import replace

from crawler.formats import fingerprints, version

version.RULES -= 1
html_content, file_content = fingerprints.html_content, fingerprints.file_content
fingerprints.html_content = lambda url, title, text, language, *rest: html_content(url, title, text, "la", *rest)
fingerprints.file_content = lambda url, reading, file: file_content(
    url, replace(reading, text=reading.text.partition("\\f")[0], language="la", pages=2), file
)

from crawler.settings import *
"""


@pytest.fixture
def older_crawl(crawl, tmp_path):
    """It takes all for Latin, and of a file reads the first page and counts two."""
    (tmp_path / "older.py").write_text(OLDER_READER)
    return lambda: crawl(prefix=["env", "SCRAPY_SETTINGS_MODULE=older"], CONCURRENT_REQUESTS=1)


def test_files_that_the_last_extractor_took_for_one_are_no_change(crawl, site, older_crawl):
    cover = prose("cover")[3:-4]
    site.update({"/a.pdf": pdf(cover, "For the staff"), "/ab.pdf": pdf(cover, "Voor studenten")})
    fill(site, 2, "/a.pdf", "/ab.pdf")
    assert older_crawl().pdfs.keys() == {"/a.pdf"}
    second = crawl()
    assert second.changes == {"/ab.pdf": "new"} and "For the staff" in second.pdfs["/a.pdf"]["text"]


def test_a_new_reading_renews_the_language_without_a_change(crawl, site, store_url, older_crawl):
    crawl.settings["STORE_URL"] = store_url
    site["/a.pdf"] = pdf(prose("file", 5)[3:-4])
    for path in fill(site, 5, "/a.pdf"):  # their texts are stored with and without the frame
        site[path] = replace(site[path], body=site[path].body.replace("</main>", f"</main>{prose('about us')}"))
    older_crawl()
    corpus = Corpus(store_url or crawl.data_dir / "site")
    assert {hit.language for hit in corpus.search("students")} == {"la"}
    second = crawl()
    records = second.records("html.jsonl") + second.records("pdf.jsonl")
    assert second.changes == {} and {record["language"] for record in records} == {"en"}
    assert second.pdfs["/a.pdf"]["pages"] == 1
    assert {document.id for document in corpus.documents(since=1)} == {record["id"] for record in records}
    assert {hit.language for hit in corpus.search("student")} == {"en"}
    crawl()
    assert not list(corpus.documents(since=2))


def test_a_page_that_declares_another_language_is_revised(crawl, site):
    fill(site, 2, "/menu")
    site["/menu"] = page("Pizza", "<p>Pizza 12</p>", language="it")
    assert crawl().pages["/menu"]["language"] == "it"
    site["/menu"] = page("Pizza", "<p>Pizza 12</p>", language="nl")
    second = crawl()
    assert (second.changes, second.pages["/menu"]["language"]) == ({}, "nl")
    assert [document.title for document in Corpus(second.folder).documents(since=1)] == ["Pizza"]


def test_a_store_of_format_2_opens_whole(crawl, site):
    site["/a.pdf"] = pdf(prose("file")[3:-4])
    fill(site, 3, "/a.pdf")
    folder = crawl().folder
    before = list(map(vars, Corpus(folder).documents()))
    with closing(sqlite3.connect(folder / "store.sqlite")) as db, db:
        for table, column in re.findall(r"ALTER TABLE (\w+) ADD COLUMN (\w+)", third.STEP):
            db.execute(f"ALTER TABLE {table} DROP COLUMN {column}")
        db.execute("UPDATE format SET version = 2")
    assert list(map(vars, Corpus(folder).documents())) == before
    crawl.let_days_pass(30)  # so that all is read in full
    assert crawl().changes == {} and not list(Corpus(folder).documents(since=1))
