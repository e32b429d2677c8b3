"""What one crawl leaves in the store must not mislead the next."""

import itertools
import time
from dataclasses import replace

import pytest

from crawler.demo.replies import redirect, sitemap
from crawler.demo.server import NOT_FOUND, Reply
from tests.e2e.harness import HOST, article, fill, prose


@pytest.mark.parametrize(("then", "changes"), [(article("Moved"), {}), (NOT_FOUND, {"/old": "gone"})])
def test_a_move_is_settled_once_its_target_answers(crawl, site, then, changes):
    fill(site, 6, "/old")
    site["/old"] = article("Moved")
    id = crawl().pages["/old"]["id"]
    site["/old"], site["/new"] = redirect("/new"), Reply("Oops", status=500)
    assert crawl().changes == {}
    site["/new"] = then
    result = crawl()
    assert result.changes == changes
    assert [path for path, record in result.pages.items() if record["id"] == id] == ([] if changes else ["/new"])


def test_a_redirect_loop_that_was_mended_is_followed(crawl, site):
    site["/"], site["/b"] = redirect("/b"), redirect("/")
    assert "redirect loop" in crawl(status=1).last_line
    posts = fill(site, 3)
    site["/en/"], site["/"] = site["/"], redirect("/en/")
    assert set(crawl().pages) == {"/en/", *posts}


def test_a_quick_crawl_goes_on_after_its_budget(crawl, site, web):
    old, new = fill(site, 6), [f"/new-{number}" for number in range(8)]
    site["/sitemap.xml"] = sitemap({web.url(HOST, path): "2020-01-01T10:00:00Z" for path in old})
    crawl()
    site.update({path: article(path) for path in new})
    site.update({path: article(f"Post {path[6:]}", extra=prose(path)) for path in old})
    site["/sitemap.xml"] = sitemap({web.url(HOST, path): "2021-01-01T10:00:00Z" for path in old + new})
    changes = {}
    for _ in range(5):
        changes |= crawl("-a", "revisit=due", PAGE_BUDGET=8).changes
    assert changes == dict.fromkeys(old, "changed") | dict.fromkeys(new, "new")


def test_a_site_that_is_no_longer_in_scope_is_not_asked_about_a_change(crawl, web):
    own, other = web.add_site("a.test"), web.add_site("b.test", address="127.0.0.2")
    fill(own, 5)
    other["/"], other["/x"] = article("B", "/x"), redirect(web.url("a.test", "/post-1"))
    crawl.of_sites(["a.test", "b.test"])
    own["/post-1"] = article("Post 1", extra=prose("more"))
    result = crawl(url=web.url("a.test"))
    assert (result.changes, result.on("b.test").asked) == ({"/post-1": "changed", "/": "gone"}, [])


def test_the_hosts_strategy_leaves_what_other_sites_sitemaps_listed(crawl, web):
    own, other = web.add_site("esperanto-a.test"), web.add_site("esperanto-b.test", address="127.0.0.2")
    own["/"] = article("A", web.url("esperanto-b.test"))
    other["/sitemap.xml"] = sitemap([web.url("esperanto-b.test", path) for path in fill(other, 10)])
    start = {"spider": "esperanto", "url": web.url("esperanto-a.test")}
    crawl(**start)
    assert crawl("-a", "strategy=hosts", **start).on("esperanto-b.test").asked == []


def test_a_noindex_copy_of_a_site_does_not_stand_in_for_it(crawl, web):
    real = web.add_site("esperanto-real.test")
    posts = fill(real, 30, "/about")
    real["/about"] = article("About", web.url("esperanto-real.test"))
    closed = {path: replace(reply, headers={"X-Robots-Tag": "noindex"}) for path, reply in real.items()}
    closed["/about"].delay = 1
    web.add_site("esperanto-dev.test", routes=closed)
    result = crawl(spider="esperanto", url=web.url("esperanto-dev.test"))
    assert set(result.on("esperanto-real.test").pages) == {"/", "/about", *posts}


def test_a_wait_of_years_is_kept_for_a_day(crawl, site, web):
    fill(site, 3)
    web.gate = lambda visit: Reply("Later", status=429, headers={"Retry-After": str(int(time.time()))})
    crawl(status=1)
    seconds = int(crawl(status=1).last_line.split("asked to wait: for ")[1].split()[0])
    assert 80_000 < seconds <= 86_400


def test_a_header_that_looks_like_a_status_line_is_a_header(crawl, site):
    posts = fill(site, 1, "/odd", "/moved")
    site["/odd"] = replace(article("Odd"), headers={"HTTP/1.1": "OK"})
    site["/moved"] = Reply(status=301, headers={"Location": posts[0], "HTTP/1.1 301 Moved Permanently": ""})
    result = crawl()
    assert (set(result.pages), result.failed) == ({"/", "/odd", *posts}, {})


@pytest.mark.parametrize("target", ["/maintenance", "https://status.example/"])
def test_a_passing_redirect_of_some_pages_changes_nothing(crawl, site, target):
    closed = {path: site[path] for path in fill(site, 20)[:5]}
    before = crawl().pages
    site.update(dict.fromkeys(closed, Reply(status=302, headers={"Location": target})))
    site["/maintenance"] = article("Back soon")
    assert closed.keys().isdisjoint(crawl().changes)
    site.update(closed)
    result = crawl()
    assert result.changes == {}
    assert [result.pages[path]["id"] for path in closed] == [before[path]["id"] for path in closed]


def test_a_stop_does_not_split_a_rename_in_two(crawl, site):
    fill(site, 4, "/old")
    site["/old"] = article("Moved")
    id = crawl().pages["/old"]["id"]
    site["/post-0"], site["/between"] = article("Post 0", "/between"), article("Between", "/new")
    site["/new"] = site.pop("/old")
    assert "/old" not in crawl(PAGE_BUDGET=8, SERVER_CONCURRENCY=1).changes
    assert crawl(PAGE_BUDGET=8).pages["/new"]["id"] == id


@pytest.mark.parametrize("revisit", ["all", "due"])
def test_a_new_footer_is_no_change_and_a_new_sentence_on_every_page_is_one(crawl, site, web, revisit):
    def publish(year, hours, extra=""):
        for path in ["/", *paths]:
            text = f"<h1>Page {path}</h1>{prose(path, 6)}{extra}"
            foot = f"<p>The office of the department is open {hours}, and you are welcome to visit it.</p>"
            site[path] = Reply(f"<title>{path}</title><body><div>{text}</div><div>{foot}</div></body>")
        site["/sitemap.xml"] = sitemap({web.url(HOST, path): f"{year}-01-01T10:00:00Z" for path in ["/", *paths]})
        return crawl("-a", f"revisit={revisit}")

    paths = fill(site, 15)
    publish(2020, "on weekdays")
    footer = publish(2021, "on Saturdays")
    assert footer.changes.keys() <= {"/"}
    assert [path for path, record in footer.pages.items() if "Saturdays" in record["text"]] == ["/"]
    assert len(publish(2022, "on Saturdays", "<p>The deadline is 3 May.</p>").changes) == 16


def test_a_different_quotation_at_every_request_changes_no_page_of_many(crawl, site):
    def with_quotation(path):
        return lambda visit: article(path, extra=prose(f"quotation {next(requests)}"))

    requests, paths = itertools.count(), fill(site, 40)
    site.update({path: with_quotation(path) for path in paths})
    crawl()
    assert crawl().changes == {}


def test_a_broken_place_for_a_sitemap_does_not_hide_deletions(crawl, site, web):
    paths = fill(site, 10)
    site["/sitemap.xml"], site["/wp-sitemap.xml"] = sitemap(web.url(HOST, p) for p in paths), Reply(status=500)
    crawl()
    del site[paths[0]]
    site["/sitemap.xml"] = sitemap(web.url(HOST, path) for path in paths[1:])
    assert crawl("-a", "revisit=due").changes == {paths[0]: "gone"}


def test_an_api_that_promises_pages_without_end_is_left(crawl, site):
    site["/"] = article("Home", head='<link rel="https://api.w.org/" href="/wp-json/">')
    site["/wp-json/wp/v2/posts"] = Reply("[]", content_type="application/json", headers={"X-WP-TotalPages": "999999"})
    assert 1 <= sum("/posts" in path for path in crawl().asked) <= 2


def test_scrapys_depth_limit_holds(crawl, site):
    site["/"] = article("Home", "/1")
    site.update({f"/{number}": article(f"Part {number}", f"/{number + 1}") for number in range(1, 5)})
    assert set(crawl(DEPTH_LIMIT=2).pages) == {"/", "/1", "/2"}
