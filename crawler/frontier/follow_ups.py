"""What a crawl still checks when its queue has run empty."""

from collections import Counter

from crawler.config.plan import Plan
from crawler.core.model import FEWEST_IN_OUTAGE, Crawl, Revisit
from crawler.frontier import requeuing
from crawler.frontier.dated_rows import queue_ended_rows
from crawler.store import frontier, hubs, lists, revisits
from crawler.store.database import Database

_CONTROLS = 4  # pages that are enough to learn a new frame from


def discovers(crawl: Crawl) -> bool:
    """Whether it takes up the links that were passed over earlier."""
    return crawl.mode == Revisit.ALL or (crawl.mode == Revisit.DUE and crawl.goes_on)


def park_unwanted(db: Database, plan: Plan) -> None:
    """Earlier crawls may have had a wider scope or strategy. What they found waits for one that has it again."""

    def is_wanted(url: str, depth: int) -> bool:
        return plan.strategies.admits(url, vouched=False) or (depth == 0 and plan.scope.is_start_site(url))

    for origin, name, _ in frontier.waiting_origins(db):
        home = f"{name}/"
        if plan.rules.blocks(home) or not (plan.scope.follows(home) or plan.rules.is_file_host(home)):
            revisits.park_origin(db, origin)
    if not plan.scope.bounded and not plan.strategies.include_language:
        revisits.park_unless(db, is_wanted)


class FollowUps:
    def __init__(self, db: Database, crawl: Crawl, plan: Plan) -> None:
        self._db, self._crawl, self._plan = db, crawl, plan

    def queue(self) -> bool:
        """False if nothing is left."""
        for step in (
            self._latecomers,
            self._further_news,
            self._vanished,
            self._siblings,
            self._controls,
            self._ended_rows,
        ):
            if step():
                park_unwanted(self._db, self._plan)
                if frontier.waiting_origins(self._db):
                    return True
        return False

    def queue_all(self) -> None:
        """Between two rounds of a budgeted crawl, whose queue may never run empty."""
        if sum(step() for step in (self._vanished, self._siblings, self._controls, self._ended_rows)):
            park_unwanted(self._db, self._plan)

    def _latecomers(self) -> int:
        """Other workers may have passed links over before they heard of the last switch."""
        if not self._db.shared or not discovers(self._crawl):
            return 0
        return requeuing.queue_deferred(self._db, self._crawl, self._plan)

    def _further_news(self) -> int:
        """More may have been posted than one page shows."""
        if self._crawl.mode != Revisit.DUE:
            return 0
        return hubs.queue_hubs(self._db, self._crawl, hubs.pages_with_news(self._db, self._crawl))

    def _ended_rows(self) -> int:
        return queue_ended_rows(self._db, self._crawl.id)

    def _vanished(self) -> int:
        has_read_lists = self._crawl.id > 1 and self._crawl.mode != Revisit.FAILED
        return lists.queue_vanished(self._db, self._crawl) if has_read_lists else 0

    def _siblings(self) -> int:
        return revisits.queue_siblings(self._db, self._crawl) if self._crawl.id > 1 else 0

    def _controls(self) -> int:
        """A quick crawl sees mostly pages that differ. A few others tell an outage, or a new footer, from edits."""
        if self._crawl.mode == Revisit.ALL and not self._crawl.goes_on:
            return 0
        checked, troubled, unannounced = Counter[int](), Counter[int](), Counter[int]()
        doubtful = lists.origins_with_failed_lists(self._db)
        for page in revisits.checked_documents(self._db, self._crawl):
            checked[page.origin] += 1
            unannounced[page.origin] += not page.announced
            troubled[page.origin] += page.reworded and not (page.announced and page.new_content)
            if page.new_content not in (None, page.old_content):
                doubtful.add(page.origin)
        wanted = {origin: _CONTROLS - unannounced[origin] for origin in doubtful}
        wanted |= {origin: lost + FEWEST_IN_OUTAGE for origin, lost in troubled.items() if 2 * lost > checked[origin]}
        return revisits.queue_controls(self._db, self._crawl, wanted)
