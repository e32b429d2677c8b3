"""Chooses the known URLs that a crawl takes up again."""

import time

from crawler.config.plan import Plan
from crawler.core.model import Crawl, Revisit, Role, State
from crawler.frontier.probing import gets_probe
from crawler.frontier.revisits import SAME_VISIT, Candidate, choose_revisits, is_due, is_retried
from crawler.frontier.screening import resume_waiting
from crawler.store import crawls, frontier, hubs, revisits
from crawler.store.database import Database
from crawler.store.revisits import Visited


def queue_due(db: Database, crawl: Crawl, plan: Plan) -> None:
    """The pages whose time has come."""
    revisits.queue_announced(db, crawl)
    now = time.time()
    visited = revisits.visited(db, unless=(now - plan.most_age / 2, now))  # see `is_due`
    frontier.queue_ids(db, crawl.id, [url.id for url in visited if _is_due(url, now, plan)])
    _queue_second_looks(db, crawl, now)
    hubs.queue_hubs(db, crawl, hubs.start_pages(db))
    if _begins_period(db, now, plan.most_age):
        resume_waiting(db, crawl.id)
        for state in (State.SKIPPED, State.MIRRORED):
            revisits.queue_unanswered(db, crawl, state, before=now)


def _begins_period(db: Database, now: float, period: float) -> bool:
    """What has never been requested is never due. So it gets a turn once in each period since the last full crawl."""
    last, full = crawls.latest_crawls(db), crawls.latest_crawls(db, mode=Revisit.ALL.value)
    if not (full and period):
        return True
    return (now - full[0].started) // period > (last[0].started - full[0].started) // period


def _queue_second_looks(db: Database, crawl: Crawl, now: float) -> None:
    revisits.queue_unfulfilled(db, crawl)
    dead = [
        id
        for id, checked, before, gone in revisits.dead_pages(db)
        if is_retried(now - checked, before and checked - before, gone and checked - gone)
    ]
    frontier.queue_ids(db, crawl.id, dead)


def queue_within_budget(db: Database, crawl: Crawl, plan: Plan) -> None:
    """The revisits of a crawl that goes on. A full one also begins anew on names that have nothing left to find."""
    now, is_full, unfinished = time.time(), crawl.mode == Revisit.ALL, revisits.unfinished_origins(db)
    candidates, lists = [], []
    for url in revisits.visited(db, queued_too=True):
        due, idle = _is_due(url, now, plan), now - url.checked
        if url.role != Role.PAGE:
            lists += [url.id] if due else []
        elif due or (is_full and idle > SAME_VISIT and url.origin not in unfinished and not url.is_on_left_site):
            candidates.append(Candidate(url.id, url.origin, idle, due))
    frontier.queue_ids(db, crawl.id, lists)
    frontier.queue_first(db, crawl.id, chosen := choose_revisits(candidates, plan.budget, len(plan.seeds)))
    revisits.forget_probes(db, chosen)
    # What has never answered itself, such as a presumed mirror's page, stands in line with the undiscovered.
    revisits.queue_unanswered(db, crawl, State.MIRRORED, before=now - SAME_VISIT)
    revisits.queue_unanswered(db, crawl, State.SKIPPED, before=now - plan.most_age)


def queue_deferred(db: Database, crawl: Crawl, plan: Plan) -> int:
    """The links that were passed over and are admitted now, except on names that were probed in vain."""
    language, admits = plan.language, plan.strategies.admits
    admitted = [
        id
        for id, url, vouched, proven, probes in revisits.deferred(db)
        if admits(url, bool(language and vouched and (proven or gets_probe(language, url, probes, vouched))))
    ]
    return frontier.queue_ids(db, crawl.id, admitted)


def _is_due(url: Visited, now: float, plan: Plan) -> bool:
    return is_due(url.id, now - url.checked, url.watched, url.changes, plan.most_age)
