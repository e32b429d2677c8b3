"""A crawl that ends with its start URL, and what it kept."""

from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from crawler.config.plan import Plan
from crawler.core.errors import CannotRun
from crawler.core.model import Kind, digest
from crawler.core.scope import site_of
from crawler.engine.verdict import problem_of, start_landings
from crawler.formats.html.unframing import without_frame
from crawler.store import answers, frames, frontier
from crawler.store.answers import UrlRow
from crawler.store.connect import open_store
from crawler.store.database import Database
from crawler.store.records import Record, records_by_id

_FIELDS = ("url", "title", "language", "published", "modified", "text")


def for_one_page(spider: type[Any]) -> type[Any]:
    def narrow(self: object, plan: Plan) -> Plan:
        return replace(plan, seeds=plan.seeds[:1], sitemaps=[], most_depth=0)

    return type(spider.__name__, (spider,), {"_narrow": narrow, "__module__": spider.__module__})


def read_result(db: Database, plan: Plan, folder: Path, store_url: str) -> tuple[Record, str]:
    """The record, and its text as it was read. Raises CannotRun.

    `folder` and `store_url` name the spider's real store, which may know the site's frame.
    """
    ends = [end for _, end in start_landings(db, plan)]
    end = next((end for end in ends if end.document), ends[-1])
    record = _record_at(db, end)
    targets = frontier.link_targets(db, end.id)
    links = answers.rows_by_id(db, targets)
    found = {name: record[name] for name in _FIELDS} | {"links": [links[id].url for id in targets if id in links]}
    if not (content := answers.load_content(db, end.content)) or not content.is_page:
        return found, record["text"]
    with suppress(CannotRun), closing(open_store(folder, store_url)) as real:  # the spider may never have run
        if frame := frames.load_frame(real, digest(site_of(end.url))):
            blocks = frame.blocks | frame.successors
            found["text"] = without_frame(content.text, content.margins, blocks, is_start_page=end.id == frame.start)
    return found, content.text


def _record_at(db: Database, end: UrlRow) -> Record:
    for kind in Kind if end.document else ():
        for record in records_by_id(db, kind, [end.document or 0]):
            return record
    raise CannotRun(f"a crawl would keep nothing of {end.url}: {problem_of(end) or end.reason or 'no answer'}")
