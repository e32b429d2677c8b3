"""Names to addresses: overrides, the hosts file, then DNS, cached for as long as its answers allow."""

import asyncio
import re
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from io import StringIO
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.core.recent import Recent
from crawler.net.errors import FetchError
from crawler.net.guard import is_public

if TYPE_CHECKING:
    import dns.asyncresolver

_COMMENT = re.compile("[#;].*")
_SHORTEST_TTL = 5  # a TTL of 0 would mean a lookup for every page
_STALE_TTL = 30  # RFC 8767: how long the last answer serves before DNS is asked again
_FOR_EVER = float("inf")
_SECOND_FAMILY_SECONDS = 0.5

_Answer = tuple[float, list[str]]  # seconds to live, and addresses


class Resolver:
    def __init__(
        self,
        overrides: Mapping[str, Sequence[str]],
        own_hosts: Collection[str] = (),
        nameservers: Sequence[tuple[str, int | None]] = (),
        timeout: float = 5,
        hosts_file: Path = Path("/etc/hosts"),
        resolver_file: Path = Path("/etc/resolv.conf"),
    ) -> None:
        """Private addresses are allowed where `overrides` or `own_hosts`, the user's start URLs, are."""
        self._fixed = {"localhost": ["127.0.0.1", "::1"]} | _read_hosts(hosts_file) | dict(overrides)
        self._allowed = {address for addresses in overrides.values() for address in addresses}
        self._own_hosts = set(own_hosts)
        self._own_hosts_resolved: asyncio.Task[None] | None = None
        self._nameservers, self._timeout, self._resolver_file = nameservers, timeout, resolver_file
        self.stale_hosts: set[str] = set()  # those whose addresses DNS did not confirm when it was last asked
        self._answers = Recent[str, tuple[float, list[str]]](10_000)
        self._left_to_proxy = Recent[str, bool](10_000)
        self._lookups: dict[str, asyncio.Task[tuple[float, list[str]]]] = {}

    async def resolve(self, host: str, last: str | None = None) -> list[str]:
        """The addresses that may be used, IPv4 first. Raises FetchError.

        While DNS gives no answer, a name keeps the addresses that it had, or else the `last` one of an earlier run.
        """
        answer = self._answers.get(host)
        if answer is None or answer[0] < time.monotonic():
            if host not in self._lookups:
                stale = answer[1] if answer else [last] if last and _is_address(last) else []
                self._lookups[host] = asyncio.create_task(self._checked(host, stale))
                self._lookups[host].add_done_callback(lambda _: self._lookups.pop(host))
            answer = await asyncio.shield(self._lookups[host])
            self._answers.put(host, answer)
        return answer[1]

    async def resolve_for_proxy(self, host: str) -> list[str]:
        """Behind a proxy there may be no DNS. A name that is not found then stands for its own server."""
        if not self._left_to_proxy.get(host):
            try:
                return await self.resolve(host)
            except NameNotFound:
                self._left_to_proxy.put(host, True)
        return [host]

    async def _checked(self, host: str, stale: list[str]) -> tuple[float, list[str]]:
        ttl, found = await self._look_up(host, stale)
        (self.stale_hosts.add if found is stale else self.stale_hosts.discard)(host)
        if host in self._own_hosts:
            self._allowed.update(found)
        elif not all(is_public(address) or address in self._allowed for address in found):
            if self._own_hosts_resolved is None:
                self._own_hosts_resolved = asyncio.create_task(self._resolve_own_hosts())
            await asyncio.shield(self._own_hosts_resolved)
        usable = [address for address in found if is_public(address) or address in self._allowed]
        if not usable:
            raise PrivateAddress(f"private address refused: {host} is at {found[0]}")
        return time.monotonic() + max(ttl, _SHORTEST_TTL), sorted(usable, key=lambda address: (":" in address, address))

    async def _resolve_own_hosts(self) -> None:
        waiting = iter(self._own_hosts)

        async def work() -> None:
            for host in waiting:
                with suppress(FetchError):
                    await self.resolve(host)

        await asyncio.gather(*(work() for _ in range(32)))

    async def _look_up(self, host: str, stale: list[str]) -> tuple[float, Sequence[str]]:
        if _is_address(host):
            return _FOR_EVER, [str(ip_address(host))]
        if fixed := self._fixed.get(host) or (host.endswith(".localhost") and self._fixed["localhost"]):
            return _FOR_EVER, fixed
        ipv6 = asyncio.create_task(self._ask(host, "AAAA"))
        answers = [await self._ask(host, "A")]
        # Some name servers never answer for IPv6, which must not hold up a name that has IPv4.
        with suppress(TimeoutError):
            found = not isinstance(answers[0], FetchError)
            answers.append(await asyncio.wait_for(ipv6, _SECOND_FAMILY_SECONDS if found else None))
        return combine_answers(answers, stale)

    async def _ask(self, host: str, record_type: str) -> _Answer | FetchError:
        import dns.exception  # loading dnspython takes a tenth of a short crawl's time
        import dns.resolver

        # A wildcard in a search domain would bring every dead name of the web to life, so links get no such help.
        search = not self._nameservers and ("." not in host or host in self._own_hosts)
        try:
            lifetime = self._timeout * (1 + search * len(self._dns.search))
            answer = await self._dns.resolve(host, record_type, lifetime=lifetime, search=search)
        except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer, dns.exception.SyntaxError, dns.exception.FormError):
            return NameNotFound(f"name not found: {host}")
        except (dns.exception.DNSException, OSError):
            return NameNotFound(f"no answer from DNS: {host} (is the network up?)", transient=True, most_retries=1)
        self._prefer(answer.nameserver)
        return answer.expiration - time.time(), [record.to_text() for record in answer]

    def _prefer(self, address: str | None) -> None:
        """The server that answered is asked first from now on, so a silent one costs its timeout only once."""
        self._dns.nameservers = sorted(self._dns.nameservers, key=lambda one: getattr(one, "address", one) != address)

    @cached_property
    def _dns(self) -> "dns.asyncresolver.Resolver":
        import dns.asyncresolver
        import dns.nameserver

        resolver = dns.asyncresolver.Resolver(configure=False)
        if self._nameservers:
            resolver.nameservers = [dns.nameserver.Do53Nameserver(ip, port or 53) for ip, port in self._nameservers]
        else:
            resolver.read_resolv_conf(_usable_lines(self._resolver_file))
        # Each server gets its turn within the time for one answer.
        resolver.timeout = min(resolver.timeout, self._timeout / len(resolver.nameservers))
        return resolver


class NameNotFound(FetchError):
    """DNS gave no address. A proxy may still know the name."""


class PrivateAddress(FetchError):
    """The name leads only to addresses that the guard refuses."""


def combine_answers(answers: Sequence[_Answer | FetchError], stale: list[str]) -> _Answer:
    """Those for IPv4 and, if it came in time, for IPv6. `stale` is what the name had before. Raises FetchError."""
    good = [answer for answer in answers if not isinstance(answer, FetchError)]
    errors = [answer for answer in answers if isinstance(answer, FetchError)]
    # Only the family that was in use counts: some servers always fail for the other.
    in_use = answers[-1] if stale and ":" in stale[0] else answers[0]
    if stale and isinstance(in_use, FetchError) and in_use.transient:
        return _STALE_TTL, stale
    if not good:
        raise errors[0]
    return min(ttl for ttl, _ in good), [address for _, addresses in good for address in addresses]


def _is_address(host: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(host))
    return False


def split_port(server: str) -> tuple[str, int | None]:
    """`1.2.3.4`, `1.2.3.4:53`, `::1` or `[::1]:53`. Raises ValueError for anything else."""
    address, _, port = server.rpartition(":") if server.count(":") == 1 or "]:" in server else (server, "", "")
    if port and not 0 < int(port) < 2**16:
        raise ValueError(f"{port} is not a port")
    return str(ip_address(address.strip("[]"))), int(port) if port else None


def _usable_lines(resolver_file: Path) -> StringIO:
    """The C library passes over a name server that is no address, where dnspython would refuse the whole file."""
    lines = (_COMMENT.sub("", line).split() for line in resolver_file.read_text("utf-8-sig", "replace").splitlines())
    usable = (words for words in lines if len(words) > 1 and (words[0] != "nameserver" or _is_address(words[1])))
    return StringIO("\n".join(map(" ".join, usable)))


def _read_hosts(path: Path) -> dict[str, Sequence[str]]:
    hosts: dict[str, list[str]] = {}
    with suppress(OSError):
        for line in path.read_text(errors="replace").splitlines():
            with suppress(ValueError):
                address, *names = line.partition("#")[0].lower().split()
                address = str(ip_address(address))
                for name in names:
                    hosts.setdefault(name, []).append(address)
    return dict(hosts)
