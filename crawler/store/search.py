"""Full-text search over the live documents.

The index is derived, and no part of the store's format. The first search builds it, so that a crawl whose result is
never searched does not pay for it. From then on only revised documents are indexed again.
"""

from dataclasses import dataclass
from functools import partial

from crawler.search.snippets import Query
from crawler.store.database import Database, chunks
from crawler.store.search_engines import ENGINES
from crawler.text.folding import folded
from crawler.text.markup import plain_text

_VERSION = 1  # raise it when words are folded differently, and every index is built again


@dataclass(frozen=True, slots=True)
class Hit:
    document: int
    kind: str
    url: str
    title: str
    text: str  # without markup
    score: float


def search(db: Database, query: Query, limit: int) -> list[Hit]:
    """The best first. Call `refresh` before."""
    matches, parameter = ENGINES[db.dialect].matches(query)
    rows = db.rows(
        f"""SELECT d.id, d.kind, d.url, d.title, c.text, best.score
            FROM (SELECT e.document, m.number, m.score
                  FROM ({matches}) m CROSS JOIN search_entries e WHERE e.number = m.number
                  ORDER BY m.score DESC, m.number LIMIT ?) best
            JOIN documents d ON d.id = best.document JOIN contents c ON c.id = d.content
            ORDER BY best.score DESC, best.number""",
        parameter,
        limit,
    )
    return [Hit(id, kind, url, title, _words_of(kind, text), score) for id, kind, url, title, text, score in rows]


def is_built(db: Database) -> bool:
    """False also while the first build is unfinished."""
    return _is_begun(db) and db.value("SELECT stamp FROM search_state") is not None


def refresh_if_built(db: Database) -> None:
    if is_built(db):
        refresh(db)


def refresh(db: Database) -> None:
    """Build the index or bring it up to date, in short transactions that a running crawl can wait for."""
    stamp = _stamp(db)
    if is_built(db) and db.value("SELECT stamp FROM search_state") == stamp:
        return
    db.atomically(partial(_prepare, db))
    missing = db.column(
        """SELECT id FROM documents d WHERE live = 1
           AND NOT EXISTS (SELECT 1 FROM search_entries e WHERE e.document = d.id) ORDER BY kind, url"""
    )
    for documents in chunks(missing):
        _index(db, documents)
    db.execute("UPDATE search_state SET stamp = ?", stamp)


def drop_index(db: Database) -> None:
    def drop() -> None:
        db.exclude_others()
        for table in ("search_state", "search_words", "search_entries"):
            db.execute(f"DROP TABLE IF EXISTS {table}")

    db.atomically(drop)


def _is_begun(db: Database) -> bool:
    return db.has_table("search_state") and db.value("SELECT version FROM search_state") == _VERSION


def _stamp(db: Database) -> str:
    """Differs after any revision, even one that a slow worker commits with an earlier time than another's."""
    totals = db.rows("SELECT count(*), sum(live + CAST(revised_at * 1000 AS BIGINT) % 1000000007) FROM documents")
    return " ".join(map(str, totals[0]))


def _prepare(db: Database) -> None:
    """Leaves an index that has no stale entries."""
    db.exclude_others()
    if _is_begun(db):
        db.execute(
            """DELETE FROM search_entries WHERE NOT EXISTS (
                   SELECT 1 FROM documents d WHERE d.id = search_entries.document AND d.live = 1
                   AND d.content = search_entries.content AND d.title = search_entries.title)"""
        )
        if db.value("SELECT issued <= 2 * (SELECT count(*) FROM search_entries) + 1000 FROM search_state"):
            return
    drop_index(db)  # most of what it ever held is stale
    db.execute("CREATE TABLE search_state (version INTEGER NOT NULL, stamp TEXT, issued BIGINT NOT NULL)")
    db.execute("INSERT INTO search_state VALUES (?, NULL, 0)", _VERSION)
    db.execute(
        """CREATE TABLE search_entries (
               number INTEGER PRIMARY KEY, document BIGINT NOT NULL UNIQUE, content BIGINT NOT NULL, title TEXT)"""
    )
    ENGINES[db.dialect].create(db)


def _index(db: Database, documents: list[int]) -> None:
    rows = db.rows(
        """SELECT d.id, d.content, d.title, d.kind, c.text FROM documents d JOIN contents c ON c.id = d.content
           WHERE d.id {in} ORDER BY d.url""",
        documents,
    )
    # Folded before the transaction, which leaves a running crawl its turn to write.
    words = {id: (folded(title), folded(_words_of(kind, text))) for id, _, title, kind, text in rows}

    def add() -> None:
        db.exclude_others()
        done = set(db.column("SELECT document FROM search_entries WHERE document {in}", documents))  # by another search
        entries = [row[:3] for row in rows if row[0] not in done]
        last = db.value("UPDATE search_state SET issued = issued + ? RETURNING issued", len(entries))
        numbered = [(number, *entry) for number, entry in enumerate(entries, last - len(entries) + 1)]
        db.execute_many("INSERT INTO search_entries VALUES (?, ?, ?, ?)", numbered)
        ENGINES[db.dialect].add(db, [(number, *words[document]) for number, document, *_ in numbered])

    db.atomically(add)


def _words_of(kind: str, text: str) -> str:
    return plain_text(text) if kind == "html" else text
