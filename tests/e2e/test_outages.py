"""When most of a site fails at once, everything is kept and the crawl says why."""

import itertools
import shutil
import socket

import pytest

from crawler.demo.replies import page, pdf, redirect, sitemap
from crawler.demo.server import HANG_UP, NOT_FOUND, Reply
from tests.e2e.harness import HOST, article, fill

_rays = itertools.count(1000)
MAINTENANCE = page("Back soon", "<p>We are working on the site. Please come back in an hour.</p>")
OUTAGES = {
    "maintenance": lambda visit: MAINTENANCE,
    "firewall": lambda visit: page(
        "Checking your browser", f"<p>Access to {visit.path} is being checked. Ray ID: {next(_rays):x}f3</p>"
    ),
    "redirect to a notice": lambda visit: MAINTENANCE if visit.path == "/soon" else redirect("/soon", 302),
    "redirect to another host": lambda visit: redirect("http://parked.test/", 302),
    "404 but the home page": lambda visit: None if visit.path == "/" else NOT_FOUND,
    "500": lambda visit: Reply(status=500),
    "503 for an hour": lambda visit: Reply(status=503, headers={"Retry-After": "3600"}),
    "soft 404": lambda visit: page("Page not found", "<p>Sorry.</p>"),
    "403": lambda visit: Reply(status=403),
    "401": lambda visit: Reply(status=401),
    "blank pages": lambda visit: Reply(""),
    "noindex": lambda visit: article(visit.path, head='<meta name="robots" content="noindex">'),
}


def essence(result):
    return [(r["id"], r["url"], r["text"]) for name in ("html.jsonl", "pdf.jsonl") for r in result.records(name)]


def spare_robots(outage):
    return lambda visit: None if visit.path == "/robots.txt" else outage(visit)


def build(web):
    web.gate, site = None, web.add_site(HOST, routes={"/guide.pdf": pdf("The guide")})
    site["/sitemap.xml"] = sitemap({web.url(HOST, path): "2020-01-01" for path in fill(site, 8, "/guide.pdf")})
    return site


@pytest.fixture
def web(shared_crawl):
    return shared_crawl.web


@pytest.fixture
def site(web):
    return build(web)


@pytest.fixture(scope="module")
def first_crawl(shared_crawl):
    build(shared_crawl.web)
    return shared_crawl()


@pytest.fixture
def healthy(first_crawl, crawl, site):
    """The site has been crawled once."""
    shutil.copytree(first_crawl.folder, crawl.data_dir / "site")
    return first_crawl


@pytest.mark.parametrize("kind", OUTAGES)
def test_an_outage_keeps_everything_and_exits_1(crawl, web, healthy, kind):
    web.gate = spare_robots(OUTAGES[kind])
    broken = crawl(status=1)
    assert essence(broken) == essence(healthy)
    assert broken.changes == {}
    assert f"accept={HOST}" in broken.last_line


@pytest.mark.parametrize("kind", ["maintenance", "firewall", "500"])
def test_an_outage_is_noticed_when_only_what_is_due_is_fetched(crawl, web, healthy, kind):
    web.gate = spare_robots(OUTAGES[kind])
    broken = crawl("-a", "revisit=due", status=1)
    assert essence(broken) == essence(healthy)
    assert broken.changes == {}
    web.gate = None
    after = crawl("-a", "revisit=due")
    assert (essence(after), after.changes, after.failed) == (essence(healthy), {}, {})


def test_a_second_day_of_outage_is_still_one_and_the_return_is_no_change(crawl, web, healthy):
    web.gate = OUTAGES["maintenance"]
    crawl(status=1)
    assert essence(crawl(status=1)) == essence(healthy)
    web.gate = None
    after = crawl()
    assert (essence(after), after.changes, after.failed) == (essence(healthy), {}, {})


def test_a_site_that_drops_most_pages_and_lives_on_has_its_news_reported(crawl, site, healthy):
    for number in range(1, 8):
        del site[f"/post-{number}"]
    site.update({"/": article("Home", "/post-0", "/guide.pdf", "/new-term"), "/new-term": article("New term")})
    result = crawl(status=1)
    assert result.changes == {"/": "changed", "/new-term": "new"} and healthy.pages.keys() < result.pages.keys()


def test_a_real_loss_can_be_accepted(crawl, site, healthy):
    lost = [f"/post-{n}" for n in range(7)]
    for path in lost:
        del site[path]
    crawl(status=1)
    accepted = crawl("-a", "accept=loss")
    assert accepted.changes == dict.fromkeys(lost, "gone")
    assert set(accepted.pages) == {"/", "/post-7"}
    assert crawl().changes == {}


def test_accepting_a_loss_does_not_make_a_dead_server_a_success(crawl, site, web):
    web.gate = lambda visit: HANG_UP
    crawl("-a", "accept=loss", status=1)


def test_a_redesign_that_moves_every_page_is_no_outage(crawl, site, healthy):
    for path in [f"/post-{n}" for n in range(8)]:
        site[path], site[f"/news{path}"] = redirect(f"/news{path}"), site[path]
    moved = crawl()
    assert moved.changes == {}
    assert moved.pages["/news/post-3"]["id"] == healthy.pages["/post-3"]["id"]


def test_a_site_that_moves_to_www_with_a_new_theme_keeps_its_ids(crawl, site, web, healthy):
    www = web.add_site(f"www.{HOST}", routes=dict(site))
    for path in healthy.pages:
        body = site[path].body.replace("<main>", '<div class="content">').replace("</main>", "</div>")
        www[path] = Reply(body.replace("</title>", " | Example</title>").replace("<footer>", "<footer>A new theme"))
    web.add_site(HOST)["*"] = lambda visit: redirect(web.url(f"www.{HOST}", visit.path))
    moved = crawl()
    assert {r["id"] for r in moved.records("html.jsonl")} == {r["id"] for r in healthy.records("html.jsonl")}
    assert all("//www." in url for url in moved.urls["html"])
    assert moved.changes == {}


def test_a_broken_subdomain_loses_nothing_and_does_not_fail_the_crawl(crawl, site, web):
    papers = {f"/{n}.pdf": pdf(f"Paper {n}") for n in range(4)}
    web.add_site(f"lab.{HOST}", routes=papers)
    fill(site, 8, *(web.url(f"lab.{HOST}", path) for path in papers))
    first = crawl(spider="ece")
    web.add_site(f"lab.{HOST}")
    second = crawl(spider="ece")
    assert essence(second) == essence(first)
    assert set(papers) <= set(second.failed)


def test_a_server_that_dies_in_mid_crawl_is_left_alone_and_the_rest_comes_later(crawl, site, web):
    paths = fill(site, 200)
    answers = itertools.count()
    web.gate = lambda visit: HANG_UP if next(answers) > 30 else None
    broken = crawl(status=1)
    assert len(broken.asked) < 100
    assert set(broken.pages) | set(broken.failed) >= set(paths)
    web.gate = None
    mended = crawl("-a", "revisit=failed")
    assert (set(mended.pages), mended.failed) == ({"/", *paths}, {})
    assert not set(mended.asked) & set(broken.pages) - {"/"}


def test_a_closed_port_exits_1_with_the_reason_and_empty_feeds(crawl):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = crawl(url=f"http://127.0.0.1:{unused.getsockname()[1]}/", status=1)
    assert "cannot connect" in result.last_line
    assert (result.urls, len(result.files)) == ({"html": [], "pdf": [], "files": []}, 6)


def test_silent_dns_is_called_a_missing_network(crawl):
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        result = crawl(
            DNS_SERVERS=f"127.0.0.1:{silent.getsockname()[1]}", DNS_TIMEOUT=0.3, DNS_OVERRIDES=None, status=1
        )
    assert "is the network up?" in result.last_line


def test_a_mistyped_host_is_called_not_found(crawl):
    assert "name not found: exmaple.test" in crawl(url="http://exmaple.test/", status=1).last_line
