"""Which of a page's requests are made, and which answers serve more than one page."""

import asyncio
import re
import time
from collections import OrderedDict
from dataclasses import dataclass
from enum import Enum, auto

from crawler.net.browser.messages import Fetch, Subrequest
from crawler.net.errors import FetchError
from crawler.net.transfer import Reply

_MOST_BYTES = 64 * 2**20
_ENTRY_BYTES = 1000  # what an entry costs besides its body
_MOST_FAILURES = 3  # in a row, before a script is left alone
_REST_SECONDS = 60
_SHARED_SECONDS = 300
_READING_METHODS = ("GET", "HEAD", "POST", "OPTIONS")  # many sites ask for their data by POST
_MEDIA = re.compile(
    r"[^?]*\.(?:jpe?g|png|gif|webp|avif|ico|mp[34]|m4[as]|m3u8|mpd|webm|og[gv]|woff2?|[ot]tf)(?:\?|$)", re.I
)
_SCRIPT = re.compile(r"[^?]*\.[cm]?js(?:\?|$)")
_PREFETCH_HEADERS = {"purpose", "sec-purpose", "next-router-prefetch", "x-middleware-prefetch"}


class Use(Enum):
    SCRIPT = auto()
    STYLE = auto()
    DATA = auto()


def use_of(resource_type: str, request: Subrequest) -> Use | None:
    """None for what adds no text: pictures, media, fonts, beacons, frames, and what is fetched for a later page."""
    if not request.url.startswith(("http://", "https://")) or request.method not in _READING_METHODS:
        return None
    headers = {name.lower(): value for name, value in request.headers.items()}
    if not _PREFETCH_HEADERS.isdisjoint(headers) or headers.get("accept") == "text/event-stream":
        return None
    if resource_type == "Script" or (resource_type == "Other" and _SCRIPT.match(request.url)):  # the latter, a worker's
        return Use.SCRIPT
    if resource_type == "Stylesheet":
        return Use.STYLE
    is_data = resource_type in ("XHR", "Fetch") or request.method == "OPTIONS"
    return Use.DATA if is_data and not _MEDIA.match(request.url) else None


def is_transient(status: int) -> bool:
    return status >= 500 or status in (408, 429)


@dataclass(slots=True)
class _Entry:
    answer: asyncio.Task[Reply | FetchError] | None = None
    failures: int = 0
    expires: float = float("inf")
    size: int = _ENTRY_BYTES
    page: str = ""  # of data: the first page that asked
    body_hash: int | None = None


class Resources:
    """Scripts and style sheets are fetched once. Data, such as a menu, is shared once two pages have got the same."""

    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._entries = OrderedDict[object, _Entry]()
        self._size = 0
        self._under_way: set[asyncio.Task[Reply | FetchError]] = set()

    async def code(self, request: Subrequest) -> Reply | FetchError:
        entry = self._entry(request.url)
        if entry.answer is None or entry.expires <= time.monotonic():
            entry.answer, entry.expires = asyncio.create_task(self._load_code(request, entry)), float("inf")
            self._under_way.add(entry.answer)
            entry.answer.add_done_callback(self._under_way.discard)
        return await asyncio.shield(entry.answer)  # other pages wait for it too

    async def data(self, request: Subrequest, page: str) -> Reply | FetchError:
        if request.method != "GET":
            return await self.fresh(request)
        key = (request.url, *(item for item in request.headers.items() if item[0].lower() not in ("referer", "cookie")))
        entry = self._entry(key)
        if entry.answer and entry.expires > time.monotonic():
            return entry.answer.result()
        answer = asyncio.create_task(self.fresh(request))
        reply = await answer
        if isinstance(reply, Reply) and not is_transient(reply.status):
            body_hash = hash((reply.status, reply.body))
            if entry.body_hash == body_hash and entry.page != page:
                entry.answer, entry.expires = answer, time.monotonic() + _SHARED_SECONDS
                self._weigh(key, entry, reply)
            entry.page, entry.body_hash = page, body_hash
        return reply

    async def fresh(self, request: Subrequest) -> Reply | FetchError:
        try:
            return await self._fetch(request)
        except FetchError as error:
            return error

    def close(self) -> None:
        for task in self._under_way:
            task.cancel()

    async def _load_code(self, request: Subrequest, entry: _Entry) -> Reply | FetchError:
        reply = await self.fresh(request)
        if reply.transient if isinstance(reply, FetchError) else is_transient(reply.status):
            entry.failures += 1
            entry.expires = time.monotonic() + (_REST_SECONDS if entry.failures >= _MOST_FAILURES else 0)
        elif isinstance(reply, Reply):
            self._weigh(request.url, entry, reply)
        return reply

    def _entry(self, key: object) -> _Entry:
        if key not in self._entries:
            self._entries[key] = _Entry()
            self._size += _ENTRY_BYTES
        self._entries.move_to_end(key)
        while self._size > _MOST_BYTES and len(self._entries) > 1:
            self._size -= self._entries.popitem(last=False)[1].size
        return self._entries[key]

    def _weigh(self, key: object, entry: _Entry, reply: Reply) -> None:
        if self._entries.get(key) is entry:
            self._size += _ENTRY_BYTES + len(reply.body) - entry.size
            entry.size = _ENTRY_BYTES + len(reply.body)
