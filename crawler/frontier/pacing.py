"""How fast one server may be asked."""

import random
import re
import time
from enum import Enum, auto

from crawler.text.dates import parse_date

_SECONDS = re.compile(r"\s*([0-9]++(?:\.[0-9]++)?)s?\s*(?:,|$)")  # a proxy may have repeated the header
_LONGEST_BACKOFF = 60.0
_SAMPLES_FOR_USUAL = 8
_SLOW_FACTOR, _SLOW_MARGIN = 3, 0.2


class Meaning(Enum):
    ANSWER = auto()  # about the URL, even if it is a 404
    REFUSAL = auto()  # the server wants fewer requests
    TROUBLE = auto()  # it says nothing about the URL


def meaning_of(status: int, wait: float | None, *, will_retry: bool = False) -> Meaning:
    """`wait` is from Retry-After. RETRY_HTTP_CODES may name any status, which is an answer once retries are spent."""
    if status == 429 or (status == 503 and wait is not None):
        return Meaning.REFUSAL
    return Meaning.TROUBLE if status >= 500 or status == 408 or will_retry else Meaning.ANSWER


def retry_delay(attempt: int) -> float:
    """About 1, 2, 4… seconds."""
    return min(2.0 ** min(attempt - 1, 10), _LONGEST_BACKOFF) * random.uniform(0.75, 1.25)


def retry_after(value: str | None, date: str | None = None) -> float | None:
    """Seconds, from any form of the header. `date` is the answer's Date, since a server's clock may be wrong."""
    if not value:
        return None
    if seconds := _SECONDS.match(value):
        return float(seconds[1][:12])
    until = parse_date(value)
    return None if until is None else max(until - (parse_date(date) or time.time()), 0)


class Pace:
    """Times are those of a monotonic clock."""

    def __init__(self, interval: float, paused_until: float = 0) -> None:
        """An `interval` of 0 turns pacing off; pauses still hold."""
        self._interval = interval
        self._paused_until = paused_until
        self._next_slot = 0.0
        self._penalty = 1.0
        self._latency = 0.0
        self._usual_latency = float("inf")
        self._samples = 0

    @property
    def ready_at(self) -> float:
        return max(self._next_slot, self._paused_until)

    @property
    def interval(self) -> float:
        slow = self._latency > max(_SLOW_FACTOR * self._usual_latency, self._usual_latency + _SLOW_MARGIN)
        # A struggling server gets about one request at a time.
        return max(self._interval * self._penalty, self._latency if slow and self._interval else 0)

    def take(self, now: float) -> float:
        """Returns a receipt for `refund`."""
        self._next_slot = now + self.interval
        return self._next_slot

    def refund(self, receipt: float) -> None:
        """The request was never sent."""
        if self._next_slot == receipt:
            self._next_slot = 0

    def answered(self, latency: float) -> None:
        self._samples += 1
        self._latency += (latency - self._latency) * max(0.25, 1 / self._samples)
        if self._samples >= _SAMPLES_FOR_USUAL:
            # The usual time creeps up, so that a site's heavier pages do not count as trouble for ever.
            self._usual_latency = min(self._usual_latency * 1.005, self._latency)
        self._penalty = max(1.0, self._penalty * 0.97)

    def refused(self, now: float, seconds: float) -> bool:
        """Pause, and go on more slowly. False if this answer was already under way when the pause began."""
        first = now >= self._paused_until
        if first:
            self._penalty = min(self._penalty * 2, 64)
        self._paused_until = max(self._paused_until, now + seconds)
        return first
