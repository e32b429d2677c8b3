"""Shares a crawl's page budget out between sites.

The crawl goes in rounds. A site that has had its turn rests, and when no other has work left, all wake for the
next round. Each round shares out half of what is left, so sites that are found late still get theirs.
"""

import time
from dataclasses import dataclass
from functools import partial

from crawler.config.plan import Plan
from crawler.frontier.revisits import REVISIT_PART
from crawler.frontier.workbench import HostQueue, Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import rounds

_SMALLEST_SHARE = 10  # pages; a smaller turn is not worth its robots.txt and its connection
_TURN_SECONDS = 60  # a slow site must not keep the others resting
_OFF_LANGUAGE_COST = 4  # of a page on a name that has shown none in the wanted language


@dataclass(slots=True)
class Turn:
    began: float
    spent: int = 0

    def is_over(self, share: int, now: float) -> bool:
        return self.spent >= share or now - self.began > _TURN_SECONDS


def share_of(pages_left: int, due: int, sites: int) -> int:
    """Each site's pages in a round, besides those that are `due`, which no share may crowd out."""
    return max((pages_left - due) // (2 * sites), 1 if due > sites else _SMALLEST_SHARE)


class Shares:
    def __init__(self, plan: Plan, buffer: WriteBuffer, workbench: Workbench) -> None:
        self._plan, self._buffer, self._workbench = plan, buffer, workbench
        self._round = -1
        self._pages_left, self._due, self._sites = plan.budget, 0, 1
        self._turns: dict[tuple[str, str], Turn] = {}
        self._revisits_left = int(plan.budget * REVISIT_PART)

    def look_at_round(self, pages: int) -> None:
        """Any worker may have begun another. `pages` have been fetched so far."""
        db = self._buffer.db
        if self._plan.budget and (number := rounds.number(db, self._buffer.crawl.id)) != self._round:
            self._due = min(rounds.count_first(db), self._revisits_left)
            self._round, self._turns = number, {}
            self._pages_left, self._sites = self._plan.budget - pages, rounds.count_servers(db)

    def holds_back(self, job: Job) -> bool:
        """If so, its site rests, the URL stays queued, and the job has been dealt with."""
        if not self._plan.budget or not job.is_first_attempt or (job.task.comes_first and self._revisits_left > 0):
            return False
        turn = self._turns.get(_site_of(job.queue))
        share = share_of(self._pages_left, self._due, max(self._sites, len(self._turns)))
        if turn is None or not turn.is_over(share, time.monotonic()):
            return False
        self._rest(job)
        return True

    def charge(self, job: Job) -> None:
        """For a page that is requested."""
        if not self._plan.budget or not job.is_first_attempt:
            return
        if job.task.comes_first and self._revisits_left > 0:
            self._revisits_left -= 1
            return
        turn = self._turns.setdefault(_site_of(job.queue), Turn(time.monotonic()))
        turn.spent += _OFF_LANGUAGE_COST if self._plan.language and not job.queue.origin.proven else 1

    def _rest(self, job: Job) -> None:
        queue = job.queue
        unbegun = [task for task in queue.ready if not (task.attempts or task.first_reading)]
        for task in unbegun:
            queue.ready.remove(task)
        queue.held.difference_update(task.id for task in (job.task, *unbegun))
        queue.drained = True
        self._buffer.batch(queue).then(partial(rounds.rest, self._buffer.db, queue.origin.id))
        self._workbench.end(job)


def _site_of(queue: HostQueue) -> tuple[str, str]:
    """The names of one domain on one server share a turn, and so does a site with its mirrors."""
    return queue.server.address, queue.server.queues.get(queue.origin.site or 0, queue).domain
