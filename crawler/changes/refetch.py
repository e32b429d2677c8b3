"""Decides when a page is requested twice in a row, which shows what its server changes by itself."""

import time

from crawler.changes.diffs import Hunk, find_hunks, is_swap
from crawler.changes.noise import learn_noise, lines_of, unsteady_lines
from crawler.core.model import Content, Revisit, digest
from crawler.core.recent import Recent
from crawler.frontier.workbench import Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers

_CLOCK_TICK = 1.1  # seconds; long enough for a clock on the page to move
_MOST_IN_VAIN = 10  # in a row; after a redesign, not every page is fetched twice
_MOST_FOR_LOOKALIKES = 3
_MOST_PAUSES = 3
_MOST_RULES = 2000  # for one name
_MOST_LOOKS = 4  # further requests for one page


class Refetcher:
    def __init__(self, buffer: WriteBuffer, workbench: Workbench) -> None:
        self._buffer, self._workbench = buffer, workbench
        self._recent = Recent[int, tuple[int, int]](10_000)  # origin and fingerprint, by shape

    def is_new(self, job: Job, content: Content) -> bool:
        """Whether this worker has not met the text lately."""
        earlier = self._recent.get(content.shape)
        self._recent.put(content.shape, (job.queue.origin.id, content.fingerprint))
        return earlier is None or earlier[1] != content.fingerprint

    def is_needed(self, job: Job, content: Content) -> bool:
        task, queue = job.task, job.queue
        if not content.is_page or task.fingerprint == content.fingerprint:
            return False
        if task.first_reading:  # a quotation picked at random may come up twice
            is_same = task.first_reading.id == content.id and task.looks < _MOST_LOOKS
            return is_same and any(map(is_swap, self._hunks(job, content)))
        if task.content is None:
            # Two URLs that differ only in numbers may be one page with a counter.
            origin, fingerprint = self._recent.get(content.shape) or (None, None)
            lookalike = fingerprint not in (None, content.fingerprint)
            unexplained = origin == queue.origin.id or not queue.origin.noise
            return lookalike and unexplained and queue.second_looks < _MOST_FOR_LOOKALIKES
        if queue.vain_second_looks >= _MOST_IN_VAIN:
            return False
        crawl, hunks = self._buffer.crawl, self._hunks(job, content)
        # A quick crawl takes the site's word for what reads like an edit.
        announced = crawl.mode == Revisit.DUE and (task.announced or 0) >= crawl.sweep and task.shape != content.shape
        return any(map(is_swap, hunks)) if announced else bool(hunks)

    def _hunks(self, job: Job, content: Content) -> list[Hunk]:
        stored = answers.load_content(self._buffer.db, job.task.content)
        return find_hunks(stored, content, job.queue.origin.noise) if stored else []

    def ask(self, job: Job, content: Content) -> None:
        queue, task = job.queue, job.task
        task.first_reading, task.looks = content, task.looks + 1
        if task.looks > 1:
            self._workbench.retry(job)
            return
        queue.second_looks += 1
        if queue.second_looks <= _MOST_PAUSES and (task.content or queue.origin.shares_address):
            # What it shows will explain the next pages too, so they wait rather than all being asked twice.
            queue.not_before = max(queue.not_before, time.monotonic() + _CLOCK_TICK)
        self._workbench.retry(job, _CLOCK_TICK)

    def learn(self, job: Job, content: Content) -> str | None:
        """Returns the page's unsteady lines, for its row."""
        first, queue = job.task.first_reading, job.queue
        if first is None:
            return None
        if first.id == content.id:
            queue.vain_second_looks += job.task.looks == 1
            return None
        queue.vain_second_looks, noise = 0, queue.origin.noise
        if learnt := learn_noise(first, content) - noise:
            if len(noise) < _MOST_RULES:
                noise |= learnt
                self._buffer.save_origin(queue)
            else:  # the counter's line is worded differently on each page
                return " ".join(str(digest(line)) for line in set(lines_of(content)).difference(lines_of(first)))
        return " ".join(map(str, unsteady_lines(first, content))) or None
