from itertools import pairwise

import pytest

from crawler.core.model import Offer, Role, State, digest, url_id
from crawler.core.urls import origin_of
from crawler.store import answers, frontier, origins

A, B = "http://a.test", "http://b.test"


def offer(db, *urls, state=State.QUEUED, depth=1, crawl=1, role=Role.PAGE, **more):
    offers = {url_id(url, role): Offer(url, origin_of(url), int(state), depth, int(role), **more) for url in urls}
    return db.atomically(lambda: frontier.add_offers(db, offers, crawl))


def set_state(db, state):
    db.execute("UPDATE urls SET state = ?", int(state))


def queued(db, origin=A, limit=10_000):
    return [task.url for task in frontier.next_tasks(db, digest(origin), limit)]


def test_a_url_is_queued_once_and_stays_queued_until_it_is_answered(db):
    assert offer(db, f"{A}/", f"{B}/") == {digest(A), digest(B)}
    assert offer(db, f"{A}/") == set()
    assert queued(db) == queued(db) == [f"{A}/"]
    assert frontier.count_queued(db) == 2


def test_shallow_urls_come_first(db):
    for depth in (3, 5000, 0, 2, -1):
        offer(db, f"{A}/{depth}", depth=depth)
    assert queued(db, limit=4) == [f"{A}/-1", f"{A}/0", f"{A}/2", f"{A}/3"]


def test_a_crawl_starts_with_other_urls_than_the_one_before(db):
    offer(db, *(f"{A}/{number}" for number in range(200)))
    starts = []
    for crawl in range(1, 11):
        set_state(db, State.DONE)
        assert frontier.queue(db, crawl, "origin = ?", digest(A)) == 200
        starts.append(set(queued(db, limit=3)))
    assert all(earlier != later for earlier, later in pairwise(starts))


@pytest.mark.parametrize("state", [State.DONE, State.MIRRORED, State.FAILED, State.GONE, State.SKIPPED])
def test_a_link_does_not_queue_an_answered_url_unless_asked_to(db, state):
    offer(db, f"{A}/")
    set_state(db, state)
    assert (offer(db, f"{A}/"), queued(db)) == (set(), [])
    assert (offer(db, f"{A}/", again=True), queued(db)) == ({digest(A)}, [f"{A}/"])


def test_a_url_that_was_passed_over_waits_for_a_link_that_is_admitted(db):
    assert offer(db, f"{A}/", state=State.DEFERRED, vouched=1) == set()
    assert frontier.waiting_origins(db) == []
    assert offer(db, f"{A}/") == {digest(A)}
    offer(db, f"{A}/", state=State.DEFERRED)
    assert [(task.url, task.vouched) for task in frontier.next_tasks(db, digest(A), 9)] == [(f"{A}/", 1)]


def test_a_cut_url_returns_only_by_a_link_from_outside_the_trap(db):
    offer(db, f"{A}/calendar/2099", suspect=7)
    set_state(db, State.CUT)
    offer(db, f"{A}/calendar/2099", suspect=7)
    assert queued(db) == []
    offer(db, f"{A}/calendar/2099")
    assert queued(db) == [f"{A}/calendar/2099"]


def test_waiting_origins_are_those_with_queued_urls(db):
    offer(db, "http://done.test/")
    set_state(db, State.DONE)
    offer(db, f"{A}/1", f"{A}/2", f"{B}/")
    db.atomically(lambda: origins.place(db, digest(A), ["127.0.0.2"]))
    assert set(frontier.waiting_origins(db)) == {(digest(A), A, "127.0.0.2"), (digest(B), B, None)}


def test_a_dead_name_fails_its_pages_but_not_its_guessed_sitemaps(db):
    offer(db, f"{A}/", f"{B}/")
    offer(db, f"{A}/sitemap.xml", role=Role.GUESS)
    frontier.fail_origin(db, digest(A), 1, 1, "name not found")
    states = {row.url: row.state for row in answers.url_rows(db, "1 = 1")}
    assert states == {f"{A}/": State.FAILED, f"{A}/sitemap.xml": State.SKIPPED, f"{B}/": State.QUEUED}


def test_many_urls_and_odd_ones_come_back_as_they_went_in(db):
    noise = "".join(f"{digest(str(number)):016x}" for number in range(160))
    urls = [f"{A}/{number}" for number in range(4500)] + [f"{A}/%C4%89?a='{{in}}'&b=%s;?", f"{A}/{noise}"]
    offer(db, *urls)
    assert sorted(queued(db)) == sorted(urls)
