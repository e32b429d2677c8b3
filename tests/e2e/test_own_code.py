"""Spiders and pipelines that a user writes, with and without bugs."""

import pytest

from crawler.demo.replies import sitemap
from tests.e2e.harness import HOST, article, fill

CODE = """
from scrapy.exceptions import DropItem
from scrapy.linkextractors import LinkExtractor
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
        return 1 / 0 if response.url.endswith("/post-1") else super().parse(response)


class Forgetful(TextSpider):
    name = "forgetful"

    def parse(self, response):
        return None if response.url.endswith("/post-1") else super().parse(response)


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


@pytest.mark.parametrize("options", [{"spider": "bad-callback"}, with_pipeline("BadItem")], ids=["callback", "item"])
def test_a_bug_for_one_page_exits_1_and_costs_only_that_page(crawl, site, options):
    fill(site, 3)
    result = crawl(status=1, **options)
    assert "ZeroDivisionError" in result.last_line
    assert set(result.pages) == {"/", "/post-0", "/post-2"}
    assert "ZeroDivisionError" in result.failed["/post-1"]


@pytest.mark.parametrize("pipeline", ["BadOpening", "BadClosing", "Missing"])
def test_a_pipeline_that_cannot_start_or_end_exits_1(crawl, site, pipeline):
    fill(site, 1)
    assert crawl(status=1, **with_pipeline(pipeline)).last_line.startswith("error: ")


def test_a_callback_that_returns_nothing_does_not_hang_the_crawl(crawl, site):
    fill(site, 3)
    result = crawl(spider="forgetful", status=None, CLOSESPIDER_TIMEOUT=20)
    assert set(result.pages) == {"/", "/post-0", "/post-2"}
    assert "Stopped" not in result.err
