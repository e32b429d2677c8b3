"""A WordPress site in a subfolder, with a mock of its REST API."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl

import pytest

from crawler.demo.replies import links, pdf
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, prose

PUBLISHED, MODIFIED = "2020-03-01T08:00:00", "2021-04-02T09:30:00"
MACHINERY = ["feed/", "post-0/feed/", "post-0/embed/", "wp-login.php?redirect_to=x", "wp-admin/", "xmlrpc.php?rsd"]
PROMPT = '<form class="post-password-form"><p>This content is protected.</p><input type="password"></form>'


class Blog:
    """Its API gives five rows a page, whatever is asked for."""

    def __init__(self, web):
        self.web, self.routes, self.posts, self.url = web, web.add_site(HOST), {}, web.url(HOST, "/blog/")
        for number in range(40):
            self.publish(f"post-{number}")
        self.publish("long", prose("part 1") + links(["2/"]))
        self.publish("secret", PROMPT)
        self.publish("with-file", prose("file") + links({"../linked.pdf": "The form", "form/": "About the form"}))
        self.put("long/2/", "single single-post paged-2", prose("part 2"))
        self.put("with-file/form/", "attachment single single-attachment", links(["/blog/attached.pdf"]))
        self.put("category/news/", "archive category", prose("excerpt") + links(["/blog/post-1/"]))
        self.put("", "home page", prose("home") + links([*MACHINERY, "category/news/", "post-0/?replytocom=3"]))
        self.routes.update({f"/blog/{name}.pdf": pdf(f"File {name}") for name in ("linked", "attached", "private")})
        self.routes["/blog/wp-json/wp/v2/posts"] = lambda visit: self._rows(visit, list(self.posts.values()))
        self.routes["/blog/wp-json/wp/v2/pages"] = lambda visit: self._rows(visit, [])
        files = [{"source_url": f"{self.url}{n}.pdf", "mime_type": "application/pdf"} for n in ("linked", "private")]
        self.routes["/blog/wp-json/wp/v2/media"] = lambda visit: self._rows(visit, files)

    def put(self, path, classes, content):
        self.routes[f"/blog/{path}"] = Reply(
            f'<html lang="en"><head><title>{path} – Blog</title><link rel="canonical" href="{self.url}{path}">'
            f'<link rel="https://api.w.org/" href="{self.url}wp-json/"></head><body class="{classes}">'
            f'<main><article><div class="entry-content">{content}</div></article></main></body></html>',
            etag=False,
        )

    def publish(self, slug, content=None, modified=MODIFIED):
        self.put(f"{slug}/", "single single-post", content or prose(slug))
        self.posts[slug] = {"link": f"{self.url}{slug}/", "date_gmt": PUBLISHED, "modified_gmt": modified}

    def _rows(self, visit, rows):
        number = int(dict(parse_qsl(visit.path))["page"])
        headers = {"X-WP-TotalPages": str(-(-len(rows) // 5))}
        body = json.dumps(rows[5 * number - 5 : 5 * number])
        return Reply(body, content_type="application/json", headers=headers, etag=False)


@pytest.fixture(scope="module")
def result(shared_crawl):
    return shared_crawl(url=Blog(shared_crawl.web).url)


@pytest.fixture
def blog(web):
    return Blog(web)


def test_posts_their_parts_and_the_home_page_are_the_only_records(result):
    slugs = ["long", "long/2", "with-file", *(f"post-{number}" for number in range(40))]
    assert set(result.pages) == {"/blog/", *(f"/blog/{slug}/" for slug in slugs)}
    assert result.failed == {}


def test_feeds_embeds_and_logins_are_not_requested(result):
    assert not {f"/blog/{path}" for path in [*MACHINERY, "post-0/?replytocom=3"]} & set(result.asked)


def test_records_carry_the_dates_that_the_api_gives(result):
    record = result.pages["/blog/post-7/"]
    assert (record["published"], record["modified"]) == (f"{PUBLISHED}Z", f"{MODIFIED}Z")


def test_a_pdf_that_only_the_media_library_lists_is_counted_and_not_taken(result):
    assert set(result.pdfs) == {"/blog/linked.pdf", "/blog/attached.pdf"}
    assert "/blog/private.pdf" not in result.asked
    assert any(" 1 " in line and "media=all" in line for line in result.err.splitlines())


def test_media_all_takes_it_on_a_later_crawl(crawl, blog):
    crawl(url=blog.url)
    assert crawl("-a", "media=all", url=blog.url).changes == {"/blog/private.pdf": "new"}


def test_due_fetches_what_the_api_announces(crawl, blog):
    first = crawl(url=blog.url)
    now = f"{datetime.now(UTC) + timedelta(seconds=1):%Y-%m-%dT%H:%M:%S}"
    blog.publish("post-17", prose("post-17") + "<p>Cancelled.</p>", now)
    blog.publish("fresh", None, now)
    blog.publish("post-2", PROMPT, now)
    blog.posts["long"]["modified_gmt"] = now
    blog.put("long/2/", "single single-post paged-2", prose("part 2") + "<p>An addition.</p>")
    del blog.posts["post-3"], blog.routes["/blog/post-3/"]
    blog.posts["post-4"]["link"] = f"{blog.url}renamed/"
    blog.routes["/blog/renamed/"] = Reply(blog.routes["/blog/post-4/"].body.replace("/blog/post-4/", "/blog/renamed/"))
    blog.routes["/blog/post-4/"] = Reply(status=301, headers={"Location": "/blog/renamed/"})

    due = crawl("-a", "revisit=due", url=blog.url)
    assert due.changes == {
        "/blog/post-17/": "changed",
        "/blog/long/2/": "changed",
        "/blog/fresh/": "new",
        "/blog/post-2/": "gone",
        "/blog/post-3/": "gone",
    }
    assert due.pages["/blog/renamed/"]["id"] == first.pages["/blog/post-4/"]["id"]
    assert due.pages["/blog/post-17/"]["modified"] == f"{now}Z"
    assert sum(path.startswith("/blog/post-") for path in due.asked) <= 12


def test_an_api_that_closes_is_normal_and_removes_nothing(crawl, blog, web):
    first = crawl(url=blog.url)
    closed = Reply('{"code":"rest_cannot_access"}', status=401, content_type="application/json")
    web.gate = lambda visit: closed if "wp-json" in visit.path else None
    due = crawl("-a", "revisit=due", url=blog.url)
    assert (due.urls, due.changes, due.failed) == (first.urls, {}, {})


@pytest.mark.parametrize("answer", [Reply("{}", status=401), Reply("[]", content_type="application/json")])
def test_the_feed_stands_in_as_soon_as_the_api_gives_no_posts(crawl, web, answer):
    head = '<link rel="https://api.w.org/" href="/wp-json/"><link rel=alternate type="application/rss+xml" href="/rss">'
    site = web.add_site(HOST, routes={"/": replace(article("Home", head=head), etag=False), "/old": article("Old")})
    site["/wp-json/wp/v2/posts"] = Reply(json.dumps([{"link": web.url(HOST, "/old")}]), content_type="application/json")
    assert "/rss" not in crawl().asked
    site["/wp-json/wp/v2/posts"], site["/new"] = answer, article("New")
    site["/rss"] = Reply("<rss><item><link>/new</link></item></rss>", content_type="text/xml")
    assert crawl("-a", "revisit=due").changes == {"/new": "new"}


def test_an_archive_that_repeats_another_waits_and_one_that_has_more_does_not(crawl, site):
    def add_archive(root, last, oldest=""):
        for number in range(1, last + 1):
            pager = "".join(f'<a href="{root}page/{each}/">{each}</a>' for each in (min(number + 1, last), last))
            head = '<meta name="generator" content="WordPress 6"><title>Posts</title>'
            body = f'<main><h2><a href="/post-{number}">Post {number}</a></h2></main><nav>{pager}</nav>'
            body = body.replace("</main>", f"{oldest}</main>") if number == last else body
            site[f"{root}page/{number}/"] = Reply(f'{head}<body class="archive category">{body}')
            site[f"/post-{number}"] = article(f"Post {number}")

    for root, last in (("/", 10), ("/author/", 10), ("/longer/", 12)):
        add_archive(root, last)
    add_archive("/fuller/", 10, '<h2><a href="/post-0">Post 0</a></h2>')
    site["/"], site["/post-0"] = article("Home", "/page/1/"), article("Post 0")
    site["/post-1"] = article("Post 1", "/author/page/1/", "/longer/page/1/", "/fuller/page/1/")
    result = crawl(SERVER_CONCURRENCY=1)
    assert result.pages.keys() == {"/", *(f"/post-{number}" for number in range(13))}
    assert sum(path.startswith("/author/") for path in result.asked) <= 4


@pytest.mark.parametrize("robots", ["User-agent: *\nDisallow: /wp-json/", ""], ids=["forbidden", "failing"])
def test_the_feed_stands_in_for_an_api_that_never_answers(crawl, site, robots):
    head = '<link rel="https://api.w.org/" href="/wp-json/"><link rel=alternate type="application/rss+xml" href="/rss">'
    site["/"], site["/a"], site["/new"] = article("Home", "/a", head=head), article("A", head=head), article("New")
    site["/robots.txt"], site["/wp-json/wp/v2/posts"] = Reply(robots, content_type="text/plain"), Reply(status=500)
    site["/rss"] = Reply("<rss><item><link>/new</link></item></rss>", content_type="text/xml")
    assert "/new" in crawl(SERVER_CONCURRENCY=1).pages
