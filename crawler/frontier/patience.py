"""How often, and after what pause, a request that was refused or failed is made again."""

from enum import Enum, auto

from crawler.frontier.pacing import retry_delay

_MOST_REFUSALS = 8


class Step(Enum):
    RETRY = auto()
    FAIL = auto()  # this URL
    GIVE_UP = auto()  # the whole name, for this crawl


def after_refusal(status: int, pauses: int, attempts: int, retries: int) -> Step:
    """For a 429, or a 503 with a short wait. `pauses` is how many the name has asked for in a row."""
    if pauses > _MOST_REFUSALS:
        return Step.GIVE_UP
    return Step.FAIL if attempts > (_MOST_REFUSALS if status == 429 else retries) else Step.RETRY


def pause_before_health_check(attempts: int, retries: int, most_wait: float) -> float | None:
    """After so many have failed. None when the site counts as down.

    A whole site is at stake, so it gets twice the retries of one URL: a minute by default, which outlasts a restart.
    """
    waited = 2.0 ** min(attempts, 32) - 1
    return retry_delay(attempts) if attempts <= 2 * retries and waited <= most_wait else None
