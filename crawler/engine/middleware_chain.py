"""Calls the downloader middlewares."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from scrapy import Request
from scrapy.core.downloader.middleware import DownloaderMiddlewareManager
from scrapy.http import Response
from scrapy.utils.python import global_object_name

from crawler.engine.components import OWN_MIDDLEWARES

_WORTH_COUNTING = 2**16  # bytes; smaller bodies cannot add up to RESPONSE_MAX_ACTIVE_SIZE


class MiddlewareChain(DownloaderMiddlewareManager):
    """Scrapy's checks of each call cost more than the calls. A page that meets only our middlewares goes without."""

    async def download_page(self, download: Callable[[Request], Any], request: Request) -> Response | Request:
        if self._own_steps is None:
            return await self.download_async(download, request)
        on_the_way_out, on_the_way_back = self._own_steps
        result: Any
        passed = 0
        try:
            for process in on_the_way_out:
                if waiting := process(request):
                    await waiting
            result = await download(request)
            for passed, process in on_the_way_back:  # noqa: B007 (those that were passed do not see an exception)
                if isinstance(result := process(request, result), Request):
                    return result
        except Exception as error:
            result, passed = await self._process_exception(error, request, passed)
            return await self._process_response(result, request, passed)
        if len(result.body) > _WORTH_COUNTING:
            self._count_response_size(result, request)
        response: Response = result
        return response

    @cached_property
    def _own_steps(self) -> tuple[list[Callable[..., Any]], list[tuple[int, Callable[..., Any]]]] | None:
        if any(global_object_name(type(each)) not in OWN_MIDDLEWARES for each in self.middlewares):
            return None
        back = enumerate(self.methods["process_response"], 1)
        return list(filter(None, self.methods["process_request"])), [(n, method) for n, method in back if method]
