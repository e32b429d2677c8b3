"""How a crawl begins, changes its strategy, and ends."""

import logging
import time

from crawler.changes.reconcile import Reconciliation
from crawler.config.plan import Plan
from crawler.core.errors import CannotRun
from crawler.core.model import Crawl, Offer, Outcome, Revisit, Role, State, url_id
from crawler.core.scope import site_of
from crawler.core.urls import normalize, origin_of
from crawler.engine.rule_changes import apply_rules, note_idle_rules
from crawler.engine.verdict import failure_of, start_landings
from crawler.formats.titles import file_title
from crawler.frontier import requeuing
from crawler.frontier.admission import SITEMAP_DEPTH
from crawler.frontier.follow_ups import FollowUps, discovers, park_unwanted
from crawler.frontier.screening import resume_waiting
from crawler.frontier.skipping import reason_to_skip
from crawler.store import crawls, frontier, leases, lists, referrers, revisions, revisits, rounds, skipped
from crawler.store.database import Database

logger = logging.getLogger(__name__)


def join_or_begin(db: Database, plan: Plan, worker: str) -> tuple[Crawl, bool]:
    """Returns the crawl, and whether it was under way already. Call it in a transaction."""
    db.exclude_others()
    leases.forget_dead_workers(db)
    last, is_alone = next(iter(crawls.latest_crawls(db)), None), not leases.live_workers(db)
    under_way = last is not None and _can_join(db, plan, last, is_alone=is_alone)
    crawl = last if last and under_way else _begin(db, plan, last)
    plan.strategies.move_to(crawl.strategy)
    for start, end in start_landings(db, plan):
        plan.note_start_redirect(start.url, end.url)
    if is_alone:
        rounds.wake_all(db, crawl.id)
        apply_rules(db, plan, crawl)
    _queue_starts(db, plan, crawl, again=not under_way and crawl.mode != Revisit.FAILED)
    if is_alone:
        park_unwanted(db, plan)
    if not under_way and discovers(crawl):
        requeuing.queue_deferred(db, crawl, plan)
    if plan.budget and crawl.goes_on and is_alone:
        rounds.rest_all_but_first(db)
    leases.heartbeat(db, worker)
    return crawl, under_way


def _can_join(db: Database, plan: Plan, last: Crawl, *, is_alone: bool) -> bool:
    """An unfinished crawl with other arguments is superseded."""
    if last.ended is not None:
        return False
    if last.arguments == plan.arguments:
        return True
    if not is_alone:
        raise CannotRun(f"other workers are running this spider with other arguments: {last.arguments or 'none'}")
    crawls.end_crawl(db, last.id, Outcome.SUPERSEDED)
    return False


def _begin(db: Database, plan: Plan, last: Crawl | None) -> Crawl:
    if last is None and plan.revisit == Revisit.FAILED:
        raise CannotRun(f"revisit=failed needs an earlier crawl, and {plan.folder} has none")
    id = last.id + 1 if last else 1
    mode = plan.revisit if last else Revisit.ALL
    crawl = Crawl(id, id, mode.value, plan.arguments, plan.extractor, plan.strategies.current, time.time())
    full = next(iter(crawls.latest_crawls(db, mode=Revisit.ALL.value)), None)
    revisits.forget_outages(db)
    if mode != Revisit.ALL and last and last.outcome == Outcome.BUDGET and last.arguments == plan.arguments:
        _go_on(db, plan, crawl, last)
    elif mode != Revisit.ALL:
        revisits.park_queue(db)
        revisits.queue_state(db, crawl, State.FAILED)
        if mode == Revisit.DUE:
            lists.queue_lists(db, crawl)
            requeuing.queue_due(db, crawl, plan)
        else:
            revisits.queue_state(db, crawl, State.GONE)
    elif full and full.outcome in (Outcome.BUDGET, Outcome.SUPERSEDED) and full.arguments == plan.arguments:
        revisits.queue_state(db, crawl, State.PARKED)
        _go_on(db, plan, crawl, full)
    else:
        resume_waiting(db, crawl.id)
        revisits.queue_everything(db, crawl)
    if plan.all_media:
        revisits.queue_state(db, crawl, State.UNLINKED)
    crawls.add_crawl(db, crawl)
    return crawl


def _go_on(db: Database, plan: Plan, crawl: Crawl, earlier: Crawl) -> None:
    """The queue may never run empty, so each run first looks for changes, and discovers with the rest."""
    crawl.sweep, crawl.strategy = earlier.sweep, earlier.strategy
    if crawl.mode != Revisit.FAILED:
        resume_waiting(db, crawl.id)
        lists.queue_lists(db, crawl)
        requeuing.queue_within_budget(db, crawl, plan)
        revisits.queue_state(db, crawl, State.FAILED)


def _queue_starts(db: Database, plan: Plan, crawl: Crawl, *, again: bool) -> None:
    """Each crawl reads them `again`, since a site without sitemaps announces its news on its home page."""
    offers = [Offer(seed.url, origin_of(seed.url), State.QUEUED, 0, again=again) for seed in plan.seeds]
    offers[:0] = [Offer(url, origin_of(url), State.QUEUED, 1) for url in _included_folders(plan)]
    offers += [Offer(url, origin_of(url), State.QUEUED, SITEMAP_DEPTH, Role.SITEMAP) for url in plan.sitemaps]
    frontier.add_offers(db, {url_id(offer.url, Role(offer.role)): offer for offer in offers}, crawl.id)
    frontier.make_starts(db, (url_id(seed.url) for seed in plan.seeds))


def _included_folders(plan: Plan) -> list[str]:
    """No link from a start URL need lead to them."""
    folders = (
        normalize(pattern.folder, seed.url)
        for seed in plan.seeds
        if not plan.rules.includes(seed.url)
        for pattern in plan.rules.of(seed.url).include
        if pattern.folder
    )
    return [url for url in folders if url and not reason_to_skip(plan, url, 1)]


class Lifecycle:
    """Call each method in a transaction."""

    def __init__(self, db: Database, crawl: Crawl, plan: Plan) -> None:
        self._db, self._crawl, self._plan = db, crawl, plan
        self._follow_ups = FollowUps(db, crawl, plan)

    def switch_strategy(self, reason: str) -> None:
        strategies, crawl = self._plan.strategies, self._crawl
        old, new, recent = strategies.current, strategies.upcoming, strategies.recent_yield
        if old and new and crawls.switch_strategy(self._db, crawl.id, old, new, recent, reason):
            logger.info("Link strategy %s follows %s: %s (recent yield %.0f%%)", new, old, reason, 100 * recent)
            strategies.move_to(new)
            if discovers(crawl):
                requeuing.queue_deferred(self._db, crawl, self._plan)

    def advance(self) -> None:
        """No name has work: begin another round, find more to do, or end the crawl."""
        self._db.exclude_others()
        strategy, outcome, _, pages = crawls.crawl_state(self._db, self._crawl.id)
        if outcome or frontier.waiting_origins(self._db):
            return
        self._plan.strategies.move_to(strategy)
        if rounds.wake_all(self._db, self._crawl.id):
            self._follow_ups.queue_all()
            if 2 * pages >= self._plan.budget:
                self.switch_strategy("its sites have had their share")
        elif self._plan.strategies.upcoming:
            self.switch_strategy("its queue is empty")
        elif not self._follow_ups.queue():
            self.settle(Outcome.FINISHED)

    def settle(self, outcome: Outcome | None) -> None:
        """Bring the documents up to date. With an `outcome`, the crawl ends."""
        db, crawl = self._db, self._crawl
        rounds.wake_all(db, crawl.id)
        reconciliation = Reconciliation(db, crawl, self._plan)
        outages = reconciliation.run()
        unlinked = referrers.rebuild(db)
        referrers.title_files(db, crawl.id, file_title)
        for outage in outages:
            logger.warning(
                "%s; nothing was removed (-a accept=%s accepts the loss)", outage, site_of(f"{outage.name}/")
            )
        if outcome == Outcome.FINISHED:
            self._forget_unlinked(reconciliation, unlinked)
        revisions.conclude(db, crawl.id)
        if outcome:
            note_idle_rules(db, self._plan, crawl)
        if outcome and crawl.mode == Revisit.DUE:
            crawls.add_counts(db, crawl.id, {"unchecked": revisits.count_unchecked(db, crawl)})
        if outcome or outages:
            failure = failure_of(db, crawl, self._plan, outages)
            if failure or outcome:
                crawls.end_crawl(db, crawl.id, Outcome.FAILED if failure else outcome or Outcome.FINISHED, failure)

    def _forget_unlinked(self, reconciliation: Reconciliation, failing: set[int]) -> None:
        """Only a finished crawl knows that nothing links to a URL. `failing` are such URLs that fail."""
        if self._plan.scope.bounded:
            reconciliation.remove_unlinked_files()
        referrers.forget_dead_urls(self._db, failing - {url_id(seed.url) for seed in self._plan.seeds})
        if self._crawl.mode == Revisit.ALL and self._crawl.id > 1:
            skipped.forget_unlinked(self._db)
