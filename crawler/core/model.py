"""The words that the frontier and the store share. Their values are part of the store's format."""

from codecs import readbuffer_encode
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag, StrEnum
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

FALSE_PAGE, OUTAGE = "an error page or bot check", "outage"  # begin the reasons for which an answer is not believed
NEEDS_BROWSER = "needs JavaScript"  # begins the reasons for which a page could not be given to a browser
DAY = 86400.0
FEWEST_IN_OUTAGE = 3  # documents that must be lost at once


class State(IntEnum):
    """Where a URL stands."""

    QUEUED = 0
    DONE = 1  # answered with a document, a redirect, or a page that is not kept
    MIRRORED = 2  # not requested, because another name of the site served the path
    FAILED = 3  # says nothing about the document behind it
    GONE = 4
    SKIPPED = 5  # disallowed, or of a type that is not read
    DEFERRED = 6  # passed over by the link strategy
    CUT = 7  # waits, since it may be part of an endless URL space
    UNLINKED = 8  # known only from a media library
    PARKED = 9  # queued, but not for this crawl's mode, scope or strategy
    # Of two offers for one URL the lower state wins, so the order of these three matters.
    LIMITED = 10  # past a limit that only bounds a run; its document stays
    EXCLUDED = 11  # left out by the command's scope, formats or rules
    UNFOLLOWED = 12  # every link to it is one that is never followed
    POSTPONED = 13  # waits, since links of its kind have led to nothing on its site


class Role(IntEnum):
    """Why a URL is requested."""

    PAGE = 0
    SITEMAP = 1
    GUESS = 2  # a usual place for a sitemap, where finding none is normal
    API = 3
    ROBOTS = 4
    HEALTH_CHECK = 5  # tells whether a failing site is down


class Yield(IntEnum):
    """What a page gave beyond the similar pages before it."""

    TEXT = 0
    NOTHING = 1
    LINKS = 2  # it leads to documents
    FIGURES = 3  # only new measurements, in a row of pages that may have no end


class Vouch(IntFlag):
    """Why a URL may be in the wanted language."""

    LINKED = 1  # from a page in that language
    HINTED = 2  # its link says so


class Kind(StrEnum):
    """The kinds of document. Each has an output file of its own."""

    PAGE = "html"
    PDF = "pdf"
    FILE = "file"

    @property
    def feed(self) -> str:
        return "files" if self is Kind.FILE else self.value


class Omission(StrEnum):
    """Why a URL that answered holds no document."""

    LISTING = "archives and attachment pages"
    NOINDEX = "noindex"
    LOCKED = "behind a password"
    EMPTY = "without text"
    SUBDOMAIN = "pages of subdomains"
    NOT_INCLUDED = "start pages outside include"
    OTHER_LANGUAGE = "on sites in another language"
    ELSEWHERE = "redirected out of scope"
    DROPPED = "dropped by a pipeline"
    DEAD_END = "redirected to a URL that is left out"
    BARREN = "say only what their URL and similar pages say"
    COPY = "copies of another page"
    VIEW = "further views of another page"
    STUB = "only point to another page"
    SHARE = "share dialogues"
    PARKED = "parked domains"


class Why(StrEnum):
    """Why a URL is not requested. A stored reason may go on with ": " and a detail."""

    SCOPE = "out of scope"
    TYPE = "of a type that is not read"
    EXCLUDE = "left out by exclude"
    INCLUDE = "outside include"
    SPIDER = "not followed by the spider's rules"
    LENGTH = "longer than URLLENGTH_LIMIT"
    DEPTH = "deeper than DEPTH_LIMIT"
    NOFOLLOW = "marked nofollow"
    MACHINERY = "feeds, logins and the like"
    SHARE = "share links"
    ROBOTS = "forbidden by robots.txt"


class Wait(StrEnum):
    """What the URLs of a state that waits are counted as."""

    STRATEGY = "passed over by the link strategy"
    TRAP = "wait as suspected endless URL spaces"
    KIND = "wait, since links of their kind led to nothing"
    LINK = "files that no page links to (-a media=all takes a media library's)"


class Skip(NamedTuple):
    state: State
    reason: str


class Change(StrEnum):
    """What a crawl did to a document."""

    NEW = "new"
    CHANGED = "changed"
    GONE = "gone"
    MINOR = "minor"  # its text differs, but only in what is taken for noise
    REREAD = "reread"  # the site said the same, but it has moved, or the extractor, rules or frame have changed


class Trait(IntFlag):
    """What may tell a page from a notice that stands in for it."""

    SHORT = 1
    APOLOGY = 2  # it has the wording of an error message or a bot check
    ERROR = 4  # it has a program's words for that, and is too short to say anything besides
    MENU = 8  # it links to its own site
    DRESSED = 16  # it has a style sheet, a script or navigation
    TITLED = 32
    DOUBTED = 64  # its URL's answer before this one was not believed


class Revisit(StrEnum):
    ALL = "all"
    FAILED = "failed"
    DUE = "due"


class AliasMode(StrEnum):
    VERIFIED = "verified"
    ADDRESS = "address"
    OFF = "off"


class Outcome(StrEnum):
    """How a crawl ended. One that was interrupted has no outcome yet."""

    FINISHED = "finished"
    BUDGET = "budget"
    FAILED = "failed"
    SUPERSEDED = "superseded"  # interrupted, and followed by a different command


def utf8(text: str) -> bytes:
    """Unlike `encode`, it leaves the bytes with the string, where sqlite3 and orjson then find them."""
    return readbuffer_encode(text)[0]


def digest(data: str | bytes, seed: int = 0) -> int:
    """A hash that fits a signed 64-bit column."""
    return xxh3_64_intdigest(utf8(data) if isinstance(data, str) else data, seed) >> 1


def url_id(url: str, role: Role = Role.PAGE) -> int:
    """Ids are hashes, so that workers agree on them without asking the store.

    A URL that is linked as a page may still have to be read as a sitemap, so the two differ.
    """
    return digest(url, role != Role.PAGE)


def public_id(document: int) -> str:
    return f"{document:016x}"


@dataclass(slots=True)
class Content:
    """One version of a document's text."""

    id: int  # of exactly this title and text
    fingerprint: int  # the same wherever the page is served
    shape: int  # also blind to numbers, host names and link targets
    kind: str
    url: str  # where it was read
    title: str
    text: str
    language: str | None = None
    pages: int | None = None
    text_layer: int | None = None
    file_hash: str | None = None
    format: str | None = None  # of a file
    margins: str = ""  # of a page: the blocks that are left out if its site repeats them; see html/margin_record.py

    @property
    def is_page(self) -> bool:
        return self.kind == Kind.PAGE


@dataclass(slots=True)
class Crawl:
    """One pass, which may take several runs of the command and several workers."""

    id: int
    sweep: int  # the crawl that began this pass over every URL; an earlier one after a budget stop
    mode: str
    arguments: str
    extractor: str
    strategy: str | None
    started: float
    ended: float | None = None
    outcome: str | None = None
    reason: str | None = None

    @property
    def goes_on(self) -> bool:
        """It works on the queue that an earlier crawl left."""
        return self.sweep < self.id


@dataclass(slots=True)
class Origin:
    """A name (scheme, host and port) and what is known about it. The schema explains the fields."""

    id: int
    url: str
    site: int | None = None
    robots: str | None = None
    robots_crawl: int | None = None
    robots_checked: float | None = None
    missing_shape: int | None = None
    probes: int = 0
    proven: int = 0
    down: str | None = None
    not_before: float = 0
    noise: set[str] = field(default_factory=set)
    shares_address: bool = False


@dataclass(slots=True, eq=False)
class Task:
    """A URL on its way from the queue to its answer. The first fields come from its row."""

    id: int
    url: str
    role: int = Role.PAGE
    depth: int = 0
    hops: int = 0
    suspect: int | None = None
    vouched: int = 0
    crawl: int = 0
    document: int | None = None
    content: int | None = None
    fingerprint: int | None = None
    shape: int | None = None
    target: int | None = None
    canonical: int = 0
    barren: int = 0
    checked: float | None = None
    announced: int | None = None
    reason: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    finder: int | None = None
    link_kind: int | None = None
    waits_with: int | None = None
    unsteady: str | None = None
    read_with: int | None = None
    comes_first: bool = False  # it is a start URL, or announced or due
    is_listed: bool = False  # by a sitemap, or an API's list of posts

    attempts: int = 0
    location: str | None = None  # requested in place of `url`, after a redirect that is followed on the spot
    asked_as: int | None = None  # the URL id of the twin whose ETag the request carries
    readings: list[Content] = field(default_factory=list)  # the earlier ones, while further requests check them

    @property
    def first_reading(self) -> Content | None:
        return self.readings[0] if self.readings else None


@dataclass(slots=True)
class Offer:
    """A URL that was found, with the state that it should be in."""

    url: str
    origin: str
    state: int
    depth: int
    role: int = Role.PAGE
    hops: int = 0
    suspect: int | None = None
    vouched: int = 0
    again: bool = False  # queue it even if it was already answered
    reason: str | None = None  # why it is left out
    finder: int | None = None
    link_kind: int | None = None
