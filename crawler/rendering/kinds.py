"""What samples have shown about each kind of page."""

import asyncio
import time
from dataclasses import dataclass, field

from crawler.core.recent import Recent
from crawler.frontier.workbench import HostQueue, Job
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import rendering
from crawler.store.rendering import KindRecord

# Which pages of a kind are sampled. A site's first pages are seldom its usual ones.
SAMPLED_PAGES = (1, 2, 10, 100)
MOST_KINDS = 30  # of one name; all further pages count as one kind
_FIRST_SAMPLES = 2
_MOST_FAILED_SAMPLES = 3
_OTHERS = 0


@dataclass(slots=True, eq=False)
class PageKind:
    record: KindRecord
    pages: int = 0  # met in this run
    failed_samples: int = 0
    read_plainly: dict[str, int] = field(default_factory=dict)  # in this run: URLs with their depths
    sampling: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def is_unknown(self) -> bool:
        """Whether it has had no sample, and may still get one."""
        return not self.record.samples and self.failed_samples < _MOST_FAILED_SAMPLES

    def wants_sample(self, place: int) -> bool:
        """`place` counts the kind's pages in this run."""
        if self.record.renders or self.failed_samples >= _MOST_FAILED_SAMPLES:
            return False
        return self.record.samples < _FIRST_SAMPLES or place in SAMPLED_PAGES[self.record.samples :]

    def note_plain(self, job: Job) -> None:
        if self.pages <= 2 * SAMPLED_PAGES[-1]:  # a later sample may show that it needed the browser
            self.read_plainly[job.task.url] = job.task.depth


class PageKinds:
    def __init__(self, buffer: WriteBuffer, most_age: float) -> None:
        """After `most_age` seconds a kind that needed no browser is sampled again: scripts change under their names."""
        self._buffer, self._most_age = buffer, most_age
        self._by_origin = Recent[int, dict[int, PageKind]](1000)

    def of(self, queue: HostQueue, key: int) -> PageKind:
        kinds = self._of_origin(queue.origin.id)
        if key not in kinds and len(kinds) >= MOST_KINDS:
            key = _OTHERS
        if key not in kinds:
            kinds[key] = PageKind(KindRecord(queue.origin.id, key))
        return kinds[key]

    def sampled(self, queue: HostQueue, kind: PageKind, *, gains: bool) -> None:
        record = kind.record
        record.samples, record.renders, record.sampled = record.samples + 1, record.renders or gains, time.time()
        self._buffer.batch(queue).then(lambda: rendering.save_kind(self._buffer.db, record))

    def _of_origin(self, origin: int) -> dict[int, PageKind]:
        if (kinds := self._by_origin.get(origin)) is None:
            records = rendering.load_kinds(self._buffer.db, origin, time.time() - self._most_age)
            self._by_origin.put(origin, kinds := {record.kind: PageKind(record) for record in records})
        return kinds
