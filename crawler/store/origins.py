"""Names, their addresses, and the sites that they belong to."""

from collections.abc import Collection, Sequence
from operator import attrgetter

from crawler.core.model import Origin
from crawler.store.database import Database

_FIELDS = "site", "robots", "robots_crawl", "robots_checked", "missing_shape", "probes", "proven", "down", "not_before"
_NEIGHBOURS = """SELECT other.origin FROM addresses own JOIN addresses other ON other.address = own.address
                 WHERE own.origin = {} AND other.origin <> own.origin"""


def load_origins(db: Database, ids: Collection[int]) -> list[Origin]:
    rows = db.rows(
        f"""SELECT noise, EXISTS ({_NEIGHBOURS.format("o.id")}), id, url, {", ".join(_FIELDS)}
            FROM origins o WHERE id {{in}}""",
        list(ids),
    )
    origins = []
    for noise, shares_address, *fields in rows:
        origins.append(origin := Origin(*fields))
        origin.noise, origin.shares_address = set(noise.split()), bool(shares_address)
    return origins


def save_origins(db: Database, origins: Collection[Origin]) -> None:
    db.execute_many(
        f"UPDATE origins SET {' = ?, '.join(_FIELDS)} = ?, noise = ? WHERE id = ?",
        [(*attrgetter(*_FIELDS)(origin), " ".join(sorted(origin.noise)), origin.id) for origin in origins],
    )


def place(db: Database, origin: int, addresses: Sequence[str], leaving: str | None = None) -> None:
    """Record a name's addresses, and give it a server in place of `leaving`.

    It joins one that other names use, so that names with rotating addresses meet on one worker.
    """
    db.execute_many(
        "INSERT INTO servers (address, first_seen) VALUES (?, {now}) ON CONFLICT DO NOTHING",
        [(address,) for address in sorted(addresses)],
    )
    db.execute_many(
        "INSERT INTO addresses VALUES (?, ?, {now}) ON CONFLICT DO NOTHING",
        [(origin, address) for address in sorted(addresses)],
    )
    in_use = len(addresses) > 1 and db.value(
        """SELECT o.server FROM addresses a JOIN origins o ON o.id = a.origin
           WHERE a.address {in} AND o.server = a.address LIMIT 1""",
        list(addresses),
    )
    db.execute(
        "UPDATE origins SET server = ? WHERE id = ? AND coalesce(server, '') = ?",
        in_use or addresses[0],
        origin,
        leaving or "",
    )


def is_placed(db: Database, origin: int) -> bool:
    return db.value("SELECT server FROM origins WHERE id = ?", origin) is not None


def neighbours(db: Database, origin: int, among: Collection[int] | None = None) -> dict[int, str]:
    """The names that share an address with this one, by id."""
    query = f"SELECT id, url FROM origins WHERE id IN ({_NEIGHBOURS.format('?')}"
    if among is None:
        return dict(db.rows(query + ")", origin))
    return dict(db.rows(query + " AND other.origin {in})", origin, list(among)))


def all_names(db: Database) -> list[str]:
    return db.column("SELECT url FROM origins")


def merge_site(db: Database, old: int, new: int) -> None:
    db.execute("UPDATE origins SET site = ? WHERE site = ? AND id <> ?", new, old, new)
