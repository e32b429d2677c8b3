"""What a crawl says while it runs and when it stops."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from crawler.core.model import Kind
from crawler.output.terminal import counted, harmless
from crawler.store.totals import Totals

_MOST_CAUSES = 30
_MOST_FAILURES = 8
_MOST_HOSTS = 5
_MOST_NOTES = 10


def progress_line(counts: Counter[str], queued: int, rate: float, strategy: str | None) -> str:
    parts = [f"{counts['pages']:,} done", f"{queued:,} queued", f"{rate:.1f}/s", f"{counts['failures']:,} failed"]
    return " · ".join([*parts, f"strategy {strategy}"] if strategy else parts)


def summary_lines(totals: Totals, folder: Path, retry_command: str) -> Iterator[str]:
    documents, changes, counters = totals.documents, totals.changes, totals.counters
    scans = f" ({totals.scans:,} without a text layer; -s OCR=1 reads scans)" if totals.scans else ""
    pages, pdfs = counted(documents[Kind.PAGE], "page"), counted(documents[Kind.PDF], "PDF") + scans
    files = counted(documents[Kind.FILE], "other file")
    yield f"Kept      {f'{pages}, {pdfs} and {files}' if documents[Kind.FILE] else f'{pages} and {pdfs}'} in {folder}"
    yield f"Changes   {changes['new']:,} new, {changes['changed']:,} changed, {changes['gone']:,} gone"
    yield f"Requests  {counters['requests']:,} made, {counters['saved']:,} saved by knowing a site's other names"
    if rendered := counters["rendered"]:
        yield f"Rendered  {counted(rendered, 'time')} in a browser"
    if totals.presumed:
        yield f"Presumed  {counted(totals.presumed, 'URL')} taken for a mirror's; later full crawls ask for them"
    if "unchecked" in counters:
        yield f"Not due   {counted(counters['unchecked'], 'document')} not checked"
    if totals.skipped:
        yield from _by_reason("Skipped", totals.skipped, _MOST_CAUSES)
        yield f"{'':10}(the command `why {folder.name}` lists them, each with its reason)"
    yield from _files_elsewhere(totals.files_elsewhere)
    if totals.failures:
        yield from _by_reason("Failed", totals.failures, _MOST_FAILURES)
        yield f"Retry     {retry_command}"
    for note in totals.notes[:_MOST_NOTES]:
        yield f"Note      {harmless(note)}"


def _files_elsewhere(hosts: Counter[str]) -> Iterator[str]:
    for line, (host, number) in enumerate(hosts.most_common(_MOST_HOSTS)):
        files, them = counted(number, "linked file"), "it" if number == 1 else "them"
        yield f"{'' if line else 'Elsewhere':10}{files} on {host} (-a file_hosts={host} takes {them})"
    if len(hosts) > _MOST_HOSTS:
        yield f"{'':10}and some on {counted(len(hosts) - _MOST_HOSTS, 'further host')}"


def _by_reason(heading: str, counts: Counter[str], most: int) -> Iterator[str]:
    shown = counts.most_common(most)
    if rest := counts.total() - sum(number for _, number in shown):
        shown.append(("for other reasons", rest))
    for line, (reason, number) in enumerate(shown):
        yield f"{'' if line else heading:10}{number:,} {harmless(reason)}"
