"""When a page that nobody announces as changed is worth another look."""

DAY = 86400.0
_WOBBLE = 1024


def is_due(id: int, idle: float, watched: float, changes: int, most: float) -> bool:
    """`idle` seconds since the last check; `changes` seen in `watched` seconds; never later than `most`."""
    # Pages of one crawl come due over the second half of the period, not all in the same week.
    interval = most * (1 - id % _WOBBLE / _WOBBLE / 2)
    if changes:
        # Checking twice as often as it changes lets the estimate rise as well as fall.
        interval = min(interval, max(DAY, watched / changes / 2))
    return idle >= interval


def announces_change(lastmod: float | None, earlier: float | None, checked: float | None, now: float) -> bool:
    """`earlier` is the lastmod that the site gave before."""
    if lastmod is None or checked is None:
        return False
    if earlier is not None and lastmod > earlier:
        return True
    # A bare date stands for any time of that day. One far in the future is a mistake.
    latest = lastmod + DAY if lastmod % DAY == 0 else lastmod
    return latest > checked and lastmod < now + DAY and (earlier is None or latest != lastmod)
