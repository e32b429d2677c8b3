"""The report: one HTML page that loads nothing and runs nothing."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from crawler.output.common_edits import split_common
from crawler.output.report.chart import chart
from crawler.output.report.html import Html, join, link, table, tag
from crawler.output.report.left_out import left_out
from crawler.output.report.style import STYLE
from crawler.output.terminal import counted, readable_url
from crawler.output.terminal_lines import CRAWL_COLUMNS
from crawler.output.word_diff import word_diff
from crawler.store.records import Record
from crawler.store.report_data import MOST_ROWS, BrokenLink, Curve, Report

_MOST_DIFF_CHARACTERS = 3000
_END_CHARACTERS = 200
_PAGES_SHOWN = 3  # of those that share an edit
_MOST_SITES_AT_ADDRESS = _MOST_NAMES_OF_SITE = 20
_HEAD = Html(
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
    f"<style>{STYLE}</style>"
)


def report_html(spider: str, report: Report) -> str:
    crawl = report.status["crawls"][0]
    sections = {
        "Discovery": tag("div", list(map(_figure, report.curves)) or _note("No documents yet."), class_="columns"),
        "Changes": _changes(spider, report),
        "Names": _names(spider, report.hosts),
        "Most changeable": _volatile(report.volatile),
        "Broken links": _broken(report.broken, sum(report.status["failures"].values())),
        "Left out": left_out(spider, report.skipped, report.files_elsewhere),
        "Crawls": _crawls(report.status),
    }
    title = f"Rampilo report: {spider}"
    state = f"{crawl['state']}: {crawl['reason']}" if crawl["reason"] else crawl["state"]
    body = [
        tag("h1", title),
        _note(f"Crawl {crawl['crawl']}, started {crawl['started']}, {state}"),
        tag("nav", [tag("a", heading, href=f"#{_anchor(heading)}") for heading in sections]),
        _totals(report.status),
        [tag("section", tag("h2", heading), content, id=_anchor(heading)) for heading, content in sections.items()],
    ]
    return "<!doctype html>" + tag("html", tag("head", _HEAD, tag("title", title)), tag("body", body), lang="en")


def _totals(status: Record) -> Html:
    crawl = status["crawls"][0]
    totals = {
        "Pages": status["documents"]["html"],
        "PDFs": status["documents"]["pdf"],
        **({"Other files": files} if (files := status["documents"]["file"]) else {}),
        **{name.capitalize(): crawl[name] for name in ("new", "changed", "gone", "requests")},
        "Requests saved": crawl["requests_saved"],
        "Failing": sum(status["failures"].values()),
    }
    return tag("dl", [tag("div", tag("dt", name), tag("dd", value)) for name, value in totals.items()], class_="totals")


def _figure(curve: Curve) -> Html:
    requests, documents = curve.points[-1]
    caption = [f"Crawl {curve.crawl}: {counted(documents, 'new document')} in {counted(requests, 'request')}."]
    caption += [
        f" From {old} to {new} after {counted(at, 'request')}, at {recent_yield:.2f} new documents each: {reason}."
        for at, old, new, recent_yield, reason in curve.switches
    ]
    return tag("figure", chart(curve), tag("figcaption", caption))


def _changes(spider: str, report: Report) -> Iterator[Html]:
    if not report.changes:
        yield _note("Nothing changed.")
    for change, records in report.changes.items():
        total = report.change_counts[change]
        if change == "changed":
            content, shown = _edits(records)
        else:
            why = ["Reason"] * (change == "gone")
            rows = [(row["title"], link(row["url"]), row["crawl"], *[row.get("reason")] * len(why)) for row in records]
            content, shown = table(["Title", "URL", "Crawl", *why], rows), len(records)
        summary = tag("summary", f"{total:,} {change}")
        rest = _rest(shown, total, f"scrapy changes {spider}")
        yield tag("details", summary, content, rest, open="" if len(records) <= 20 or change == "changed" else None)
    if minor := report.change_counts.get("minor"):
        command = tag("code", f"scrapy changes {spider} --minor")
        yield _note(f"Taken for noise: {counted(minor, 'minor difference')}. ", command, " says why.")


def _edits(records: list[Record]) -> tuple[Html, int]:
    """The latest crawl's first, and in each the common edits. Also how many of the changes are shown."""
    articles, shown = list[Html](), set[tuple[int, str]]()
    for crawl, changes in groupby(reversed(records), itemgetter("crawl")):
        common, others = split_common(list(changes)[::-1])
        edits = [(edit.diff, edit.pages) for edit in common] + [(change["diff"], [change]) for change in others]
        for diff, pages in edits[: MOST_ROWS - len(articles)]:
            articles.append(tag("article", _edited_pages(pages), _hunks(diff or "")))
            shown.update((crawl, page["id"]) for page in pages)
    return join(articles), len(shown)


def _edited_pages(pages: list[Record]) -> Html:
    first, more = pages[0], len(pages) - _PAGES_SHOWN
    title = f"The same edit on {len(pages):,} pages" if len(pages) > 1 else first["title"]
    links = [(link(page["url"]), " · ") for page in pages[:_PAGES_SHOWN]]
    when = f"crawl {first['crawl']}, {first['at'][:10]}"
    return join(tag("h3", title), _note(links, f"and {more:,} more · " if more > 0 else None, when))


def _hunks(diff: str) -> Iterator[Html]:
    room = _MOST_DIFF_CHARACTERS
    for hunk in word_diff(diff):
        shown = []
        for sign, text in hunk:
            piece = _shortened(text)
            shown.append(piece if sign == " " else tag("del" if sign == "-" else "ins", piece))
            if (room := room - len(piece)) < 0:
                yield tag("div", shown, class_="hunk")
                yield _note("The rest is cut; ", tag("code", "scrapy changes --url"), " shows it.")
                return
        yield tag("div", shown, class_="hunk")


def _shortened(text: str) -> str:
    """Keeps both ends, which are what stands next to a change."""
    return text if len(text) <= 2 * _END_CHARACTERS else f"{text[:_END_CHARACTERS]} […] {text[-_END_CHARACTERS:]}"


def _names(spider: str, hosts: list[Record]) -> Iterator[Html]:
    """The addresses with the most names come first."""
    addresses: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for host in hosts:
        addresses[host["ip"]][host["site"]].append(host)
    crowded = sorted(addresses.items(), key=lambda item: -sum(map(len, item[1].values())))
    rows: list[list[object]] = []
    for address, sites in crowded:
        largest = sorted(sites.items(), key=lambda item: -len(item[1]))[:_MOST_SITES_AT_ADDRESS]
        for site_number, (site, names) in enumerate(largest):
            for number, host in enumerate(names[:_MOST_NAMES_OF_SITE]):
                group = [None if site_number or number else address, None if number else site.partition("://")[2]]
                rows.append([*group, host["authority"], host["requests_saved"], readable_url(host["evidence"])])
        if len(rows) >= MOST_ROWS:
            break
    yield table(["Address", "Site", "Name", "Saved", "Evidence"], rows)
    yield _rest(len(rows), len(hosts), f"scrapy hosts {spider}")


def _volatile(records: list[Record]) -> Html:
    rows = [(_document(record), record["changes"], record["days_per_change"]) for record in records]
    return table(["Document", "Changes", "Days per change"], rows) if rows else _note("No document has changed yet.")


def _broken(links: list[BrokenLink], total: int) -> Html:
    def pages(broken: BrokenLink) -> Html:
        items = [tag("li", link(url), f" “{text}”" if text else None) for url, text in broken.found_on]
        more = broken.pages - len(items)
        return join(tag("ul", items), _note(f"and {more:,} more") if more else None)

    if not links:
        return _note("None.")
    rows = [(link(broken.url), broken.reason, pages(broken)) for broken in links]
    return join(table(["URL", "Reason", "Linked from"], rows), _rest(len(rows), total, "failed.jsonl"))


def _crawls(status: Record) -> Iterator[Html]:
    headings = [column.replace("_", " ").capitalize() for column in CRAWL_COLUMNS]
    yield table(headings, [[crawl[column] for column in CRAWL_COLUMNS] for crawl in status["crawls"]])
    if failures := status["failures"]:
        yield tag("div", table(["Failures", "URLs"], list(failures.items())[:MOST_ROWS]), class_="columns")


def _document(record: Record) -> Html:
    return join(record["title"], _note(link(record["url"])))


def _rest(shown: int, total: int, source: str) -> Html:
    return _note(f"{shown:,} of {total:,} are shown; ", tag("code", source), " has all.") if shown < total else join()


def _note(*children: object) -> Html:
    return tag("p", children, class_="quiet")


def _anchor(heading: str) -> str:
    return heading.lower().replace(" ", "-")
