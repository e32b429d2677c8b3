"""What each kind of revisit requests."""

from datetime import UTC, datetime, timedelta

from crawler.demo.replies import pdf, plain, sitemap
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill

LONG_AGO = "2020-01-01T10:00:00+02:00"
MODIFIED = "Wed, 01 Jan 2020 08:00:00 GMT"


def documents_asked(result):
    return {path for path in result.asked if "sitemap" not in path} - {"/robots.txt", "/"}


def edit(site, number, *targets):
    site[f"/post-{number}"] = article(f"Post {number}", *targets, extra="<p>Postponed.</p>")


def test_conditional_requests_still_reach_what_lies_behind_a_304(crawl, site):
    def dated(visit):
        if visit.headers["If-Modified-Since"] == MODIFIED:
            return Reply(status=304)
        return Reply(article("Dated", "/post-9", "/soon").body, headers={"Last-Modified": MODIFIED}, etag=False)

    fill(site, 3, "/dated", "/a.pdf")
    site.update({"/dated": dated, "/a.pdf": pdf("A file"), "/post-9": article("Post 9")})
    first = crawl()
    edit(site, 9, "/fresh")
    site.update({"/fresh": article("Fresh"), "/soon": article("No longer a dead link")})
    second = crawl()
    unmodified = {visit.path for visit in second.visits if visit.status == 304}
    assert unmodified == {"/", "/dated", "/a.pdf", "/post-0", "/post-1", "/post-2"}
    assert second.changes == {"/post-9": "changed", "/fresh": "new", "/soon": "new"}
    assert second.pdfs["/a.pdf"]["found_on"] == first.pdfs["/a.pdf"]["found_on"]
    assert second.failed == {}


def test_a_dead_link_that_was_taken_out_is_no_longer_a_failure(crawl, site):
    fill(site, 3, "/typo")
    assert crawl().failed == {"/typo": "HTTP 404"}
    fill(site, 3)
    assert crawl().failed == {}


def test_the_second_pass_fetches_only_failures_and_what_is_behind_them(crawl, site):
    paths = fill(site, 5, "/broken", "/hopeless")
    site["/broken"] = site["/hopeless"] = Reply(status=500)
    assert crawl().failed == {"/broken": "HTTP 500", "/hopeless": "HTTP 500"}
    site.update({"/broken": article("Mended", "/behind", "/post-0"), "/behind": article("Behind")})
    second = crawl("-a", "revisit=failed")
    assert sorted(second.asked) == ["/behind", "/broken", "/hopeless", "/robots.txt"]
    assert set(second.pages) == {"/", *paths, "/broken", "/behind"}
    assert second.changes == {"/broken": "new", "/behind": "new"}
    assert second.failed == {"/hopeless": "HTTP 500"}


def test_due_fetches_what_the_sitemap_announces_and_confirms_what_left_it(crawl, site, web):
    def announce():
        site["/sitemap.xml"] = sitemap({web.url(HOST, path): date for path, date in dates.items()})

    dates = dict.fromkeys(fill(site, 20), LONG_AGO)
    announce()
    crawl()
    for number in (0, 1):
        edit(site, number, *(["/attached.pdf"] if number == 0 else []))
    site.update({"/fresh": article("Fresh"), "/attached.pdf": pdf("Attached")})
    now = datetime.now(UTC)
    dates |= {"/post-0": (now + timedelta(seconds=1)).isoformat(), "/post-1": f"{now:%Y-%m-%d}", "/fresh": LONG_AGO}
    del dates["/post-3"], dates["/post-4"], site["/post-3"]
    announce()

    due = crawl("-a", "revisit=due")
    news = {"/post-0": "changed", "/post-1": "changed", "/post-3": "gone", "/fresh": "new", "/attached.pdf": "new"}
    assert due.changes == news
    assert documents_asked(due) >= {*news, "/post-4"}
    assert len(due.pages) == 21
    unchecked = due.pages.keys() - set(due.asked)
    assert len(unchecked) >= 11  # a few others show whether the template changed
    assert f"{len(unchecked)} documents not checked" in due.err

    assert documents_asked(crawl("-a", "revisit=due")) <= {"/post-1", "/post-3"}
    edit(site, 2)
    assert crawl("-a", "revisit=due", REVISIT_MAX_DAYS=0).changes == {"/post-2": "changed"}


def test_due_on_a_site_without_sitemaps_finds_what_the_home_page_newly_links(crawl, site):
    fill(site, 40)
    assert len(crawl("-a", "revisit=due").pages) == 41
    fill(site, 41)
    due = crawl("-a", "revisit=due")
    assert due.changes == {"/": "changed", "/post-40": "new"}
    assert len(documents_asked(due)) < 10


def test_an_announced_change_that_failed_is_fetched_next_time(crawl, site, web):
    dates = {web.url(HOST, path): LONG_AGO for path in fill(site, 6)}
    site["/sitemap.xml"] = sitemap(dates)
    crawl()
    site["/sitemap.xml"] = sitemap(dates | {web.url(HOST, "/post-0"): "2021-01-01T00:00:01Z"})
    site["/post-0"] = Reply(status=500)
    assert crawl("-a", "revisit=due").failed == {"/post-0": "HTTP 500"}
    edit(site, 0)
    assert crawl("-a", "revisit=due").changes == {"/post-0": "changed"}


def test_a_few_announced_deletions_are_no_outage(crawl, site, web):
    paths = fill(site, 20)
    site["/sitemap.xml"] = sitemap({web.url(HOST, path): LONG_AGO for path in paths})
    crawl()
    for path in paths[:4]:
        del site[path]
    site["/sitemap.xml"] = sitemap({web.url(HOST, path): LONG_AGO for path in paths[4:]})
    assert crawl("-a", "revisit=due").changes == dict.fromkeys(paths[:4], "gone")


def test_the_maximum_age_finds_what_a_silent_listing_newly_links(crawl, site):
    fill(site, 5, "/news")
    site["/news"] = article("News", "/post-0")
    crawl()
    site.update({"/news": article("News", "/fresh", "/post-0"), "/fresh": article("Fresh")})
    assert crawl("-a", "revisit=due", REVISIT_MAX_DAYS=0).changes == {"/news": "changed", "/fresh": "new"}


def test_due_notices_a_sitemap_that_the_site_has_gained(crawl, site, web):
    fill(site, 5)
    crawl()
    site.update({"/map.xml": sitemap([web.url(HOST, "/fresh")]), "/fresh": article("Fresh")})
    site["/robots.txt"] = plain(f"Sitemap: {web.url(HOST, '/map.xml')}")
    assert crawl("-a", "revisit=due").changes == {"/fresh": "new"}


def test_due_looks_again_at_a_404_and_at_an_announced_page_that_a_cache_held_back(crawl, site, web):
    dates = {web.url(HOST, path): LONG_AGO for path in fill(site, 20, "/early")}
    site["/sitemap.xml"] = sitemap(dates)
    crawl()
    slipped = site.pop("/post-0")
    site["/sitemap.xml"] = sitemap(dates | {web.url(HOST, f"/post-{n}"): "2021-01-01T00:00:01Z" for n in (0, 1, 2)})
    site["/early"] = article("Linked before it was published")
    assert crawl("-a", "revisit=due").changes == {"/post-0": "gone", "/early": "new"}
    site["/post-0"] = slipped
    edit(site, 1)
    assert crawl("-a", "revisit=due").changes == {"/post-0": "new", "/post-1": "changed"}
    assert documents_asked(crawl("-a", "revisit=due")) == set()


def test_due_without_lists_reads_the_sites_hubs_and_pages_on_while_they_have_news(crawl, site):
    def publish(count):
        posts = [f"/story/{number}" for number in reversed(range(count))]
        site.update({path: article(path) for path in posts})
        for start in range(0, count, 5):
            older = [f"/news/{start + 5}"] if start + 5 < count else []
            site[f"/news/{start}"] = article(f"News {start}", *posts[start : start + 5], *older)

    fill(site, 20, "/news/0")
    publish(40)
    crawl()
    publish(52)
    due = crawl("-a", "revisit=due")
    assert {path for path, change in due.changes.items() if change == "new"} == {f"/story/{n}" for n in range(40, 52)}
    assert "/news/30" not in due.asked


def test_due_reads_a_hub_that_a_stale_sitemap_dates(crawl, web, site):
    def publish(count):
        site.update({f"/story/{number}": article(f"Story {number}") for number in range(count)})
        site["/news/"] = article("News", *(f"/story/{number}" for number in range(count)))

    fill(site, 20, "/news/")
    site["/sitemap.xml"] = sitemap({web.url(HOST, "/news/"): LONG_AGO})
    publish(2)
    crawl()
    publish(3)
    assert crawl("-a", "revisit=due").changes.get("/story/2") == "new"


def test_due_comes_back_to_what_was_never_requested(crawl, site):
    fill(site, 3)
    site["/robots.txt"] = plain("User-agent: *\nDisallow: /post-0")
    crawl()
    del site["/robots.txt"]
    assert crawl("-a", "revisit=due", REVISIT_MAX_DAYS=0).changes == {"/post-0": "new"}
