"""The stats and signals of Scrapy's own downloader, at a fraction of their cost."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from pydispatch import dispatcher  # type: ignore[import-untyped]
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Response
from scrapy.signalmanager import SignalManager
from scrapy.utils.python import global_object_name

from crawler.net.fetcher import Fetcher

_SIGNALS = (
    signals.request_reached_downloader,
    signals.headers_received,
    signals.bytes_received,
    signals.response_downloaded,
    signals.request_left_downloader,
)
_RECHECK_SECONDS = 0.5


def counter_of(crawler: Crawler) -> Callable[..., None]:
    """`stats.inc_value`, without the wrapper that looks for a deprecated argument."""
    return partial(type(crawler.stats).inc_value, crawler.stats)


class Audience:
    """Whether anything listens to some signals. Sending one to nobody would cost a hundredth of a page."""

    def __init__(self, crawler: Crawler, *listened_to: object) -> None:
        self._sender, self._signals = crawler.signals.sender, listened_to
        self._present, self._checked = False, float("-inf")

    def __bool__(self) -> bool:
        if (now := time.monotonic()) - self._checked > _RECHECK_SECONDS:
            self._present = any(any(dispatcher.getAllReceivers(self._sender, signal)) for signal in self._signals)
            self._checked = now
        return self._present


class ItemSignals(SignalManager):
    """Announces a scraped item only if something listens."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler.signals.sender)
        self._audience = Audience(crawler, signals.item_scraped)

    async def send_catch_log_async(self, signal: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        if signal is signals.item_scraped and not self._audience:
            return []
        return await super().send_catch_log_async(signal, **kwargs)


class DownloadTally:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._audience = crawler, Audience(crawler, *_SIGNALS)
        self._count = counter_of(crawler) if crawler.settings.getbool("DOWNLOADER_STATS") else _count_nothing

    async def counted(self, fetcher: Fetcher, request: Request) -> Response:
        count, heard = self._count, bool(self._audience)
        count("downloader/request_count")
        count(f"downloader/request_method_count/{request.method}")
        if heard:
            self._send(signals.request_reached_downloader, request)
        try:
            response = await fetcher.fetch(request)
            sent, received = request.meta.pop("wire_bytes")
            count("downloader/request_bytes", sent)
            count("downloader/response_bytes", received)
            count("downloader/response_count")
            count(f"downloader/response_status_count/{response.status}")
            if heard:
                self._announce(request, response)
        except Exception as error:
            count("downloader/exception_count")
            count(f"downloader/exception_type_count/{global_object_name(type(error))}")
            raise
        finally:
            if heard:
                self._send(signals.request_left_downloader, request)
        return response

    def _announce(self, request: Request, response: Response) -> None:
        """The body is here already, so StopDownload can only refuse it."""
        results = self._send(
            signals.headers_received, request, headers=response.headers, body_length=len(response.body)
        ) + self._send(signals.bytes_received, request, data=response.body)
        for _, result in results:
            if isinstance(stop := getattr(result, "value", None), StopDownload) and stop.fail:
                stop.response = response
                raise stop
        self._send(signals.response_downloaded, request, response=response)

    def _send(self, signal: object, request: Request, **more: Any) -> list[tuple[Any, Any]]:
        return self._crawler.signals.send_catch_log(signal, request=request, spider=self._crawler.spider, **more)


def _count_nothing(*_: object) -> None:
    pass
