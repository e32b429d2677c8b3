"""The headers that every request starts with."""

from base64 import b64encode
from collections.abc import Iterable

from scrapy import Request
from scrapy.http import Headers
from scrapy.settings import BaseSettings

from crawler.config.seeds import Seed
from crawler.core.urls import normalize, origin_of
from crawler.engine.indexed_headers import IndexedHeaders
from crawler.net.compression import ENCODINGS

_REPLAYABLE_ENCODINGS = (b"gzip", b"deflate")  # what every reader of a WARC file unpacks


class DefaultHeaders:
    def __init__(self, settings: BaseSettings, seeds: Iterable[Seed]) -> None:
        headers = Headers(settings.getdict("DEFAULT_REQUEST_HEADERS"))
        headers.setdefault(b"User-Agent", settings["USER_AGENT"])
        if settings.getbool("COMPRESSION_ENABLED"):
            encodings = _REPLAYABLE_ENCODINGS if settings.getbool("WARC") else ENCODINGS
            headers.setdefault(b"Accept-Encoding", b", ".join(encodings))
        self._common = [(name, values) for name, values in headers.items() if values]
        self._logins = {
            origin: b"Basic " + b64encode(":".join(seed.login).encode())
            for seed in seeds
            if seed.login
            for origin in (origin_of(seed.url), origin_of(seed.url).replace("http:", "https:"))
        }

    def for_url(self, url: str) -> Headers:
        """A start URL's password goes to its own name only."""
        headers = IndexedHeaders.of({name: [*values] for name, values in self._common})
        if self._logins and (normal := normalize(url)) and (login := self._logins.get(origin_of(normal))):
            headers[b"Authorization"] = login
        return headers

    def add_to(self, request: Request) -> None:
        for name, values in self.for_url(request.url).items():
            request.headers.setdefault(name, values)
