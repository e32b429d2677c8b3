"""Spiders and pipelines that a user writes, with and without bugs."""

import json

import pytest

from crawler.demo.replies import plain, sitemap
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill

CODE = """
from scrapy.exceptions import DropItem
from scrapy.linkextractors import LinkExtractor
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.spiders import Rule

from crawler.linkextractors import PageLinkExtractor
from crawler.spiders.base import TextSpider


class News(TextSpider):
    name = "news"
    start_urls = [START]
    rules = [Rule(PageLinkExtractor(allow="/news/", deny="draft")), Rule(LinkExtractor(restrict_css="footer"))]
    sitemap_rules = [("/news/", "parse")]


class Plain(TextSpider):
    name = "plain"


class BadCallback(TextSpider):
    name = "bad-callback"

    def parse(self, response):
        return 1 / 0 if response.url.endswith("/post-1") else None


class Habitual(TextSpider):
    name = "habitual"
    start_urls = [START]
    allowed_domains = ["example.test"]
    user_agent = "Ignored"

    def parse(self, response):
        yield {"title": response.css("h1::text").get(), "depth": response.meta["depth"]}
        yield from response.follow_all(css="main a")
        if response.url == START:
            yield response.follow("/unlinked")
            yield response.follow("/side", meta={"kept": True})
            yield response.follow(START.replace("example", "other"), self.elsewhere)

    def elsewhere(self, response):
        yield {"title": "Elsewhere"}


class Renaming:
    def update_settings(self, settings):
        settings.set("USER_AGENT", "Late/1", "spider")
        settings["DOWNLOAD_HANDLERS"]["http"] = "own.Handler"


class Forgetful:
    def process_spider_input(self, response):
        if response.url.endswith("/post-1"):
            raise HttpError(response)

    def process_spider_exception(self, response, exception):
        return []


class BadItem:
    def process_item(self, item):
        return 1 / 0 if item.url.endswith("/post-1") else item


class BadOpening:
    def open_spider(self):
        1 / 0


class BadClosing:
    def close_spider(self):
        1 / 0


class Picky:
    def process_item(self, item):
        if item.title == "Home":
            raise DropItem("not wanted")
        return item
"""


@pytest.fixture(autouse=True)
def own_module(crawl, web, tmp_path):
    (tmp_path / "own.py").write_text(CODE.replace("START", repr(web.url(HOST))))
    crawl.settings["SPIDER_MODULES"] = "own"


def with_pipeline(name):
    return {"spider": "plain", "ITEM_PIPELINES": {f"own.{name}": 500}}


def test_rules_choose_the_links_and_sitemap_entries(crawl, site, web):
    site["*"] = lambda visit: article(visit.path.replace("/", " "))
    site["/"] = article("Home", "/news/a", "/news/draft", "/shop", footer='<a href="/contact">Contact</a>')
    site["/sitemap.xml"] = sitemap(web.url(HOST, path) for path in ("/news/b", "/shop/b"))
    assert set(crawl(spider="news", url=None).pages) == {"/", "/news/a", "/news/b", "/contact"}


def test_links_are_followed_from_a_page_that_a_pipeline_drops(crawl, site):
    paths = fill(site, 2)
    assert set(crawl(**with_pipeline("Picky")).pages) == set(paths)


def test_scrapys_habits_hold(crawl, site, web, tmp_path):
    fill(site, 1, "/notes.txt", web.url(f"sub.{HOST}"), web.url("other.test"))
    site["/notes.txt"], site["/unlinked"], site["/side"] = plain("Notes."), article("Unlinked"), article("Side")
    web.add_site(f"sub.{HOST}", address="127.0.0.2")["/"] = article("Sub")
    web.add_site("other.test")["/"] = article("Other")
    result = crawl("-O", tmp_path / "items.json", spider="habitual", url=None, ADDONS={"own.Renaming": 1})
    items = {item["title"]: item["depth"] for item in json.loads((tmp_path / "items.json").read_text())}
    assert items == {"Home": 0, "Post 0": 1, "Sub": 1, "Unlinked": 1, "Side": 1}
    assert {record["title"] for record in result.records("html.jsonl")} == items.keys() - {"Side"}
    assert {(visit.host, visit.user_agent) for visit in result.visits} == {(HOST, "Late/1"), (f"sub.{HOST}", "Late/1")}
    assert [visit.headers["Referer"] for visit in result.visits if visit.path == "/side"] == [web.url(HOST)]
    warnings = [line.partition("WARNING: ")[2] for line in result.err.splitlines() if "WARNING" in line]
    assert [warning.partition(" has no")[0] for warning in warnings] == ["DOWNLOAD_HANDLERS", "The spider's user_agent"]


def test_a_bug_in_a_callback_exits_1_and_costs_no_page(crawl, site):
    paths = fill(site, 3)
    result = crawl(spider="bad-callback", status=1)
    assert "ZeroDivisionError" in result.last_line
    assert set(result.pages) == {"/", *paths}


def test_a_bug_in_a_pipeline_exits_1_and_costs_only_that_page(crawl, site):
    fill(site, 3)
    result = crawl(status=1, **with_pipeline("BadItem"))
    assert "ZeroDivisionError" in result.last_line
    assert set(result.pages) == {"/", "/post-0", "/post-2"}
    assert "ZeroDivisionError" in result.failed["/post-1"]


@pytest.mark.parametrize("pipeline", ["BadOpening", "BadClosing", "Missing"])
def test_a_pipeline_that_cannot_start_or_end_exits_1(crawl, site, pipeline):
    fill(site, 1)
    assert crawl(status=1, **with_pipeline(pipeline)).last_line.startswith("error: ")


def test_a_middleware_that_swallows_a_page_does_not_hang_the_crawl(crawl, site):
    fill(site, 3)
    result = crawl(spider="plain", status=None, SPIDER_MIDDLEWARES={"own.Forgetful": 1}, CLOSESPIDER_TIMEOUT=20)
    assert set(result.pages) == {"/", "/post-0", "/post-2"}
    assert "Stopped" not in result.err


def test_a_failed_crawl_after_the_store_was_lost_empties_no_feed_of_scrapys(crawl, site, tmp_path):
    fill(site, 2)
    for path in crawl(spider="plain").folder.glob("*.sqlite*"):
        path.unlink()
    site["/"] = Reply(status=500)
    crawl("-O", tmp_path / "out.jsonl", spider="plain", status=1)
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 3
