"""Looks up what other names answered for a path in this crawl.

Names meet through their content: a page is looked up by its shape, so no pairs of names are tried.
"""

from dataclasses import replace
from enum import Enum, auto

from crawler.aliases.dropping import is_same_service
from crawler.aliases.evidence import Section
from crawler.core.model import Content, Origin, State, url_id
from crawler.core.recent import Recent
from crawler.core.urls import path_of
from crawler.formats.html.unframing import without_possible_stamps
from crawler.frontier.workbench import Job
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers, documents, mirrors, origins
from crawler.store.answers import UrlRow
from crawler.text.lines import same_text

_MOST_ALIKE = 100
_MOST_CANDIDATES = 5


class Likeness(Enum):
    SAME = auto()
    BUT_FOR_NUMBERS = auto()
    DIFFERENT = auto()


class Twins:
    def __init__(self, buffer: WriteBuffer) -> None:
        self._buffer, self._db = buffer, buffer.db
        self._names = Recent[int, str](5000)

    def on(self, original: int | None, path: str, own: Origin) -> UrlRow | None:
        """What that name answered, itself or through its own twin."""
        row = answers.url_row(self._db, url_id(self._name(original) + path)) if original else None
        if row and row.state == State.MIRRORED and row.target and row.crawl >= self._buffer.crawl.sweep:
            row = answers.url_row(self._db, row.target)
        return row if row and row.origin != own.id and self._is_fresh(row) else None

    def fresh(self, id: int) -> UrlRow | None:
        row = answers.url_row(self._db, id)
        return row if row and self._is_fresh(row) else None

    def at_the_address(self, path: str, own: Origin) -> list[UrlRow]:
        """What any name at the same address and port answered."""
        names = origins.neighbours(self._db, own.id).values()
        ids = (url_id(name + path) for name in names if is_same_service(name, own.url))
        return [row for row in answers.rows_by_id(self._db, ids).values() if self._is_fresh(row)]

    def possible_originals(self, section: Section, path: str, shape: int, own: Origin) -> list[int]:
        if section.mirrors and section.matches:
            return [section.mirrors]
        rows = mirrors.alike_elsewhere(self._db, shape, own.id, _MOST_ALIKE)
        alike = [row.origin for row in rows if path_of(row.url) == path]
        near = origins.neighbours(self._db, own.id, alike) if alike else {}
        names = dict.fromkeys([section.mirrors, own.site, *(name for name in alike if name in near)])
        return [name for name in names if name and name not in section.differs][:_MOST_CANDIDATES]

    def earlier_pages_agree(self, section: Section, original: int, own: Origin) -> bool:
        """Those that were fetched before there was anything to compare them with."""
        if section.mirrors == original:
            return True
        for row in answers.rows_by_id(self._db, section.unmatched).values():
            twin = self.on(original, path_of(row.url), own)
            if twin and twin.shape is not None and row.shape is not None and twin.shape != row.shape:
                return False
        return True

    def likeness(self, twin: UrlRow, job: Job, content: Content | None, fingerprint: int, shape: int) -> Likeness:
        if twin.fingerprint == fingerprint:
            return Likeness.SAME
        if twin.shape != shape:
            return Likeness.DIFFERENT
        return Likeness.SAME if self.has_same_text(twin, job, content) else Likeness.BUT_FOR_NUMBERS

    def likeness_to_document(self, job: Job, content: Content) -> Likeness:
        """To the text that the job's document had when this crawl began."""
        document = next(iter(documents.by_id(self._db, [job.task.document or 0])), None)
        if document and document.fingerprint == content.fingerprint:
            return Likeness.SAME
        if not document or document.shape != content.shape:
            return Likeness.DIFFERENT
        # Only further readings tell the URL its moving numbers, which would otherwise be reported as an edit.
        known = answers.load_content(self._db, document.reading) if job.task.first_reading else None
        is_same = known and _same_text(content, known, job.queue.origin.noise)
        return Likeness.SAME if is_same else Likeness.BUT_FOR_NUMBERS

    def has_same_text(self, twin: UrlRow, job: Job, content: Content | None) -> bool:
        """Apart from noise and host names. Without `content`, the job's stored text is meant."""
        if twin.content is None:  # a page that is only followed has no stored text
            return True
        own = content or answers.load_content(self._db, job.task.content)
        other = answers.load_content(self._db, twin.content)
        noise = job.queue.origin.noise | origins.load_origins(self._db, [twin.origin])[0].noise
        return own is not None and other is not None and _same_text(own, other, noise)

    def _name(self, origin: int) -> str:
        if (name := self._names.get(origin)) is None:
            self._names.put(origin, name := origins.load_origins(self._db, [origin])[0].url)
        return name

    def _is_fresh(self, row: UrlRow) -> bool:
        return row.state == State.DONE and row.crawl >= self._buffer.crawl.sweep


def _same_text(one: Content, other: Content, noise: set[str]) -> bool:
    """A counter in the header or the footer does not tell two names apart."""
    one, other = (replace(each, text=without_possible_stamps(each.text, each.margins)) for each in (one, other))
    return same_text(one, other, noise)
