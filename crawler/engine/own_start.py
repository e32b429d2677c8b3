"""The start URLs of a spider that has only a `start` method.

The scope is needed before the engine exists, so `start` runs ahead, and the engine later gets what it yielded.
"""

import asyncio
import dis
from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler

from crawler.core.errors import WrongUsage
from crawler.core.urls import normalize, origin_of

_MOST_OUTPUTS = 100_000


def urls_of_start(spider: Spider, is_page: Callable[[Request], bool]) -> list[str]:
    """The pages that it asks for, or else the home pages of its requests' sites. Nothing can be awaited here."""
    running = _run_ahead(spider)
    try:
        running.send(None)
    except StopIteration as end:
        requests = [(url, each) for each in end.value if isinstance(each, Request) and (url := normalize(each.url))]
    else:
        running.close()
        raise _needs_start_urls(spider, "its start() awaits something, and it is not run by `crawl` or `runspider`")
    pages = [url for url, request in requests if is_page(request)]
    return pages or [f"{origin_of(url)}/" for url, _ in requests]


def let_start_await(crawler: Crawler, is_needed: Callable[[Any], bool]) -> None:
    """Scrapy awaits nothing between making the spider and its components, so this makes the spider earlier.

    A `start` that cannot await is left to `urls_of_start`, where it has the stats and the add-ons' settings.
    """
    if all(instruction.opname != "SEND" for instruction in dis.get_instructions(crawler.spidercls.start)):
        return
    crawl = crawler.crawl_async

    async def crawl_after_start(*args: Any, **kwargs: Any) -> None:
        spider = crawler._create_spider(*args, **kwargs)
        if is_needed(spider):
            seconds = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
            try:
                await asyncio.wait_for(_run_ahead(spider), seconds or None)
            except TimeoutError:  # it may be waiting for a signal of the engine
                cause = f"its start() did not end within DOWNLOAD_TIMEOUT ({seconds:g} s)"
                raise _needs_start_urls(spider, cause) from None
        crawler._create_spider = lambda *_, **__: spider  # type: ignore[method-assign]
        await crawl()

    crawler.crawl_async = crawl_after_start  # type: ignore[method-assign]


async def _run_ahead(spider: Spider) -> list[Any]:
    """From then on, `start` repeats these outputs."""
    outputs = []
    try:
        async for output in spider.start():
            outputs.append(output)
            if len(outputs) > _MOST_OUTPUTS:
                raise ValueError(f"it yields more than {_MOST_OUTPUTS:,} requests")
    except Exception as error:
        raise _needs_start_urls(spider, f"before the crawl its start() fails with {error!r}") from None

    async def replay() -> AsyncIterator[Any]:
        for output in outputs:
            yield output

    spider.start = replay  # type: ignore[method-assign]
    return outputs


def _needs_start_urls(spider: Spider, cause: str) -> WrongUsage:
    return WrongUsage(f"{spider.name} needs start_urls to set the crawl's scope, since {cause}")
