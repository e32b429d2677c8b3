"""Finds out which names repeat each other, and which requests that saves.

Names meet through their content: a page is looked up by its shape, so no pairs of names are tried.
A dropped request passes its twin's links on to its own name. That is how a name's inner directories
come to be sampled, even when every page that leads there was dropped.
"""

from crawler.aliases.evidence import Section, directory_of
from crawler.changes.noise import same_text
from crawler.config.plan import Plan
from crawler.core.model import AliasMode, Content, Omission, Role, State, digest, url_id
from crawler.core.recent import Recent
from crawler.core.urls import origin_of, path_of, port_of
from crawler.frontier.admission import Admission
from crawler.frontier.workbench import HostQueue, Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers, frontier, origins
from crawler.store.answers import UrlRow
from crawler.store.batch import Answer

_MOST_CANDIDATES = 100


class AliasSampler:
    def __init__(self, plan: Plan, buffer: WriteBuffer, workbench: Workbench, admission: Admission) -> None:
        self._plan, self._buffer, self._workbench, self._admission = plan, buffer, workbench, admission
        self._db = buffer.db
        self._names = Recent[int, str](5000)
        self._passed_on = Recent[tuple[int, int], bool](20_000)

    def twin_of(self, job: Job) -> UrlRow | None:
        """The URL whose answer stands for this one, if the request may be dropped."""
        queue, path = job.queue, path_of(job.task.url)
        if job.task.first_reading or job.task.location or not self._has_neighbours(queue):
            return None
        if self._plan.alias_mode == AliasMode.ADDRESS:
            self._buffer.commit()
            names = origins.neighbours(self._db, queue.origin.id).values()
            ids = (url_id(name + path) for name in names if _service(name) == _service(queue.origin.url))
            return next((row for row in answers.rows_by_id(self._db, ids).values() if self._stands_in(row, job)), None)
        section = self._section(queue, path)
        twin = self._answer_at(section.mirrors, path, queue) if section.trusted else None
        return twin if twin and self._stands_in(twin, job) and not section.spot_check_is_due(path) else None

    def drop(self, job: Job, twin: UrlRow) -> None:
        queue, section = job.queue, self._section(job.queue, path_of(job.task.url))
        section.saved += 1
        self._save(queue, section)
        self._buffer.counts["saved"] += 1
        if not section.only_redirects:
            self._pass_links_on(twin, job)
        self._buffer.batch(queue).answered(job.task, Answer(State.MIRRORED, target=twin.id))
        self._buffer.done(job)

    def twin_etag(self, job: Job) -> str | None:
        """On a site's further name, a file is sampled by its twin's ETag, which spares the download."""
        task, queue = job.task, job.queue
        if queue.origin.site is None or task.role != Role.PAGE or not self._verifies(queue):
            return None
        section = self._section(queue, path := path_of(task.url))
        name = section.mirrors or queue.origin.site
        twin = None if name in section.differs else self._answer_at(name, path, queue)
        is_file = twin is not None and twin.shape == twin.fingerprint and self._stands_in(twin, job)
        task.asked_as = twin.id if twin and is_file and twin.etag else None
        return twin.etag if twin and task.asked_as else None

    def has_twin_etag(self, job: Job) -> None:
        section = self._section(job.queue, path_of(job.task.url))
        if name := section.mirrors or job.queue.origin.site:
            self._agree(job.queue, section, name, job.task.id)
        self._buffer.batch(job.queue).answered(job.task, Answer(State.MIRRORED, target=job.task.asked_as))
        self._buffer.done(job)

    def sample(self, job: Job, content: Content | None, fingerprint: int, shape: int) -> bool:
        """Weigh a page that was fetched. False if it differs from its twin only in numbers, which may be noise.

        `content` is None after a 304.
        """
        queue, path = job.queue, path_of(job.task.url)
        queue.sampling = False
        if not self._verifies(queue):
            return True
        section = self._section(queue, path)
        if not section.wants_sample() and not queue.origin.site:
            return True
        self._buffer.commit()
        for name in self._candidates(queue, section, path, shape):
            twin = self._answer_at(name, path, queue)
            if twin is None or twin.shape is None:
                continue
            if twin.fingerprint == fingerprint or (twin.shape == shape and self._same_text(job, content, twin)):
                if section.mirrors == name or self._earlier_pages_agree(queue, section, name):
                    self._agree(queue, section, name, shape)
                    return True
            elif twin.shape == shape and content and not job.task.first_reading:
                return False
            self._disagree(queue, section, name)
        section.note_unmatched(job.task.id)
        return True

    def sample_redirect(self, job: Job, target: str) -> None:
        queue, path, name = job.queue, path_of(job.task.url), digest(origin_of(target))
        if not self._verifies(queue):
            return
        section = self._section(queue, path)
        if path_of(target) != path:
            self.sample_absence(job)
            return
        possible = section.mirrors in (None, name) and name not in section.differs
        if possible and origins.neighbours(self._db, queue.origin.id, [name]):
            self._agree(queue, section, name, job.task.id, redirect=True)

    def sample_absence(self, job: Job) -> None:
        """No page is here. A twin that has one is no twin."""
        if self._verifies(job.queue):
            section = self._section(job.queue, path := path_of(job.task.url))
            twin = self._answer_at(section.mirrors, path, job.queue)
            if section.mirrors and twin and twin.serves:
                self._disagree(job.queue, section, section.mirrors)

    def _has_neighbours(self, queue: HostQueue) -> bool:
        return self._plan.alias_mode != AliasMode.OFF and (queue.origin.shares_address or len(queue.server.queues) > 1)

    def _verifies(self, queue: HostQueue) -> bool:
        return self._plan.alias_mode == AliasMode.VERIFIED and self._has_neighbours(queue)

    def _section(self, queue: HostQueue, path: str) -> Section:
        if queue.sections is None:
            queue.sections = origins.load_sections(self._db, queue.origin.id)
        directory, sweep = directory_of(path), self._buffer.crawl.sweep
        if (section := queue.sections.get(directory)) is None:
            section = queue.sections[directory] = Section(queue.origin.id, directory, sweep)
        section.renew(sweep)
        return section

    def _save(self, queue: HostQueue, section: Section) -> None:
        self._buffer.batch(queue).sections[section.origin, section.directory] = section

    def _name(self, origin: int) -> str:
        if (name := self._names.get(origin)) is None:
            self._names.put(origin, name := origins.load_origins(self._db, [origin])[0].url)
        return name

    def _answer_at(self, origin: int | None, path: str, queue: HostQueue) -> UrlRow | None:
        """What another name answered for the path in this crawl, itself or through its own twin."""
        row = answers.url_row(self._db, url_id(self._name(origin) + path)) if origin else None
        if row and row.state == State.MIRRORED and row.target and row.crawl >= self._buffer.crawl.sweep:
            row = answers.url_row(self._db, row.target)
        return row if row and row.origin != queue.origin.id and self._is_fresh(row) else None

    def _is_fresh(self, row: UrlRow) -> bool:
        return row.state == State.DONE and row.crawl >= self._buffer.crawl.sweep

    def _stands_in(self, twin: UrlRow, job: Job) -> bool:
        """Never an error or redirect, a page left out only because of its name, or one for another document."""
        left_out = twin.reason in (Omission.OTHER_LANGUAGE, Omission.NOINDEX, Omission.DROPPED) or (
            twin.reason == Omission.SUBDOMAIN and self._plan.scope.keeps_pages(job.task.url)
        )
        is_known_to_differ = job.task.content is not None and job.task.document not in (None, twin.document)
        return self._is_fresh(twin) and twin.shape is not None and not left_out and not is_known_to_differ

    def _candidates(self, queue: HostQueue, section: Section, path: str, shape: int) -> list[int]:
        if section.mirrors and section.matches:
            return [section.mirrors]
        rows = answers.url_rows(self._db, "shape = ? AND origin <> ? LIMIT ?", shape, queue.origin.id, _MOST_CANDIDATES)
        alike = [row.origin for row in rows if path_of(row.url) == path]
        near = origins.neighbours(self._db, queue.origin.id, alike) if alike else {}
        names = dict.fromkeys([section.mirrors, queue.origin.site, *(name for name in alike if name in near)])
        return [name for name in names if name and name not in section.differs][:5]

    def _same_text(self, job: Job, content: Content | None, twin: UrlRow) -> bool:
        if twin.content is None:  # a page that is only followed has no stored text
            return True
        own = content or answers.load_content(self._db, job.task.content)
        other = answers.load_content(self._db, twin.content)
        noise = job.queue.origin.noise | origins.load_origins(self._db, [twin.origin])[0].noise
        return own is not None and other is not None and same_text(own, other, noise)

    def _earlier_pages_agree(self, queue: HostQueue, section: Section, name: int) -> bool:
        for own in answers.rows_by_id(self._db, section.unmatched).values():
            twin = self._answer_at(name, path_of(own.url), queue)
            if twin and twin.shape is not None and own.shape is not None and twin.shape != own.shape:
                return False
        return True

    def _agree(self, queue: HostQueue, section: Section, name: int, page: int, *, redirect: bool = False) -> None:
        section.agree(name, page, redirect=redirect)
        queue.sampling = True
        self._save(queue, section)
        if queue.origin.site is None:
            other = self._workbench.queues.get(name)
            site = (other.origin if other else origins.load_origins(self._db, [name])[0]).site or name
            if site != queue.origin.id:
                for member in queue.server.queues.values():
                    if member is queue or member.origin.site == queue.origin.id:
                        member.origin.site = site
                self._buffer.save_origin(queue)
                self._buffer.batch(queue).then(lambda: origins.merge_site(self._db, queue.origin.id, site))
                self._buffer.commit()

    def _disagree(self, queue: HostQueue, section: Section, name: int) -> None:
        """Split, in both directions, and queue what was dropped: in one transaction, or a kill would lose it."""
        self._split(queue, section, name)
        other = self._workbench.queues.get(name)
        opposite = other and other.sections and other.sections.get(section.directory)
        if other and opposite and opposite.mirrors == queue.origin.id:
            self._split(other, opposite, queue.origin.id)
        self._buffer.commit()

    def _split(self, queue: HostQueue, section: Section, name: int) -> None:
        was_twin = section.mirrors == name
        section.disagree(name)
        self._save(queue, section)
        if not was_twin:
            return
        section.saved = 0
        if not any(other.mirrors for other in (queue.sections or {}).values()):
            queue.origin.site = None
            self._buffer.save_origin(queue)
        self._buffer.batch(queue).then(lambda: self._queue_dropped(section))
        self._workbench.refill(queue.origin.id)

    def _queue_dropped(self, section: Section) -> None:
        dropped = answers.url_rows(self._db, f"state > 1 AND state = {State.MIRRORED} AND origin = ?", section.origin)
        inside = [row.id for row in dropped if directory_of(path_of(row.url)) == section.directory]
        frontier.queue_ids(self._db, self._buffer.crawl.id, inside)

    def _pass_links_on(self, twin: UrlRow, job: Job) -> None:
        origin = job.queue.origin
        unseen = [id for id in frontier.link_targets(self._db, twin.id) if not self._passed_on.get((origin.id, id))]
        for row in answers.rows_by_id(self._db, unseen).values():
            self._passed_on.put((origin.id, row.id), True)
            # What the twin's name could not serve is tried too, but a trap is not entered twice.
            if row.origin == twin.origin and row.state not in (State.CUT, State.UNLINKED):
                link = {origin.url + path_of(row.url): ""}
                self._admission.add_links(job.queue, link, job.task.depth + 1, row.suspect, bool(row.vouched))


def _service(name: str) -> int:
    """Another port is another server, but HTTP and HTTPS on their own ports count as one."""
    return 80 if (port := port_of(name)) == 443 else port
