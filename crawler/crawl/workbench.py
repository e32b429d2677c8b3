"""The leased servers' work in memory, and the choice of the next request.

Invariants:
- Servers take turns, and so do the names on a server; but a domain with many names gets every other turn at most.
- A lane holds a URL from the moment it is loaded until its answer is committed, so it is loaded once.
- A lane with an errand (robots.txt, or finding out whether the site is down) does nothing else.
- The further names of a site wait until the name before them has nothing to do, so that there is
  something to compare them with.
- A closed lane's answers are ignored. Its URLs are still queued in the store.
"""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from crawler.core.aliases import Section
from crawler.core.model import Origin, Role, Task
from crawler.core.pacing import Pace
from crawler.core.robots import Robots

_FIRST_LOAD, _LARGEST_LOAD = 16, 256


@dataclass(slots=True, eq=False)
class Server:
    address: str
    pace: Pace
    since: float = field(default_factory=time.monotonic)
    lanes: dict[int, "Lane"] = field(default_factory=dict)
    turns: deque["Lane"] = field(default_factory=deque)
    names_at_work: dict[int, "Lane"] = field(default_factory=dict)  # by site
    last_domain: str = ""
    in_flight: int = 0
    leaving: bool = False
    awake: bool = False
    alarm: float = 0


@dataclass(slots=True, eq=False)
class Lane:
    """One name's queue, and what this worker has noticed about the name."""

    origin: Origin
    server: Server
    domain: str
    robots: Robots | None = None
    errand: Task | None = None
    errand_is_due: bool = False
    ready: deque[Task] = field(default_factory=deque)
    held: set[int] = field(default_factory=set)
    drained: bool = False  # the store has nothing more
    load: int = _FIRST_LOAD
    active: int = 0
    not_before: float = 0
    has_turn: bool = False
    closed: bool = False

    sections: dict[str, Section] | None = None
    sampling: bool = False  # one request at a time, so that no more samples are taken than needed
    probing: bool = False  # the same, while its language is in doubt
    failures: int = 0
    refusals: int = 0
    last_good: str | None = None
    greeted: bool = False
    lists_posts: bool = False  # its API names every post
    second_looks: int = 0
    vain_second_looks: int = 0

    @property
    def busy(self) -> bool:
        return not self.closed and (bool(self.held) or not self.drained or self.errand is not None)


@dataclass(slots=True, eq=False)
class Job:
    """One attempt at a task."""

    task: Task
    lane: Lane
    receipt: float
    in_flight: bool = True
    has_spare_address: bool = False

    @property
    def url(self) -> str:
        return self.task.location or self.task.url

    @property
    def is_first_attempt(self) -> bool:
        return not (self.task.attempts or self.task.first_reading)


class Workbench:
    def __init__(self, concurrency: int, load: Callable[[int, int], list[Task]], on_ready: Callable[[], None]) -> None:
        """`load(origin, limit)` reads the queue. `on_ready` is called when a wait is over."""
        self.servers: dict[str, Server] = {}
        self.lanes: dict[int, Lane] = {}
        self.jobs: set[Job] = set()
        self._concurrency, self._load, self._on_ready = concurrency, load, on_ready
        self._awake: deque[Server] = deque()

    @property
    def has_work(self) -> bool:
        return any(server.turns and not server.leaving for server in self.servers.values())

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
        lane, job.in_flight = job.lane, False
        lane.server.in_flight -= 1
        if not sent:
            lane.server.pace.refund(job.receipt)
        elif lane.robots and lane.robots.delay:
            lane.not_before = time.monotonic() + lane.robots.delay
        self._wake(lane.server)

    def end(self, job: Job) -> None:
        self.landed(job, sent=False)
        self.jobs.remove(job)
        job.lane.active -= 1
        self._wake(job.lane.server)

    def retry(self, job: Job, delay: float = 0) -> None:
        def put_back() -> None:
            if job.task is job.lane.errand:
                job.lane.errand_is_due = True
            else:
                job.lane.ready.appendleft(job.task)
            self.give_turn(job.lane)
            self._on_ready()

        self.end(job)
        asyncio.get_running_loop().call_later(delay, put_back)

    def add_lane(self, lane: Lane) -> None:
        self.lanes[lane.origin.id] = lane.server.lanes[lane.origin.id] = lane
        self.give_turn(lane)

    def send_on_errand(self, lane: Lane, url: str, role: Role) -> None:
        lane.errand, lane.errand_is_due = Task(0, url, role), True
        self.give_turn(lane)

    def refill(self, origin: int) -> bool:
        """The store has more for this name. False if it has no lane here."""
        if lane := self.lanes.get(origin):
            lane.drained = False
            self.give_turn(lane)
        return lane is not None

    def give_turn(self, lane: Lane) -> None:
        if not lane.has_turn and not lane.closed:
            lane.has_turn = True
            lane.server.turns.append(lane)
        self._wake(lane.server)

    def close_lane(self, lane: Lane) -> None:
        if not lane.closed:
            lane.closed = True
            del self.lanes[lane.origin.id], lane.server.lanes[lane.origin.id]
            self._wake(lane.server)

    def drop_server(self, server: Server) -> None:
        for lane in list(server.lanes.values()):
            self.close_lane(lane)
        del self.servers[server.address]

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
        if server.leaving or server.in_flight >= self._concurrency or not server.turns:
            return None
        if server.pace.ready_at > now:
            self._wake_at(server, server.pace.ready_at, now)
            return None
        if len(server.turns) > 2 and server.turns[0].domain == server.last_domain:
            _put_other_domain_first(server)
        for _ in range(len(server.turns)):
            lane = server.turns.popleft()
            task = None if lane.closed else self._next_in(lane, now)
            lane.has_turn = lane.busy
            if lane.has_turn:
                server.turns.append(lane)
            else:
                self._wake(server)  # another name of its site may have been waiting
            if task:
                server.last_domain = lane.domain
                server.in_flight += 1
                lane.active += 1
                self.jobs.add(job := Job(task, lane, server.pace.take(now)))
                return job
        return None

    def _next_in(self, lane: Lane, now: float) -> Task | None:
        if lane.not_before > now:
            self._wake_at(lane.server, lane.not_before, now)
            return None
        if lane.active and (lane.sampling or lane.probing or (lane.robots and lane.robots.delay)):
            return None
        if lane.errand:
            due, lane.errand_is_due = lane.errand_is_due, False
            return lane.errand if due else None
        if not _take_turn_in_site(lane):
            return None
        if not lane.ready and not lane.drained:
            limit = lane.load + len(lane.held)
            tasks = self._load(lane.origin.id, limit)
            lane.ready.extend(task for task in tasks if task.id not in lane.held)
            lane.held.update(task.id for task in lane.ready)
            lane.drained = len(tasks) < limit
            # Few lanes may load much at a time; a thousand must not.
            lane.load = max(_FIRST_LOAD, min(2 * lane.load, _LARGEST_LOAD, 20_000 // len(self.lanes)))
        return lane.ready.popleft() if lane.ready else None


def _take_turn_in_site(lane: Lane) -> bool:
    site, server = lane.origin.site or lane.origin.id, lane.server
    ahead = server.names_at_work.get(site) or server.lanes.get(site, lane)
    if lane.origin.site and ahead is not lane:
        if ahead.busy and (ahead.origin.site or ahead.origin.id) == site:
            return False
        lane.sampling = True
    server.names_at_work[site] = lane
    return True


def _put_other_domain_first(server: Server) -> None:
    if other := next((lane for lane in server.turns if lane.domain != server.last_domain), None):
        server.turns.remove(other)
        server.turns.appendleft(other)
