"""Where a spider goes, and what it keeps there."""

import pytest

from crawler.demo.replies import pdf, redirect, sitemap
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill

MAIN = "ece.uni.test"
OUTSIDERS = ["uni.test", "piece.uni.test", "ece.uni.test.evil.test", "ece-uni.test", "law.uni.test"]


@pytest.fixture(scope="module")
def department(shared_crawl):
    web = shared_crawl.web
    web.add_site(*OUTSIDERS, address="127.0.0.3")["*"] = article("Outside")
    lab, deep = web.add_site(f"lab.{MAIN}"), web.add_site(f"a.b.{MAIN}", address="127.0.0.2")
    lab["/"] = article("Lab", "/papers", web.url(MAIN, "/known-to-the-lab"), "/away.pdf", "/lost.pdf")
    lab["/papers"] = article("Papers", "/paper.pdf", web.url(f"a.b.{MAIN}", "/get?id=1"))
    lab["/paper.pdf"], deep["/get?id=1"] = pdf("A paper"), pdf("A thesis")
    lab["/away.pdf"] = redirect(web.url("storage.test", "/file?expires=1"))
    lab["/lost.pdf"] = redirect(web.url("storage.test", "/login"))
    web.add_site(
        "storage.test", address="127.0.0.4", routes={"/file?expires=1": pdf("Stored"), "/login": article("In", "/x")}
    )
    lab["/sitemap.xml"], lab["/listed.pdf"] = sitemap([web.url(f"lab.{MAIN}", "/listed.pdf")]), pdf("Listed")
    lab["/back"], lab["/landing"] = redirect(web.url(MAIN, "/returned")), article("Landing")
    main = web.add_site(MAIN, f"www.{MAIN}")
    main.update({path: article(path[1:]) for path in ("/known-to-the-lab", "/returned", "/on-www")})
    main["/to-lab"] = redirect(web.url(f"lab.{MAIN}", "/landing"))
    main["/out"] = redirect(web.url("piece.uni.test"))
    main["/refresh-out"] = Reply(f'<meta http-equiv="refresh" content="0;url={web.url("uni.test")}">')
    main["/sitemap.xml"] = sitemap([web.url("law.uni.test", "/listed")])
    main["/"] = article(
        "Home",
        *map(web.url, OUTSIDERS),
        web.url(f"{MAIN}@uni.test"),
        web.url("uni.test", f"/{MAIN}/?{MAIN}"),
        web.url(f"LAB.{MAIN}."),
        web.url(f"lab.{MAIN}", "/back"),
        web.url(f"www.{MAIN}", "/on-www"),
        *("/to-lab", "/out", "/refresh-out"),
        head=f'<link rel="canonical" href="{web.url("uni.test")}">',
    )
    return shared_crawl(spider="ece", url=web.url(MAIN))


def test_look_alikes_are_never_asked_not_even_after_a_redirect(department):
    assert {visit.host for visit in department.visits}.isdisjoint(OUTSIDERS)
    assert department.failed == {}


def test_pages_are_kept_only_on_the_main_site(department):
    assert set(department.pages) == {"/", "/known-to-the-lab", "/returned", "/on-www"}


def test_pdfs_are_kept_on_subdomains_at_any_depth(department):
    assert set(department.pdfs) == {"/paper.pdf", "/get?id=1", "/listed.pdf", "/away.pdf"}


def test_a_storage_host_is_asked_only_for_the_sites_own_files(department):
    assert sorted(department.on("storage.test").asked) == ["/file?expires=1", "/login", "/robots.txt"]


def test_the_site_spider_leaves_subdomains_alone(crawl, site, web):
    web.add_site(f"lab.{HOST}")["*"] = pdf("A paper")
    fill(site, 1, web.url(f"lab.{HOST}", "/paper.pdf"))
    assert {visit.host for visit in crawl().visits} == {HOST}


def test_a_start_url_may_redirect_to_www(crawl, web):
    web.add_site(HOST)["*"] = lambda visit: redirect(web.url(f"www.{HOST}", visit.path))
    paths = fill(web.add_site(f"www.{HOST}"), 2)
    assert crawl().urls["html"] == [web.url(f"www.{HOST}", path) for path in ["/", *paths]]


def test_a_start_url_that_leaves_the_site_says_where_to(crawl, site, web):
    site["/"] = redirect(web.url("new.test"))
    fill(web.add_site("new.test"), 1)
    result = crawl(status=1)
    assert web.url("new.test") in result.last_line
    assert {visit.host for visit in result.visits} == {HOST}
