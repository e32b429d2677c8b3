"""Answers that are not believed, and documents that have not been seen for a while."""

from collections.abc import Collection, Mapping

from crawler.core.model import Crawl, Omission, Role, State, Trait, url_id
from crawler.store.answers import UrlRow, url_rows
from crawler.store.database import Database, chunks
from crawler.store.skipped import unlinked_urls

_ANSWERED = f"state IN ({State.DONE}, {State.MIRRORED}, {State.GONE})"
_FRAME_TRAITS = (Trait.MENU, Trait.DRESSED, Trait.TITLED)


def missing_shapes(db: Database) -> list[tuple[int, str, int]]:
    """Id and name of each origin that answers a path that cannot exist with a page, and the shape of that."""
    return db.rows("SELECT id, url, missing_shape FROM origins WHERE missing_shape IS NOT NULL")


def fallback_pages(db: Database, origin: int) -> list[str]:
    """Those to which a guessed path redirects, and which the site also links to under their own address."""
    query = f"SELECT url FROM urls WHERE role <> 0 AND role = {Role.GUESS} AND origin = ? AND hops > 0"
    ids = [url_id(url) for url in db.column(query, origin)]
    linked = "SELECT u.url FROM urls u JOIN urls f ON f.id = u.finder WHERE u.id {in} AND f.content IS NOT NULL"
    return db.column(linked, ids) if ids else []


def mark_soft_404(db: Database, origin: int, shape: int) -> None:
    """Not an apology: a site that is in trouble shows that at every path too."""
    db.execute(
        f"""UPDATE urls SET state = {State.GONE}, reason = 'soft 404', attempts = 1, dirty = 1, content = NULL,
            fingerprint = NULL, shape = NULL, etag = NULL, last_modified = NULL
            WHERE shape = ? AND origin = ? AND state = {State.DONE} AND traits & {Trait.APOLOGY} = 0""",
        shape,
        origin,
    )


def drop_stand_ins(db: Database, reason: str) -> None:
    """Doubted pages that are no document yet, and that nothing leads to any more: a redirect to them has ended."""
    doubted = f"traits & {Trait.DOUBTED} > 0 AND traits & {Trait.SHORT} > 0"
    for chunk in chunks(unlinked_urls(db, f"dirty = 1 AND state = {State.DONE} AND document IS NULL AND {doubted}")):
        db.execute(
            f"""UPDATE urls SET state = {State.UNLINKED}, reason = ?, dirty = 0, content = NULL, fingerprint = NULL,
                shape = NULL, etag = NULL, last_modified = NULL WHERE id {{in}}""",
            reason,
            chunk,
        )


def short_pages(db: Database, leaving_out: Collection[int]) -> list[UrlRow]:
    """New answers that are short enough to be a notice, on all origins but these."""
    condition = f"""dirty = 1 AND state = {State.DONE} AND shape + 0 IS NOT NULL AND traits & {Trait.SHORT} > 0
                    AND (reason IS NULL OR reason = ?) AND NOT origin {{in}}"""
    return url_rows(db, condition, Omission.NOINDEX.value, list(leaving_out))


def usual_traits(db: Database, origins: Collection[int]) -> dict[int, Trait]:
    """What most pages of each name have. A known page counts as it was when last believed."""
    shares = ", ".join(f"2 * count(*) FILTER (WHERE traits & {trait} > 0) > count(*)" for trait in _FRAME_TRAITS)
    rows = db.rows(
        f"""SELECT origin, {shares} FROM (
                SELECT u.origin, coalesce(nullif(d.traits, 0), u.traits) AS traits
                FROM urls u LEFT JOIN documents d ON d.id = u.document
                WHERE u.shape <> u.fingerprint AND u.origin {{in}}) pages
            GROUP BY origin""",
        list(origins),
    )
    found = {row[0]: sum(trait for trait, most in zip(_FRAME_TRAITS, row[1:], strict=True) if most) for row in rows}
    return {origin: Trait(found.get(origin, 0)) for origin in origins}


def checked_by_origin(db: Database, crawl: Crawl) -> dict[int, int]:
    """Documents whose own URL was dealt with in this sweep."""
    return dict(
        db.rows(
            f"""SELECT u.origin, count(*) FROM urls u JOIN documents d ON d.id = u.document AND d.url_id = u.id
                WHERE d.live = 1 AND u.crawl >= ? AND u.state NOT IN (0, {State.MIRRORED}) GROUP BY u.origin""",
            crawl.sweep,
        )
    )


def answering_origins(db: Database, crawl: Crawl) -> set[int]:
    query = f"SELECT DISTINCT origin FROM urls WHERE crawl = ? AND state = {State.DONE} AND shape IS NOT NULL"
    return set(db.column(query, crawl.id))


def hold_urls(db: Database, reason: str, ids: Collection[int]) -> None:
    """Turn their new answers into failures."""
    for chunk in chunks(ids):
        _hold(db, reason, "id {in}", chunk)


def hold_documents(db: Database, reason: str, documents: Collection[int], origin: int | None = None) -> None:
    """The same for the URLs of these documents and for the rest of `origin`, which then need no settling."""
    conditions = [("document {in}", chunk) for chunk in chunks(documents)]
    for condition, parameter in [*conditions, *([("origin {in}", [origin])] if origin else [])]:
        _hold(db, reason, condition, parameter)
        db.execute(f"UPDATE urls SET dirty = 0 WHERE dirty = 1 AND role = {Role.PAGE} AND {condition}", parameter)


def _hold(db: Database, reason: str, condition: str, parameter: list[int]) -> None:
    db.execute(
        f"""UPDATE urls SET state = {State.FAILED}, reason = ?, attempts = 1, target = NULL, etag = NULL,
            last_modified = NULL, checked = checked_before, (content, fingerprint, shape, language, traits) = (
                SELECT max(reading), max(fingerprint), max(shape), max(language), coalesce(max(traits), 0)
                FROM documents WHERE id = urls.document)
            WHERE {_ANSWERED} AND dirty = 1 AND role = {Role.PAGE} AND {condition}""",
        reason,
        parameter,
    )


def doubt(db: Database, shapes: Mapping[int, int]) -> None:
    """`shapes` has, by document, the page that was shown in its place."""
    db.execute_many("UPDATE documents SET doubted_shape = ? WHERE id = ?", [pair[::-1] for pair in shapes.items()])


def note_missing(db: Database, crawl: Crawl, documents: Collection[int], now: float) -> None:
    """This crawl asked for them, and did not see them. Call it before their answers are held back."""
    for chunk in chunks(documents):
        db.execute(
            f"""UPDATE documents SET doubted_since = coalesce(doubted_since, ?), doubted_crawl = ?,
                doubted_crawls = doubted_crawls + CASE WHEN doubted_crawl = ? THEN 0 ELSE 1 END,
                confirmed = coalesce(confirmed, (
                    SELECT CASE WHEN {_ANSWERED} THEN checked_before ELSE checked END FROM urls WHERE id = url_id))
                WHERE id {{in}}""",
            *(now, crawl.id, crawl.id, chunk),
        )


def clear_doubts(db: Database) -> None:
    """For the documents that have been seen again."""
    db.execute(
        f"""UPDATE documents SET confirmed = NULL, doubted_since = NULL, doubted_crawls = 0, doubted_shape = NULL
            WHERE doubted_since IS NOT NULL AND (live = 0 OR EXISTS (
                SELECT 1 FROM urls u WHERE u.document = documents.id AND u.state = {State.DONE}
                AND u.fingerprint = documents.fingerprint AND u.checked > documents.doubted_since))"""
    )
