import time

import pytest

from crawler.frontier.pacing import retry_after
from crawler.frontier.patience import Step, after_refusal, pause_before_health_check


@pytest.mark.parametrize(
    ("status", "pauses", "attempts", "step"),
    [
        (503, 1, 3, Step.RETRY),
        (503, 1, 4, Step.FAIL),
        (429, 8, 8, Step.RETRY),
        (429, 1, 9, Step.FAIL),
        (429, 9, 1, Step.GIVE_UP),
        (503, 9, 1, Step.GIVE_UP),
    ],
)
def test_what_follows_a_refusal(status, pauses, attempts, step):
    assert after_refusal(status, pauses, attempts, retries=3) is step


@pytest.mark.parametrize(("retries", "most_wait", "seconds"), [(3, 300, 63), (3, 10, 7), (0, 300, 0), (5000, 300, 183)])
def test_how_long_a_site_has_to_come_back(retries, most_wait, seconds):
    pauses = [pause_before_health_check(attempts, retries, most_wait) or 0 for attempts in range(1, 100)]
    assert 0.75 * seconds <= sum(pauses) <= 1.25 * seconds


@pytest.fixture
def in_athens(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EET-2")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("in_athens")
@pytest.mark.parametrize(
    "date", ["Tue, 05 Mar 2024 08:49:37 GMT", "Tuesday, 05-Mar-24 08:49:37 GMT", "Tue Mar  5 08:49:37 2024"]
)
def test_every_form_of_a_date_to_wait_for_is_in_gmt_and_by_the_servers_clock(date):
    assert retry_after(date, "Tue, 05 Mar 2024 08:49:00 GMT") == 37
