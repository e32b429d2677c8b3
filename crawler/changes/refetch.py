"""Requests a page again when it differs, until that has shown what its server changes by itself."""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from crawler.changes.blind_spots import blind_spots
from crawler.changes.noise import Evidence, sort_differences
from crawler.changes.rereading import reread
from crawler.changes.rivals import ends_well, is_relapse, is_swap, marks_of, on_trial
from crawler.changes.sidebars import without_leads
from crawler.changes.spots import RIVALLING, ROTATING, Movement, is_number_spot, movement, recall, remember, still_spots
from crawler.config.plan import Plan
from crawler.core.model import Content, Revisit, Task
from crawler.core.recent import Recent
from crawler.frontier.workbench import Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers
from crawler.text.diffs import Hunk
from crawler.text.numbers import wording

_CLOCK_TICK = 1.1  # seconds; long enough for a clock on the page to move
_PAUSED_READINGS = 3
_MOST_READINGS = 12
_MOST_OF_RIVALS = 20  # readings, while the last is of the wrong one of two versions
_RUN_AFTER_A_SWAP = 7  # of two slogans picked at random, one rarely comes so often in a row
_PAGES_FOR_A_SITE = 3  # what so many pages have shown of a spot is believed of the others, for one crawl
_MOST_IN_VAIN = 30  # requests in a row; after a redesign, not every page is fetched twice
_MOST_SPOTS = 2000  # for one name


@dataclass(slots=True)
class _Name:
    """What this run has seen of one name."""

    pages: int = 0  # that were requested again
    in_vain: int = 0
    moving: Counter[str] = field(default_factory=Counter)  # pages, by spot
    still: set[str] = field(default_factory=set)
    edits: Counter[int] = field(default_factory=Counter)  # pages on which an edit of that wording stayed

    @property
    def common_spots(self) -> set[str]:
        return {spot for spot, pages in self.moving.items() if pages >= _PAGES_FOR_A_SITE} - self.still


def may_have_rotated(edits: Sequence[Hunk], spots: Collection[str], content: Content) -> bool:
    """Lines were shuffled, or a block has a further wording. A page that is largely rewritten has not rotated."""
    removed, added = [line for hunk in edits for line in hunk.removed], [line for hunk in edits for line in hunk.added]
    if added and sorted(removed) == sorted(added):
        return True
    rotates = any(spot.startswith(ROTATING) for spot in spots)
    is_like_it = any(is_swap(hunk) or (rotates and len(hunk.added) > len(hunk.removed)) for hunk in edits)
    return is_like_it and 2 * len(added) <= _line_count(content)


def is_settled(readings: Sequence[Content], evidence: Evidence, *, swapped: bool) -> bool:
    """Whether the last readings agree, apart from noise, for long enough to be believed."""
    run = 1
    while run < len(readings) and not sort_differences(readings[-run - 1], readings[-1], evidence).edits:
        run += 1
    needed = _RUN_AFTER_A_SWAP if swapped else 2 if run == len(readings) else 3
    return run >= needed or len(readings) >= _MOST_READINGS


class Refetcher:
    def __init__(self, plan: Plan, buffer: WriteBuffer, workbench: Workbench) -> None:
        self._plan, self._buffer, self._workbench = plan, buffer, workbench
        self._recent = Recent[int, tuple[int, int]](10_000)  # origin and fingerprint, by shape
        self._names = Recent[int, _Name](2000)

    def is_new(self, job: Job, content: Content) -> bool:
        """Whether this worker has not met the text lately."""
        earlier = self._recent.get(content.shape)
        self._recent.put(content.shape, (job.queue.origin.id, content.fingerprint))
        return earlier is None or earlier[1] != content.fingerprint

    def is_needed(self, job: Job, content: Content) -> bool:
        """Once it is not, `task.unsteady` has what was learnt."""
        task = job.task
        if task.readings:
            return not self._concludes(job, [*task.readings, content])
        if not content.is_page or task.fingerprint == content.fingerprint:
            return False
        if task.content is None:
            return self._has_lookalike(job, content)
        name, now = self._name(job), time.time()
        if borrowed := name.common_spots:
            task.unsteady = remember(recall(task.unsteady, now), (), borrowed, now)
        if name.in_vain >= _MOST_IN_VAIN:
            return False
        edits = [hunk for hunk in self.edits(task, content) if name.edits[_wording_of(hunk)] < _PAGES_FOR_A_SITE]
        crawl = self._buffer.crawl
        # A quick crawl takes the site's word for what reads like an edit.
        announced = crawl.mode == Revisit.DUE and (task.announced or 0) >= crawl.sweep and task.shape != content.shape
        return any(map(is_swap, edits)) if announced else bool(edits)

    def ask(self, job: Job, content: Content) -> None:
        task, name = job.task, self._name(job)
        name.pages += not task.readings
        task.readings.append(content)
        task.etag = task.last_modified = None
        may_be_a_clock = task.shape in (None, content.shape) or len(task.readings) > 1
        pause = _CLOCK_TICK if may_be_a_clock and len(task.readings) < _PAUSED_READINGS else 0
        if pause and name.pages <= _PAGES_FOR_A_SITE and (task.content or job.queue.origin.shares_address):
            # What it shows may explain the next pages too, so they wait rather than all being asked again.
            job.queue.not_before = max(job.queue.not_before, time.monotonic() + pause)
        self._workbench.retry(job, pause)

    def edits(self, task: Task, content: Content, spots: Collection[str] = ()) -> list[Hunk]:
        """What differs from the URL's stored text, and is not known to be noise."""
        stored = task.fingerprint != content.fingerprint and answers.load_content(self._buffer.db, task.content)
        if not stored:
            return []
        is_outdated = task.read_with != self._plan.reading_of(task.url)
        again = reread(self._buffer.db, self._plan, stored) if is_outdated else stored
        now = time.time()
        evidence = Evidence({*spots, *recall(task.unsteady, now)}, task.checked or now, now)
        # A start page may have no others to show that its links rotate.
        old, new = map(without_leads, (again, content)) if task.depth else (again, content)
        edits = sort_differences(old, new, evidence).edits
        if edits and is_outdated:
            return blind_spots(edits, stored, again, content, is_own_source=stored.url == task.url).rest_of(edits)
        return edits

    def _has_lookalike(self, job: Job, content: Content) -> bool:
        """Two URLs that differ only in numbers may be one page with a counter."""
        origin, fingerprint = self._recent.get(content.shape) or (None, None)
        if fingerprint in (None, content.fingerprint):
            return False
        unexplained = origin == job.queue.origin.id or not job.queue.origin.noise
        return unexplained and self._name(job).pages < _PAGES_FOR_A_SITE

    def _concludes(self, job: Job, readings: list[Content]) -> bool:
        task, name, now = job.task, self._name(job), time.time()
        known, differ = recall(task.unsteady, now), len({reading.id for reading in readings}) > 1
        moved = movement(readings) if differ else Movement(set(), set())
        doubted = on_trial(moved.two_sided, known, now)
        seen = moved.spots - doubted
        edits = self.edits(task, readings[-1], seen)
        # Two readings show no spot. A lookalike needs its spots known, and they may explain what seems an edit.
        if differ and len(readings) < _PAUSED_READINGS and (task.content is None or edits):
            return False
        if not self._suffice(task, readings, seen, edits):
            return False
        task.unsteady = remember(known, seen | marks_of(edits) | {RIVALLING + spot for spot in doubted}, (), now)
        name.in_vain = 0 if moved.spots else name.in_vain + len(readings) - 1
        name.edits.update(set(map(_wording_of, edits)))
        if len(name.moving) + len(name.still) < _MOST_SPOTS:
            name.moving.update(moved.spots)
            name.still |= still_spots(readings) - seen
        self._share(job, set(filter(is_number_spot, seen)))
        return True

    def _suffice(self, task: Task, readings: list[Content], seen: set[str], edits: list[Hunk]) -> bool:
        known = recall(task.unsteady, now := time.time())
        spots = seen | known.keys()
        if len(readings) > _PAUSED_READINGS:
            distinct = {reading.id: reading for reading in readings}
            versions = {id: self.edits(task, reading, seen) for id, reading in distinct.items()}
            if (is_right := ends_well([versions[reading.id] for reading in readings], known)) is not None:
                return len(readings) >= (_RUN_AFTER_A_SWAP if is_right else _MOST_OF_RIVALS)
        swapped = may_have_rotated(edits, spots, readings[-1]) or any(is_relapse(hunk, known) for hunk in edits)
        if swapped and any(spot.startswith(RIVALLING) for spot in known):
            return len(readings) >= _MOST_READINGS
        return is_settled(readings, Evidence(spots, now, now), swapped=swapped)

    def _share(self, job: Job, spots: set[str]) -> None:
        """With a name's moving numbers, its URLs can be told to serve one page."""
        noise = job.queue.origin.noise
        if not spots <= noise and len(noise) < _MOST_SPOTS:
            noise |= spots
            self._buffer.save_origin(job.queue)

    def _name(self, job: Job) -> _Name:
        if (name := self._names.get(job.queue.origin.id)) is None:
            self._names.put(job.queue.origin.id, name := _Name())
        return name


def _wording_of(hunk: Hunk) -> int:
    return hash((*map(wording, hunk.removed), "", *map(wording, hunk.added)))


def _line_count(content: Content) -> int:
    return content.text.count("\n\n") + 2
