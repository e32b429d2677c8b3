"""What a visitor finds is found, what is junk is not kept, and `why` accounts for the rest."""

import json
from urllib.parse import parse_qsl, quote

import pytest

from crawler.demo.replies import links, page, pdf, plain, redirect, sitemap
from tests.e2e.harness import HOST, article, path_of, prose

ARTICLES = [f"/wiki/{first}{second}" for first in "ABCDEF" for second in "aeiou"]
HIDDEN = '<meta name="robots" content="noindex,nofollow">'
PAGER_LENGTH = 5


def wiki_article(path):
    tools = {f"/tool?title={path[6:]}&action={action}": action.title() for action in ("edit", "history")}
    return article(path, menu=links(tools))


def appending_pager(visit):
    number = int(dict(parse_qsl(visit.path.partition("?")[2])).get("page", 1))
    around = {f"{visit.path}&page={other}": str(other) for other in range(1, PAGER_LENGTH + 1)}
    return page(f"Notices {number}", prose(f"notices {number}") + links(around))


@pytest.fixture(scope="module")
def crawls(shared_crawl):
    web = shared_crawl.web
    web.add_site("storage.test", routes={"/blob": pdf("The stored plan of studies")})
    site = web.add_site(HOST, routes={path: wiki_article(path) for path in ARTICLES})
    story = prose("story", 8)
    site |= {
        "/robots.txt": plain("User-agent: *\nDisallow: /private"),
        "/tool": lambda visit: page("Tool", prose(visit.path), head=HIDDEN),
        "/notices": appending_pager,
        "/plan.pdf": redirect(web.url("storage.test", "/blob?signature=1"), 302),
        "/story": page("Story", story + links({"/story/print": "Print"})),
        "/story/print": page("Story", story + "<p>Print this page</p>"),
        "/old-name": page("Story", story + links({"/story/print": "Print"}), menu=links(["/show?name=old"])),
        "/course": page("Course", prose("course", 8) + links({"/course/printing": "Printing", "/moved": "Moved"})),
        "/course/printing": page("Course", prose("course", 8) + "<p>A copy of the notes costs two euros.</p>"),
        "/moved": page("Moved", f"<p>Our old domain has expired, and we are now at {HOST}.</p>"),
        "/show": page("Old name", "<p>Redirect to:</p>" + links({"/story": "Story"})),
    }
    outside = [web.url("cdn.test", "/form.pdf"), web.url("social.test", f"/share?u={quote(web.url(HOST), '')}")]
    inside = ["/notices?sort=date", "/plan.pdf", "/story", "/old-name", "/private", "/tour.mp4", "/dead", "/course"]
    choice = "<form action=/get><select name=id><option value=1>Fees<option value=2>Rooms</select></form>"
    site["/forms"] = article("Forms", extra=choice, head='<link rel="sitemap" href="/map-0.xml">')
    site |= {"/get?id=1": pdf("The fees"), "/get?id=2": pdf("The rooms"), "/unlinked": article("Unlinked")}
    site["/map-0.xml"] = sitemap([web.url(HOST, "/unlinked")])
    inside.append("/forms")
    site["/shy"] = article("Shy")
    site["/"] = article("Home", *ARTICLES, *inside, *outside, extra='<a href="/shy" rel="nofollow">Shy</a>')
    return shared_crawl(SERVER_CONCURRENCY=1), shared_crawl(SERVER_CONCURRENCY=1)


@pytest.fixture(scope="module")
def fates(crawls, shared_crawl):
    records = map(json.loads, shared_crawl.command("why", "--json").out.splitlines())
    return {path_of(record["url"]): record for record in records}


def test_links_that_lead_to_nothing_are_only_sampled(crawls, fates):
    assert set(ARTICLES) <= set(crawls[0].pages)
    for result in crawls:
        assert sum(path.startswith("/tool") for path in result.asked) <= 8
    assert sum(path.startswith("/tool") for path in fates) == 2 * len(ARTICLES)


def test_a_pager_that_appends_to_its_query_gives_each_page_once(crawls):
    assert len({path for path in crawls[0].asked if path.startswith("/notices")}) == PAGER_LENGTH + 1
    titles = [record["title"] for path, record in crawls[0].pages.items() if path.startswith("/notices")]
    assert sorted(titles) == [f"Notices {number}" for number in range(1, PAGER_LENGTH + 1)]


def test_a_form_and_the_sitemap_that_a_page_names_lead_to_documents(crawls):
    assert {"/get?id=1", "/get?id=2"} <= crawls[0].pdfs.keys() and "/unlinked" in crawls[0].pages


def test_a_file_on_a_storage_host_keeps_the_sites_url(crawls):
    assert crawls[0].pdfs["/plan.pdf"]["text"].strip() == "The stored plan of studies"


@pytest.mark.parametrize("path", ["/course/printing", "/moved"])
def test_a_page_that_only_looks_like_a_print_copy_or_a_parked_domain_is_kept(crawls, path):
    assert path in crawls[0].pages


def test_the_second_crawl_changes_nothing(crawls):
    assert crawls[1].changes == {}


@pytest.mark.parametrize(
    ("path", "words", "found_on"),
    [
        ("/story/print", "a copy of", "/story"),
        ("/show?name=old", "only points to", "/old-name"),
        ("/private", "robots.txt", "/"),
        ("/tour.mp4", "mp4", "/"),
        ("/dead", "404", "/"),
        ("/form.pdf", "out of scope", "/"),
    ],
)
def test_what_is_no_document_has_its_reason_and_its_page(fates, path, words, found_on):
    assert words in fates[path]["reason"]
    assert found_on in [path_of(page["url"]) for page in fates[path]["found_on"]]


def test_the_argument_that_why_names_takes_the_url(fates, shared_crawl, tmp_path):
    waiting = next(record for record in fates.values() if "links of its kind" in record["reason"])
    shared_crawl.web.sites[HOST]["/tool"] = article("A document after all")
    assert {waiting["argument"], fates["/shy"]["argument"]} == {"-a seeds=FILE, with this URL added"}
    (seeds := tmp_path / "seeds.txt").write_text(
        f"{shared_crawl.web.url(HOST)}\n{waiting['url']}\n{fates['/shy']['url']}"
    )
    result = shared_crawl("-a", f"seeds={seeds}", "-a", "revisit=due", url=None)
    assert {"Shy", "A document after all"} <= {record["title"] for record in result.pages.values()}


def test_the_summary_names_the_host_that_holds_a_file_and_counts_share_links(crawls):
    for result in crawls:
        assert "1 linked file on cdn.test" in result.err
        assert "1 share links" in result.err


def test_hidden_viewers_are_followed_when_files_are_behind_them(crawl, web):
    site = web.add_site(HOST, routes={"/": article("Home", extra=links({f"/view?id={n}": "View" for n in range(20)}))})
    for number in range(20):
        viewer = f'<div data-pdf="/{number}.pdf"></div>'
        site[f"/view?id={number}"] = page("Viewer", viewer, head='<meta name="robots" content="noindex">')
        site[f"/{number}.pdf"] = pdf(f"Paper {number}")
    assert len(crawl().pdfs) == 20
