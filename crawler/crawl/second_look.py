"""Decides when a page is requested twice in a row, which shows what its server changes by itself."""

import time

from crawler.core.diffs import Hunk, find_hunks, is_swap
from crawler.core.model import Content, Revisit, digest
from crawler.core.noise import learn_noise, lines_of, unsteady_lines
from crawler.core.recent import Recent
from crawler.crawl.ledger import Ledger
from crawler.crawl.workbench import Job, Workbench
from crawler.store import answers

_CLOCK_TICK = 1.1  # seconds; long enough for a clock on the page to move
_MOST_IN_VAIN = 10  # in a row; after a redesign, not every page is fetched twice
_MOST_FOR_LOOKALIKES = 3
_MOST_PAUSES = 3
_MOST_RULES = 2000  # for one name
_MOST_LOOKS = 4  # further requests for one page


class SecondLook:
    def __init__(self, ledger: Ledger, workbench: Workbench) -> None:
        self._ledger, self._workbench = ledger, workbench
        self._recent = Recent[int, tuple[int, int]](10_000)  # origin and fingerprint, by shape

    def is_new(self, job: Job, content: Content) -> bool:
        """Whether this worker has not met the text lately."""
        earlier = self._recent.get(content.shape)
        self._recent.put(content.shape, (job.lane.origin.id, content.fingerprint))
        return earlier is None or earlier[1] != content.fingerprint

    def is_needed(self, job: Job, content: Content) -> bool:
        task, lane = job.task, job.lane
        if content.kind != "html" or task.fingerprint == content.fingerprint:
            return False
        if task.first_reading:  # a quotation picked at random may come up twice
            is_same = task.first_reading.id == content.id and task.looks < _MOST_LOOKS
            return is_same and any(map(is_swap, self._hunks(job, content)))
        if task.content is None:
            # Two URLs that differ only in numbers may be one page with a counter.
            origin, fingerprint = self._recent.get(content.shape) or (None, None)
            lookalike = fingerprint not in (None, content.fingerprint)
            unexplained = origin == lane.origin.id or not lane.origin.noise
            return lookalike and unexplained and lane.second_looks < _MOST_FOR_LOOKALIKES
        if lane.vain_second_looks >= _MOST_IN_VAIN:
            return False
        crawl, hunks = self._ledger.crawl, self._hunks(job, content)
        # A quick crawl takes the site's word for what reads like an edit.
        announced = crawl.mode == Revisit.DUE and (task.announced or 0) >= crawl.sweep and task.shape != content.shape
        return any(map(is_swap, hunks)) if announced else bool(hunks)

    def _hunks(self, job: Job, content: Content) -> list[Hunk]:
        stored = answers.load_content(self._ledger.db, job.task.content)
        return find_hunks(stored, content, job.lane.origin.noise) if stored else []

    def ask(self, job: Job, content: Content) -> None:
        lane, task = job.lane, job.task
        task.first_reading, task.looks = content, task.looks + 1
        if task.looks > 1:
            self._workbench.retry(job)
            return
        lane.second_looks += 1
        if lane.second_looks <= _MOST_PAUSES and (task.content or lane.origin.shares_address):
            # What it shows will explain the next pages too, so they wait rather than all being asked twice.
            lane.not_before = max(lane.not_before, time.monotonic() + _CLOCK_TICK)
        self._workbench.retry(job, _CLOCK_TICK)

    def learn(self, job: Job, content: Content) -> str | None:
        """Returns the page's unsteady lines, for its row."""
        first, lane = job.task.first_reading, job.lane
        if first is None:
            return None
        if first.id == content.id:
            lane.vain_second_looks += job.task.looks == 1
            return None
        lane.vain_second_looks, noise = 0, lane.origin.noise
        if learnt := learn_noise(first, content) - noise:
            if len(noise) < _MOST_RULES:
                noise |= learnt
                self._ledger.save_origin(lane)
            else:  # the counter's line is worded differently on each page
                return " ".join(str(digest(line)) for line in set(lines_of(content)).difference(lines_of(first)))
        return " ".join(map(str, unsteady_lines(first, content))) or None
