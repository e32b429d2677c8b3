"""Hosts, changes, search hits and a crawl's status, as lines for a terminal."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from crawler.core.model import Kind
from crawler.output.common_edits import split_common
from crawler.output.terminal import CONTROLS, Style, counted, harmless, readable_url, styled, table
from crawler.store.database import chunks
from crawler.store.records import Record
from crawler.text.markup import PAGE_BREAK

if TYPE_CHECKING:
    from crawler.search.snippets import Snippet

_DIFF_STYLES = {"-": Style.RED, "+": Style.GREEN, "@": Style.DIM}
_INDENT = " " * 11
_PAGES_SHOWN = 3  # of those that share an edit
_MOST_GROUPED = 100_000  # changes that are held in memory to find common edits
CRAWL_COLUMNS = (
    "crawl",
    "state",
    "revisit",
    "started",
    "ended",
    "requests",
    "requests_saved",
    "new",
    "changed",
    "gone",
)


def host_lines(records: Iterable[Record]) -> Iterator[str]:
    columns = {
        "address_id": "ID",
        "address_first_seen": "FIRST SEEN",
        "ip": "IP",
        "authority": "AUTHORITY",
        "authority_id": "ID",
        "authority_first_seen": "FIRST SEEN",
        "scheme": "SCHEME",
        "site": "SITE",
        "requests_saved": "SAVED",
        "evidence": "EVIDENCE",
    }
    readable = (record | {"evidence": readable_url(record["evidence"])} for record in records)
    return table(list(columns.values()), map(itemgetter(*columns), readable))


def change_lines(records: Iterable[Record]) -> Iterator[str]:
    crawl = None
    for crawl, changes in groupby(records, itemgetter("crawl")):
        for number, some in enumerate(chunks(changes, _MOST_GROUPED)):
            if not number:
                yield styled(f"Crawl {crawl}, {some[0]['at'][:10]}", Style.BOLD)
            yield from _grouped_lines(some)
    if crawl is None:
        yield "No changes."


def comparison_lines(records: Iterable[Record], first: str, second: str) -> Iterator[str]:
    yield styled(f"From {harmless(first)} to {harmless(second)}", Style.BOLD)
    groups = map(_grouped_lines, chunks(records, _MOST_GROUPED))
    yield from next(groups, ["No changes."])
    yield from chain.from_iterable(groups)


def _grouped_lines(changes: list[Record]) -> Iterator[str]:
    common, others = split_common(changes)
    for edit in common:
        first = edit.pages[0]
        yield f"  {first['change']:<7}  the same edit on {len(edit.pages):,} pages{_reason(first)}"
        yield from (f"{_INDENT}{harmless(readable_url(page['url']))}" for page in edit.pages[:_PAGES_SHOWN])
        if len(edit.pages) > _PAGES_SHOWN:
            yield f"{_INDENT}and {len(edit.pages) - _PAGES_SHOWN:,} more (--json lists them all)"
        yield from _diff_lines(edit.diff)
    for change in others:
        url, title = harmless(readable_url(change["url"])), harmless(change["title"] or "")
        yield f"  {change['change']:<7}  {url}  {title}{_reason(change)}"
        if change.get("diff"):
            yield from _diff_lines(change["diff"])


def _reason(change: Record) -> str:
    return f"  ({harmless(change['reason'])})" if change.get("reason") else ""


def _diff_lines(diff: str) -> Iterator[str]:
    for line in diff.split("\n"):
        style = _DIFF_STYLES.get(line[:1])
        shown = harmless(line[:2]) + harmless(line[2:])
        yield f"{_INDENT}{styled(shown, style) if style else shown}"


def volatile_lines(records: list[Record]) -> Iterable[str]:
    rows = [
        (record["changes"], record["days_per_change"], record["last_changed"], readable_url(record["url"]))
        for record in records
    ]
    return table(["CHANGES", "DAYS PER CHANGE", "LAST CHANGED", "URL"], rows) if rows else ["No changes."]


def document_lines(text: str) -> Iterator[str]:
    return (CONTROLS.sub("\ufffd", line) for line in text.replace(PAGE_BREAK, "\n\n").split("\n"))


def hit_lines(hits: list[tuple[Record, "Snippet"]]) -> Iterator[str]:
    for rank, (hit, snippet) in enumerate(hits, 1):
        page = f"#page={hit['page']}" if hit["page"] else ""
        place = " › ".join(dict.fromkeys(filter(None, (hit["title"], *hit["headings"]))))
        yield f"{rank}. {styled(harmless(place or '(no title)'), Style.BOLD)}"
        yield f"   {styled(harmless(readable_url(hit['url'])) + page, Style.DIM)}"
        yield "   " + "".join(styled(text, Style.RED) if match else harmless(text) for text, match in snippet.parts)
    if not hits:
        yield "No passage matches."


def status_lines(spider: str, status: Record) -> Iterator[str]:
    crawl, rate = status["crawls"][0], status["requests_per_second"]
    yield styled(f"{spider}: crawl {crawl['crawl']}, {status['state']}", Style.BOLD)
    if crawl["reason"]:
        yield f"Reason     {harmless(crawl['reason'])}"
    progress = [counted(crawl["requests"], "request"), f"{status['queued']:,} queued"]
    progress += [f"{rate} requests a second"] * (rate is not None)
    progress += [f"strategy {crawl['strategy']}"] * bool(crawl["strategy"])
    yield f"Progress   {', '.join(progress)}"
    kept = status["documents"]
    files = f", {counted(kept[Kind.FILE], 'other file')}" if kept[Kind.FILE] else ""
    yield f"Documents  {counted(kept[Kind.PAGE], 'page')}, {counted(kept[Kind.PDF], 'PDF')}{files}"
    yield f"Workers    {len(status['workers'])}"
    for worker in status["workers"]:
        yield f"  {harmless(worker['id'])}: {counted(worker['servers'], 'server')}, since {worker['started']}"
    for heading, causes in (("Failures", status["failures"]), ("Skipped", status["skipped"])):
        yield f"{heading:<11}{sum(causes.values()):,}"
        yield from (f"  {harmless(cause)}: {number:,}" for cause, number in causes.items())
    yield ""
    headings = [column.removeprefix("requests_").upper() for column in CRAWL_COLUMNS]
    yield from table(headings, map(itemgetter(*CRAWL_COLUMNS), status["crawls"]))
