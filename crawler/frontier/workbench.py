"""The leased servers' work in memory, and the choice of the next request.

Invariants:
- Servers take turns, and so do the names on a server; but a domain with many names gets every other turn at most.
- A queue holds a URL from the moment it is loaded until its answer is committed, so it is loaded once.
- A queue with a preflight (robots.txt, or finding out whether the site is down) does nothing else.
- The further names of a site wait until the name before them has nothing to do, so that there is
  something to compare them with.
- Requests from outside the frontier (`Server.guests`) go before it, at the same pace and on the same wire.
- A closed queue's answers are ignored. Its URLs are still queued in the store.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from crawler.core.model import Origin, Role, Task
from crawler.core.recent import Recent
from crawler.core.steps import Lockstep, Steps, T
from crawler.frontier.pacing import Pace
from crawler.frontier.robots import Robots

_FIRST_LOAD, _LARGEST_LOAD = 16, 256


@dataclass(slots=True, eq=False)
class Server:
    address: str
    pace: Pace
    wire: asyncio.Semaphore  # held while a request is on the network; a job may be in flight without it
    since: float = field(default_factory=time.monotonic)
    queues: dict[int, "HostQueue"] = field(default_factory=dict)
    turns: deque["HostQueue"] = field(default_factory=deque)
    names_at_work: dict[int, "HostQueue"] = field(default_factory=dict)  # by site
    last_domain: str = ""
    in_flight: int = 0
    being_read: int = 0  # suspects keep their places meanwhile, since they may tell that the next requests are vain
    guests: int = 0
    leaving: bool = False
    awake: bool = False
    alarm: float = 0


@dataclass(slots=True, eq=False, weakref_slot=True)
class HostQueue:
    """One name's queue, and what this worker has noticed about the name."""

    origin: Origin
    server: Server
    domain: str
    robots: Robots | None = None
    preflight: Task | None = None
    preflight_is_due: bool = False
    ready: deque[Task] = field(default_factory=deque)
    held: set[int] = field(default_factory=set)
    drained: bool = False  # the store has nothing more
    load: int = _FIRST_LOAD
    active: int = 0
    not_before: float = 0
    has_turn: bool = False
    closed: bool = False

    sampling: bool = False  # one request at a time, so that no more samples are taken than needed
    probing: bool = False  # the same, while its language is in doubt
    sitemaps_sought: bool = False

    @property
    def busy(self) -> bool:
        return not self.closed and (bool(self.held) or not self.drained or self.preflight is not None)

    def rest(self, seconds: float) -> None:
        """Its next request waits at least so long."""
        self.not_before = max(self.not_before, time.monotonic() + seconds)


@dataclass(slots=True, eq=False)
class Job:
    """One attempt at a task."""

    task: Task
    queue: HostQueue
    receipt: float
    in_flight: bool = True
    has_spare_address: bool = False
    on_wire: bool = False
    retried: bool = False
    request_id: int = 0  # tells its request from one that only has a copy of its meta

    @property
    def url(self) -> str:
        """What is requested. A script's route is no part of it."""
        return (self.task.location or self.task.url).partition("#")[0]

    @property
    def is_first_attempt(self) -> bool:
        return not (self.task.attempts or self.task.first_reading)


class Workbench:
    def __init__(
        self,
        concurrency: int,
        load: Callable[[int, int], list[Task]],
        on_ready: Callable[[], None],
        interval: float = 0,
    ) -> None:
        """`load(origin, limit)` reads the queue. `on_ready` is called when a wait is over."""
        self.servers: dict[str, Server] = {}
        self.queues: dict[int, HostQueue] = {}
        self.jobs: set[Job] = set()
        self._concurrency, self._load, self._on_ready = concurrency, load, on_ready
        self._interval = interval
        self._awake: deque[Server] = deque()
        self._lockstep = Lockstep()
        self._unleased = Recent[str, Server](1000)

    @property
    def has_work(self) -> bool:
        return any(server.turns and not server.leaving for server in self.servers.values())

    def add_server(self, address: str, rest: float) -> None:
        """Its lease was taken, and it must be left alone for `rest` more seconds."""
        server = self.servers[address] = self.server_at(address)
        server.since = time.monotonic()
        if server.pace.ready_at < server.since + rest and rest > 0:
            server.pace = Pace(self._interval, server.since + rest)

    def server_at(self, address: str) -> Server:
        """Leased or not."""
        server = self.servers.get(address) or self._unleased.get(address)
        if server is None:
            server = Server(address, Pace(self._interval), asyncio.Semaphore(self._concurrency))
            self._unleased.put(address, server)
        return server

    def guest_left(self, server: Server) -> None:
        server.guests -= 1
        if server.turns and not server.guests:
            self._wake(server)
            self._on_ready()

    def take(self) -> Job | None:
        now = time.monotonic()
        while self._awake:
            server = self._awake.popleft()
            server.awake = False
            if job := self._take_from(server, now):
                self._wake(server)
                return job
        return None

    def landed(self, job: Job, *, sent: bool) -> None:
        """The request has left the network, or was never sent."""
        if not job.in_flight:
            return
        queue, job.in_flight = job.queue, False
        queue.server.in_flight -= 1
        if not sent:
            queue.server.pace.refund(job.receipt)
        elif queue.robots and queue.robots.delay:
            queue.rest(queue.robots.delay)
        self._wake(queue.server)

    async def read_in_turns(self, job: Job, steps: Steps[T]) -> T:
        server, keeps_place = job.queue.server, bool(job.task.suspect)
        server.being_read += keeps_place
        try:
            return await self._lockstep.do(steps)
        finally:
            server.being_read -= keeps_place
            self._wake(server)

    def end(self, job: Job) -> None:
        self.landed(job, sent=False)
        self.jobs.remove(job)
        job.queue.active -= 1
        self._wake(job.queue.server)

    def retry(self, job: Job, delay: float = 0) -> None:
        def put_back() -> None:
            if job.task is job.queue.preflight:
                job.queue.preflight_is_due = True
            else:
                job.queue.ready.appendleft(job.task)
            self.give_turn(job.queue)
            self._on_ready()

        job.retried = True
        self.end(job)
        asyncio.get_running_loop().call_later(delay, put_back)

    def add_queue(self, queue: HostQueue) -> None:
        self.queues[queue.origin.id] = queue.server.queues[queue.origin.id] = queue
        self.give_turn(queue)

    def start_preflight(self, queue: HostQueue, url: str, role: Role) -> None:
        queue.preflight, queue.preflight_is_due = Task(0, url, role), True
        self.give_turn(queue)

    def end_preflight(self, job: Job) -> None:
        job.queue.preflight = None
        self.end(job)

    def refill(self, origin: int) -> bool:
        """The store has more for this name. False if it has no queue here."""
        if queue := self.queues.get(origin):
            queue.drained = False
            self.give_turn(queue)
        return queue is not None

    def give_turn(self, queue: HostQueue) -> None:
        if not queue.has_turn and not queue.closed:
            queue.has_turn = True
            queue.server.turns.append(queue)
        self._wake(queue.server)

    def close_queue(self, queue: HostQueue) -> None:
        if not queue.closed:
            queue.closed = True
            del self.queues[queue.origin.id], queue.server.queues[queue.origin.id]
            self._wake(queue.server)

    def drop_server(self, server: Server) -> None:
        for queue in list(server.queues.values()):
            self.close_queue(queue)
        del self.servers[server.address]
        self._unleased.put(server.address, Server(server.address, server.pace, server.wire))

    def _wake(self, server: Server) -> None:
        if not server.awake:
            server.awake = True
            self._awake.append(server)

    def _wake_at(self, server: Server, when: float, now: float) -> None:
        def ring() -> None:
            server.alarm = 0
            self._wake(server)
            self._on_ready()

        if not now < server.alarm <= when:
            server.alarm = when
            asyncio.get_running_loop().call_later(when - now + 0.001, ring)

    def _take_from(self, server: Server, now: float) -> Job | None:
        is_full = server.in_flight + server.being_read >= self._concurrency
        if server.leaving or server.guests or is_full or not server.turns:
            return None
        if server.pace.ready_at > now:
            self._wake_at(server, server.pace.ready_at, now)
            return None
        if len(server.turns) > 2 and server.turns[0].domain == server.last_domain:
            _put_other_domain_first(server)
        for _ in range(len(server.turns)):
            queue = server.turns.popleft()
            task = None if queue.closed else self._next_in(queue, now)
            queue.has_turn = queue.busy
            if queue.has_turn:
                server.turns.append(queue)
            else:
                self._wake(server)  # another name of its site may have been waiting
            if task:
                server.last_domain = queue.domain
                server.in_flight += 1
                queue.active += 1
                self.jobs.add(job := Job(task, queue, server.pace.take(now)))
                return job
        return None

    def _next_in(self, queue: HostQueue, now: float) -> Task | None:
        if queue.not_before > now:
            self._wake_at(queue.server, queue.not_before, now)
            return None
        if queue.active and (queue.sampling or queue.probing or (queue.robots and queue.robots.delay)):
            return None
        if queue.preflight:
            due, queue.preflight_is_due = queue.preflight_is_due, False
            return queue.preflight if due else None
        if not _take_turn_in_site(queue):
            return None
        if not queue.ready and not queue.drained:
            self._load_more(queue)
        return queue.ready.popleft() if queue.ready else None

    def _load_more(self, queue: HostQueue) -> None:
        limit = queue.load + len(queue.held)
        tasks = self._load(queue.origin.id, limit)
        queue.ready.extend(task for task in tasks if task.id not in queue.held)
        queue.held.update(task.id for task in queue.ready)
        queue.drained = len(tasks) < limit
        # Few queues may load much at a time; a thousand must not.
        queue.load = max(_FIRST_LOAD, min(2 * queue.load, _LARGEST_LOAD, 20_000 // len(self.queues)))


def _take_turn_in_site(queue: HostQueue) -> bool:
    site, server = queue.origin.site or queue.origin.id, queue.server
    ahead = server.names_at_work.get(site) or server.queues.get(site, queue)
    if queue.origin.site and ahead is not queue:
        if ahead.busy and (ahead.origin.site or ahead.origin.id) == site:
            return False
        queue.sampling = True
    server.names_at_work[site] = queue
    return True


def _put_other_domain_first(server: Server) -> None:
    if other := next((queue for queue in server.turns if queue.domain != server.last_domain), None):
        server.turns.remove(other)
        server.turns.appendleft(other)
