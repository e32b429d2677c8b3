"""Tells a site that is broken from one whose documents are really gone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from crawler.changes.whereabouts import Whereabouts
from crawler.core.model import State
from crawler.core.scope import Scope
from crawler.core.urls import origin_of

FEWEST_DOCUMENTS = 3
SAME_PAGE = "one and the same page"


@dataclass(slots=True)
class Outage:
    origin: int
    name: str
    checked: int
    documents: list[int] = field(default_factory=list)
    causes: Counter[str] = field(default_factory=Counter)

    @property
    def cause(self) -> str:
        return self.causes.most_common(1)[0][0]

    def __str__(self) -> str:
        return f"{len(self.documents)} of {self.checked} documents of {self.name} suddenly fail ({self.cause})"


@dataclass(slots=True)
class Findings:
    outages: list[Outage]
    # The shape, by document, of a new page that several now lead to. It is believed at the second sight.
    collapsed: dict[int, int]


def find_outages(
    places: Iterable[Whereabouts], checked: dict[int, int], scope: Scope, is_known: Callable[[int], bool]
) -> Findings:
    """`checked` counts documents by origin. `is_known` tells whether some document has a shape already."""
    suspects: dict[int, Outage] = {}
    moved_to: defaultdict[int, list[tuple[Outage, int, int, bool]]] = defaultdict(list)
    for place in places:
        document, serving, own = place.document, place.serving, place.own_end
        if any(row.shape == document.shape for row in serving):
            continue
        site = suspects.setdefault(
            place.origin, Outage(place.origin, origin_of(document.url), checked.get(place.origin, 0))
        )
        if serving:
            row = own if own and own.serves else serving[0]
            is_sudden = row.shape != document.doubted_shape
            moved_to[row.shape or 0].append((site, document.id, document.shape, is_sudden))
        elif own is None or own.state != State.SKIPPED:
            site.documents.append(document.id)
            site.causes[((own and own.reason) or "no answer").partition(": ")[0]] += 1
    collapsed = {}
    for shape, arrivals in moved_to.items():
        # Pages that differed only in numbers may be reworded alike.
        if (different := len({old_shape for _, _, old_shape, _ in arrivals})) > 1:
            doubtful = different >= FEWEST_DOCUMENTS and not is_known(shape)
            for site, document_id, _, is_sudden in arrivals:
                site.documents.append(document_id)
                site.causes[SAME_PAGE] += 1
                if is_sudden and doubtful:
                    collapsed[document_id] = shape
    return Findings([site for site in suspects.values() if _is_outage(site, scope)], collapsed)


def _is_outage(site: Outage, scope: Scope) -> bool:
    lost = len(site.documents)
    if lost >= FEWEST_DOCUMENTS:
        return 2 * lost > site.checked
    return 0 < site.checked <= lost and scope.is_start_site(f"{site.name}/")
