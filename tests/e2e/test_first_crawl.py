"""One crawl of an ordinary site: what is requested, and what the five files hold."""

import csv
import json
import re
from urllib.parse import quote

import pytest

from crawler.demo.replies import links, page, pdf, plain, redirect
from crawler.demo.server import Reply
from tests.e2e.harness import FEEDS, HOST, article, fill, prose

GREEK = "<p>Οι εγγραφές των πρωτοετών φοιτητών στο τμήμα θα γίνουν από τη Δευτέρα μέχρι και την Παρασκευή.</p>"
COMMON_KEYS = {"id", "url", "aliases", "title", "language", "text", "content_hash", "published", "modified"}
TIMES = {"first_seen", "last_changed", "last_checked"}
SPELLINGS = ["/νέα/", quote("/νέα/").lower(), "/νέα/#top", "/νέα/?utm_source=a&fbclid=b", "/νέα/?replytocom=5#respond"]
FILES = ["/a.JPG", "/b.mp4", "/c.zip?download=1", "/d.dwg"]


@pytest.fixture(scope="module")
def result(shared_crawl):
    web = shared_crawl.web
    site = web.add_site(HOST, f"www.{HOST}")
    site.update(
        {
            "/νέα/": page("Εγγραφές", GREEK, language="el"),
            "/view?id=1": article("First"),
            "/view?id=2": article("Second"),
            "/both-names": article("Both names"),
            "/copy": article("Copied"),
            "/copy/index.html?print=1": article("Copied"),
            "/old": redirect("/older", 302),
            "/older": redirect("/view?id=1", 308),
            "/refresh": Reply('<meta http-equiv="refresh" content="0; URL=/refreshed">'),
            "/refreshed": article("Refreshed"),
            "/short": page("Closed", "<p>No class today.</p>"),
            "/list": page("Forms", links({"/view?id=1": "First form", "/view?id=2": "Second form"})),
            "/rich": page(
                "Rich",
                '<h2>Dates</h2><ul><li>One</li><li><a href="short">Two</a></li></ul>'
                "<table><tr><th>A</th><th>B</th><th>C</th></tr><tr><td>1</td><td></td><td>3</td></tr></table>"
                '<form><label>FORM</label><input name="q"></form><aside><a href="/">SIDEBAR</a></aside>'
                '<div id="comments"><ol class="comment-list"><li>COMMENT</li></ol></div>',
                menu='<a href="/">MENU</a>',
                footer="FOOTER",
            ),
            "/legacy": Reply(
                f'<meta charset="windows-1253"><title>Παλιά</title>{GREEK}<a href="/αρχείο">.</a>'.encode("cp1253"),
                content_type="text/html",
            ),
            "/αρχείο": article("Behind a legacy link"),
            "/frames": Reply('<frameset cols="*,*"><frame src="left.htm"><frame src="right.htm"></frameset>'),
            "/left.htm": article("Left"),
            "/right.htm": article("Right"),
            "/based/": page("Based", prose("b") + links(["target"]), head='<base href="/elsewhere/">'),
            "/elsewhere/target": article("Target"),
            "/typed": page("Typed", prose("t") + '<a href=" \\hand\\typed page.html\n">a link</a>'),
            "/hand/typed page.html": article("Typed by hand"),
            "/wrong-a": article("Wrong A", head='<link rel="canonical" href="/">'),
            "/wrong-b": article("Wrong B", head='<link rel="canonical" href="/">'),
            "/?p=7": article("Permalink", head='<link rel="canonical" href="/2026/a-long-permalink/">'),
            "/2026/a-long-permalink/": article(
                "Permalink", head='<link rel="canonical" href="/2026/a-long-permalink/">'
            ),
            "/viewers": page(
                "Viewers",
                prose("v") + '<iframe src="/in-iframe"></iframe><embed src="/in-embed"><object data="/in-object">',
            ),
            **{f"/in-{tag}": pdf(f"Shown in {tag}") for tag in ("iframe", "embed", "object")},
            "/download.php?f=1": Reply(pdf("Sent as bytes").body, content_type="application/octet-stream"),
            "/mislabelled": Reply(pdf("Sent as HTML").body),
            "/untyped": Reply(pdf("Sent without a type").body, content_type=None),
            "/picture": Reply(b"\x89PNG\r\n\x1a\n" + bytes(5000), content_type="image/png"),
            "/data": Reply("{}", content_type="application/json"),
            "/robots.txt": plain(""),
        }
    )
    hidden = {"/older", "/refreshed", "/αρχείο", "/left.htm", "/right.htm", "/elsewhere/target", "/robots.txt"}
    hidden |= {"/hand/typed page.html", "/in-iframe", "/in-embed", "/in-object", "/2026/a-long-permalink/"}
    others = [web.url(f"www.{HOST}", "/both-names"), "/dead", "mailto:a@example.test", "javascript:void(0)"]
    site["/"] = article("Home", *(path for path in site if path not in hidden), *SPELLINGS, *FILES, *others)
    return shared_crawl()


def test_the_files_agree_and_have_their_fields(result):
    assert set(result.files) == set(FEEDS)
    assert result.urls == {
        kind: [r["url"] for r in result.records(f"{kind}.jsonl")] for kind in ("html", "pdf", "files")
    }
    for record in result.pages.values():
        assert set(record) >= COMMON_KEYS | TIMES
        assert all(re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", record[key]) for key in TIMES)
    assert all(set(record) >= COMMON_KEYS | TIMES | {"pages", "file", "found_on"} for record in result.pdfs.values())


def test_letters_are_not_escaped_and_urls_are(result):
    record = result.pages["/νέα/"]
    assert (record["title"], record["language"]) == ("Εγγραφές", "el")
    assert record["url"].endswith(quote("/νέα/"))
    assert "Εγγραφές".encode() in result.files["html.jsonl"]


def test_spellings_of_one_url_cost_one_request(result):
    assert [path for path in result.asked if path.startswith("/νέα")] == ["/νέα/"]
    assert result.asked.count("/view?id=1") == 1


def test_meaningful_queries_are_kept(result):
    assert [result.pages[f"/view?id={n}"]["title"] for n in (1, 2)] == ["First", "Second"]


@pytest.mark.parametrize(
    ("best", "other"),
    [("/copy", "/copy/index.html?print=1"), ("/view?id=1", "/old"), ("/2026/a-long-permalink/", "/?p=7")],
)
def test_the_same_content_is_one_record_under_its_best_url(result, shared_crawl, best, other):
    assert other not in result.pages
    assert shared_crawl.web.url(HOST, other) in result.pages[best]["aliases"]


def test_www_makes_no_second_record(result, shared_crawl):
    assert result.pages["/both-names"]["url"] == shared_crawl.web.url(HOST, "/both-names")


@pytest.mark.parametrize(
    "path",
    ["/refreshed", "/αρχείο", "/left.htm", "/right.htm", "/elsewhere/target", "/hand/typed page.html", "/wrong-b"],
)
def test_pages_are_reached_as_a_browser_would(result, path):
    assert path in result.pages


def test_main_content_is_markdown_without_what_surrounds_it(result, shared_crawl):
    assert result.pages["/rich"]["text"] == (
        f"# Rich\n\n## Dates\n\n- One\n- [Two]({shared_crawl.web.url(HOST, '/short')})\n\n"
        "| A | B | C |\n| --- | --- | --- |\n| 1 |  | 3 |"
    )


def test_short_notices_link_lists_and_legacy_encodings_keep_their_text(result):
    assert "No class today." in result.pages["/short"]["text"]
    assert "[Second form]" in result.pages["/list"]["text"]
    assert "πρωτοετών" in result.pages["/legacy"]["text"]


def test_a_pdf_is_known_by_type_or_content_wherever_it_is_shown(result):
    assert {path: record["text"] for path, record in result.pdfs.items()} == {
        **{f"/in-{tag}": f"Shown in {tag}" for tag in ("iframe", "embed", "object")},
        "/download.php?f=1": "Sent as bytes",
        "/mislabelled": "Sent as HTML",
        "/untyped": "Sent without a type",
    }


def test_other_files_are_skipped_by_extension_or_else_by_type(result):
    assert not set(FILES) & set(result.asked)
    assert not {"/picture", "/data"} & {*result.pages, *result.failed}


def test_a_dead_link_is_listed_with_the_page_that_holds_it(result, shared_crawl):
    [failure] = result.records("failed.jsonl")
    assert (failure["reason"], failure["attempts"]) == ("HTTP 404", 1)
    assert shared_crawl.web.url(HOST) in json.dumps(failure["found_on"])


def test_the_crawler_says_who_it_is(result):
    assert {visit.user_agent.partition("/")[0] for visit in result.visits} == {"Rampilo"}


def test_scrapy_feeds_hold_every_document_on_every_crawl(crawl, site, tmp_path):
    fill(site, 3, "/a.pdf")
    site["/a.pdf"] = pdf("Καλημέρα")
    for _ in range(2):
        result = crawl("-O", tmp_path / "out.json", "-O", tmp_path / "out.csv")
        assert json.loads((tmp_path / "out.json").read_bytes()) == [*result.pages.values(), *result.pdfs.values()]
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8") as file:
        assert [row["url"] for row in csv.DictReader(file)] == result.urls["html"] + result.urls["pdf"]


def test_a_feed_that_cannot_be_written_is_no_success(crawl, site, tmp_path):
    fill(site, 1)
    (tmp_path / "file").touch()
    assert crawl("-O", tmp_path / "file" / "out.json", status=None).status in (1, 2)
