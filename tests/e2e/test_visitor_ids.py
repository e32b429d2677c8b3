"""An id in a query names a visitor or a document, and only the site can tell which."""

import itertools
import json
from hashlib import md5

import pytest

from crawler.demo.replies import links, page, pdf, plain, redirect, sitemap
from crawler.demo.server import NOT_FOUND
from tests.e2e.harness import HOST, article, prose


def id_of(name):
    return md5(str(name).encode()).hexdigest()


TALKS = {f"/talk?sid={id_of(name)}": name for name in ("Latest", "Linked", "Mapped", "Redirected")}
LATEST, LINKED, MAPPED, REDIRECTED = TALKS
PAPER = f"/get?session={id_of('paper')}"
TOPICS = [f"/forum/topic.php?t={number}" for number in range(12)]
THREADS = [f"/board/{name}/" for name in ("alpha", "beta", "gamma", "delta", "omega")]
UNLINKED = [f"/board/{name}/" for name in ("sigma", "tau")]


@pytest.fixture(scope="module")
def crawls(shared_crawl):
    web, visitors = shared_crawl.web, itertools.count()

    def forum(visit):
        """Each visitor gets an id, and the page shows a figure that moves."""
        path, visitor = visit.path.partition("&")[0].partition("?sid")[0], next(visitors)
        menu = links([f"/forum/{name}.php?sid={id_of(visitor)}" for name in ("index", "login")])
        topics = links({f"{topic}&sid={id_of(visitor)}": f"Topic {topic[19:]}" for topic in TOPICS})
        return page(path, prose(path) + (topics if "index" in path else f"<p>{visitor} visits</p>"), menu=menu)

    def board(visit):
        """It knows a visitor by the address, so the id stays for a while."""
        threads = {f"{thread}?s={id_of(session)}": thread for thread in THREADS}
        return page(path := visit.path.partition("?")[0], prose(path) + links(threads))

    site = web.add_site(HOST, routes={path: article(name) for path, name in TALKS.items()})
    site |= dict.fromkeys(["/forum/index.php", "/forum/topic.php"], forum) | dict.fromkeys(THREADS + UNLINKED, board)
    site |= {
        "/": article("Home", LATEST, "/old", "/enter", "/archive", THREADS[0]),
        "/robots.txt": plain("User-agent: *\nDisallow: /forum/login"),
        "/sitemap.xml": lambda _: sitemap(
            [web.url(HOST, path) for path in (MAPPED, *(f"{each}?s={id_of(session)}" for each in UNLINKED))]
        ),
        "/talk": site[LATEST],
        "/archive": article("Archive", LINKED, PAPER),
        "/old": redirect(REDIRECTED),
        "/enter": lambda visit: redirect(f"/forum/index.php?sid={id_of(next(visitors))}", 302),
        "/get": NOT_FOUND,
        PAPER: pdf("A paper"),
    }
    results = []
    for session in ("first", "second"):  # noqa: B007
        results.append(shared_crawl(SERVER_CONCURRENCY=1))
    return results


def test_a_documents_id_stays_wherever_it_is_found(crawls):
    assert {LINKED, MAPPED, REDIRECTED} <= crawls[0].pages.keys() and PAPER in crawls[0].pdfs
    assert "Latest" in [record["title"] for record in crawls[0].pages.values()]
    assert f"{LINKED})" in crawls[0].pages["/archive"]["text"]


def test_a_visitors_id_is_in_no_record(crawls):
    records = {path: each for path, each in crawls[1].pages.items() if path.startswith(("/forum", "/board"))}
    assert records.keys() == {"/forum/index.php", *TOPICS, *THREADS, *UNLINKED}
    assert not any(mark in json.dumps(records) for mark in ("sid=", "?s="))


def test_only_a_few_links_are_tried(crawls):
    assert (
        sum(path.startswith(("/forum", "/board")) and ("sid=" in path or "?s=" in path) for path in crawls[0].asked) < 9
    )


def test_new_visitors_ids_are_no_change(crawls):
    assert crawls[1].changes == {}


def test_a_site_that_gives_each_link_a_new_id_is_tried_only_so_often(crawl, site):
    visitors = itertools.count()
    site["/"] = lambda _: article("Home", *(f"{topic}&sid={id_of(next(visitors))}" for topic in TOPICS))
    site["/forum/topic.php"] = lambda visit: article(visit.path.partition("&")[0])
    result = crawl()
    assert result.pages.keys() == {"/", *TOPICS} and sum("sid=" in path for path in result.asked) <= 6


@pytest.mark.parametrize(("path", "title"), [(MAPPED, "Mapped"), (f"{THREADS[1]}?s={id_of(0)}", THREADS[1])])
def test_commands_find_a_document_by_its_url(crawls, shared_crawl, path, title):
    assert title in shared_crawl.command("show", shared_crawl.web.url(HOST, path)).out


FOLLOWING = """
from crawler.spiders.base import TextSpider

class Following(TextSpider):
    name = "following"

    def parse(self, response):
        yield from response.follow_all(css="main a")
"""


def test_a_spiders_own_callback_follows_no_visitors_id(crawls, shared_crawl, tmp_path):
    (tmp_path / "following.py").write_text(FOLLOWING)
    shared_crawl.environment["RAMPILO_SPIDERS"] = str(tmp_path)
    result = shared_crawl(spider="following", url=shared_crawl.web.url(HOST, "/forum/index.php"))
    assert set(TOPICS) <= result.pages.keys() and sum("&sid=" in path for path in result.asked) <= 4
