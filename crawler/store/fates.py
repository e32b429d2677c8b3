"""What became of each URL that a crawl saw."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from crawler.core.model import Change, Role, State, Wait, Why, url_id
from crawler.core.scope import site_of
from crawler.formats.registry import named_file
from crawler.store.database import Database, chunks
from crawler.store.frontier import unpack_targets
from crawler.store.mirrors import PRESUMED
from crawler.store.records import FAILING, Record

_WAITS = {
    State.DEFERRED: Wait.STRATEGY,
    State.CUT: Wait.TRAP,
    State.POSTPONED: Wait.KIND,
    State.UNLINKED: Wait.LINK,
}
_SKIPPED = f"""role = {Role.PAGE} AND (state IN ({", ".join(map(str, _WAITS))})
    OR (reason IS NOT NULL AND state NOT IN ({State.QUEUED}, {State.PARKED}, {State.FAILED}, {State.GONE})
        AND (content IS NULL OR state <> {State.DONE})))"""
_IS_LIVE = "EXISTS (SELECT 1 FROM documents d WHERE d.id = urls.document AND d.live = 1)"
_COLUMNS = f"""id, url, role, state, reason, depth, target, finder, content IS NOT NULL,
    {PRESUMED}, (SELECT id FROM documents d WHERE d.id = urls.document AND d.live = 1),
    (SELECT url FROM documents d WHERE d.id = urls.document AND d.live = 1)"""
_EXAMPLES = 3


class Fate(NamedTuple):
    id: int
    url: str
    role: int
    state: int
    reason: str | None
    depth: int
    target: int | None
    finder: int | None
    has_text: bool
    is_presumed: bool
    document: int | None  # if that is live
    document_url: str | None


class Removal(NamedTuple):
    crawl: int
    reason: str | None


@dataclass(slots=True)
class Skipped:
    """The URLs that have one cause."""

    count: int = 0
    examples: list[str] = field(default_factory=list)


def cause_of(state: int, reason: str | None) -> str | None:
    """What a URL is counted under: its reason, less the detail."""
    return _WAITS[State(state)].value if state in _WAITS else reason and reason.partition(": ")[0]


def skipped_by_cause(db: Database) -> dict[str, Skipped]:
    """The most frequent first. Failures and the queue are not among them."""
    causes = defaultdict[str, Skipped](Skipped)
    for state, reason, count, *examples in db.stream(
        f"SELECT state, reason, count(*), min(url), max(url) FROM urls WHERE {_SKIPPED} GROUP BY state, reason"
    ):
        skipped = causes[cause_of(state, reason) or ""]
        skipped.count += count
        skipped.examples = sorted({*skipped.examples, *examples})[:_EXAMPLES]
    return dict(sorted(causes.items(), key=lambda item: (-item[1].count, item[0])))


def files_out_of_scope(db: Database) -> Counter[str]:
    """By the site that holds them."""
    rows = db.stream(f"SELECT url FROM urls WHERE state > 1 AND state = {State.EXCLUDED} AND reason = '{Why.SCOPE}'")
    return Counter(site_of(url) for (url,) in rows if (format := named_file(url)) and not format.may_be_page)


def fate_by_id(db: Database, id: int) -> Fate | None:
    return next(map(Fate._make, db.rows(f"SELECT {_COLUMNS} FROM urls WHERE id = ?", id)), None)


def fate_by_url(db: Database, url: str) -> Fate | None:
    """As a page, or else as a list."""
    return fate_by_id(db, url_id(url)) or fate_by_id(db, url_id(url, Role.SITEMAP))


def without_documents(db: Database) -> list[int]:
    """In the order of their URLs. Of the lists, only those that fail."""
    return db.column(f"SELECT id FROM urls WHERE (role = {Role.PAGE} OR {FAILING}) AND NOT {_IS_LIVE} ORDER BY url, id")


def fates_by_id(db: Database, ids: list[int]) -> Iterator[Fate]:
    for chunk in chunks(ids):
        rows = {row[0]: row for row in db.rows(f"SELECT {_COLUMNS} FROM urls WHERE id {{in}}", chunk)}
        yield from (Fate._make(rows[id]) for id in chunk if id in rows)


def removals(db: Database) -> dict[str, Removal]:
    """By the last URL of each document that is gone."""
    rows = db.stream(
        f"""SELECT d.url, ch.crawl, ch.reason FROM documents d JOIN changes ch ON ch.document = d.id
            WHERE d.live = 0 AND ch.change = '{Change.GONE}' ORDER BY ch.crawl"""
    )
    return {url: Removal(crawl, reason) for url, crawl, reason in rows}


def found_on(db: Database, targets: Collection[int], most: int) -> dict[int, list[Record]]:
    """For each, so many of the pages, redirects and lists that lead to it. The links are read once."""
    wanted, found = set(targets), defaultdict[int, list[Record]](list)
    for url, packed, texts in db.stream("SELECT u.url, l.targets, l.texts FROM links l JOIN urls u ON u.id = l.source"):
        links = unpack_targets(packed)
        if linked := wanted.intersection(links):
            text_of = dict(zip(links, texts.split("\n"), strict=False))
            for target in linked:
                found[target].append({"url": url, "text": text_of.get(target, "")})
                if len(found[target]) == most:
                    wanted.remove(target)
    return found
