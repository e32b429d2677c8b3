"""The report's section on the URLs that are no documents."""

from collections import Counter
from collections.abc import Iterator

from crawler.output.reasons import WORDINGS
from crawler.output.report.html import Html, link, table, tag
from crawler.store.fates import Skipped

_MOST_CAUSES = 50
_MOST_HOSTS = 20


def left_out(spider: str, causes: dict[str, Skipped], files_elsewhere: Counter[str]) -> Iterator[Html]:
    if not causes:
        yield tag("p", "Nothing.", class_="quiet")
        return
    rows = [
        (cause, skipped.count, tag("ul", [tag("li", link(url)) for url in skipped.examples]), _argument(cause))
        for cause, skipped in list(causes.items())[:_MOST_CAUSES]
    ]
    yield table(["Cause", "URLs", "Examples", "To take one"], rows)
    if files_elsewhere:
        hosts = files_elsewhere.most_common(_MOST_HOSTS)
        rows_of_hosts = [(host, count, f"-a file_hosts={host}") for host, count in hosts]
        yield table(["Other host", "Linked files", "To take them"], rows_of_hosts)
    yield tag("p", tag("code", f"scrapy why {spider}"), " has all, with the pages that link to them.", class_="quiet")


def _argument(cause: str) -> str | None:
    return WORDINGS[cause].argument if cause in WORDINGS else None
