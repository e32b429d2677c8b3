"""The values of `--since`, `--until` and `--at`."""

import math
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from crawler.core.errors import WrongUsage

Moment = int | str | date  # a crawl's number, a date or a time, also as text


@dataclass(frozen=True, slots=True)
class Since:
    """After a crawl, or from a time on."""

    crawl: int = -1
    time: float = 0

    @classmethod
    def parse(cls, moment: Moment, latest_crawl: int, name: str = "--since") -> "Since":
        found = _parse(moment, latest_crawl, name, time.min)
        return cls(time=found.timestamp()) if isinstance(found, datetime) else cls(crawl=found)


@dataclass(frozen=True, slots=True)
class Until:
    """Up to the end of a crawl or a day, or up to a time."""

    crawl: int = 2**31 - 1
    time: float = math.inf

    @classmethod
    def parse(cls, moment: Moment, latest_crawl: int, name: str = "--until") -> "Until":
        found = _parse(moment, latest_crawl, name, time.max)
        return cls(time=found.timestamp()) if isinstance(found, datetime) else cls(crawl=found)


ALWAYS = Since()
NOW = Until()


def _parse(moment: Moment, latest_crawl: int, name: str, time_of_day: time) -> int | datetime:
    text = str(moment).strip()
    if text.isdecimal():
        # An empty answer would tell a consumer that it has missed nothing.
        if len(text) > 10 or int(text) > latest_crawl:
            raise WrongUsage(
                f"{name} {text}: the latest crawl is number {latest_crawl}, and a date is written 2026-01-31"
            )
        return int(text)
    try:
        is_day = len(text) <= len("2026-01-31")
        found = datetime.combine(date.fromisoformat(text), time_of_day) if is_day else datetime.fromisoformat(text)
    except ValueError:
        raise WrongUsage(
            f"{name} takes a crawl number, a date (2026-01-31) or a time (2026-01-31T08:00Z), not {text!r}"
        ) from None
    return found.replace(tzinfo=found.tzinfo or UTC)
