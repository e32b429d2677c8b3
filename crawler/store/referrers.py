"""The pages that lead to each file and each failing URL, derived from the stored links."""

import time
from collections.abc import Callable, Collection

from crawler.core.model import Kind, Role, State
from crawler.store import answers
from crawler.store.database import Database, chunks
from crawler.store.frontier import unpack_targets
from crawler.store.records import FAILING

MOST_REFERRERS = 100  # of one URL; a link in a menu stands on every page
BEGINNING = 2000  # the characters of a file in which its title is sought
_LIVE_FILE = f"live = 1 AND kind IN ({', '.join(repr(kind.value) for kind in Kind if kind != Kind.PAGE)})"
_HAS_REFERRER = "EXISTS (SELECT 1 FROM urls u JOIN referrers r ON r.target = u.id WHERE u.document = documents.id)"


def rebuild(db: Database) -> set[int]:
    """Returns the failing URLs that nothing links to."""
    failing = set(db.column(f"SELECT id FROM urls WHERE {FAILING}"))
    files = set(db.column(f"SELECT u.id FROM documents d JOIN urls u ON u.document = d.id WHERE {_LIVE_FILE}"))
    room = dict.fromkeys(failing | files, MOST_REFERRERS)
    wanted, found = set(room), dict[int, set[int]]()
    for source, packed in db.stream("SELECT source, targets FROM links ORDER BY source") if wanted else ():
        if targets := wanted.intersection(unpack_targets(packed)):
            found[source] = targets
            for target in targets:
                room[target] -= 1
                if not room[target]:
                    wanted.remove(target)
    # A page that could not be read may link to all that it did before, whatever stood in its place.
    db.execute("DELETE FROM referrers WHERE NOT url {in}", _unread_pages(db))
    for sources in chunks(found):
        rows = []
        for source, url, is_page, packed, texts in db.rows(
            f"""SELECT l.source, u.url, u.role = {Role.PAGE} AND u.target IS NULL, l.targets, l.texts
                FROM links l JOIN urls u ON u.id = l.source WHERE l.source {{in}}""",
            sources,
        ):
            text_of = dict(zip(unpack_targets(packed), texts.split("\n"), strict=False))
            rows += [(target, url, text_of.get(target, "")) for target in found[source] if is_page or target in failing]
        db.execute_many("INSERT INTO referrers VALUES (?, ?, ?) ON CONFLICT DO NOTHING", rows)
    db.execute(f"UPDATE documents SET linked = 1 WHERE linked = 0 AND {_LIVE_FILE} AND {_HAS_REFERRER}")
    return {id for id in failing if room[id] == MOST_REFERRERS}


def _unread_pages(db: Database) -> list[str]:
    """Referrers that fail or redirect to what fails, unless their document has been given up."""
    rows = answers.url_rows(
        db,
        f"""(state = {State.FAILED} OR target IS NOT NULL) AND url IN (SELECT url FROM referrers)
            AND (document IS NOT NULL OR id NOT IN (SELECT url_id FROM documents WHERE live = 0))""",
    )
    ends = answers.landings(db, rows)
    return [row.url for row in rows if ends[row.id].state == State.FAILED]


def unlinked_files(db: Database, starts: Collection[int], from_library: bool) -> list[int]:
    """Documents that pages linked to, and that no page, sitemap or start URL leads to now."""
    listed = "listed IS NOT NULL" + (" OR in_library IS NOT NULL" if from_library else "")
    return db.column(
        f"""SELECT id FROM documents WHERE linked = 1 AND {_LIVE_FILE} AND NOT {_HAS_REFERRER}
            AND NOT EXISTS (SELECT 1 FROM urls u WHERE u.document = documents.id AND (u.id {{in}} OR {listed}))""",
        list(starts),
    )


def await_link(db: Database, document: int, reason: str) -> None:
    """Its URLs are not requested again until a page links to them."""
    db.execute(
        f"""UPDATE urls SET state = {State.UNLINKED}, reason = ?, document = NULL, dirty = 0, content = NULL,
            fingerprint = NULL, shape = NULL, target = NULL, etag = NULL, last_modified = NULL WHERE document = ?""",
        reason,
        document,
    )


def forget_dead_urls(db: Database, unlinked: set[int]) -> None:
    """A URL that is gone and that no page links to is nobody's broken link any more."""
    for ids in chunks(unlinked):
        db.execute(f"DELETE FROM urls WHERE id {{in}} AND state = {State.GONE} AND document IS NULL", ids)


def title_files(db: Database, crawl: int, choose: Callable[[list[str], str], str]) -> None:
    """Files without a useful title of their own get the one that `choose(link_texts, beginning)` picks."""
    rows = db.stream(
        f"""SELECT d.id, d.title, substr(c.text, 1, {BEGINNING}), (
               SELECT {{join}}(r.text, '\n') FROM urls u JOIN referrers r ON r.target = u.id WHERE u.document = d.id)
           FROM documents d JOIN contents c ON c.id = d.content
           WHERE d.live = 1 AND d.kind {{in}} AND c.title = ''""",
        [kind.value for kind in Kind if kind != Kind.PAGE],
    )
    titles = [(choose(sorted((texts or "").split("\n")), beginning), old, id) for id, old, beginning, texts in rows]
    db.execute_many(
        "UPDATE documents SET title = ?, revised = ?, revised_at = ? WHERE id = ?",
        [(title, crawl, time.time(), id) for title, old, id in titles if title != old],
    )
