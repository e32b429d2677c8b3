"""Dates as markup, sitemaps and feeds write them."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

# Years outside these are placeholders, such as the start of the Unix epoch.
_PLAUSIBLE_YEARS = range(1971, 2200)


def parse_date(value: object) -> float | None:
    """Epoch seconds of an ISO 8601 or RFC 822 date. One that names no zone counts as UTC."""
    if not isinstance(value, str) or len(value := value.strip()) > 64:
        return None
    try:
        if value[:4].isdigit():
            missing = {4: "-01-01", 7: "-01"}.get(len(value), "")  # the W3C profile allows 2024 and 2024-05
            moment = datetime.fromisoformat(value.upper().removesuffix(" UTC") + missing)
        else:
            moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    if moment.year not in _PLAUSIBLE_YEARS:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
