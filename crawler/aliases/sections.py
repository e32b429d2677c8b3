"""Keeps the evidence about each directory, and joins and splits names by it."""

from functools import partial
from weakref import WeakKeyDictionary

from crawler.aliases.evidence import Section, directory_of
from crawler.core.urls import path_of
from crawler.frontier.workbench import HostQueue, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import frontier, mirrors, origins


class Sections:
    def __init__(self, buffer: WriteBuffer, workbench: Workbench) -> None:
        self._buffer, self._workbench, self._db = buffer, workbench, buffer.db
        # By queue, since another worker may have added to the evidence before this one gets the name again.
        self._loaded = WeakKeyDictionary[HostQueue, dict[str, Section]]()

    def at(self, queue: HostQueue, path: str) -> Section:
        sections, directory, sweep = self._of(queue), directory_of(path), self._buffer.crawl.sweep
        if (section := sections.get(directory)) is None:
            section = sections[directory] = Section(queue.origin.id, directory, sweep)
        section.renew(sweep)
        return section

    def save(self, queue: HostQueue, section: Section) -> None:
        def write() -> None:
            mirrors.save_section(self._db, section)
            section.is_in_batch = False

        if not section.is_in_batch:
            section.is_in_batch = True
            self._buffer.batch(queue).then(write)

    def agree(self, queue: HostQueue, section: Section, original: int, page: int, *, redirect: bool = False) -> None:
        queue.sampling = not section.trusted
        section.agree(original, page, redirect=redirect)
        self.save(queue, section)
        if queue.origin.site is None:
            self._join_site(queue, original)

    def disagree(self, queue: HostQueue, section: Section, name: int) -> None:
        """Split, in both directions, and queue what was dropped: in one transaction, or a kill would lose it."""
        self._split(queue, section, name)
        other = self._workbench.queues.get(name)
        opposite = other and self._loaded.get(other, {}).get(section.directory)
        if other and opposite and opposite.mirrors == queue.origin.id:
            self._split(other, opposite, queue.origin.id)
        self._buffer.commit()

    def _of(self, queue: HostQueue) -> dict[str, Section]:
        if (sections := self._loaded.get(queue)) is None:
            rows = mirrors.load_sections(self._db, queue.origin.id)
            sections = self._loaded[queue] = {row.directory: Section.from_row(row) for row in rows}
        return sections

    def _join_site(self, queue: HostQueue, original: int) -> None:
        other = self._workbench.queues.get(original)
        site = (other.origin if other else origins.load_origins(self._db, [original])[0]).site or original
        if site == queue.origin.id:
            return
        for member in queue.server.queues.values():
            if member is queue or member.origin.site == queue.origin.id:
                member.origin.site = site
        self._buffer.save_origin(queue)
        self._buffer.batch(queue).then(partial(origins.merge_site, self._db, queue.origin.id, site))
        self._buffer.commit()

    def _split(self, queue: HostQueue, section: Section, name: int) -> None:
        was_original = section.mirrors == name
        section.disagree(name)
        self.save(queue, section)
        if not was_original:
            return
        section.saved = 0
        if not any(other.mirrors for other in self._of(queue).values()):
            queue.origin.site = None
            self._buffer.save_origin(queue)
        self._buffer.batch(queue).then(partial(self._queue_dropped, section))
        self._workbench.refill(queue.origin.id)

    def _queue_dropped(self, section: Section) -> None:
        dropped = mirrors.dropped_urls(self._db, section.origin, self._buffer.crawl)
        inside = [row.id for row in dropped if directory_of(path_of(row.url)) == section.directory]
        frontier.queue_ids(self._db, self._buffer.crawl.id, inside)
