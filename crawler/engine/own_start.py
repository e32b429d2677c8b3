"""The start URLs of a spider that has only a `start` method."""

from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy import Request, Spider

from crawler.core.errors import WrongUsage
from crawler.core.urls import normalize, origin_of

_MOST_OUTPUTS = 100_000


def urls_of_start(spider: Spider, is_page: Callable[[Request], bool]) -> list[str]:
    """The pages that it asks for, or else the home pages of its requests' sites.

    The scope is needed before the engine exists, so `start` runs now, and the engine later gets what it yielded.
    """
    outputs = _run_through(spider)

    async def replay() -> AsyncIterator[Any]:
        for output in outputs:
            yield output

    spider.start = replay  # type: ignore[method-assign]
    requests = [(url, each) for each in outputs if isinstance(each, Request) and (url := normalize(each.url))]
    pages = [url for url, request in requests if is_page(request)]
    return pages or [f"{origin_of(url)}/" for url, _ in requests]


def _run_through(spider: Spider) -> list[Any]:
    outputs: list[Any] = []

    async def collect() -> None:
        async for output in spider.start():
            outputs.append(output)
            if len(outputs) > _MOST_OUTPUTS:
                raise ValueError(f"it yields more than {_MOST_OUTPUTS:,} requests")

    collecting = collect()
    try:
        collecting.send(None)
    except StopIteration:
        return outputs
    except Exception as error:
        cause = f"before the crawl its start() fails with {error!r}"
    else:
        collecting.close()
        cause = "its start() awaits something"
    raise WrongUsage(f"{spider.name} needs start_urls to set the crawl's scope, since {cause}")
