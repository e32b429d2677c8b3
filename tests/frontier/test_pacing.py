import time
from email.utils import formatdate

import pytest

from crawler.frontier.pacing import Meaning, Pace, meaning_of, retry_after, retry_delay


def test_delays_grow_with_jitter_up_to_a_minute():
    for attempt, seconds in ((1, 1), (2, 2), (3, 4), (5000, 60)):
        delays = {retry_delay(attempt) for _ in range(50)}
        assert len(delays) > 1
        assert 0.75 * seconds <= min(delays) <= max(delays) <= 1.25 * seconds


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        *((" 120 ", 120), ("1.5", 1.5), ("30, 30", 30), ("Wed, 21 Oct 2015 07:28:00 GMT", 0)),
        *(("21 Oct 2015 07:28:00 GMT", 0), ("soon", None), ("-1", None), ("", None)),
    ],
)
def test_retry_after(value, seconds):
    assert retry_after(value) == seconds


def test_retry_after_as_a_date():
    assert retry_after(formatdate(time.time() + 3600, usegmt=True)) == pytest.approx(3600, abs=60)


@pytest.mark.parametrize(
    "form", ["Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"]
)
def test_every_form_of_date_is_in_gmt_and_counts_from_the_servers_clock(form, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EET-2")
        time.tzset()
        seconds = retry_after(form, "Sun, 06 Nov 1994 08:49:07 GMT")
    time.tzset()
    assert seconds == 30


def test_a_server_that_slows_down_gets_one_request_at_a_time_until_it_recovers():
    pace = Pace(0.1)
    intervals = []
    for latency in (0.05, 2, 0.05):
        for _ in range(30):
            pace.answered(latency)
        intervals.append(pace.interval)
    assert intervals == [0.1, pytest.approx(2, abs=0.01), 0.1]


def test_answers_that_were_under_way_do_not_deepen_a_refusal():
    pace = Pace(0.1)
    assert [pace.refused(now, 3) for now in (10, 10.5)] == [True, False]
    assert (pace.ready_at, pace.interval) == (13.5, 0.2)


def test_a_request_that_was_not_sent_costs_no_slot():
    pace = Pace(0.1)
    pace.refund(pace.take(10))
    assert pace.ready_at <= 10


@pytest.mark.parametrize(
    ("status", "wait", "will_retry", "meaning"),
    [
        (200, None, False, Meaning.ANSWER),
        (404, 60, False, Meaning.ANSWER),
        (403, None, True, Meaning.TROUBLE),
        (408, None, False, Meaning.TROUBLE),
        (500, 60, True, Meaning.TROUBLE),
        (503, None, False, Meaning.TROUBLE),
        (503, 0, False, Meaning.REFUSAL),
        (429, None, False, Meaning.REFUSAL),
    ],
)
def test_what_a_status_means(status, wait, will_retry, meaning):
    assert meaning_of(status, wait, will_retry=will_retry) is meaning
