"""Requests from outside the frontier wait here, for the same robots.txt, address guard and pace.

They wait for the wire and the clock, and never for a job to end, so a job may wait for them.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from scrapy import Request
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

from crawler.core.model import digest
from crawler.core.recent import Recent
from crawler.core.urls import normalize, origin_of
from crawler.engine.headers import wait_of
from crawler.engine.worker import Worker
from crawler.frontier import robots
from crawler.frontier.pacing import Meaning, meaning_of, retry_delay
from crawler.frontier.workbench import HostQueue, Server
from crawler.net.errors import FetchError

_FAILED_ROBOTS_SECONDS = 60


@dataclass(slots=True)
class _Name:
    origin: str
    reading: asyncio.Task[None] | None = None
    rules: robots.Robots | FetchError | None = None
    expires: float = 0
    not_before: float = 0
    one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)


class SideQueue:
    def __init__(self, worker: Worker, download: Callable[[Request], Awaitable[Response]]) -> None:
        self._plan, self._workbench, self._buffer = worker.plan, worker.workbench, worker.buffer
        self._lease_keeper, self._download = worker.lease_keeper, download
        self._names = Recent[str, _Name](1000)
        self._closed = asyncio.Event()

    def close(self) -> None:
        """Those that wait are cancelled."""
        self._closed.set()

    async def allows(self, url: str) -> bool:
        """Raises FetchError if robots.txt cannot be read."""
        name = self._name(url)
        if not self._plan.obey_robots:
            return True
        if name.expires < time.monotonic() and not ((queue := self._queue(name)) and queue.robots):
            name.reading = name.reading or asyncio.create_task(self._read_robots(name))
            await asyncio.shield(name.reading)
        rules = self._rules(name)
        if isinstance(rules, FetchError):
            raise FetchError(f"{rules} (for robots.txt)")
        return rules is None or rules.allows(url)

    async def route(self, url: str, attempt: int) -> str:
        """A name's server, if it has one here; each further attempt takes its next address."""
        name = self._name(url)
        addresses = list(await self._lease_keeper.addresses_of(f"{name.origin}/"))
        queue = self._queue(name)
        first = addresses.index(queue.server.address) if queue and queue.server.address in addresses else 0
        return addresses[(first + attempt) % len(addresses)]

    @asynccontextmanager
    async def turn(self, url: str, address: str) -> AsyncIterator[None]:
        name = self._name(url)
        rules = self._rules(name)
        delay = rules.delay if isinstance(rules, robots.Robots) else 0
        async with name.one_at_a_time if delay else asyncio.Lock():
            server = self._workbench.server_at(address)
            await self._wait(name, server, delay)
            self._buffer.counts["requests"] += 1
            self._rest(name, delay)
            try:
                yield
            finally:
                server.wire.release()
                self._rest(name, delay)

    def heard(self, url: str, address: str, response: Response) -> None:
        """A refusal pauses the address for the frontier too, but a long wait is only this name's."""
        wait = wait_of(response)
        if meaning_of(response.status, wait) is Meaning.REFUSAL:
            if wait is None or wait <= self._plan.most_wait:
                pause = retry_delay(1) if wait is None else wait
                self._workbench.server_at(address).pace.refused(time.monotonic(), pause)
            elif response.status == 429:
                self._name(url).not_before = time.monotonic() + wait

    async def _wait(self, name: _Name, server: Server, delay: float) -> None:
        """Until the request may go. It then holds the wire."""
        server.guests += 1
        try:
            while not self._closed.is_set():
                queue = self._queue(name)
                if delay and any(job.queue is queue and job.on_wire for job in self._workbench.jobs):
                    self._rest(name, delay)
                ready_at = max(server.pace.ready_at, name.not_before, queue.not_before if queue else 0)
                if (seconds := ready_at - time.monotonic()) > self._plan.most_wait + 1:
                    raise FetchError(f"asked to wait: for {seconds:.0f} more seconds")
                if seconds > 0:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._closed.wait(), seconds + 0.001)
                    continue
                await server.wire.acquire()
                if server.pace.ready_at <= (now := time.monotonic()):
                    server.pace.take(now)
                    return
                server.wire.release()
            raise DownloadCancelledError
        finally:
            self._workbench.guest_left(server)

    def _rest(self, name: _Name, delay: float) -> None:
        if delay:
            name.not_before = max(name.not_before, time.monotonic() + delay)
            if queue := self._queue(name):
                queue.rest(delay)

    async def _read_robots(self, name: _Name) -> None:
        meta = {"dont_obey_robotstxt": True, "role": "robots", "redirect_ttl": robots.MOST_REDIRECTS, "visit": []}
        try:
            try:
                response = await self._download(Request(f"{name.origin}/robots.txt", meta=meta))
            except IgnoreRequest:  # too many redirects
                response = Response(name.origin, 404)
            if response.status >= 500 or response.status == 429:
                raise FetchError(f"HTTP {response.status}")
        except FetchError as error:  # by RFC 9309, that forbids everything
            name.rules, name.expires = error, time.monotonic() + _FAILED_ROBOTS_SECONDS
        else:
            text = robots.robots_text(response.body) if 200 <= response.status < 300 else ""
            name.rules = robots.Robots(text, self._plan.robots_agent)
            name.expires = time.monotonic() + robots.MOST_SECONDS
            self._rest(name, name.rules.delay)
        finally:
            name.reading = None

    def _name(self, url: str) -> _Name:
        if (normal := normalize(url)) is None:
            raise FetchError("not an http or https URL")
        if (name := self._names.get(origin := origin_of(normal))) is None:
            self._names.put(origin, name := _Name(origin))
        return name

    def _queue(self, name: _Name) -> HostQueue | None:
        return self._workbench.queues.get(digest(name.origin))

    def _rules(self, name: _Name) -> robots.Robots | FetchError | None:
        queue = self._queue(name)
        return (queue and queue.robots) or name.rules
