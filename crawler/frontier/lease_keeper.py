"""Gives names their servers, and takes and gives up leases so that servers and workers get fair shares."""

import asyncio
import math
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from crawler.config.plan import Plan
from crawler.core.urls import domain_of, host_of, origin_of, port_of
from crawler.frontier.backoff import Backoff
from crawler.frontier.last_addresses import LastAddresses
from crawler.frontier.pacing import retry_delay
from crawler.frontier.workbench import HostQueue, Job, Server, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.net.errors import FetchError
from crawler.net.proxies import goes_direct, proxies_by_scheme
from crawler.net.resolver import Resolver
from crawler.store import frontier, leases, origins

_MOST_SERVERS = 400
_MOST_QUEUES = 200  # at work on one server
_MOST_LOOKUPS = 64
_TURN_SECONDS = 60
_RENEW_SECONDS = 2
_SAFE_SECONDS = leases.LEASE_SECONDS - 5


class LeaseKeeper:
    def __init__(
        self, plan: Plan, buffer: WriteBuffer, workbench: Workbench, backoff: Backoff, resolver: Resolver, proxies: bool
    ) -> None:
        self._plan, self._buffer, self._workbench, self._backoff = plan, buffer, workbench, backoff
        self._db, self._resolver = buffer.db, resolver
        self._last_addresses = LastAddresses(buffer.db, resolver)
        self._proxied_schemes = set(proxies_by_scheme()) if proxies else set()
        self._seed_names = {origin_of(seed.url) for seed in plan.seeds}
        self._renewed = time.monotonic()
        self._lookups: dict[int, asyncio.Task[None]] = {}
        self._unplaced: list[tuple[int, str]] = []
        self._has_resolved = False
        self._bad_addresses: set[tuple[str, int]] = set()
        self.on_error: Callable[[BaseException], None] = lambda error: None

    @property
    def leases_are_safe(self) -> bool:
        return time.monotonic() - self._renewed < _SAFE_SECONDS

    def renew(self) -> None:
        def write() -> set[str]:
            leases.heartbeat(self._db, self._buffer.worker)
            return leases.still_held(self._db, self._buffer.worker, self._workbench.servers)

        if (now := time.monotonic()) - self._renewed > _RENEW_SECONDS:
            for address in self._workbench.servers.keys() - self._db.atomically(write):
                self._workbench.drop_server(self._workbench.servers[address])
            self._renewed = now
            for queue in self._workbench.queues.values():
                self._backoff.robots.refresh(queue)

    def survey(self) -> bool:
        """Take on the work that waits in the store. False if there is none, for any worker. Commit first."""
        waiting = frontier.waiting_origins(self._db)
        random.shuffle(waiting)
        if len(waiting) > _MOST_QUEUES:  # a domain with endless names must not take every queue
            names = Counter(domain_of(name) for _, name, _ in waiting)
            waiting.sort(key=lambda origin: -names[domain_of(origin[1])])
        waiting.sort(key=lambda origin: origin[1] in self._seed_names)  # the last are served first
        wanted: defaultdict[str, list[int]] = defaultdict(list)
        self._unplaced = [(id, name) for id, name, address in waiting if address is None and id not in self._lookups]
        for id, _, address in reversed(waiting):
            if address is not None:
                wanted[address].append(id)
        self._start_lookups()
        self._share_out(wanted)
        for address, server in list(self._workbench.servers.items()):
            if not server.leaving:
                self._add_queues(server, [id for id in wanted.get(address, ()) if not self._workbench.refill(id)])
        return bool(waiting)

    async def address_for(self, job: Job) -> str | None:
        """Where the request must go. None if the name has moved to another server, and the job with it."""
        queue = job.queue
        is_own = job.url.startswith(f"{queue.origin.url}/")
        addresses = await self.addresses_of(job.url, self._last_addresses.of(queue) if is_own else None)
        if not is_own:  # robots.txt on another host
            return addresses[0]
        self._last_addresses.note_lookup(queue)
        if self._bad_addresses:
            port = port_of(queue.origin.url)
            untried = [address for address in addresses if (address, port) not in self._bad_addresses]
            if not untried and (reason := self._backoff.closed_ports.get((queue.server.address, port))):
                raise FetchError(reason, unreachable=True, most_retries=0)
            addresses, job.has_spare_address = untried or addresses, len(untried) > 1
        else:
            job.has_spare_address = len(addresses) > 1
        if queue.server.address in addresses and not queue.closed:
            return queue.server.address
        self._workbench.end(job)
        self._buffer.commit()
        if not queue.closed:
            self._workbench.close_queue(queue)
            self._db.atomically(lambda: origins.place(self._db, queue.origin.id, addresses, queue.server.address))
            self._buffer.found_new_names = True
        return None

    def try_another_address(self, job: Job) -> bool:
        """Nothing answered at the job's address. False if its name has no other left."""
        if job.url.startswith(f"{job.queue.origin.url}/"):
            self._bad_addresses.add((job.queue.server.address, port_of(job.url)))
        if job.has_spare_address:
            self._workbench.retry(job)
        return job.has_spare_address

    def leave(self) -> None:
        for lookup in self._lookups.values():
            lookup.cancel()
        self._release(list(self._workbench.servers.values()))

    def _share_out(self, wanted: dict[str, list[int]]) -> None:
        servers, now = self._workbench.servers, time.monotonic()
        workers = max(1, leases.live_workers(self._db)) if self._db.shared else 1
        share = min(_MOST_SERVERS, math.ceil(len(wanted) / workers))
        staying = 0
        for server in servers.values():
            names = wanted.get(server.address, ())
            others_wait = len(wanted) > _MOST_SERVERS * workers or len(names) > _MOST_QUEUES
            server.leaving |= not names or staying >= share or (others_wait and now - server.since > _TURN_SECONDS)
            staying += not server.leaving
        at_work = {job.queue.server for job in self._workbench.jobs}
        self._release([server for server in servers.values() if server.leaving and server not in at_work])
        if staying < share and (free := wanted.keys() - servers.keys()):
            for address, rest in leases.claim(self._db, self._buffer.worker, free, share - staying).items():
                self._workbench.add_server(address, rest)

    def _release(self, servers: list[Server]) -> None:
        now, rests = time.monotonic(), {}
        for server in servers:
            ready_at = max([server.pace.ready_at, *(queue.not_before for queue in server.queues.values())])
            rests[server.address] = max(ready_at - now, 0)
            self._workbench.drop_server(server)
        if rests:
            self._db.atomically(lambda: leases.release(self._db, self._buffer.worker, rests))

    def _add_queues(self, server: Server, ids: list[int]) -> None:
        room = _MOST_QUEUES - sum(queue.busy for queue in server.queues.values()) if ids else 0
        for origin in origins.load_origins(self._db, ids[:room]) if room > 0 else ():
            if server.address not in self._workbench.servers:
                return
            self._workbench.add_queue(queue := HostQueue(origin, server, domain_of(origin.url)))
            self._backoff.prepare(queue)

    def _start_lookups(self) -> None:
        while self._unplaced and len(self._lookups) < _MOST_LOOKUPS:
            id, name = self._unplaced.pop()
            self._lookups[id] = asyncio.create_task(self._place(id, f"{name}/"))

    async def _place(self, origin: int, home: str) -> None:
        try:
            try:
                addresses = await self._addresses_patiently(home)
            except FetchError as error:
                if not origins.is_placed(self._db, origin):  # another worker's DNS may know it
                    frontier.fail_origin(self._db, origin, self._buffer.crawl.id, 1, str(error))
            else:
                self._db.atomically(lambda: origins.place(self._db, origin, addresses))
        except Exception as error:
            self.on_error(error)
        del self._lookups[origin]
        self._buffer.found_new_names = True
        self._start_lookups()

    async def _addresses_patiently(self, url: str) -> Sequence[str]:
        """While other names resolve, the network is up and perhaps only busy, so this one gets all the retries."""
        attempt = 0
        while True:
            try:
                addresses = await self.addresses_of(url)
            except FetchError as error:
                attempt += 1
                if not error.transient or attempt > max(1, self._plan.retries * self._has_resolved):
                    raise
                await asyncio.sleep(retry_delay(attempt))
            else:
                self._has_resolved = True
                return addresses

    async def addresses_of(self, url: str, last: str | None = None) -> Sequence[str]:
        host = host_of(url)
        proxied = bool(self._proxied_schemes) and url.partition(":")[0] in self._proxied_schemes
        if proxied and not goes_direct(host, port_of(url)):
            return await self._resolver.resolve_for_proxy(host)
        return await self._resolver.resolve(host, last)
