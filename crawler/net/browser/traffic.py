"""One page's requests, answered through the DevTools protocol."""

import asyncio
import json
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Awaitable, Callable
from http.client import responses
from typing import Any

from crawler.net.browser.messages import Miss, Served, Subrequest
from crawler.net.browser.resources import Resources, Use, is_transient, use_of
from crawler.net.errors import FetchError
from crawler.net.transfer import Reply

MOST_REQUESTS = 1000
_POLLS = 3  # answers from one path, after which a further request is taken for polling
_LONGEST_EXCUSE = 10_000  # bytes
_NO_JSON = "an answer that is not JSON"

# The client that fetches sets these itself.
_OWN_HEADERS = (
    "user-agent",
    "accept-encoding",
    "accept-language",
    "host",
    "content-length",
    "sec-ch-",
    "if-",
)
_DROPPED_HEADERS = (b"content-encoding", b"content-length", b"transfer-encoding", b"cache-control", b"vary")

Event = dict[str, Any]
Send = Callable[[str, Event], Awaitable[None]]


class Traffic:
    def __init__(self, page: Served, resources: Resources, send: Send) -> None:
        self.pending: dict[asyncio.Task[None], str] = {}  # with the URL, less its query
        self.answered = Counter[str]()  # likewise, since the last scroll or press
        self.misses: dict[str, Miss] = {}
        self.scripts = 0  # answered so far
        self.has_cookies = bool(page.cookies)
        self.error: BaseException | None = None
        self._page, self._resources, self._send = page, resources, send
        self._began = False
        self._count = 0
        self._data_urls: set[str] = set()
        self._loaded: set[str] = set()  # URLs that gave data

    @property
    def has_data(self) -> bool:
        return bool(self._loaded)

    @property
    def only_polls(self) -> bool:
        missed = {url.partition("?")[0] for url in self.misses}  # a long poll ends in a timeout
        return all(self.answered[path] >= _POLLS or path in missed for path in self.pending.values())

    def take(self, event: Event) -> None:
        task = asyncio.create_task(self._answer(event))
        self.pending[task] = event["request"]["url"].partition("?")[0]
        task.add_done_callback(self._landed)

    def note_garbled(self, url: str) -> None:
        if url in self._loaded:
            self._loaded.remove(url)
            self.misses[url] = Miss(url, _NO_JSON, False, False)

    def close(self) -> None:
        for task in self.pending:
            task.cancel()

    def _landed(self, task: asyncio.Task[None]) -> None:
        self.answered[self.pending.pop(task)] += 1
        if not task.cancelled():
            self.error = self.error or task.exception()

    async def _answer(self, event: Event) -> None:
        if event["resourceType"] == "Document":
            reply: Reply | None = self._document(event["request"]["url"])
        else:
            request = _subrequest(event["request"])
            use = use_of(event["resourceType"], request) if self._began else None
            reply = await self._load(request, use) if use else None
        if reply is None:
            await self._send("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "BlockedByClient"})
            return
        headers = [
            {"name": name.decode("latin-1"), "value": value.decode("latin-1")}
            for name, values in reply.headers.items()
            for value in values
        ]
        phrase = responses.get(reply.status, "Unknown")  # scripts show it, as in "404 Not Found"
        answer = {"responseCode": reply.status, "responsePhrase": phrase, "responseHeaders": headers}
        body = b64encode(reply.body).decode()
        await self._send("Fetch.fulfillRequest", {"requestId": event["requestId"], "body": body, **answer})

    def _document(self, url: str) -> Reply:
        """Only the page itself is loaded. After a 204, a frame or a window stays as it is."""
        if self._began:
            return Reply(204)
        self._began, page = True, self._page
        media_type = f"text/html; charset={page.encoding}".encode()
        return Reply(200, {b"Content-Type": [media_type], b"Set-Cookie": list(page.cookies)}, page.body)

    async def _load(self, request: Subrequest, use: Use) -> Reply | None:
        self._count += 1
        if self._count > MOST_REQUESTS:
            raise FetchError(f"JavaScript makes too many requests: more than {MOST_REQUESTS}")
        if use != Use.DATA:
            reply = await self._resources.code(request)
        elif self._page.again or request.url in self._data_urls:  # it expects news
            reply = await self._resources.fresh(request)
        else:
            self._data_urls.add(request.url)
            reply = await self._resources.data(request, self._page.url)
        self._note(request, use, reply)
        if isinstance(reply, FetchError):
            return None
        self.has_cookies |= b"Set-Cookie" in reply.headers
        headers = {name: values for name, values in reply.headers.items() if name.lower() not in _DROPPED_HEADERS}
        # A tab that keeps a script also keeps it compiled.
        headers[b"Cache-Control"] = [b"no-store" if use == Use.DATA or reply.status != 200 else b"max-age=86400"]
        return Reply(reply.status, headers, reply.body)

    def _note(self, request: Subrequest, use: Use, reply: Reply | FetchError) -> None:
        url, is_script = request.url, use == Use.SCRIPT
        self.scripts += is_script
        if use == Use.STYLE:
            return
        if isinstance(reply, FetchError):
            self.misses[url] = Miss(url, str(reply), reply.transient, is_script)
        elif reply.status >= 400:
            self.misses[url] = Miss(url, f"HTTP {reply.status}", is_transient(reply.status), is_script)
        elif is_script and reply.status == 200 and reply.body.lstrip()[:9].lower() in (b"<!doctype", b"<html>"):
            self.misses[url] = Miss(url, "a page in place of the script", False, is_script)
        elif not is_script and reply.status == 200 and (excuse := _excuse_in(reply.body, request)):
            self.misses[url] = Miss(url, excuse, False, False)
        elif request.method != "OPTIONS":
            if not is_script and reply.status < 300:
                self._loaded.add(url)
            if request.method == "GET":  # the page has tried again; a POST may have asked for something else
                self.misses.pop(url, None)


def _excuse_in(body: bytes, request: Subrequest) -> str | None:
    """A maintenance page comes with status 200 too, as do the errors of GraphQL and of many other APIs."""
    accepted = next((value for name, value in request.headers.items() if name.lower() == "accept"), "")
    if accepted.startswith("application/json") and body[:100].lstrip().lower().startswith(
        (b"<!doctype html", b"<html")
    ):
        return _NO_JSON
    try:
        answer = json.loads(body) if len(body) <= _LONGEST_EXCUSE and body.startswith(b"{") else {}
    except (ValueError, RecursionError):
        return None
    data = answer.get("data")
    has_data = any(data.values()) if isinstance(data, dict) else bool(data)
    failed = answer.get("error") or answer.get("errors") or answer.get("status") == "error"
    return "an error in place of the data" if (failed or answer.get("success") is False) and not has_data else None


def _subrequest(request: Event) -> Subrequest:
    headers = {name: value for name, value in request["headers"].items() if not name.lower().startswith(_OWN_HEADERS)}
    body = b"".join(b64decode(part.get("bytes", "")) for part in request.get("postDataEntries", ()))
    return Subrequest(request["url"], request["method"], headers, body)
