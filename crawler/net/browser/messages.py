"""What the browser is given, and what it returns."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from crawler.net.transfer import Reply


@dataclass(frozen=True, slots=True)
class Options:
    program: str
    user_agent: str
    language: str | None = None  # what scripts see as the visitor's
    tabs: int = 3
    timeout: float = 20  # seconds for which a page may keep the browser busy at a stretch
    memory: int = 2**30  # bytes for one page
    size: int = 0  # of the HTML that a page may come to; 0 for any


@dataclass(frozen=True, slots=True)
class Served:
    """A page as its server sent it."""

    url: str  # with its route, if it has one
    body: bytes
    encoding: str = "utf-8"
    cookies: tuple[bytes, ...] = ()  # the values of Set-Cookie
    again: bool = False  # it is read to see what moves, so it shares no data with other pages


@dataclass(frozen=True, slots=True)
class Subrequest:
    url: str
    method: str = "GET"
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""


# Gives the answer whatever its status, with the body decompressed, and follows no redirect. Raises FetchError.
Fetch = Callable[[Subrequest], Awaitable[Reply]]


@dataclass(frozen=True, slots=True)
class Miss:
    """A script, or data, that a page asked for and did not get."""

    url: str
    reason: str
    transient: bool
    is_script: bool


@dataclass(slots=True)
class Rendered:
    html: str
    forward: str | None = None  # where a script tried to send the visitor
    misses: list[Miss] = field(default_factory=list)
    has_data: bool = False  # a request for data was answered
    address: str = ""  # in the address bar, once it had settled; a router may have changed it
    cut: bool = False  # it was still growing when the scrolling and pressing had to end
