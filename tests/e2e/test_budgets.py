"""Three weekly runs on a web that is larger than the budget."""

from collections import Counter

import pytest

from tests.e2e.harness import article

BUDGET = 60
ENDLESS, SMALL, LATE = "endless.test", "small.test", "late.test"
PATHS = [f"/post-{number}" for number in range(8)]


def endless_page(visit):
    number = int(visit.path[6:] or 1)
    return article(f"Thread {number}", f"/post-{2 * number}", f"/post-{2 * number + 1}")


@pytest.fixture(scope="module")
def weeks(shared_crawl):
    web = shared_crawl.web
    web.add_site(ENDLESS, address="127.0.0.2", routes={"/": article("Forum", "/post-1")})
    web.sites[ENDLESS].update({f"/post-{number}": endless_page for number in range(1, 2000)})
    for host, address in ((SMALL, "127.0.0.3"), (LATE, "127.0.0.4")):
        routes = {path: article(host + path) for path in PATHS} | {"/": article(host, *PATHS)}
        web.add_site(host, address=address, routes=routes)

    web.sites[SMALL]["/post-0"] = article("Friends", web.url(LATE))  # known as a link before it is a seed

    def run(*hosts):
        return shared_crawl.of_sites(hosts, "-a", "strategy=hosts", spider="esperanto", PAGE_BUDGET=BUDGET)

    first = run(ENDLESS, SMALL)
    shared_crawl.let_days_pass(7, "esperanto")
    web.sites[SMALL]["/post-3"] = article(f"{SMALL}/post-3", extra="<p>The meeting is postponed.</p>")
    del web.sites[SMALL]["/post-4"]
    second = run(ENDLESS, SMALL)
    shared_crawl.let_days_pass(7, "esperanto")
    return first, second, run(ENDLESS, SMALL, LATE)


def test_an_endless_site_leaves_the_others_their_share(weeks):
    assert set(weeks[0].on(SMALL).pages) == {"/", *PATHS}


def test_a_run_that_goes_on_reports_edits_and_losses(weeks):
    assert weeks[1].on(SMALL).changes == {"/post-3": "changed", "/post-4": "gone"}


def test_each_run_discovers_with_the_rest(weeks):
    for week in weeks:
        assert Counter(week.on(ENDLESS).changes.values())["new"] >= BUDGET / 4
        assert "Stopped at the budget" in week.err


def test_a_new_seed_gets_its_turn_at_once(weeks):
    assert set(weeks[2].on(LATE).pages) == {"/", *PATHS}
