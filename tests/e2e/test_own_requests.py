"""What people who know Scrapy write: logins, callbacks, middlewares, monitors, and spiders that are no TextSpider."""

import csv
import itertools
import json
import subprocess
import sys

import pytest

from crawler.demo import server
from crawler.demo.replies import page, plain, redirect, sitemap
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill

CODE = """
import asyncio
import json

import scrapy
from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.exceptions import DropItem
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import Rule

from crawler.linkextractors import PageLinkExtractor
from crawler.spiders.base import TextSpider


class Members(TextSpider):
    name = "members"
    start_urls = [START]
    rules = [
        Rule(PageLinkExtractor(allow="/course/"), callback="course", cb_kwargs={"kind": "course"}, errback="lost"),
        Rule(LinkExtractor(restrict_css="footer"), callback="footnote", follow=True),
        Rule(PageLinkExtractor(allow="/plain|/search|/twice|/sign_out")),
    ]
    sitemap_rules = [("/event/", "event")]
    custom_settings = {"ITEM_PIPELINES": {"my_spiders.Checked": 300}}

    async def start(self):
        yield scrapy.Request(START + "login", self.log_in)

    def log_in(self, response):
        token = response.css("input::attr(value)").get()
        yield scrapy.Request(response.url, self.welcome, "POST", body=f"token={token}&password={self.password}")

    def welcome(self, response):
        yield {"kind": "welcome", "value": response.css("h1::text").get()}
        yield scrapy.Request(START + "unlinked")
        for url in (START + "private", "http://127.0.0.9:PORT/", START + "missing"):
            yield scrapy.Request(url, self.welcome, errback=self.lost)

    async def course(self, response, kind):
        seats = await scrapy.Request(response.url.replace("course", "seats"), cookies={"unit": "seats"})
        yield {"kind": kind, "value": f"{response.meta['link_text']} {seats.json()}"}

    def footnote(self, response):
        return {"kind": "footnote", "value": response.css("h1::text").get()}

    def event(self, response):
        return [{"kind": "event", "value": response.css("h1::text").get()}]

    def lost(self, failure):
        yield {"kind": "lost", "value": str(failure.value)}


class Rootless(TextSpider):
    name = "rootless"

    async def start(self):
        print("starting")
        self.crawler.stats.inc_value("starts")
        yield scrapy.Request(START + "post-0")

    def parse(self, response):
        yield from response.follow_all(css="main a", callback=self.linked)

    def linked(self, response):
        yield {"price": 1, "title": response.css("h1::text").get()}


class Waiting(TextSpider):
    name = "waiting"

    async def start(self):
        self.loop = asyncio.get_running_loop()
        for path in ("post-0", "post-1"):
            await asyncio.sleep(0.01)
            print("yielding", path)
            yield scrapy.Request(START + path)

    def closed(self, reason):
        print("same loop" if self.loop is asyncio.get_running_loop() else "another loop")


class Stuck(TextSpider):
    name = "stuck"

    async def start(self):
        await self.crawler.signals.wait_for(signals.scheduler_empty)
        yield scrapy.Request(START)


class Priced:
    def process_item(self, item):
        if not ItemAdapter(item).get("price"):
            raise DropItem("no price")
        return item


class Redacting:
    def process_item(self, item, spider):
        fields = ItemAdapter(item)
        fields["title"] = fields["title"].replace("Post", "***")
        if fields["title"] == "*** 2" and not isinstance(item, dict):
            raise DropItem("not wanted")
        return item


class OwnOnly:
    item_classes = [dict]

    def process_item(self, item):
        ItemAdapter(item)["title"] += "!"
        return item


class Checked:
    def process_item(self, item):
        return item | {"value": item["value"].strip()}


class Meddler:
    @classmethod
    def from_crawler(cls, crawler):
        self = cls()
        self.crawler, self.heard = crawler, 0
        crawler.signals.connect(self.hear, signals.response_downloaded)
        crawler.signals.connect(self.tell, signals.spider_closed)
        return self

    async def process_request(self, request):
        if request.url.endswith("/plain"):  # while the page holds the server's only place
            token = await self.crawler.engine.download_async(scrapy.Request(START + "token"))
            request.headers["X-Token"] = token.text
        if request.url.endswith("/search") and request.method == "GET":
            return request.replace(method="POST", body="q=all")

    def process_response(self, request, response):
        if request.url.endswith("/twice") and "again" not in request.meta:
            return request.replace(meta=request.meta | {"again": True})
        return response

    def hear(self):
        self.heard += 1

    def tell(self):
        print(json.dumps(self.crawler.stats.get_stats() | {"heard": self.heard}, default=str))


class Stock(scrapy.Spider):
    name = "stock"
    start_urls = [START + "old"]

    def parse(self, response):
        yield {"title": response.css("h1::text").get()}
        yield from response.follow_all(css="main a")
"""
RATE = 40


def install(crawl, folder):
    folder.mkdir(exist_ok=True)
    code = CODE.replace("START", repr(crawl.web.url(HOST))).replace("PORT", str(crawl.web.port))
    (folder / "my_spiders.py").write_text(code)
    crawl.environment["RAMPILO_SPIDERS"] = str(folder)


@pytest.fixture(scope="module", autouse=True)
def posts_are_answered():
    """A route finds the body in the header X-Posted."""

    def post(handler):
        handler.headers["X-Posted"] = handler.rfile.read(int(handler.headers["Content-Length"])).decode()
        handler.do_GET()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server._Handler, "do_POST", post, raising=False)
        yield


def log_in(visit):
    if "X-Posted" not in visit.headers:
        return Reply('<form><input value="t7"></form>', headers={"Set-Cookie": "form=t7"})
    if (visit.headers["X-Posted"], visit.headers["Cookie"]) != ("token=t7&password=sesame", "form=t7"):
        return Reply(status=401)
    return Reply(status=303, headers={"Location": "/welcome", "Set-Cookie": "member=1; HttpOnly"})


@pytest.fixture(scope="module")
def members(shared_crawl, tmp_path_factory):
    web, folder, attempts = shared_crawl.web, tmp_path_factory.mktemp("own"), itertools.count()
    install(shared_crawl, folder)
    web.add_site("inner.test", address="127.0.0.9")
    site = web.add_site(HOST)
    site["*"] = lambda visit: article(visit.path[1:])
    site["/"] = page(
        "Home",
        '<p>Our courses.</p><a href="/course/a">Algebra</a> <a href="/course/moved">Botany</a> <a href="/ignored">x</a>'
        '<a href="/course/gone">x</a> <a href="/plain">x</a> <a href="/search">x</a> <a href="/twice">x</a>'
        '<a href="/users/sign_out">x</a>',
        footer='<a href="/imprint">Imprint</a>',
    )
    site["/course/a"], site["/course/moved"] = article("A", "/plain/behind"), redirect("/course/b")
    site["/seats/a"] = lambda visit: Reply(json.dumps("unit=seats" in visit.headers["Cookie"]), 200, "application/json")
    site["/seats/b"] = lambda visit: Reply("12", 200 if next(attempts) else 502, "application/json")
    site["/search"] = lambda visit: article(f"Found {visit.headers['X-Posted']}")
    site["/plain"] = lambda visit: article(f"Token {visit.headers['X-Token']}")
    site["/course/gone"] = site["/missing"] = site["/wp-sitemap.xml"] = site["/sitemap_index.xml"] = server.NOT_FOUND
    site["/login"], site["/token"] = log_in, plain("t8")
    site["/robots.txt"] = plain("User-agent: *\nDisallow: /private")
    site["/sitemap.xml"] = sitemap([web.url(HOST, "/event/fair")])
    public = ("/login", "/robots.txt")
    web.gate = lambda visit: (
        None if visit.path in public or "member=1" in visit.headers.get("Cookie", "") else Reply(status=403)
    )

    def run(*arguments, **options):
        settings = {"DOWNLOADER_MIDDLEWARES": {"my_spiders.Meddler": 550}, "DNS_OVERRIDES": {HOST: "127.0.0.1"}}
        settings |= {"SERVER_RATE": RATE, "SERVER_CONCURRENCY": 1, "RETRY_TIMES": 1}
        items = folder / "items.csv"
        result = shared_crawl(*arguments, "-O", items, spider="members", url=None, **settings, **options)
        with items.open() as file:
            return result, sorted((row["kind"], row["value"]) for row in csv.DictReader(file))

    return run


@pytest.fixture(scope="module")
def first(members):
    return members("-a", "password=sesame")


def test_the_crawl_waits_for_the_login_and_keeps_its_cookie(first):
    result, _ = first
    assert result.asked[:4] == ["/robots.txt", "/login", "/login", "/welcome"]
    assert [visit.path for visit in result.visits if visit.status == 403] == ["/users/sign_out"]
    assert "sesame" not in result.err
    assert set(result.pages) == {
        *("/", "/course/a", "/course/b", "/imprint", "/event/fair", "/unlinked", "/plain", "/search", "/twice")
    }


def test_a_link_that_would_log_out_gets_no_cookie(first):
    assert [visit.headers["Cookie"] for visit in first[0].visits if "sign_out" in visit.path] == [None]


def test_callbacks_are_called_and_their_items_are_the_feed(first):
    assert first[1] == [
        ("course", "Algebra True"),
        ("course", "Botany 12"),
        ("event", "event/fair"),
        ("footnote", "imprint"),
        ("lost", "HTTP 404"),
        ("lost", "Ignoring non-200 response"),
        ("lost", "forbidden by robots.txt"),
        ("lost", "private address refused: 127.0.0.9 is at 127.0.0.9 (for robots.txt)"),
        ("welcome", "welcome"),
    ]


def test_own_requests_keep_to_robots_txt_the_guard_and_the_pace(first):
    result, _ = first
    assert "/private" not in result.asked
    assert {(visit.address, visit.in_flight) for visit in result.visits} == {("127.0.0.1", 1)}
    assert len(result.visits) - 2 <= (result.visits[-1].time - result.visits[0].time) * RATE


def test_a_middleware_may_await_post_and_repeat(first):
    result, _ = first
    assert (result.pages["/plain"]["title"], result.pages["/search"]["title"]) == ("Token t8", "Found q=all")
    assert result.asked.count("/twice") == 2


def test_monitors_find_their_stats_and_signals(first):
    result, items = first
    stats = json.loads(result.out)
    assert stats["heard"] == stats["downloader/request_count"] == len(result.visits)
    assert (stats["finish_reason"], stats["item_scraped_count"]) == ("finished", len(items))
    assert (stats["retry/count"], stats["downloader/response_status_count/502"]) == (1, 1)
    assert stats["downloader/request_method_count/POST"] == 2


def test_a_later_crawl_gives_the_same_items_and_spares_the_other_pages(first, members, shared_crawl):
    result, items = members("-a", "password=sesame")
    assert items == first[1]
    statuses = {visit.path: visit.status for visit in result.visits}
    assert {statuses[path] for path in ("/course/a", "/imprint", "/event/fair")} == {200}
    assert 304 in statuses.values()
    assert "Algebra" not in shared_crawl.command("changes", "--since", "1", spider="members").out


def test_nothing_is_crawled_after_a_login_that_fails(first, members):
    result, _ = members("-a", "password=wrong", status=1)
    assert "/login failed: HTTP 401" in result.last_line
    assert result.asked == ["/robots.txt", "/login", "/login"]
    assert result.urls == first[0].urls


def test_a_start_method_is_enough_and_callbacks_cost_no_download_and_no_document(crawl, site, tmp_path):
    install(crawl, tmp_path / "own")
    site["/post-0"], site["/post-1"] = article("Post 0", "/post-1", "/post-2"), article("Post 1", "/post-0")
    site["/post-2"] = article("Post 2")
    pipelines = {"my_spiders.Priced": 300, "my_spiders.Redacting": 400, "my_spiders.OwnOnly": 500}
    result = crawl("-O", tmp_path / "items.json", spider="rootless", url=None, ITEM_PIPELINES=pipelines)
    assert result.out == "starting\n"
    assert sorted(path for path in result.asked if "post" in path) == ["/post-0", "/post-1", "/post-2"]
    assert {path: page["title"] for path, page in result.pages.items()} == {"/post-0": "*** 0", "/post-1": "*** 1"}
    items = json.loads((tmp_path / "items.json").read_text())
    assert sorted(item["title"] for item in items) == ["*** 0!", "*** 1!", "*** 2!"]
    assert result.err.count("set its item_classes") == 1


def test_a_start_method_may_await_before_it_yields(crawl, site, tmp_path):
    install(crawl, tmp_path / "own")
    site["/post-0"], site["/post-1"] = article("Post 0"), article("Post 1")
    result = crawl(spider="waiting", url=None)
    assert set(result.pages) == {"/post-0", "/post-1"}
    assert result.out == "yielding post-0\nyielding post-1\nsame loop\n"


def test_a_start_method_that_awaits_the_engine_is_told_to_name_start_urls(crawl, site, tmp_path):
    install(crawl, tmp_path / "own")
    result = crawl(spider="stuck", url=None, status=2, DOWNLOAD_TIMEOUT=0.1)
    assert "stuck needs start_urls" in result.last_line
    assert "Traceback" not in result.err


def test_a_stock_spider_is_polite_and_follows_redirects(crawl, site, web, tmp_path):
    web.add_site("127.0.0.1", routes=site)
    install(crawl, tmp_path / "own")
    code = tmp_path / "own" / "my_spiders.py"
    code.write_text(code.read_text().replace(HOST, "127.0.0.1"))
    fill(site, 2, "/private")
    site["/old"], site["/robots.txt"] = (
        redirect("/"),
        plain("User-agent: Rampilo/0.1\nDisallow: /private\nCrawl-delay: 0.2"),
    )
    result = crawl("-O", tmp_path / "items.json", spider="stock", url=None)
    assert {item["title"] for item in json.loads((tmp_path / "items.json").read_text())} == {"Home", "Post 0", "Post 1"}
    assert "/private" not in result.asked
    assert "DNS_OVERRIDES has no effect" in result.err
    assert "Dumping Scrapy stats" in result.err
    assert result.visits[-1].time - result.visits[1].time > 0.5


def test_genspider_writes_a_spider_that_runs_to_the_users_folder(crawl, web, tmp_path):
    fill(web.add_site("127.0.0.1"), 1)
    crawl.environment["RAMPILO_SPIDERS"] = str(tmp_path)
    crawl.command("genspider", web.url("127.0.0.1"), spider="fresh")
    assert '["127.0.0.1"]' in (tmp_path / "fresh.py").read_text()
    assert crawl(spider="fresh", url=None).asked == ["/robots.txt", "/"]


@pytest.mark.parametrize("words", [["fetch"], ["shell", "-c", "response.text"], ["parse", "-c", "footnote"]])
def test_a_look_at_one_url_follows_redirects_and_starts_no_crawl(crawl, web, tmp_path, words):
    web.add_site("127.0.0.1").update({"/old": redirect("/new"), "/new": article("Arrived", "/further")})
    install(crawl, tmp_path / "own")
    result = crawl.command(*words, "--spider=members", spider=web.url("127.0.0.1", "/old"))
    assert "Arrived" in result.out
    assert result.asked == ["/robots.txt", "/old", "/new"]
    assert not crawl.data_dir.exists()


def test_a_script_may_run_a_crawl(crawl, site, web, tmp_path):
    fill(site, 2)
    settings = {"DATA_DIR": str(tmp_path), "DNS_OVERRIDES": web.addresses, "SERVER_RATE": 0}
    script = f"""
from scrapy.crawler import CrawlerProcess
from scrapy.utils.project import get_project_settings
settings = get_project_settings()
settings.update({settings!r})
process = CrawlerProcess(settings)
process.crawl("site", url={web.url(HOST)!r})
process.start()
"""
    environment = crawl.environment | {"SCRAPY_SETTINGS_MODULE": "crawler.settings"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True, timeout=120)
    assert len((tmp_path / "site" / "html.jsonl").read_text().splitlines()) == 3


def test_runspider_exits_1_on_a_dead_site(crawl, site, web, tmp_path):
    site["*"] = Reply(status=500)
    (tmp_path / "one.py").write_text("from crawler.spiders import base\nclass One(base.TextSpider):\n name = 'one'")
    result = crawl.command("runspider", "-a", f"url={web.url(HOST)}", spider=str(tmp_path / "one.py"), status=1)
    assert "HTTP 500" in result.last_line
