"""Finds out which names repeat each other, and which requests that puts off.

A dropped request passes its twin's links on to its own name. That is how a name's inner directories
come to be sampled, even when every page that leads there was dropped.
"""

import time
from functools import partial

from crawler.aliases.dropping import is_presumed, may_be_put_off, stands_in
from crawler.aliases.evidence import Section
from crawler.aliases.sections import Sections
from crawler.aliases.twins import Likeness, Twins
from crawler.config.plan import Plan
from crawler.core.model import AliasMode, Content, Role, State, digest
from crawler.core.recent import Recent
from crawler.core.urls import origin_of, path_of
from crawler.frontier.admission import Admission
from crawler.frontier.workbench import HostQueue, Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers, frontier, mirrors, origins
from crawler.store.answers import UrlRow
from crawler.store.batch import Answer

_NOT_PASSED_ON = (State.CUT, State.UNLINKED, State.UNFOLLOWED, State.POSTPONED)


class AliasSampler:
    def __init__(self, plan: Plan, buffer: WriteBuffer, workbench: Workbench, admission: Admission) -> None:
        self._plan, self._buffer, self._admission, self._db = plan, buffer, admission, buffer.db
        self._sections, self._twins = Sections(buffer, workbench), Twins(buffer)
        self._passed_on = Recent[tuple[int, int], bool](20_000)

    def twin_of(self, job: Job) -> UrlRow | None:
        """The URL whose answer stands for this one, if the request may be dropped."""
        task, queue = job.task, job.queue
        if task.first_reading or task.location or not self._has_neighbours(queue):
            return None
        path = path_of(task.url)
        if self._plan.alias_mode == AliasMode.ADDRESS:
            self._buffer.commit()
            return next((row for row in self._twins.at_the_address(path, queue.origin) if self._fits(row, job)), None)
        section = self._sections.at(queue, path)
        twin = self._twins.on(section.mirrors, path, queue.origin) if section.trusted else None
        # Half the longest age is the earliest at which a quick revisit finds a URL due.
        if twin and self._fits(twin, job) and may_be_put_off(task, twin, time.time() - self._plan.most_age / 2):
            return None if section.spot_check_is_due(path) else twin
        return None

    def drop(self, job: Job, twin: UrlRow) -> None:
        task, queue = job.task, job.queue
        section = self._sections.at(queue, path_of(task.url))
        section.saved += 1
        self._sections.save(queue, section)
        self._buffer.counts["saved"] += 1
        self._buffer.batch(queue).then(partial(mirrors.keep_checked, self._db, task.id, task.checked))
        self._stand_for(job, twin, section)

    def twin_etag(self, job: Job) -> str | None:
        """A mirror is asked by the twin's ETag, which spares the download if the two are the same."""
        task, queue = job.task, job.queue
        task.asked_as = None
        # A further attempt may be one that wants the body.
        if queue.origin.site is None or task.role != Role.PAGE or not (job.is_first_attempt and self._verifies(queue)):
            return None
        section = self._sections.at(queue, path := path_of(task.url))
        original = section.mirrors or queue.origin.site
        twin = None if original in section.differs else self._twins.on(original, path, queue.origin)
        if not (twin and twin.etag and self._fits(twin, job)):
            return None
        is_file = twin.shape == twin.fingerprint
        task.asked_as = twin.id if is_file or section.etags_tell_pages_apart else None
        return twin.etag if task.asked_as else None

    def has_twin_etag(self, job: Job) -> None:
        """The answer to `twin_etag` was 304."""
        self._note_answer(job)
        section = self._sections.at(job.queue, path_of(job.task.url))
        if original := section.mirrors or job.queue.origin.site:
            self._sections.agree(job.queue, section, original, job.task.id)
        twin = answers.url_row(self._db, job.task.asked_as or 0)
        assert twin is not None
        self._stand_for(job, twin, section)

    def sample(self, job: Job, content: Content | None, fingerprint: int, shape: int) -> bool:
        """Weigh a page that was fetched. False if it differs from its twin only in numbers, which may be noise.

        `content` is None after a 304.
        """
        queue = job.queue
        queue.sampling = False
        self._note_answer(job)
        if self._verifies(queue):
            section = self._sections.at(queue, path_of(job.task.url))
            is_wanted = section.wants_sample() or queue.origin.site or is_presumed(job.task)
            if is_wanted and not self._weigh(job, section, content, fingerprint, shape):
                return False
        return content is None or self._check_stand_in(job, content)

    def _weigh(self, job: Job, section: Section, content: Content | None, fingerprint: int, shape: int) -> bool:
        queue, path = job.queue, path_of(job.task.url)
        if not section.trusted:
            self._buffer.commit()  # the twin's answer may have come a moment ago
        for original in self._twins.possible_originals(section, path, shape, queue.origin):
            twin = self._twins.on(original, path, queue.origin)
            if twin is None or twin.shape is None:
                continue
            likeness = self._twins.likeness(twin, job, content, fingerprint, shape)
            if likeness is Likeness.BUT_FOR_NUMBERS and content and not job.task.first_reading:
                return False
            if likeness is Likeness.SAME and self._twins.earlier_pages_agree(section, original, queue.origin):
                section.note_etag(twin.etag)
                self._sections.agree(queue, section, original, shape)
                if job.task.content is None:  # what made the two one page must not count as an edit of it
                    job.task.unsteady = twin.unsteady or job.task.unsteady
                return True
            self._sections.disagree(queue, section, original)
        section.note_unmatched(job.task.id)
        return True

    def sample_redirect(self, job: Job, target: str) -> None:
        queue, path, original = job.queue, path_of(job.task.url), digest(origin_of(target))
        if path_of(target) != path:
            self.sample_absence(job)
            return
        self._note_answer(job)
        if not self._verifies(queue):
            return
        section = self._sections.at(queue, path)
        possible = section.mirrors in (None, original) and original not in section.differs
        if possible and origins.neighbours(self._db, queue.origin.id, [original]):
            self._sections.agree(queue, section, original, job.task.id, redirect=True)

    def sample_absence(self, job: Job) -> None:
        """No page is here. A name that has one at this path is not the original."""
        self._note_answer(job)
        if self._verifies(job.queue):
            section = self._sections.at(job.queue, path := path_of(job.task.url))
            twin = self._twins.on(section.mirrors, path, job.queue.origin)
            if section.mirrors and twin and twin.serves:
                self._sections.disagree(job.queue, section, section.mirrors)

    def _has_neighbours(self, queue: HostQueue) -> bool:
        return self._plan.alias_mode != AliasMode.OFF and (queue.origin.shares_address or len(queue.server.queues) > 1)

    def _verifies(self, queue: HostQueue) -> bool:
        return self._plan.alias_mode == AliasMode.VERIFIED and self._has_neighbours(queue)

    def _fits(self, twin: UrlRow, job: Job) -> bool:
        return stands_in(twin, job.task, keeps_pages=self._plan.scope.keeps_pages(job.task.url))

    def _note_answer(self, job: Job) -> None:
        if job.task.document and is_presumed(job.task):
            step = partial(mirrors.end_presumption, self._db, self._buffer.crawl, job.task.document)
            self._buffer.batch(job.queue).then(step)

    def _check_stand_in(self, job: Job, content: Content) -> bool:
        """For a URL that was dropped before. False if it must be read again, since a counter may be all that differs.

        Its twin may answer later or not at all, so it is compared with the document that it was taken to show.
        """
        task = job.task
        if not (task.document and task.target):
            return True
        twin = self._twins.fresh(task.target)
        if twin and twin.serves and self._twins.has_same_text(twin, job, content):
            task.unsteady = twin.unsteady or task.unsteady
            return True
        likeness = self._twins.likeness_to_document(job, content)
        if likeness is Likeness.BUT_FOR_NUMBERS and not task.first_reading:
            return False
        if likeness is not Likeness.SAME and is_presumed(task):
            task.document = None
            self._buffer.batch(job.queue).then(partial(mirrors.detach, self._db, task.id))
        return True

    def _stand_for(self, job: Job, twin: UrlRow, section: Section) -> None:
        if not section.only_redirects:
            self._pass_links_on(twin, job)
        answer = Answer(State.MIRRORED, target=twin.id, unsteady=job.task.unsteady or twin.unsteady)
        self._buffer.batch(job.queue).answered(job.task, answer)
        self._buffer.done(job)

    def _pass_links_on(self, twin: UrlRow, job: Job) -> None:
        origin = job.queue.origin
        unseen = [id for id in frontier.link_targets(self._db, twin.id) if not self._passed_on.get((origin.id, id))]
        for row in answers.rows_by_id(self._db, unseen).values():
            self._passed_on.put((origin.id, row.id), True)
            # What the original could not serve is tried too, but a trap is not entered twice.
            if row.origin == twin.origin and row.state not in _NOT_PASSED_ON:
                link = {origin.url + path_of(row.url): ""}
                self._admission.add_links(job.queue, link, job.task.depth + 1, row.suspect, bool(row.vouched))
