"""Whether a crawl did its job."""

from typing import Any

from crawler.changes.outages import Outage
from crawler.config.plan import ALL_LOSSES, Plan
from crawler.core.model import Crawl, Omission, Revisit, State, url_id
from crawler.core.scope import site_of
from crawler.store import answers, crawls, origins
from crawler.store.answers import UrlRow
from crawler.store.database import Database

_FEWEST_FAILURES = 20


def start_landings(db: Database, plan: Plan) -> list[tuple[UrlRow, UrlRow]]:
    """Each start URL that the store knows, with the end of its redirects."""
    urls = [url for seed in plan.seeds for url in (seed.url, seed.secure) if url]
    starts = answers.rows_by_id(db, map(url_id, urls))
    ends = answers.landings(db, starts.values())
    return [(starts[id], ends[id]) for id in map(url_id, urls) if id in starts]


def failure_of(db: Database, crawl: Crawl, plan: Plan, outages: list[Outage]) -> str | None:
    """The sentence that says why it did not, or None."""
    if plan.accepted and crawls.removed_any(db, crawl.id):
        return None
    answered, failed, documents = crawls.page_tally(db, crawl.id)
    if loss := _dead_start(db, plan, answered) or _grave_outage(plan, outages, documents):
        problem, site = loss
        advice = f" Nothing was removed; if the loss is real, run again with -a accept={site}"
        return f"{problem}.{advice if documents else ''}"
    if crawl.mode == Revisit.ALL and failed > max(2 * answered, _FEWEST_FAILURES):
        return f"{failed} of {failed + answered} URLs failed; see failed.jsonl, and run again with -a revisit=failed"
    return None


def failure_in_stats(stats: dict[str, Any]) -> str | None:
    """The same by Scrapy's stats, which are all that a plain spider leaves."""
    if stats.get("finish_reason_error"):
        return f"the spider ended with {stats['finish_reason']}"
    if stats.get("downloader/exception_count") and not stats.get("downloader/response_count"):
        return "no request was answered, as logged above"
    return None


def _dead_start(db: Database, plan: Plan, answered: int) -> tuple[str, str] | None:
    """The problem, and the value of `accept` that would accept it."""
    starts = start_landings(db, plan)
    down = {origin.id: origin.down for origin in origins.load_origins(db, {end.origin for _, end in starts})}
    problems = [down[end.origin] or problem_of(end) for _, end in starts]
    if not problems or not all(problems) or (answered and not (plan.scope.bounded and all(down.values()))):
        return None
    url = starts[0][0].url
    if len(plan.seeds) == 1:
        return f"cannot crawl {url}: {problems[0]}", site_of(url)
    return f"cannot crawl any start URL; the first, {url}, gave: {problems[0]}", ALL_LOSSES


def _grave_outage(plan: Plan, outages: list[Outage], documents: int) -> tuple[str, str] | None:
    """On the open web, some sites are always broken."""
    ours = [outage for outage in outages if plan.scope.bounded and plan.scope.is_start_site(f"{outage.name}/")]
    if not ours and 2 * sum(len(outage.documents) for outage in outages) <= documents:
        return None
    worst = max(ours or outages, key=lambda outage: len(outage.documents))
    return f"outage: {worst}", site_of(f"{worst.name}/")


def problem_of(end: UrlRow) -> str | None:
    if end.state in (State.FAILED, State.GONE, State.SKIPPED):
        return end.reason
    if end.reason and end.reason.startswith((Omission.ELSEWHERE, Omission.DEAD_END)):
        return f"it is {end.reason} (start there with -a url=)"
    return "redirect loop" if end.leads_on else None
