"""Finds out whether a site's 304 can be believed, by asking for a few such pages again in full."""

import logging
import time
from collections import Counter

from crawler.core.model import DAY, Revisit, Task
from crawler.frontier.workbench import Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import crawls, validators

logger = logging.getLogger(__name__)

_SAMPLED = (1, 4, 16, 64)  # which of a name's 304s; each crawl takes its pages in another order
_DISTRUST_DAYS = 90
_PERIOD = int(30 * DAY)


def is_outworn(task: Task) -> bool:
    """Samples may never meet a page or file whose 304 is false, so each is asked without validators once a period.

    Its id says where its periods begin, which spreads the downloads over the crawls.
    """
    if task.checked is None:
        return False
    start = task.id % _PERIOD
    return (task.checked - start) // _PERIOD != (time.time() - start) // _PERIOD


class Validators:
    def __init__(self, buffer: WriteBuffer, workbench: Workbench) -> None:
        self._buffer, self._workbench = buffer, workbench
        self._distrusted = validators.distrusted_origins(buffer.db, time.time())
        self._unmodified = Counter[int]()  # by origin
        # Every other full crawl takes the next ones, or a name with one page would never gain by its 304.
        self._shift = 1 - crawls.count_full(buffer.db) % 2
        self._samples: set[int] = set()

    def trusts(self, job: Job) -> bool:
        return job.queue.origin.id not in self._distrusted

    def doubts_304(self, job: Job) -> bool:
        """If so, the caller asks again in full."""
        task, crawl = job.task, self._buffer.crawl
        if not self.trusts(job):
            return True
        is_page = task.content is not None and task.shape != task.fingerprint
        if not is_page or (crawl.mode != Revisit.ALL and (task.announced or 0) < crawl.sweep):
            return False
        self._unmodified[job.queue.origin.id] += 1
        if self._unmodified[job.queue.origin.id] - self._shift * (crawl.mode == Revisit.ALL) in _SAMPLED:
            self._samples.add(task.id)
        return task.id in self._samples

    def is_sample(self, job: Job) -> bool:
        return job.task.id in self._samples

    def distrust(self, job: Job) -> None:
        """The page had changed. The name's other pages that this crawl took for unchanged are asked again."""
        origin, buffer = job.queue.origin, self._buffer
        if not self.trusts(job):
            return
        logger.warning("%s answered 304 for a page that had changed; its pages are now downloaded in full", origin.url)
        self._distrusted.add(origin.id)
        expires = time.time() + _DISTRUST_DAYS * DAY
        buffer.batch(job.queue).then(lambda: validators.distrust(buffer.db, buffer.crawl, origin.id, expires))
        buffer.commit()
        self._workbench.refill(origin.id)
