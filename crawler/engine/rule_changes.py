"""Brings a store in line with the command's sites, rules and pipelines, and tells of rules that had no effect."""

from collections import Counter, defaultdict

from crawler.config.plan import Plan
from crawler.core.errors import WrongUsage
from crawler.core.model import Crawl, Skip, State, Why
from crawler.core.scope import site_of
from crawler.frontier.skipping import may_be_linked_file, reason_to_skip, signature
from crawler.store import crawls, documents, skipped
from crawler.store.database import Database
from crawler.store.frontier import queue_ids

_BY_OMISSION = (Why.SCOPE, Why.INCLUDE)
_MATCHED, _MISSED = "selector matched", "selector missed"


def apply_rules(db: Database, plan: Plan, crawl: Crawl) -> None:
    """Call it in a transaction. Raises WrongUsage if the command looks mistyped."""
    if not skipped.has_new_signature(db, signature(plan)):
        return
    skips, allowed = _decide(db, plan)
    _refuse_mistake(db, plan, skips)
    by_reason: defaultdict[Skip, list[int]] = defaultdict(list)
    for id, skip in skips.items():
        by_reason[skip].append(id)
    for skip, ids in by_reason.items():
        skipped.leave_out(db, skip, ids)
    skipped.readmit(db, [row.id for row in allowed if row.is_left_out])
    admitted = (row for row in allowed if row.depth == 0 or plan.strategies.admits(row.url, bool(row.vouched)))
    queue_ids(db, crawl.id, [row.id for row in admitted])


def _decide(db: Database, plan: Plan) -> tuple[dict[int, Skip], list[skipped.Known]]:
    """The new skips by URL, and the allowed URLs that need another request."""
    starts = {url for seed in plan.seeds for url in (seed.url, seed.secure)}
    skips: dict[int, Skip] = {}
    files: dict[int, skipped.Known] = {}  # left out unless a wanted page links to them
    allowed = []
    for row in skipped.known_pages(db):
        if skip := row.url not in starts and reason_to_skip(plan, row.url, row.depth):
            if skip != (row.state, row.reason):
                skips[row.id] = skip
            if may_be_linked_file(plan, row.url, skip):
                files[row.id] = row
        elif _needs_request(plan, row):
            allowed.append(row)
    for row in _linked_files(db, plan, files, skips):
        skips.pop(row.id, None)
        allowed += [row] if _needs_request(plan, row) else []
    return skips, allowed


def _needs_request(plan: Plan, row: skipped.Known) -> bool:
    return row.is_left_out or (row.was_read and row.read_with != plan.reading_of(row.url))


def _linked_files(
    db: Database, plan: Plan, files: dict[int, skipped.Known], skips: dict[int, Skip]
) -> list[skipped.Known]:
    links = list(skipped.links_to(db, files.keys())) if files else []
    found: dict[int, skipped.Known] = {}
    while True:  # a file's URL may redirect to another
        more = {
            target: files[target]
            for source, url, target in links
            if target not in found
            and (source in found or source not in skips or skips[source].state != State.EXCLUDED)
            and not reason_to_skip(plan, files[target].url, files[target].depth, url)
        }
        if not more:
            return list(found.values())
        found |= more


def _refuse_mistake(db: Database, plan: Plan, skips: dict[int, Skip]) -> None:
    """An `exclude` says what is to go. A site that is left out, or a narrower `include`, may be a slip."""
    omitted = {id for id, skip in skips.items() if skip.reason in _BY_OMISSION}
    live = documents.live_urls(db) if omitted else {}
    lost = {id: url for id, url in live.items() if id in omitted and not plan.accepts_loss_of(url)}
    if 2 * len(lost) <= len(live):
        return
    sites = Counter(map(site_of, lost.values()))
    (site, _), example = sites.most_common(1)[0], min(lost, key=lost.__getitem__)
    advice = (
        "give each site its own DATA_DIR (and STORE_URL), or list them all with -a sites= or -a seeds="
        if skips[example].reason == Why.SCOPE
        else "check the paths of include"
    )
    raise WrongUsage(
        f"this command would drop {len(lost):,} of the store's {len(live):,} documents, such as {lost[example]} "
        f"({skips[example].reason}). If that is meant, add -a accept={site if len(sites) == 1 else 'loss'}; "
        f"if not, {advice}"
    )


def selector_counts(plan: Plan, url: str, matched: frozenset[str]) -> list[str]:
    """The counters that a page with selectors adds to."""
    return [
        f"{_MATCHED if selector in matched else _MISSED}: {site} {selector}"
        for site, selector in plan.rules.selectors_of(url)
    ]


def note_idle_rules(db: Database, plan: Plan, crawl: Crawl) -> None:
    """An element to remove may be rare, so one match in any crawl is enough. The text's element must be found now."""
    if any(plan.rules.of(seed.url).include for seed in plan.seeds) and not crawls.page_tally(db, crawl.id)[2]:
        advice = "include matches nothing that the start URL or a sitemap leads to; start at a page that links there"
        crawls.add_counts(db, crawl.id, {f"note: {advice}": 1})
    if not (selectors := plan.rules.selectors()):
        return
    ever, now = crawls.counter_names(db), crawls.counter_names(db, crawl.id)
    for site, selector, is_content in selectors:
        name = f"{site} {selector}"
        if f"{_MATCHED}: {name}" not in (now if is_content and f"{_MISSED}: {name}" in now else ever):
            pages = f"no page of {site}" if site else "no page"
            crawls.add_counts(db, crawl.id, {f"note: the selector {selector!r} matches {pages}": 1})
