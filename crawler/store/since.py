"""The value of `--since`."""

from dataclasses import dataclass
from datetime import UTC, datetime

from crawler.core.errors import WrongUsage


@dataclass(frozen=True, slots=True)
class Since:
    """After a crawl, or from a time on."""

    crawl: int = -1
    time: float = 0

    @classmethod
    def parse(cls, text: str, latest_crawl: int) -> "Since":
        if text.isdecimal():
            # An empty answer would tell a consumer that it has missed nothing.
            if int(text) > latest_crawl:
                raise WrongUsage(
                    f"--since {text}: the latest crawl is number {latest_crawl}, and a date is written 2026-01-31"
                )
            return cls(crawl=int(text))
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise WrongUsage(
                f"--since takes a crawl number, a date (2026-01-31) or a time (2026-01-31T08:00Z), not {text!r}"
            ) from None
        return cls(time=moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


ALWAYS = Since()
