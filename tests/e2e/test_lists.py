"""Sites that announce their changes in different ways, through a week in which their lists fail and the next."""

import json
import time
from collections import namedtuple
from datetime import UTC, datetime
from email.utils import formatdate
from urllib.parse import parse_qsl, urlsplit

import pytest

from crawler.demo.replies import links, page, pdf, plain, redirect, sitemap
from crawler.demo.server import NOT_FOUND, Reply
from tests.e2e.harness import article, prose

LONG_AGO = 1_600_000_001
PATHS = [f"/post-{number}" for number in range(24)]
EDITED = PATHS[7]
Weeks = namedtuple("Weeks", "first failing edited")


def iso(when):
    return datetime.fromtimestamp(when, UTC).isoformat()


def as_json(value):
    return Reply(json.dumps(value), content_type="application/json")


class Site:
    """Its articles link to nothing, and its home page to all of them."""

    head = ""

    def __init__(self, web, address):
        self.web, self.host, self.address = web, f"{type(self).__name__.lower()}.test", address
        self.dates = dict.fromkeys(PATHS, LONG_AGO)
        self.routes = web.add_site(self.host, address=address, routes={p: article(self.host + p) for p in PATHS})
        self.routes["/"] = article(self.host, *PATHS, head=self.head)
        self.lists = self.add_lists()
        self.routes.update(self.lists)

    def url(self, path):
        return self.web.url(self.host, path)

    def sitemap(self, visit):
        return sitemap({self.url(path): iso(date) for path, date in self.dates.items()})

    def newest_first(self):
        return sorted(self.dates.items(), key=lambda entry: -entry[1])

    def edit(self, path=EDITED):
        self.routes[path] = article(self.host + path, extra="<p>Postponed.</p>")
        self.dates[path] = time.time() + 2

    def week_of_edits(self):
        self.edit()
        return {EDITED: "changed"}


class Usual(Site):
    def add_lists(self):
        return {"/sitemap.xml": self.sitemap}


class Indexed(Site):
    def add_lists(self):
        self.routes["/robots.txt"] = plain(f"Sitemap: {self.url('/index.xml')}")
        self.routes["/index.xml"] = Reply("<sitemapindex><sitemap><loc>/posts.xml</loc></sitemap></sitemapindex>")
        return {"/posts.xml": self.sitemap}


class Stored(Site):
    """Its sitemap lies on a CDN, at an address that expires."""

    def add_lists(self):
        self.storage = self.web.add_site("cdn.test", address=self.address)
        return {"/sitemap.xml": self.sign}

    def sign(self, visit):
        self.storage.clear()
        self.storage[path := f"/map.xml?until={visit.time}"] = self.sitemap
        return redirect(self.web.url("cdn.test", path), 302)


class Feed(Site):
    """Two items a page."""

    head = '<link rel="alternate" type="application/rss+xml" href="/news.rss">'

    def add_lists(self):
        return {"/news.rss": self.feed}

    def feed(self, visit):
        start = int(urlsplit(visit.path).query.removeprefix("from=") or 0)
        items = "".join(
            f"<item><link>{self.url(path)}</link><pubDate>{formatdate(date)}</pubDate></item>"
            for path, date in self.newest_first()[start : start + 2]
        )
        return Reply(f'<rss><channel><atom:link rel="next" href="?from={start + 2}"/>{items}</channel></rss>')

    def week_of_edits(self):
        for path in (*PATHS[:4], "/fresh"):
            self.edit(path)
        return dict.fromkeys(PATHS[:4], "changed") | {"/fresh": "new"}


class Wiki(Site):
    head = (
        '<link rel="alternate" type="application/atom+xml" href="/index.php?title=Special:RecentChanges&amp;feed=atom">'
    )

    def add_lists(self):
        return {"/api.php": self.api}

    def api(self, visit):
        rows = [{"type": "edit", "ns": 0, "title": p[1:], "timestamp": iso(date)} for p, date in self.newest_first()]
        return as_json({"query": {"general": {"articlepath": "/$1"}, "recentchanges": rows}})


class WordPress(Site):
    """Only a header names its API. Its articles are courses, and one more page is behind an archive's pager."""

    def add_lists(self):
        head, self.size = '<meta name="generator" content="WordPress 6.1">', 100
        self.routes["/"] = article(self.host, *PATHS, "/times.pdf", "/category/all/", head=head)
        self.routes["/"].headers["Link"] = f'<{self.url("/wp-json/")}>; rel="https://api.w.org/"'
        for path, target in (("/category/all/", "page/2/"), ("/category/all/page/2/", "/event")):
            body = page("All", links([target]), head=head).body
            self.routes[path] = Reply(body.replace("<body>", '<body class="archive category">'))
        self.routes.update({"/event": article("Event"), "/times.pdf": pdf("Mondays in the hall")})
        answers = {
            "types": lambda _: as_json({"post": {"rest_base": "posts"}, "course": {"rest_base": "courses"}}),
            "posts": lambda _: as_json([{"link": "/"}]),
            "courses": lambda _: as_json([{"link": p, "modified_gmt": iso(date)} for p, date in self.dates.items()]),
            "media": self.media,
        }
        return {f"/wp-json/wp/v2/{route}": answer for route, answer in answers.items()}

    def media(self, visit):
        wanted = dict(parse_qsl(visit.path))["media_type"] == "application"
        return as_json([{"source_url": "/times.pdf", "media_details": {"filesize": self.size}}] * wanted)

    def week_of_edits(self):
        self.routes["/times.pdf"], self.size = pdf("Tuesdays in the hall"), 101
        return super().week_of_edits() | {"/times.pdf": "changed"}


SITES = (Usual, Indexed, Stored, Feed, Wiki, WordPress)
NOTICE = page("Oh dear", "<p>Our cat has walked off with it.</p>")
# What sites do with a path that they do not have.
NOTICES = {
    "direct.test": {"*": NOTICE},
    "redirect.test": {"*": redirect("/oh-dear", 302), "/oh-dear": NOTICE},
    "query.test": {"*": lambda visit: redirect(f"/oh-dear?from={visit.path}", 302), "/oh-dear": NOTICE},
}


@pytest.fixture(scope="module")
def sites(shared_crawl):
    return {kind: kind(shared_crawl.web, f"127.0.0.{number}") for number, kind in enumerate(SITES, 2)}


@pytest.fixture(scope="module")
def weeks(shared_crawl, sites):
    web, hosts = shared_crawl.web, [*(site.host for site in sites.values()), *NOTICES, "staged.test", "map.test"]
    for host, routes in NOTICES.items():
        web.add_site(host, routes=routes | {"/": article(host, "/dead", "/alive"), "/alive": article(f"{host} alive")})
    web.add_site("staged.test", routes={"/": article("Staged"), "/sitemap.xml": sitemap([web.url("staging.test")])})
    overview = {"/sitemap.xml": redirect("/overview"), "/overview": page("Overview", prose("overview", 1))}
    web.add_site("map.test", routes=overview | {"/": article("Mapped", "/overview")})
    first = shared_crawl.of_sites(hosts)
    for site, error in zip(sites.values(), [NOT_FOUND, Reply(status=403)] * 3, strict=True):
        site.routes.update(dict.fromkeys(site.lists, error))
    failing = shared_crawl.of_sites(hosts, "-a", "revisit=due")
    for site in sites.values():
        site.routes.update(site.lists)
        site.expected = site.week_of_edits()
    return Weeks(first, failing, shared_crawl.of_sites(hosts, "-a", "revisit=due"))


@pytest.mark.parametrize("kind", SITES)
def test_a_list_that_fails_removes_nothing_and_announces_again_when_it_is_back(weeks, sites, kind):
    site = sites[kind]
    assert weeks.failing.on(site.host).changes == {}
    assert weeks.edited.on(site.host).changes == site.expected
    assert len(set(weeks.edited.on(site.host).asked) & set(PATHS)) <= len(PATHS) / 2


def test_a_feed_is_read_back_to_the_last_visit_and_no_further(weeks):
    def pages(week):
        return [path for path in week.on("feed.test").asked if "rss" in path]

    assert pages(weeks.first) == ["/news.rss"]
    assert pages(weeks.edited) == ["/news.rss", "/news.rss?from=2", "/news.rss?from=4"]


def test_an_open_api_does_not_end_the_paging_of_archives(weeks):
    assert "/event" in weeks.first.on("wordpress.test").pages


def test_the_summary_names_a_wrong_host_and_an_api_that_has_stopped(weeks):
    assert "lists URLs of another host, http://staging.test" in weeks.first.err
    assert "The API of wordpress.test has stopped answering" in weeks.failing.err
    assert "stopped answering" not in weeks.edited.err


@pytest.mark.parametrize("host", NOTICES)
def test_the_answer_to_a_path_that_cannot_exist_is_no_document(weeks, host):
    assert set(weeks.first.on(host).pages) == {"/", "/alive"}


def test_a_page_that_stands_for_the_sitemap_is_one(weeks):
    assert set(weeks.first.on("map.test").pages) == {"/", "/overview"}
