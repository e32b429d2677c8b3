"""How long a name keeps the address of an earlier run while DNS gives no answer for it."""

import time

from crawler.core.model import DAY
from crawler.core.urls import host_of
from crawler.frontier.workbench import HostQueue
from crawler.net.resolver import Resolver
from crawler.store import unresolved
from crawler.store.database import Database

# As RFC 8767 suggests. The name servers of an abandoned domain fail for ever, and its address passes to a stranger.
_LONGEST_STALE = 3 * DAY


class LastAddresses:
    def __init__(self, db: Database, resolver: Resolver) -> None:
        self._db, self._resolver = db, resolver
        self._failing_since = unresolved.load(db)

    def of(self, queue: HostQueue) -> str | None:
        since = self._failing_since.get(queue.origin.id)
        return queue.server.address if since is None or time.time() - since < _LONGEST_STALE else None

    def note_lookup(self, queue: HostQueue) -> None:
        """After one that gave addresses."""
        origin, stale_hosts = queue.origin, self._resolver.stale_hosts
        if stale_hosts and host_of(origin.url) in stale_hosts:
            if origin.id not in self._failing_since:
                unresolved.add(self._db, origin.id, self._failing_since.setdefault(origin.id, time.time()))
        elif self._failing_since.pop(origin.id, None):
            unresolved.remove(self._db, origin.id)
