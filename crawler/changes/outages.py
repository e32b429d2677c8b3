"""Tells a site that is broken from one whose documents are really gone, and says when waiting is over."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from crawler.changes.whereabouts import Whereabouts
from crawler.core.model import DAY, FEWEST_IN_OUTAGE, State, Trait
from crawler.core.scope import Scope
from crawler.core.urls import origin_of
from crawler.store.answers import UrlRow
from crawler.store.documents import Document

SAME_PAGE = "one and the same page"
DAYS_ANSWERING, DAYS_SILENT = 30, 90  # how long a loss is doubted when the site says so, and when it says nothing
FEWEST_CRAWLS = 3
_MISSING = {"HTTP 404", "HTTP 410"}
_BETWEEN_SIGHTS = DAY / 2  # a retry that follows sooner meets the same trouble


@dataclass(slots=True)
class Outage:
    origin: int
    name: str
    checked: int
    documents: list[int] = field(default_factory=list)
    causes: Counter[str] = field(default_factory=Counter)
    lives_on: bool = False  # its pages are missing, and those that answer are its own, so their news is believed

    @property
    def cause(self) -> str:
        return self.causes.most_common(1)[0][0]

    def add(self, document: Document, reason: str) -> None:
        self.documents.append(document.id)
        self.causes[reason.partition(": ")[0]] += 1

    def __str__(self) -> str:
        return f"{len(self.documents)} of {self.checked} documents of {self.name} suddenly fail ({self.cause})"


@dataclass(slots=True)
class Findings:
    outages: list[Outage]
    # The shape, by document, of a new page that several now lead to. It is believed at the second sight.
    collapsed: dict[int, int]
    stand_ins: set[int]  # the URLs of such a page, if it is short and no document yet


@dataclass(frozen=True, slots=True)
class _Arrival:
    site: Outage
    document: Document
    row: UrlRow


def is_overdue(document: Document, crawl: int, now: float, days: int) -> bool:
    """Whether the document, which this crawl has not seen either, has been missing for long enough."""
    crawls = document.doubted_crawls + (document.doubted_crawl != crawl)
    return crawls >= FEWEST_CRAWLS and now - (document.doubted_since or now) >= days * DAY


def is_same_sight(document: Document, now: float) -> bool:
    """Whether it went missing so lately that what stands in its place now proves nothing more."""
    return document.doubted_since is not None and 0 <= now - document.doubted_since < _BETWEEN_SIGHTS


def find_outages(
    places: Iterable[Whereabouts],
    checked: Mapping[int, int],
    scope: Scope,
    is_known: Callable[[int], bool],
    resembles: Callable[[Document, UrlRow], tuple[bool, bool]],
    is_too_soon: Callable[[Document], bool],
) -> Findings:
    """`checked` counts documents by origin. `is_known` tells whether some document has a shape already.

    `resembles` tells whether a URL's text can be an edit of a document, and whether it has the same title.
    `is_too_soon` tells whether this crawl is too early to be a document's second sight.
    """
    suspects, arrivals = _sort_out(places, checked)
    by_shape: defaultdict[int, list[_Arrival]] = defaultdict(list)
    for arrival in arrivals:
        by_shape[arrival.row.shape or 0].append(arrival)
    held: list[_Arrival] = []
    for shape, alike in by_shape.items():
        held += _count_collapse(shape, _displaced(alike, resembles), is_known, is_too_soon)
    outages = [site for site in suspects if _is_outage(site, scope)]
    _note_survivors(outages, arrivals, resembles)
    return Findings(
        outages,
        {each.document.id: each.row.shape or 0 for each in held},
        {each.row.id for each in held if each.row.document is None and each.row.traits & Trait.SHORT},
    )


def _sort_out(places: Iterable[Whereabouts], checked: Mapping[int, int]) -> tuple[list[Outage], list[_Arrival]]:
    """The sites with the documents that they lack, and the documents whose URLs show other words."""
    suspects: dict[int, Outage] = {}
    arrivals = []
    for place in places:
        document, serving, own = place.document, place.serving, place.own_end
        if any(row.shape == document.shape for row in serving):
            continue
        name = origin_of(document.url)
        site = suspects.setdefault(place.origin, Outage(place.origin, name, checked.get(place.origin, 0)))
        if serving:
            arrivals.append(_Arrival(site, document, own if own and own.serves else serving[0]))
        elif own is None or own.state not in (State.SKIPPED, State.EXCLUDED):
            site.add(document, (own and own.reason) or "no answer")
    return list(suspects.values()), arrivals


def _note_survivors(
    outages: list[Outage], arrivals: list[_Arrival], resembles: Callable[[Document, UrlRow], tuple[bool, bool]]
) -> None:
    """A new term or new permalinks remove most pages too. A stranger's server would show another home page."""
    for site in outages:
        site.lives_on = site.causes.keys() <= _MISSING
    for arrival in arrivals:
        if arrival.site.lives_on and not any(resembles(arrival.document, arrival.row)):
            arrival.site.lives_on = False


def _count_collapse(
    shape: int, displaced: list[_Arrival], is_known: Callable[[int], bool], is_too_soon: Callable[[Document], bool]
) -> list[_Arrival]:
    """Documents that gave way to one page count against their sites. Returns those to hold back in any case."""
    for arrival in displaced if len(displaced) > 1 else ():
        arrival.site.add(arrival.document, SAME_PAGE)
    is_suspect = len(displaced) >= FEWEST_IN_OUTAGE and not is_known(shape)
    return [
        arrival
        for arrival in displaced
        if (is_too_soon(arrival.document) if arrival.document.doubted_shape == shape else is_suspect)
    ]


def _displaced(alike: list[_Arrival], resembles: Callable[[Document, UrlRow], tuple[bool, bool]]) -> list[_Arrival]:
    """Pages that keep most of their words, or a title of their own, were edited, even if all in the same way."""
    titles = Counter(arrival.document.title for arrival in alike)

    def is_edit(arrival: _Arrival) -> bool:
        similar, same_title = resembles(arrival.document, arrival.row)
        return similar or (same_title and titles[arrival.document.title] == 1)

    return [arrival for arrival in alike if len(alike) > 1 and not is_edit(arrival)]


def _is_outage(site: Outage, scope: Scope) -> bool:
    lost = len(site.documents)
    if lost >= FEWEST_IN_OUTAGE:
        return 2 * lost > site.checked
    return 0 < site.checked <= lost and scope.is_start_site(f"{site.name}/")
