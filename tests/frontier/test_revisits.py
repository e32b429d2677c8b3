import pytest

from crawler.core.model import DAY
from crawler.frontier.revisits import Candidate, choose_revisits, is_due, is_retried
from crawler.store.listings import announces_change

MONTH = 30 * DAY
NOON = 20_000 * DAY + DAY / 2


def test_unchanging_pages_come_due_between_half_the_period_and_its_end():
    def due_after(days):
        return sum(is_due(id, days * DAY, 0, 0, MONTH) for id in range(1024))

    assert [due_after(14.9), due_after(22.5), due_after(30)] == [0, 512, 1024]


def test_a_page_that_changes_weekly_is_due_within_the_week():
    assert [is_due(0, days * DAY, 28 * DAY, 4, MONTH) for days in (3, 4)] == [False, True]


@pytest.mark.parametrize(
    ("lastmod", "earlier", "expected"),
    [
        pytest.param(NOON - 60, NOON - 600, True, id="later than before, by a clock that is behind ours"),
        pytest.param(NOON - 600, NOON - 600, False, id="as before"),
        pytest.param(NOON + 60, None, True, id="first given, and after our visit"),
        pytest.param(NOON - DAY / 2, NOON - DAY / 2, True, id="a bare date, on the day of our visit"),
        pytest.param(NOON + 400 * DAY, None, False, id="far in the future"),
        pytest.param(None, NOON - 600, False, id="no longer given"),
    ],
)
def test_what_a_lastmod_announces(lastmod, earlier, expected):
    assert announces_change(lastmod, earlier, checked=NOON, now=NOON + 7 * DAY) is expected


def test_a_budget_goes_to_what_is_due_site_by_site_and_leaves_room_for_discovery():
    large = [Candidate(id, 1, idle=id, is_due=True) for id in range(100, 200)]
    small = [Candidate(id, 2, idle=id, is_due=True) for id in range(3)]
    chosen = choose_revisits([Candidate(50, 3, 10**6, is_due=False), *large, *small], budget=20, starts=1)
    assert chosen == [199, 2, 198, 1, 197, 0, *range(196, 188, -1)]


def test_pages_that_are_not_due_get_half_of_the_budget_at_most():
    candidates = [Candidate(id, 1, idle=id, is_due=id == 0) for id in range(100)]
    assert choose_revisits(candidates, budget=10, starts=1) == [0, 99, 98, 97]
    assert len(choose_revisits(candidates, budget=0, starts=1)) == 100


@pytest.mark.parametrize(("was_document", "days"), [(True, [1, 2, 4, 8, 16]), (False, [1, 3, 7, 15])])
def test_daily_crawls_retry_a_404_ever_more_rarely(was_document, days):
    checks = [0]
    for day in range(1, 30):
        pause = (checks[-1] - checks[-2]) * DAY if len(checks) > 1 else None
        if is_retried((day - checks[-1]) * DAY, pause, checks[-1] * DAY if was_document else None):
            checks.append(day)
    assert checks[1:] == days
