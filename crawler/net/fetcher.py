"""What turns a request into a response: libcurl, or a browser whose own requests go through libcurl."""

from typing import Protocol

from scrapy import Request
from scrapy.http import Response


class Fetcher(Protocol):
    """A request that names one in `meta["fetcher"]` is given to it, in place of libcurl."""

    async def fetch(self, request: Request) -> Response:
        """Raises FetchError."""

    async def close(self) -> None:
        """Ends the fetches that are under way."""
