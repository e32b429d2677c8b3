"""Sites that answer 503 and ask for a long wait, all in one crawl."""

import pytest

from crawler.demo.server import Reply
from tests.e2e.harness import article

CLOSED = Reply("<h1>Briefly unavailable</h1>", 503, headers={"Retry-After": "600"})
PATHS = [f"/post-{number}" for number in range(20)]
HOSTS = ("updating.test", "starting.test", "partly.test", "closed.test")


@pytest.fixture(scope="module")
def result(shared_crawl):
    web = shared_crawl.web
    for number, host in enumerate(HOSTS, 2):
        routes = {path: article(host + path) for path in PATHS} | {"/": article(host, *PATHS)}
        web.add_site(host, address=f"127.0.0.{number}", routes=routes)
    web.sites["partly.test"].update(dict.fromkeys(PATHS[:6], CLOSED))
    closed_for = {"updating.test": range(10, 12), "starting.test": range(1), "closed.test": range(10, 1000)}

    def gate(visit):
        earlier = sum(other.host == visit.host for other in web.log) - 1
        return CLOSED if earlier in closed_for.get(visit.host, ()) else None

    web.gate = gate
    return shared_crawl.of_sites(HOSTS, RETRY_TIMES=1, SERVER_CONCURRENCY=1, status=None)


@pytest.mark.parametrize("host", ["updating.test", "starting.test"])
def test_seconds_of_maintenance_cost_no_page(result, host):
    assert (set(result.on(host).pages), result.on(host).failed) == ({"/", *PATHS}, {})


def test_a_page_that_worked_is_asked_after_each_pause(result):
    visits = result.on("updating.test").visits
    worked, refused, first_check, second_check = visits[9:13]
    assert first_check.path == second_check.path == worked.path != refused.path
    assert first_check.time - refused.time >= 0.7
    assert second_check.time - first_check.time >= 0.7


def test_the_wait_holds_for_pages_that_are_closed_while_their_site_works(result):
    site = result.on("partly.test")
    assert set(site.pages) == {"/", *PATHS[6:]}
    assert site.failed == dict.fromkeys(PATHS[:6], "HTTP 503: asked to wait 600 seconds")
    assert max(map(site.asked.count, PATHS[:6])) <= 2


def test_a_site_that_stays_closed_is_left_alone_and_its_pages_are_listed(result):
    site = result.on("closed.test")
    assert sum(visit.status == 503 for visit in site.visits) == 4  # a page, and three health checks
    assert site.pages.keys() | site.failed.keys() == {"/", *PATHS}
