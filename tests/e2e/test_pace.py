"""How hard a server is pressed, by its own log."""

import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from crawler.demo.replies import plain
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill


def span(visits):
    return visits[-1].time - visits[0].time


def test_ceilings_hold_for_an_address_over_all_its_names(crawl, web):
    names = [f"{name}.{HOST}" for name in "abc"]
    fill(web.add_site(HOST), 5, *map(web.url, names))
    for name in names:
        web.add_site(name)["/"] = article(name)
    web.latency = 0.05
    result = crawl(spider="ece", SERVER_CONCURRENCY=2)
    assert max(visit.in_flight for visit in result.visits) <= 2
    web.latency = 0
    result = crawl(spider="ece", SERVER_RATE=None)
    assert span(result.visits) >= 0.7 * (len(result.visits) - 1) / 10


def test_crawl_delay_holds_with_pacing_off(crawl, site):
    fill(site, 3)
    site["/robots.txt"] = plain("User-agent: *\nCrawl-delay: 0.25")
    visits = crawl().visits
    assert span(visits) >= 0.9 * 0.25 * (len(visits) - 1)


@pytest.mark.parametrize(
    ("status", "header"),
    [(429, lambda: "2"), (503, lambda: formatdate(time.time() + 3, usegmt=True))],
    ids=["seconds", "date"],
)
def test_retry_after_pauses_that_server_and_no_other(crawl, site, web, status, header):
    paths = fill(site, 4, web.url(f"lab.{HOST}"))
    fill(web.add_site(f"lab.{HOST}", address="127.0.0.2"), 2)
    refusals, real = iter([True]), site["/post-1"]
    site["/post-1"] = lambda _: Reply(status=status, headers={"Retry-After": header()}) if next(refusals, 0) else real
    result = crawl(spider="ece", SERVER_CONCURRENCY=1, RETRY_TIMES=1)
    ours = [visit for visit in result.visits if visit.host == HOST]
    [pause] = [after.time - before.time for before, after in pairwise(ours) if before.status == status]
    assert pause >= 1.9
    assert (set(result.pages), result.failed) == ({"/", *paths}, {})


def test_a_wait_of_a_day_ends_the_crawl_and_binds_the_next_one(crawl, site, web):
    fill(site, 10)
    web.gate = lambda visit: Reply(status=429, headers={"Retry-After": "86400"}) if "post" in visit.path else None
    first = crawl(SERVER_CONCURRENCY=1, status=1)
    assert sum("post" in path for path in first.asked) == 1
    assert "wait" in first.last_line
    assert crawl(status=1).asked == []


def test_a_server_that_slows_down_gets_one_request_at_a_time(crawl, site, web):
    fill(site, 40)

    def slow_down(visit):
        web.latency = 0.5 if len(web.log) > 30 else 0

    web.gate = slow_down
    last = crawl(SERVER_RATE=50).visits[-6:]
    assert span(last) >= 5 * 0.2


def test_a_transient_error_is_retried_with_growing_delays_while_other_work_goes_on(crawl, site):
    paths = fill(site, 5)
    errors, real = iter([500, 502]), site["/post-0"]
    site["/post-0"] = lambda _: Reply(status=status) if (status := next(errors, 0)) else real
    site["/post-1"] = Reply(status=500)
    result = crawl(RETRY_TIMES=2)
    first, second, third = (visit.time for visit in result.visits if visit.path == "/post-0")
    assert second - first >= 0.7
    assert third - second >= 1.4
    assert result.asked[-1] in ("/post-0", "/post-1")
    assert set(result.pages) == {"/", *paths} - {"/post-1"}
    assert [(r["reason"], r["attempts"]) for r in result.records("failed.jsonl")] == [("HTTP 500", 3)]


def test_a_rate_limit_without_retry_after_costs_no_page(crawl, site, web):
    paths, refusals = fill(site, 12), iter(range(5))
    web.gate = lambda visit: Reply(status=429) if len(web.log) > 8 and next(refusals, None) is not None else None
    result = crawl()
    assert (set(result.pages), result.failed) == ({"/", *paths}, {})


def test_a_limit_that_answers_503_as_nginx_does_slows_the_crawl(crawl, site, web):
    paths, passed = fill(site, 24), []

    def limit(visit):
        if sum(visit.time - earlier < 0.3 for earlier in passed) >= 2:
            return Reply(status=503)
        return passed.append(visit.time)

    web.gate = limit
    result = crawl(SERVER_RATE=25, RETRY_TIMES=None)
    assert (set(result.pages), result.failed) == ({"/", *paths}, {})
    assert sum(visit.status == 503 for visit in result.visits) <= 18


def test_a_part_of_the_site_that_is_broken_does_not_stop_the_rest(crawl, site):
    broken = [f"/old/{n}" for n in range(30)]
    paths = fill(site, 20)
    site.update(dict.fromkeys(broken, Reply(status=500)) | {"/": article("Home", *broken, *paths)})
    result = crawl()
    assert (set(result.pages), set(result.failed)) == ({"/", *paths}, set(broken))
