"""The table of addresses and names."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from crawler.store.database import Database
from crawler.store.mirrors import count_presumed, load_sections
from crawler.store.records import Record, iso_time

HOST_COLUMNS = (
    "address_id",
    "address_first_seen",
    "ip",
    "authority",
    "authority_id",
    "authority_first_seen",
    "scheme",
    "site",
    "evidence",
    "requests_saved",
    "presumed",
)
_NO_MATCH = "no page in common with the other names"


@dataclass(slots=True)
class _Evidence:
    samples: int = 0
    saved: int = 0
    trusted: list[str] = field(default_factory=list)  # directories
    differing: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [f"matching samples: {self.samples}"] if self.samples else []
        if self.trusted:
            parts.append(f"same in {_some(self.trusted)}")
        elif self.saved and not self.samples:
            parts.append("same address, unchecked")
        if self.differing:
            parts.append(f"differs from another name in {_some(self.differing)}")
        return "; ".join(parts)


def host_records(db: Database) -> list[Record]:
    """One for each name at each of its addresses. A name's counts are on one of its records, so they add up."""
    origins = {id: rest for id, *rest in db.rows("SELECT id, url, first_seen, server, site FROM origins")}
    in_use = [(id, server) for id, (_, _, server, _) in origins.items() if server]
    pairs = dict.fromkeys(in_use + db.rows("SELECT origin, address FROM addresses ORDER BY first_seen, address"))
    authorities = _numbered((seen, url.partition("://")[2]) for url, seen, *_ in origins.values())
    addresses = _numbered(
        db.rows("SELECT first_seen, address FROM servers UNION ALL SELECT first_seen, address FROM addresses")
    )
    evidence = _evidence(db)
    saved, presumed = {id: found.saved for id, found in evidence.items()}, count_presumed(db)
    names_at, sites = Counter(address for _, address in pairs), {origin[3] for origin in origins.values()}
    records = []
    for id, address in pairs:
        url, _, _, site = origins[id]
        scheme, _, authority = url.partition("://")
        verdict = (
            origins[site or id][0],
            str(evidence.get(id, ""))
            or (_NO_MATCH if site is None and names_at[address] > 1 and id not in sites else ""),
            saved.pop(id, 0),
            presumed.pop(id, 0),
        )
        values = (*addresses[address], address, authority, *authorities[authority], scheme, *verdict)
        records.append(dict(zip(HOST_COLUMNS, values, strict=True)))
    return sorted(records, key=lambda record: (record["address_id"], record["authority_id"], record["scheme"]))


def _numbered(sightings: Iterable[tuple[float, str]]) -> dict[str, tuple[int, str | None]]:
    """A number by order of first sight, which later sightings cannot change, and that time."""
    numbers: dict[str, tuple[int, str | None]] = {}
    for time, key in sorted(sightings):
        if key not in numbers:
            numbers[key] = (len(numbers) + 1, iso_time(time))
    return numbers


def _evidence(db: Database) -> dict[int, _Evidence]:
    evidence: dict[int, _Evidence] = defaultdict(_Evidence)
    for section in load_sections(db):
        found = evidence[section.origin]
        found.saved += section.saved
        if section.mirrors is not None:
            found.samples += section.matches
        if section.trusted:
            found.trusted.append(section.directory)
        elif section.differs:
            found.differing.append(section.directory)
    return evidence


def _some(directories: list[str]) -> str:
    shown = ", ".join(sorted(directories)[:3])
    return shown if len(directories) <= 3 else f"{shown} and {len(directories) - 3} more"
