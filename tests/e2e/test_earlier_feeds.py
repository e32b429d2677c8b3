"""A crawl that fails leaves the file of -O as an earlier crawl wrote it."""

import json

import pytest

from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill

CODE = """
import scrapy
from scrapy.exceptions import CloseSpider

from crawler.spiders.base import TextSpider


class Login:
    async def start(self):
        yield scrapy.Request(START + "login", self.check)

    def check(self, response):
        if "Refused" in response.text:
            raise CloseSpider("refused")
        yield scrapy.Request(START)

    def parse(self, response):
        if "Broken" in response.text:
            raise ValueError("no price")
        yield {"title": response.css("h1::text").get()}


class Kept(Login, TextSpider):
    name = "kept"
    start_urls = [START]


class Stock(Login, scrapy.Spider):
    name = "stock"
"""
EARLIER = '[{"title": "Earlier"}]'


@pytest.fixture
def items(crawl, site, web, tmp_path):
    """The file, in a folder of its own."""
    web.add_site("127.0.0.1", routes=site)
    fill(site, 1)
    site["/login"] = article("Welcome")
    for name in ("own", "out"):
        (tmp_path / name).mkdir()
    (tmp_path / "own" / "my_spiders.py").write_text(CODE.replace("START", repr(web.url("127.0.0.1"))))
    crawl.environment["RAMPILO_SPIDERS"] = str(tmp_path / "own")
    (path := tmp_path / "out" / "items.json").write_text(EARLIER)
    return path


def titles(path):
    return {item["title"] for item in json.loads(path.read_text())}


@pytest.mark.parametrize("spider", ["kept", "stock"])
@pytest.mark.parametrize("refusal", [Reply(status=401), article("Refused")], ids=["status", "closed"])
def test_a_login_that_fails_leaves_it(crawl, site, items, spider, refusal):
    site["/login"] = refusal
    result = crawl("-O", items, spider=spider, url=None, status=None)
    assert items.read_text() == EARLIER
    assert list(items.parent.iterdir()) == [items]
    assert f"{items} stays as it was" in result.err


def test_the_items_of_a_failed_crawl_stand_beside_it_until_one_succeeds(crawl, site, items):
    site["/post-0"] = article("Broken")
    crawl("-O", items, spider="kept", url=None, status=1)
    assert items.read_text() == EARLIER
    assert titles(items.with_name("items.json.partial")) == {"Home"}
    site["/post-0"] = article("Mended")
    crawl("-O", items, spider="kept", url=None)
    assert titles(items) == {"Home", "Mended"}
    assert list(items.parent.iterdir()) == [items]


def test_a_dead_site_leaves_it(crawl, web, items):
    web.sites[HOST].clear()
    crawl("-O", items, status=1)
    assert items.read_text() == EARLIER
