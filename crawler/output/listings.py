"""Hosts, changes, search hits and a crawl's status, as lines for a terminal."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from crawler.output.terminal import Style, counted, harmless, readable_url, styled, table
from crawler.search.snippets import Snippet
from crawler.store.records import Record
from crawler.store.search import Hit

_DIFF_STYLES = {"-": Style.RED, "+": Style.GREEN, "@": Style.DIM}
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
    return table(list(columns.values()), map(itemgetter(*columns), records))


def change_lines(records: Iterable[Record]) -> Iterator[str]:
    crawl = None
    for crawl, changes in groupby(records, itemgetter("crawl")):
        for number, change in enumerate(changes):
            if not number:
                yield styled(f"Crawl {crawl}, {change['at'][:10]}", Style.BOLD)
            url, title = harmless(readable_url(change["url"])), harmless(change["title"] or "")
            yield f"  {change['change']:<7}  {url}  {title}"
            if change.get("diff"):
                for line in change["diff"].split("\n"):
                    style = _DIFF_STYLES.get(line[:1])
                    shown = harmless(line[:2]) + harmless(line[2:])
                    yield f"{'':11}{styled(shown, style) if style else shown}"
    if crawl is None:
        yield "No changes."


def volatile_lines(records: list[Record]) -> Iterable[str]:
    rows = [
        (record["changes"], record["days_per_change"], record["last_changed"], readable_url(record["url"]))
        for record in records
    ]
    return table(["CHANGES", "DAYS PER CHANGE", "LAST CHANGED", "URL"], rows) if rows else ["No changes."]


def hit_lines(hits: list[tuple[Hit, Snippet]]) -> Iterator[str]:
    for rank, (hit, snippet) in enumerate(hits, 1):
        page = f"#page={snippet.page}" if hit.kind == "pdf" else ""
        yield f"{rank}. {styled(harmless(hit.title or '(no title)'), Style.BOLD)}"
        yield f"   {styled(harmless(readable_url(hit.url)) + page, Style.DIM)}"
        yield "   " + "".join(styled(text, Style.RED) if match else harmless(text) for text, match in snippet.parts)
    if not hits:
        yield "No document has all of these words."


def status_lines(spider: str, status: Record) -> Iterator[str]:
    crawl, rate = status["crawls"][0], status["requests_per_second"]
    yield styled(f"{spider}: crawl {crawl['crawl']}, {status['state']}", Style.BOLD)
    if crawl["reason"]:
        yield f"Reason     {harmless(crawl['reason'])}"
    progress = [counted(crawl["requests"], "request"), f"{status['queued']:,} queued"]
    progress += [f"{rate} requests a second"] * (rate is not None)
    progress += [f"strategy {crawl['strategy']}"] * bool(crawl["strategy"])
    yield f"Progress   {', '.join(progress)}"
    yield f"Documents  {counted(status['documents']['html'], 'page')}, {counted(status['documents']['pdf'], 'PDF')}"
    yield f"Workers    {len(status['workers'])}"
    for worker in status["workers"]:
        yield f"  {harmless(worker['id'])}: {counted(worker['servers'], 'server')}, since {worker['started']}"
    for heading, causes in (("Failures", status["failures"]), ("Skipped", status["skipped"])):
        yield f"{heading:<11}{sum(causes.values()):,}"
        yield from (f"  {harmless(cause)}: {number:,}" for cause, number in causes.items())
    yield ""
    headings = [column.removeprefix("requests_").upper() for column in CRAWL_COLUMNS]
    yield from table(headings, map(itemgetter(*CRAWL_COLUMNS), status["crawls"]))
