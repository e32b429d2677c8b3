"""How many connections the limit on open files leaves room for."""

import resource
from contextlib import suppress

_WANTED = 4096
_FOR_OTHER_USES = 192  # DNS lookups, the store, and the pipes to other processes
_FEWEST = 8


def room_for_connections() -> int:
    """Raises the soft limit first, as far as the hard one allows."""
    soft, hard = (
        _WANTED if limit == resource.RLIM_INFINITY else limit for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if soft < (wanted := min(_WANTED, hard)):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
            soft = wanted
    return max(soft - _FOR_OTHER_USES, _FEWEST)
