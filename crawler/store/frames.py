"""Each site's frame, and the texts that are left without it."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from crawler.core.model import Kind, State
from crawler.store.crawls import next_start
from crawler.store.database import Database, chunks


@dataclass(frozen=True, slots=True)
class Frame:
    blocks: frozenset[int] = frozenset()  # what the site's pages repeat
    successors: frozenset[int] = frozenset()  # what a quick crawl saw in their place
    start: int = 0  # the id of the URL whose page keeps them


def load_frame(db: Database, site: int) -> Frame | None:
    for blocks, successors, start in db.rows("SELECT blocks, successors, start FROM frames WHERE site = ?", site):
        return Frame(frozenset(map(int, blocks.split())), frozenset(map(int, successors.split())), start)
    return None


def save_frame(db: Database, site: int, frame: Frame) -> None:
    blocks, successors = (" ".join(map(str, sorted(each))) for each in (frame.blocks, frame.successors))
    db.execute("DELETE FROM frames WHERE site = ?", site)
    db.execute("INSERT INTO frames VALUES (?, ?, ?, ?)", site, blocks, successors, frame.start)


def unsettled_origins(db: Database) -> dict[int, int]:
    """How many URLs of each have an answer that no document shows yet."""
    return dict(db.rows("SELECT origin, count(*) FROM urls WHERE dirty = 1 GROUP BY origin"))


def origin_names(db: Database) -> list[tuple[int, str]]:
    return db.rows("SELECT id, url FROM origins WHERE robots_crawl IS NOT NULL")


def served_contents(db: Database, origins: Collection[int]) -> dict[int, Sequence[int]]:
    """The pages that the URLs of each name last showed."""
    contents: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
    query = "SELECT origin, content FROM urls WHERE content IS NOT NULL AND shape <> fingerprint AND origin {in}"
    for origin, content in db.stream(query, list(origins)) if origins else ():
        contents[origin].append(content)
    return dict(contents)


def revisited_contents(db: Database, origins: Collection[int], sweep: int) -> list[tuple[int, int, int]]:
    """The name, and the old and the new content, of each known page that was read in this sweep."""
    return db.rows(
        f"""SELECT u.origin, d.reading, u.content FROM urls u JOIN documents d ON d.id = u.document
            WHERE u.crawl >= ? AND u.state = {State.DONE} AND u.content IS NOT NULL AND u.origin {{in}}
            AND d.url_id = u.id AND d.kind = '{Kind.PAGE}'""",
        sweep,
        list(origins),
    )


def margins_if_newer(db: Database, url: int, then: float) -> str | None:
    """Of a page that no crawl had found which began before then."""
    query = """SELECT c.margins FROM urls u JOIN contents c ON c.id = u.content
               LEFT JOIN documents d ON d.id = u.document WHERE u.id = ?
               AND coalesce(d.first_seen, u.checked) >= ?"""
    return next(iter(db.column(query, url, next_start(db, then))), None)


def margins_of(db: Database, contents: Iterable[int]) -> Iterator[str]:
    for ids in chunks(contents):
        yield from db.column("SELECT margins FROM contents WHERE id {in}", ids)


def margins_by_id(db: Database, contents: Collection[int]) -> dict[int, str]:
    return dict(db.rows("SELECT id, margins FROM contents WHERE id {in}", list(contents)))


def texts_by_id(db: Database, contents: Collection[int]) -> dict[int, str]:
    return dict(db.rows("SELECT id, text FROM contents WHERE id {in}", list(contents)))


def newest_pages(db: Database, origins: Collection[int], most: int) -> list[tuple[float, str]]:
    """When each was first seen, and its text."""
    return db.rows(
        """SELECT seen, text FROM (
               SELECT u.content, min(coalesce(d.first_seen, u.checked)) AS seen
               FROM urls u LEFT JOIN documents d ON d.id = u.document
               WHERE u.content IS NOT NULL AND u.checked IS NOT NULL AND u.shape <> u.fingerprint AND u.origin {in}
               GROUP BY u.content ORDER BY seen DESC LIMIT ?) p
           JOIN contents c ON c.id = p.content""",
        *(list(origins), most),
    )


def texts_with_margins(db: Database, contents: Collection[int]) -> list[tuple[int, str, str, str]]:
    """Id, title, text and margins of those that have any doubtful block."""
    query = "SELECT id, title, text, margins FROM contents WHERE id {in} AND margins LIKE '%\n%'"
    return db.rows(query, list(contents))


def add_texts(db: Database, texts: Sequence[tuple[int, str, int]]) -> None:
    """Each has its id, its text, and the id of the content that it is derived from."""
    db.execute_many(
        """INSERT INTO contents (id, fingerprint, shape, kind, language, url, title, text)
           SELECT ?, fingerprint, shape, kind, language, url, title, ? FROM contents WHERE id = ?
           ON CONFLICT (id) DO UPDATE SET text = excluded.text WHERE contents.text <> excluded.text""",
        texts,
    )


def pages_on(db: Database, origins: Collection[int]) -> Sequence[int]:
    """The ids of the live pages whose URLs have these names."""
    rows = db.stream(
        f"""SELECT d.id FROM documents d JOIN urls u ON u.id = d.url_id
            WHERE d.live = 1 AND d.kind = '{Kind.PAGE}' AND u.origin {{in}}""",
        list(origins),
    )
    return array("q", (id for (id,) in rows))
