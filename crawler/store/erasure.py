"""Erases documents with their history, and old versions. Call each function in a transaction."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from crawler.core.errors import CannotRun
from crawler.core.model import Change, Kind, Role, State
from crawler.formats.titles import file_title
from crawler.store import crawls, leases, referrers, search_index
from crawler.store.change_history import last_ended_crawl
from crawler.store.database import Database, chunks
from crawler.store.frontier import unpack_targets
from crawler.store.revisions import note_revisions
from crawler.store.since import Since
from crawler.store.versions import erase_texts

# The tables that have rows for a URL, each with the column of its id.
URL_TABLES = {"urls": "id", "links": "source", "referrers": "target", "renderings": "url", "rule_links": "url"}
_ONLY_A_LINK = f"""role = {Role.PAGE} AND state <> {State.DONE} AND depth > 0 AND document IS NULL AND content IS NULL
    AND listed IS NULL AND in_library IS NULL"""
_TEXTS = """SELECT id AS document, content FROM documents UNION ALL SELECT id, reading FROM documents
    UNION ALL SELECT document, old_content FROM changes UNION ALL SELECT document, new_content FROM changes"""
_IS_REPLACED = "EXISTS (SELECT 1 FROM changes n WHERE n.document = ch.document AND n.crawl > ch.crawl AND n.crawl <= ?)"


@dataclass(slots=True)
class Erasure:
    documents: dict[int, str]  # each with its URL
    urls: dict[int, str]  # theirs, and others that match
    contents: set[int]
    changes: int
    elsewhere: list[str]  # live documents that stay, though a matching URL once showed them or leads to them
    shared: list[str]  # other documents, which have or had one of the same texts and keep it
    linking: list[int]  # the URLs whose pages link here
    mentioned: list[int]  # URLs that gave no document, and are known from these pages alone
    attached: list[int]  # the live files that these pages link to, and that may be titled by those links
    orphans: list[str]  # those of them that no other page links to


@dataclass(slots=True)
class Pruning:
    horizon: int  # the earliest crawl whose texts stay
    contents: set[int]
    diffs: int


def require_no_crawl(db: Database) -> None:
    """None can begin before the transaction ends. SQLite has a lock of its own, which a killed crawl frees at once."""
    db.exclude_others()
    if db.shared and leases.live_workers(db):
        raise CannotRun("a crawl is running on this store: wait for it")


def plan_erasure(db: Database, matches: Callable[[str], bool]) -> Erasure:
    """A document goes whole if a matching URL shows it, or once did and the document is gone."""
    urls, documents, elsewhere = _matching(db, matches)
    ids = list(documents)
    own = "document {in} OR (document IS NULL AND id IN (SELECT url_id FROM documents WHERE id {in}))"
    urls |= dict(db.rows(f"SELECT id, url FROM urls WHERE {own}", ids, ids))
    leads_here = """SELECT id, url FROM urls WHERE target {in} AND NOT id {in}
                    AND NOT EXISTS (SELECT 1 FROM documents d WHERE d.id = urls.document AND d.url_id = urls.id)"""
    while leading := db.rows(leads_here, list(urls), list(urls)):
        urls |= dict(leading)
    contents = set(db.column(f"SELECT content FROM ({_TEXTS}) t WHERE document {{in}}", ids))
    contents.update(*db.rows("SELECT content, outdated FROM urls WHERE id {in}", list(urls)))
    contents.update(db.column("SELECT id FROM contents WHERE url {in}", list(urls.values())))
    contents.discard(None)
    others = db.rows(
        f"""SELECT t.content, d.url FROM ({_TEXTS}) t JOIN documents d ON d.id = t.document
            WHERE t.content {{in}} AND NOT t.document {{in}}
            UNION SELECT content, url FROM urls WHERE content {{in}} AND NOT id {{in}}""",
        *(list(contents), ids, list(contents), list(urls)),
    )
    linking, named_here, named_elsewhere = _links_around(db, set(urls))
    files = db.rows(
        f"""SELECT d.id, d.url, u.id FROM documents d JOIN urls u ON u.document = d.id
            WHERE d.live = 1 AND d.kind <> '{Kind.PAGE}' AND u.id {{in}}""",
        list(named_here),
    )
    linked = {document for document, _, id in files if id in named_elsewhere}
    return Erasure(
        documents,
        urls,
        contents - {content for content, _ in others},
        db.value("SELECT count(*) FROM changes WHERE document {in}", ids),
        elsewhere,
        sorted({url for _, url in others}.difference(elsewhere)),
        linking,
        db.column(f"SELECT id FROM urls WHERE id {{in}} AND {_ONLY_A_LINK}", list(named_here - named_elsewhere)),
        sorted({document for document, _, _ in files}),
        sorted({url for document, url, _ in files if document not in linked}),
    )


def _matching(db: Database, matches: Callable[[str], bool]) -> tuple[dict[int, str], dict[int, str], list[str]]:
    """The URLs that match, the documents that go, each with its URL, and the URLs of those that live on elsewhere."""
    urls, shown, related = {}, set[int | None](), set[int | None]()
    shows = f"content IS NOT NULL OR state = {State.MIRRORED}"
    for id, url, document, is_shown in db.stream(f"SELECT id, url, document, {shows} FROM urls"):
        if matches(url):
            urls[id] = url
            (shown if is_shown else related).add(document)
    shown.update(id for id, url in db.stream("SELECT id, url FROM documents") if matches(url))
    related.update(id for id, url in db.stream("SELECT document, url FROM changes") if matches(url))
    rows = db.rows("SELECT id, url, live FROM documents WHERE id {in} ORDER BY url", list((shown | related) - {None}))
    going = {id: url for id, url, live in rows if id in shown or not live}
    return urls, going, [url for id, url, _ in rows if id not in going]


def _links_around(db: Database, urls: set[int]) -> tuple[list[int], set[int], set[int]]:
    """The other URLs that link to these; those that these link to; and which of the latter the others link to."""
    own = db.column("SELECT targets FROM links WHERE source {in}", list(urls))
    named_here = {target for packed in own for target in unpack_targets(packed)} - urls
    linking, named_elsewhere = [], set[int]()
    for source, packed in db.stream("SELECT source, targets FROM links") if urls else ():
        if source not in urls:
            targets = unpack_targets(packed)
            named_elsewhere |= named_here.intersection(targets)
            linking += [source] * (not urls.isdisjoint(targets))
    return linking, named_here, named_elsewhere


def erase(db: Database, erasure: Erasure) -> None:
    """Only each document's id stays, so that `--since` can tell others to erase it too."""
    ids, urls, crawl = list(erasure.documents), list(erasure.urls.values()), last_ended_crawl(db) + 1
    db.execute("DELETE FROM forgotten WHERE document {in}", ids)
    db.execute("INSERT INTO forgotten SELECT id, kind, ?, ? FROM documents WHERE id {in}", crawl, time.time(), ids)
    db.execute("DELETE FROM documents WHERE id {in}", ids)
    db.execute("DELETE FROM changes WHERE document {in}", ids)
    for table, column in URL_TABLES.items():
        db.execute(f"DELETE FROM {table} WHERE {column} {{in}}", [*erasure.urls, *erasure.mentioned])
    db.execute("DELETE FROM referrers WHERE url {in}", urls)
    if erasure.attached:
        referrers.title_files(db, crawl, file_title)
    erase_texts(db, erasure.contents)
    another_url = "coalesce((SELECT min(u.url) FROM urls u WHERE u.content = contents.id), '')"
    db.execute(f"UPDATE contents SET url = {another_url} WHERE url {{in}}", urls)
    _erase_notes(db, set(urls))
    # Otherwise it would depend on a 304 whether the next crawl finds the URL again.
    db.execute("UPDATE urls SET etag = NULL, last_modified = NULL WHERE id {in}", erasure.linking)
    search_index.drop_index(db)
    note_revisions(db, crawl)


def _erase_notes(db: Database, urls: Collection[str]) -> None:
    """The summary's notes may name a URL."""
    naming = [name for name in crawls.counter_names(db) if any(word.strip("():;,") in urls for word in name.split())]
    db.execute("DELETE FROM counters WHERE name {in}", naming)


def plan_pruning(db: Database, before: Since) -> Pruning:
    """What the crawls before that one, or before that time, replaced or found gone."""
    last = before.crawl - 1 if before.crawl >= 0 else 2**31 - 1
    horizon = db.value("SELECT max(id) FROM crawls WHERE id <= ? AND ended < ?", last, before.time or time.time()) or 0
    needless = db.column(
        f"""SELECT content FROM (
                SELECT old_content AS content FROM changes WHERE crawl <= ?
                UNION SELECT new_content FROM changes WHERE crawl <= ?
                UNION SELECT content FROM documents WHERE live = 0 AND revised <= ?
                EXCEPT SELECT old_content FROM changes WHERE crawl > ?
                EXCEPT SELECT new_content FROM changes ch WHERE crawl > ? OR NOT {_IS_REPLACED}
                    AND document IN (SELECT id FROM documents WHERE live = 1 OR revised > ?)
                EXCEPT SELECT content FROM documents WHERE live = 1 OR revised > ?
                EXCEPT SELECT reading FROM documents WHERE live = 1
                EXCEPT SELECT content FROM urls) t
            WHERE content IN (SELECT id FROM contents) OR content IN (SELECT id FROM versions)""",
        *[horizon] * 8,
    )
    diffs = db.value("SELECT count(diff) FROM changes WHERE crawl <= ?", horizon)
    return Pruning(horizon, set(needless), diffs)


def prune(db: Database, pruning: Pruning) -> None:
    """That a document was new, changed or gone stays on record."""
    horizon, unreported = pruning.horizon, [Change.MINOR.value, Change.REREAD.value]
    db.execute(f"DELETE FROM changes AS ch WHERE change {{in}} AND {_IS_REPLACED}", unreported, horizon)
    db.execute("UPDATE changes SET diff = NULL, old_content = NULL WHERE crawl <= ?", horizon)
    for ids in chunks(pruning.contents, 100_000):
        db.execute("UPDATE changes SET new_content = NULL WHERE new_content {in}", ids)
    erase_texts(db, pruning.contents)
    db.execute("INSERT INTO horizon VALUES (?)", horizon)
    search_index.drop_index(db)  # it keeps the words of replaced texts for a while
