"""Several `scrapy crawl` processes share one crawl through a real PostgreSQL."""

import json
import signal
import threading
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from crawler.demo.replies import pdf, plain, redirect, sitemap
from crawler.demo.server import Reply
from tests.e2e.harness import FEEDS, HOST, PATIENCE, article, path_of, prose, wait_until
from tests.e2e.mirror_web import directory, kept_titles, routes_for

NAMES = [f"esperanto-{letter}.test" for letter in "ghijkl"]
TITLES = {name: directory(name[10], "/news/", 20) for name in NAMES}


@pytest.fixture
def start(crawl, web, postgresql_url, tmp_path):
    """Starts a worker with a folder of its own, as on another machine. Its name is its user agent."""
    for number, name in enumerate(NAMES, 2):
        routes = routes_for(TITLES[name], name[10])
        routes["/"] = article(name[10], "/news/", "/file.pdf", *map(web.url, NAMES))
        routes["/file.pdf"] = pdf(prose(name))
        web.add_site(name, f"www.{name}", address=f"127.0.0.{number}", routes=routes)
    crawl.settings["STORE_URL"] = postgresql_url

    def start(worker, *arguments, **settings):
        crawl.data_dir = tmp_path / worker
        options = {"DATA_DIR": crawl.data_dir, "USER_AGENT": worker} | settings
        return crawl.start(*arguments, spider="esperanto", url=web.url(NAMES[0]), **options)

    return start


@pytest.fixture
def door(web):
    """Until it is `set`, articles are answered slowly, so that the crawl is under way for as long as a test needs."""
    opened = threading.Event()

    def hold(visit):
        if visit.path.startswith("/news/page"):
            opened.wait(2)

    web.gate = hold
    yield opened
    opened.set()


@pytest.fixture
def crawl_together(web, start):
    """The start page waits for both workers, or the slower would find the crawl over and begin the next."""

    def run(*arguments, **settings):
        joined = threading.Event()
        web.gate = lambda visit: wait_until(joined.is_set)
        workers = [start(name, *arguments, **settings) for name in ("one", "two")]
        for worker in workers:
            worker.wait_for(lambda worker=worker: "crawl" in worker.err)
        joined.set()
        results = [worker.finish() for worker in workers]
        assert results[0].files == results[1].files
        return results[0]

    return run


def reads_articles(web, worker):
    return lambda: any(visit.user_agent == worker and visit.path.startswith("/news/page") for visit in web.log)


def assert_complete(result):
    articles = [title for titles in TITLES.values() for title in titles.values()]
    kept = kept_titles(result)
    assert (len(kept), set(kept.values())) == (len(articles) + 2 * len(NAMES), {1})
    assert [(result.folder / row["file"]).read_bytes()[:4] for row in result.records("pdf.jsonl")] == [b"%PDF"] * 6
    assert result.failed == {}


def repeated_requests(web):
    return [key for key, times in Counter((visit.host, visit.path) for visit in web.log).items() if times > 1]


def status(crawl):
    return json.loads(crawl.command("status", "--json", spider="esperanto").out)


def test_workers_that_start_at_once_on_an_empty_database_share_the_crawl_and_its_limits(web, crawl, start, door):
    workers = {name: start(name, SERVER_CONCURRENCY=2) for name in ("one", "two", "three")}
    for name, worker in workers.items():
        worker.wait_for(reads_articles(web, name))
    assert len(status(crawl)["workers"]) == 3
    door.set()
    results = [worker.finish() for worker in workers.values()]
    for result in results:
        assert_complete(result)
        assert result.files == results[0].files
    assert repeated_requests(web) == []
    assert max(visit.in_flight for visit in web.log) == 2
    assert [(record["state"], record["new"]) for record in status(crawl)["crawls"]] == [("finished", 138)]


def test_two_workers_keep_one_crawl_delay(web, crawl_together):
    """The delay runs from an answer to the next request, so a busy machine can only lengthen the gaps."""
    web.sites[NAMES[0]]["/robots.txt"] = plain("User-agent: *\nCrawl-delay: 0.2")
    crawl_together()
    times = [visit.time for visit in web.log if visit.host == NAMES[0]]
    assert len(times) > 20
    assert min(later - earlier for earlier, later in pairwise(times)) >= 0.19


def test_two_workers_keep_one_rate_for_an_address(web, crawl_together):
    crawl_together(SERVER_RATE=5)
    assert {visit.user_agent for visit in web.log} == {"one", "two"}
    for address in set(web.addresses.values()):
        times = [visit.time for visit in web.log if visit.address == address]
        assert times[-1] - times[0] >= 0.7 * (len(times) - 1) / 5


def test_a_late_worker_gets_its_share_and_one_that_is_stopped_hands_its_share_back(web, start, door):
    early = start("early", SERVER_CONCURRENCY=1)
    early.wait_for(lambda: len({visit.host for visit in web.log if visit.path.startswith("/news/page")}) == 6)
    late = start("late", SERVER_CONCURRENCY=1)
    late.wait_for(reads_articles(web, "late"))
    early.stop(status=0)
    door.set()
    assert_complete(late.finish())
    assert repeated_requests(web) == []
    assert max(visit.in_flight for visit in web.log) == 1


def test_the_servers_of_a_killed_and_of_a_frozen_worker_are_taken_over_and_newer_work_stays(web, start, door):
    workers = {name: start(name, SERVER_CONCURRENCY=1) for name in ("killed", "frozen", "heir")}
    for name, worker in workers.items():
        worker.wait_for(reads_articles(web, name))
    workers["killed"].stop(signal.SIGKILL)

    # The frozen worker is answered with an old text, which it reads only after the heir has stored the new one.
    asked, slowly = threading.Event(), web.gate

    def freeze(visit):
        if visit.user_agent != "frozen" or not visit.path.startswith("/news/page") or asked.is_set():
            return slowly(visit)
        workers["frozen"].process.send_signal(signal.SIGSTOP)
        asked.set()
        return article("Outdated")

    web.gate = freeze
    assert asked.wait(PATIENCE)
    door.set()
    heir = workers["heir"].finish()
    assert_complete(heir)
    workers["frozen"].process.send_signal(signal.SIGCONT)
    assert workers["frozen"].finish().files == heir.files
    again = start("next").finish()
    assert again.changes == {}


def test_workers_outlast_a_restart_of_the_database(web, start, door, postgresql_server):
    workers = {name: start(name, SERVER_CONCURRENCY=1) for name in ("one", "two")}
    for name, worker in workers.items():
        worker.wait_for(reads_articles(web, name))
    postgresql_server.stop()
    try:
        door.set()
        for worker in workers.values():
            worker.wait_for(lambda worker=worker: "Lost the connection" in worker.err)
    finally:
        postgresql_server.start()
    for worker in workers.values():
        assert_complete(worker.finish())


def test_later_crawls_by_several_workers_report_each_change_once(web, crawl_together):
    def changes(result):
        return sorted((row["change"], row["url"]) for row in result.records("changes.jsonl"))

    def edit(name, path):
        web.sites[name][path] = article(TITLES[name][path], extra="<p>The meeting is on Friday.</p>")
        return "changed", web.url(name, path)

    def announce(dates):
        urls = {web.url(NAMES[1], path): dates.get(path, "2020-01-01") for path in TITLES[NAMES[1]]}
        web.sites[NAMES[1]]["/sitemap.xml"] = sitemap(urls)

    announce({})
    assert_complete(crawl_together())
    edits = [edit(name, "/news/page-1") for name in NAMES]
    del web.sites[NAMES[2]]["/news/page-2"]
    assert changes(crawl_together()) == [*edits, ("gone", web.url(NAMES[2], "/news/page-2"))]
    announce({"/news/page-3": "2020-02-02"})
    edited = edit(NAMES[1], "/news/page-3")
    due = crawl_together("-a", "revisit=due")
    assert changes(due) == [edited]
    assert sum(path.startswith("/news/page") for path in due.asked) < 20


def test_the_feeds_and_pdfs_can_be_written_on_any_machine(web, crawl, start, tmp_path):
    result = start("one").finish()
    crawl.command("export", "--format", "feeds", spider="esperanto", DATA_DIR=tmp_path / "elsewhere")
    folder = tmp_path / "elsewhere" / "esperanto"
    assert {name: (folder / name).read_bytes() for name in FEEDS} == result.files
    for record in result.records("pdf.jsonl"):
        site = web.sites[record["url"].split("/")[2].partition(":")[0]]
        assert (folder / record["file"]).read_bytes() == site[path_of(record["url"])].body


def test_workers_share_the_page_budget(web, crawl, start, door):
    workers = {name: start(name, PAGE_BUDGET=60, SERVER_CONCURRENCY=1) for name in ("one", "two")}
    for name, worker in workers.items():
        worker.wait_for(reads_articles(web, name))
    web.latency = 0.3
    door.set()
    kept = max(len(worker.finish().urls["html"]) for worker in workers.values())
    assert 54 <= kept < 100
    assert [record["state"] for record in status(crawl)["crawls"]] == ["budget"]
    web.latency = 0
    assert_complete(start("next").finish())


def test_a_worker_with_other_arguments_is_turned_away(web, start, door):
    first = start("first")
    first.wait_for(reads_articles(web, "first"))
    assert "other arguments" in start("other", "-a", "strategy=hosts").finish(1).last_line
    door.set()
    assert_complete(first.finish())


@pytest.mark.parametrize(
    ("login", "ending", "expected"),
    [
        (":s3cret@", "", 0),
        ("@", "?password=s3cret", 0),
        (":s3cret@", "_missing", 1),
        (":s3cret@x@", "", 2),
        (":s3cret%zz@", "", 2),
    ],
)
def test_the_stores_password_is_in_no_output(site, crawl, postgresql_url, tmp_path, login, ending, expected):
    site["/"] = article("Home", "/missing")
    options = {"STORE_URL": postgresql_url.replace("@", login) + ending, "status": expected}
    crawl(LOG_LEVEL="DEBUG", **options)
    crawl.command("status", **options)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file() and b"s3cret" in path.read_bytes()] == []


def test_bytes_that_postgresql_cannot_hold_as_text_end_no_crawl(web, site, crawl, postgresql_url):
    odd = {
        "/text": article("Nul\0title", extra='<p>A \0 and &#0; and &#xD800; here.</p><a href="/a.pdf">link\0text</a>'),
        "/a.pdf": pdf("Text with \0 in it, and more words.", title="Nul\0title"),
        "/away": redirect("http://else\0where.test/\xff"),
        "/type": Reply("data", content_type="appli\0cation/\xff"),
        "/tag": replace(article("Tag"), headers={"ETag": '"\xff\x01"', "Last-Modified": "\xe9t\xe9"}),
    }
    site |= odd | {"/": article("Home", *odd), "/robots.txt": Reply("User-agent: *\nAllow: /\n".encode("utf-16-le"))}
    site["/sitemap.xml"] = sitemap({web.url(HOST, "/text"): "9999-12-31", web.url(HOST, "/tag"): "0001-01-01"})
    for _ in range(2):
        result = crawl(STORE_URL=postgresql_url)
        assert (set(result.pages), set(result.pdfs)) == ({"/", "/text", "/tag"}, {"/a.pdf"})


def test_a_database_that_is_not_in_utf_8_is_refused_before_any_request(site, crawl, postgresql_url):
    site["/"] = article("Ĉevalo")
    with pytest.importorskip("psycopg").connect(postgresql_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {connection.info.dbname}_latin ENCODING 'LATIN1' TEMPLATE template0")
    result = crawl(STORE_URL=f"{postgresql_url}_latin", status=1)
    assert ("UTF" in result.last_line, result.visits) == (True, [])
