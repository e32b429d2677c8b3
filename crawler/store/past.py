"""Documents as an earlier crawl left them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from crawler.core.errors import CannotRun
from crawler.core.model import Change, Kind, public_id, url_id
from crawler.store.change_history import documents_at, spellings_of
from crawler.store.database import Database, chunks
from crawler.store.records import Record, iso_time
from crawler.store.referrers import BEGINNING
from crawler.store.since import NOW, Until
from crawler.store.versions import Text, load_text


class _Step(NamedTuple):
    """A row of `changes`, with what its document is today."""

    document: int
    crawl: int
    at: float
    change: str
    url: str
    content: int | None
    reason: str | None
    kind: str
    title: str


def version_at(db: Database, url: str, until: Until, whole: bool = False) -> Record:
    """Of the documents that had the URL, the one that was there at that moment, and not one that had moved on.

    `whole` is for the present only: the text as it was read.
    """
    histories = list(_histories(db, documents_at(db, url)))
    steps = [step for history in histories if (step := _last(history, until))]
    if not steps:
        first = min(history[0].crawl for history in histories)
        raise CannotRun(f"{url} was not stored yet: it came with crawl {first}")
    urls = spellings_of(url)
    holders = db.column("SELECT document FROM urls WHERE id {in}", list(map(url_id, urls)))
    step = max(steps, key=lambda s: (s.change != Change.GONE, s.url in urls, s.document in holders, s.crawl))
    if step.change == Change.GONE:
        raise CannotRun(f"{url} is gone since crawl {step.crawl}; --at {step.crawl - 1} shows its last text")
    if until != NOW:
        _require_kept(db, until)
    if whole:
        step = step._replace(content=db.value("SELECT reading FROM documents WHERE id = ?", step.document))
    title, text = _text(db, step)
    about = {"id": public_id(step.document), "kind": step.kind, "url": step.url}
    return about | {"title": title or _borrowed_title(db, step, text), "crawl": step.crawl, "text": text}


def _borrowed_title(db: Database, step: _Step, text: str) -> str:
    """Of a file without its own. Today's holds only if it came from the links, and not from today's text."""
    from crawler.formats.titles import file_title

    today = load_text(db, db.value("SELECT content FROM documents WHERE id = ?", step.document))
    if step.kind != Kind.PAGE and today and step.title in (today.title, file_title([], today.text[:BEGINNING])):
        return file_title([], text[:BEGINNING])
    return step.title


def compare(db: Database, first: Until, second: Until, only: list[int] | None = None) -> Iterator[Record]:
    """By URL. A document that has had nothing but minor differences between them is left out."""
    for moment in (first, second):
        _require_kept(db, moment)
    reached = "(ch.crawl <= ? AND ch.at <= ?)"
    documents = db.column(
        f"""SELECT id FROM documents WHERE id IN (
                SELECT document FROM changes ch WHERE {reached} <> {reached} AND NOT change {{in}}) ORDER BY url, id""",
        *(first.crawl, first.time, second.crawl, second.time, [Change.MINOR.value, Change.REREAD.value]),
    )
    histories = _histories(db, documents if only is None else [id for id in documents if id in only])
    return filter(None, (_difference(db, _last(steps, first), _last(steps, second)) for steps in histories))


def _difference(db: Database, one: _Step | None, other: _Step | None) -> Record | None:
    from crawler.text.diffs import diff_lines

    old, new = (step if step and step.change != Change.GONE else None for step in (one, other))
    if not (step := new or old):
        return None
    latest = max(filter(None, (one, other)), key=attrgetter("crawl"))
    change = Change.GONE if not new else Change.CHANGED if old else Change.NEW
    record = {"change": change.value, "id": public_id(step.document), "url": step.url, "kind": step.kind}
    about: Record = {"title": step.title, "crawl": latest.crawl, "at": iso_time(latest.at)}
    if old and new:
        if old.content == new.content or not (diff := diff_lines(_lines(db, old), _lines(db, new))):
            return None
        about["diff"] = diff
    elif old:
        about["reason"] = other and other.reason
    return record | about


def _lines(db: Database, step: _Step) -> list[str]:
    title, text = _text(db, step)
    return [f"Title: {title}"] * (step.kind == Kind.PAGE) + list(filter(str.strip, text.splitlines()))


def _text(db: Database, step: _Step) -> Text:
    if text := load_text(db, step.content):
        return text
    raise CannotRun(f"the text that {step.url} had in crawl {step.crawl} is no longer stored")


def _require_kept(db: Database, until: Until) -> None:
    """Before the first crawl there was nothing, which is known whatever was pruned."""
    horizon = db.value("SELECT max(crawl) FROM horizon") or 0
    crawl = db.value("SELECT max(id) FROM crawls WHERE id <= ? AND started <= ?", until.crawl, until.time)
    if crawl and crawl < horizon:
        raise CannotRun(f"the texts of crawl {crawl} were forgotten; the earliest that is kept is crawl {horizon}")


def _last(history: Sequence[_Step], until: Until) -> _Step | None:
    return next((step for step in reversed(history) if step.crawl <= until.crawl and step.at <= until.time), None)


def _histories(db: Database, documents: list[int]) -> Iterator[list[_Step]]:
    """In the order of `documents`."""
    for ids in chunks(documents):
        # Format 1 revised and merged documents without a row in `changes`, so each one's present ends its history.
        rows = db.rows(
            f"""SELECT d.id, ch.crawl, ch.at, ch.change, ch.url, ch.new_content, ch.reason, d.kind, d.title
                FROM changes ch JOIN documents d ON d.id = ch.document WHERE ch.document {{in}}
                UNION ALL SELECT id, revised, revised_at,
                    CASE live WHEN 1 THEN '{Change.REREAD}' ELSE '{Change.GONE}' END, url, content, NULL, kind, title
                FROM documents WHERE id {{in}} ORDER BY 1, 2, 3""",
            *(ids, ids),
        )
        found = {id: list(_distinct(steps)) for id, steps in groupby(map(_Step._make, rows), attrgetter("document"))}
        yield from (found[id] for id in ids if id in found)


def _distinct(steps: Iterator[_Step]) -> Iterator[_Step]:
    for _, same in groupby(steps, lambda step: step.change == Change.GONE or (step.content, step.url)):
        yield next(same)
