"""What the frontier and a spider's own requests may share, and what they must not."""

import gzip
import json
from collections import Counter
from itertools import pairwise

import pytest

from crawler.demo import server
from crawler.demo.replies import pdf, plain, redirect
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article

CODE = """
from crawler.spiders.base import TextSpider


class Asking(TextSpider):
    name = "asking"

    def parse(self, response):
        path = response.url.rpartition("/")[2]
        if not path:
            yield from response.follow_all(["packed", "file.pdf", "old", "lost", "long"], self.note, errback=self.lost)
            yield response.follow("greek", self.note, headers={"Accept-Language": "el"})
        elif path == "last":
            yield response.follow("early", self.note)
            yield response.follow("fresh", self.note, dont_filter=True)
            yield response.follow("form", self.post)

    def post(self, response):
        yield response.follow("send", self.sent, method="POST")

    def sent(self, response):
        yield from self.note(response)
        yield response.follow("board", self.note, meta={"cookiejar": "a new visitor's"})

    def note(self, response):
        name = response.url.rpartition("/")[2]
        yield {name: response.body[:4].decode() if ".pdf" in name else response.css("h1::text").get()}

    def lost(self, failure):
        yield {"lost": failure.value.response.status}


class Early(Asking):
    name = "early"

    def parse(self, response):
        yield response.follow("lost", self.note, errback=self.lost)
"""
DELAY = 0.1


@pytest.fixture(scope="module")
def result(shared_crawl, tmp_path_factory):
    folder, web = tmp_path_factory.mktemp("own"), shared_crawl.web
    (folder / "asking.py").write_text(CODE)
    shared_crawl.environment["RAMPILO_SPIDERS"] = str(folder)
    site = web.add_site(HOST)
    site["/robots.txt"] = plain(f"User-agent: *\nCrawl-delay: {DELAY}")
    linked = ("/packed", "/file.pdf", "/old", "/lost", "/long", "/greek", "/early", "/fresh", "/form", "/board")
    site["/"] = article("Home", *linked, "/next")
    site["/next"], site["/after"] = article("Next", "/after"), article("After", "/last")
    site.update({f"/{name}": article(name.title()) for name in ("new", "early", "fresh", "last")})
    site["/packed"] = Reply(gzip.compress(article("Packed").body.encode()), headers={"Content-Encoding": "gzip"})
    site["/file.pdf"], site["/old"] = pdf("A file"), redirect("/new")
    site["/long"] = article("Long", extra="<p>More words.</p>" * 3000)
    site["/greek"] = lambda visit: article("Greek" if visit.headers["Accept-Language"] == "el" else "English")
    site["/form"] = Reply(article("Form").body, headers={"Set-Cookie": "token=7"})
    site["/send"] = lambda visit: article(f"Sent {visit.headers['Cookie']}")
    site["/board"] = lambda visit: article("Posted" if any(each.path == "/send" for each in web.log) else "Empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server._Handler, "do_POST", server._Handler.do_GET, raising=False)
        crawled = shared_crawl("-O", folder / "items.json", spider="asking", PAGE_MAXSIZE=40_000, WARC=1)
    items = {name: value for item in json.loads((folder / "items.json").read_text()) for name, value in item.items()}
    return crawled, items


def test_each_side_gets_what_it_would_have_got_alone(result):
    crawled, items = result
    assert items == {
        **{name: name.title() for name in ("packed", "new", "long", "greek", "early", "fresh")},
        "file.pdf": "%PDF",
        "lost": 404,
        "send": "Sent token=7",
        "board": "Posted",
    }
    titles = {path: page["title"] for path, page in crawled.pages.items()}
    assert [titles[path] for path in ("/packed", "/new", "/greek", "/board")] == ["Packed", "New", "English", "Empty"]
    assert [record["text"] for record in crawled.records("pdf.jsonl")] == ["A file"]
    assert [record["reason"][:8] for record in crawled.records("failed.jsonl")] == ["too larg", "HTTP 404"]


def test_only_the_same_question_is_asked_once(result):
    times = Counter(result[0].asked)
    assert {times[path] for path in ("/packed", "/file.pdf", "/new", "/early")} == {1}
    assert {times[path] for path in ("/greek", "/fresh", "/form", "/board", "/lost")} == {2}
    assert f"Requests  {times.total()} made" in result[0].err


def test_the_crawl_delay_holds_between_both_sides(result):
    assert min(later.time - first.time for first, later in pairwise(result[0].visits[1:])) > 0.9 * DELAY


def test_a_page_that_waited_in_vain_for_the_spiders_download_keeps_the_crawl_delay(crawl, site, tmp_path):
    """The page's turn comes and passes while the spider's request is on the wire, and a 404 is not shared."""
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "asking.py").write_text(CODE)
    site["/robots.txt"], site["/"] = plain(f"User-agent: *\nCrawl-delay: {DELAY}"), article("Home", "/lost")
    site["/lost"] = Reply(status=404, delay=5 * DELAY)
    result = crawl(spider="early", SPIDER_DIR=tmp_path / "own")
    first, second = (visit.time for visit in result.visits if visit.path == "/lost")
    assert second - first > 5.9 * DELAY
