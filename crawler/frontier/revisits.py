"""When a page that nobody announces as changed is worth another look."""

from crawler.core.model import DAY

_WOBBLE = 1024


def is_due(id: int, idle: float, watched: float, changes: int, most: float) -> bool:
    """`idle` seconds since the last check; `changes` seen in `watched` seconds; never later than `most`."""
    # Pages of one crawl come due over the second half of the period, not all in the same week.
    interval = most * (1 - id % _WOBBLE / _WOBBLE / 2)
    if changes:
        # Checking twice as often as it changes lets the estimate rise as well as fall.
        interval = min(interval, max(DAY, watched / changes / 2))
    return not 0 <= idle < interval  # below zero, the clock was set back
