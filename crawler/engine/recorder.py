"""What an answer means for its URL."""

import time
from dataclasses import dataclass, field, replace

from crawler.aliases.sampling import AliasSampler
from crawler.changes.false_pages import traits_of_text
from crawler.changes.outages import is_same_sight
from crawler.changes.refetch import Refetcher
from crawler.changes.validators import Validators
from crawler.config.plan import Plan
from crawler.core.model import FALSE_PAGE, OUTAGE, Content, Offer, Omission, Role, State, Task, Trait, Why, url_id
from crawler.core.urls import origin_of, route_of
from crawler.formats.html.margin_record import has_beside
from crawler.formats.html.unframing import without_beside
from crawler.frontier.admission import Admission
from crawler.frontier.screening import Clues, Finding, Screening
from crawler.frontier.skipping import is_hosted_file
from crawler.frontier.workbench import Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.net.compression import pack_source
from crawler.store import answers, documents
from crawler.store.batch import Answer

# These can end while the body stays the same; and barren pages show a crawl what their new siblings repeat.
_READ_ANEW = (
    Omission.OTHER_LANGUAGE,
    Omission.NOINDEX,
    Omission.DROPPED,
    Omission.COPY,
    Omission.VIEW,
    Omission.STUB,
    Omission.BARREN,
)
_LONGEST_STUB = 250  # characters
_SELF_REDIRECTS = 3
_AWAY_FOR_NOW = "temporarily redirected out of scope"  # as to a status page; believed at the second sight


@dataclass(slots=True)
class Visit:
    """What came with a page or PDF besides its text."""

    job: Job
    body: bytes
    etag: str | None
    last_modified: str | None
    encoding: str | None = None
    links: dict[str, str] = field(default_factory=dict)
    unfollowed: dict[str, str] = field(default_factory=dict)  # further links, each with the reason
    clues: Clues = field(default_factory=Clues)
    canonical: bool = False
    published: float | None = None
    modified: float | None = None
    traits: int = 0
    margins: str = ""


class Recorder:
    def __init__(
        self,
        plan: Plan,
        buffer: WriteBuffer,
        workbench: Workbench,
        admission: Admission,
        mirrors: AliasSampler,
        screening: Screening,
    ) -> None:
        self._plan, self._buffer, self._workbench = plan, buffer, workbench
        self._admission, self._mirrors, self._screening = admission, mirrors, screening
        self._refetcher = Refetcher(plan, buffer, workbench)
        self._validators = Validators(buffer, workbench)

    def read(self, visit: Visit, content: Content, omission: Omission | None = None) -> None:
        """A page or PDF was read. `omission` says why it is no document."""
        job, task = visit.job, visit.job.task
        doubtful = not omission and self._refetcher.is_needed(job, content)
        if doubtful or not self._mirrors.sample(job, content, content.fingerprint, content.shape):
            self._refetcher.ask(job, content)
            return
        if self._validators.is_sample(job) and self._refetcher.edits(task, content):
            self._validators.distrust(job)
        if not omission and content.language not in (self._plan.language, None) and self._is_left_site(job):
            omission = Omission.OTHER_LANGUAGE
        if (finding := self._screening.examine(job, _undisguised(content), omission, visit.links, visit.clues)) is None:
            self.ask_in_full(job)
            return
        self._record(visit, content, finding)

    def _record(self, visit: Visit, content: Content, finding: Finding) -> None:
        job, task, queue = visit.job, visit.job.task, visit.job.queue
        omission, suspect = finding.omission, finding.suspect
        vouched = self._admission.note_language(job, content, visit.links, visit.clues.alternates)
        links = self._admission.add_links(queue, visit.links, task.depth + 1, suspect, vouched, task)
        if visit.unfollowed:
            links = self._admission.add_unfollowed(queue, visit.unfollowed, task) | links

        answer = Answer(State.DONE, finding.reason, None, content.fingerprint, content.shape)
        answer.canonical, answer.barren, answer.unsteady = int(visit.canonical), int(finding.outcome), task.unsteady
        answer.traits, answer.read_with = int(visit.traits), self._plan.reading_of(task.url)
        if self._is_text_for_another_format(task, content):
            answer.traits = int(traits_of_text(content.text))
        if task.reason and task.reason.startswith((FALSE_PAGE, OUTAGE)):
            answer.traits |= Trait.DOUBTED.value
        answer.published, answer.modified = visit.published, visit.modified
        if omission not in _READ_ANEW and self._validators.trusts(job):
            answer.etag, answer.last_modified = visit.etag, visit.last_modified
        if not omission:
            answer.content, answer.language = self._keep(visit, content), content.language
        self._buffer.batch(queue).links(task, links)
        new = not omission and self._refetcher.is_new(job, content) and task.document is None and not queue.sampling
        self._finish(job, answer, new=new, fruitful=suspect is None and content.language == self._plan.language)

    def doubts_304(self, job: Job) -> bool:
        return self._validators.doubts_304(job)

    def unmodified(self, job: Job) -> None:
        task = job.task
        if task.fingerprint is not None and task.shape is not None:
            self._mirrors.sample(job, None, task.fingerprint, task.shape)
        self._admission.count_probe(job)
        self._buffer.batch(job.queue).unmodified(task)
        self._admission.discover_sitemaps(job)
        self._buffer.done(job)

    def ask_in_full(self, job: Job) -> None:
        job.task.etag = job.task.last_modified = None
        job.task.attempts += 1
        self._workbench.retry(job)

    def gone(self, job: Job, reason: str) -> None:
        job.task.attempts += 1
        self._buffer.counts["failures"] += 1
        self._mirrors.sample_absence(job)
        self._screening.note_dead_end(job)
        self._buffer.batch(job.queue).links(job.task, {})
        self._finish(job, Answer(State.GONE, reason))

    def unreadable(
        self, job: Job, reason: str, state: State = State.FAILED, links: dict[str, str] | None = None
    ) -> None:
        job.task.attempts += 1
        self.unanswered(job, state, reason, links)

    def unanswered(self, job: Job, state: State, reason: str, links: dict[str, str] | None = None) -> None:
        """Nothing was learnt about the document, so what is known stays. Any `links` are followed all the same."""
        if links:
            task = job.task
            texts = self._admission.add_links(job.queue, links, task.depth + 1, task.suspect, bool(task.vouched), task)
            if task.document is None:
                self._buffer.batch(job.queue).links(task, texts)
        self._buffer.counts["failures"] += state == State.FAILED
        if job.task.role == Role.PAGE:
            self._admission.discover_sitemaps(job)
            if state == State.SKIPPED:
                self._admission.count_probe(job)
        self._buffer.batch(job.queue).unanswered(job.task, state, reason)
        self._buffer.done(job)

    def redirected(self, job: Job, url: str, as_written: str, *, temporary: bool = False) -> None:
        """The target becomes a URL of its own, so that it is fetched once however many redirects lead to it."""
        task, queue = job.task, job.queue
        url += "" if "#" in url else route_of(task.url)
        if task.hops >= self._plan.most_redirects or (url == task.url and task.attempts >= _SELF_REDIRECTS):
            self.unreadable(job, "redirect loop")
        elif url == task.url:  # it has set a cookie, or added a visitor id
            task.attempts, task.location = task.attempts + 1, as_written
            self._workbench.retry(job)
        elif is_hosted_file(self._plan, task, url, temporary=temporary):
            # Such an address often expires, so the file keeps the site's own.
            task.attempts, task.hops, task.location = task.attempts or 1, task.hops + 1, as_written
            self._workbench.retry(job)
        elif temporary and task.content and not self._plan.scope.follows(url) and not self._was_away_before(task):
            self.unreadable(job, _AWAY_FOR_NOW)
        else:
            self._mirrors.sample_redirect(job, url)
            self._admission.count_probe(job)
            if task.depth == 0:
                self._plan.note_start_redirect(task.url, url)
            offer = Offer(url, origin_of(url), State.QUEUED, task.depth, Role.PAGE, task.hops + 1, task.suspect)
            offer.vouched, offer.again = task.vouched, self._needs_another_visit(job, url)
            offer.finder, offer.link_kind = task.id, task.link_kind  # the kind is judged by where it ends
            target = self._admission.add_page(queue, offer, task.url)
            self._buffer.batch(queue).links(task, {url_id(url): ""})
            away = f"{Omission.ELSEWHERE if offer.reason == Why.SCOPE else Omission.DEAD_END}: {url[:300]}"
            self._finish(job, Answer(target=target) if target else Answer(reason=away), first_visit=False)

    def led_to_outside_page(self, job: Job) -> None:
        """What was followed out of scope as a file is none."""
        self._buffer.batch(job.queue).links(job.task, {})
        self._finish(job, Answer(reason=f"{Omission.ELSEWHERE}: {job.url.partition('?')[0][:300]}"), first_visit=False)

    def _was_away_before(self, task: Task) -> bool:
        if task.reason != _AWAY_FOR_NOW:
            return False
        known = documents.by_id(self._buffer.db, [task.document] if task.document else [])
        return not any(is_same_sight(document, time.time()) for document in known)

    def _is_text_for_another_format(self, task: Task, content: Content) -> bool:
        """Proxies and scripts often send their errors as plain text."""
        earlier = content.format == "txt" and answers.load_content(self._buffer.db, task.content)
        return bool(earlier and earlier.format != content.format)

    def _needs_another_visit(self, job: Job, url: str) -> bool:
        """A stale target is checked. A chain that comes back to a redirect goes on, since a cookie may end it."""
        if job.task.hops:
            self._buffer.commit()
        row = answers.url_row(self._buffer.db, url_id(url))
        if row is None or row.state not in (State.DONE, State.MIRRORED, State.GONE, State.PARKED):
            return False
        return row.crawl < self._buffer.crawl.id or (row.state == State.DONE and row.leads_on and job.task.hops > 0)

    def _is_left_site(self, job: Job) -> bool:
        return self._admission.is_probe(job) and job.task.depth > 0

    def _keep(self, visit: Visit, content: Content) -> int:
        task, rows = visit.job.task, self._buffer.batch(visit.job.queue)
        unchanged = task.content is not None and task.fingerprint == content.fingerprint
        unchanged &= task.read_with == self._plan.reading_of(task.url)
        if unchanged:
            content.id = task.content or content.id
        if not content.is_page:  # even with the same text, the saved file follows the site
            rows.content(content, visit.body, None)
        elif not unchanged:
            rows.content(content, pack_source(visit.body), visit.encoding)
        # After a 304 the source is read in place of the body, so it must be the one that the validators stand for.
        has_new_validators = (visit.etag, visit.last_modified) not in ((None, None), (task.etag, task.last_modified))
        if content.is_page and content.id == task.content and has_new_validators:
            rows.source(content, pack_source(visit.body), visit.encoding)
        return content.id

    def _finish(
        self, job: Job, answer: Answer, *, new: bool = False, fruitful: bool = False, first_visit: bool = True
    ) -> None:
        self._buffer.counts["documents"] += new
        if first_visit and not job.task.crawl:
            self._plan.strategies.note_first_visit(new and fruitful)
        self._buffer.batch(job.queue).answered(job.task, answer)
        if answer.target is None:
            self._admission.discover_sitemaps(job)
        self._buffer.done(job)


def _undisguised(content: Content) -> Content:
    """A stub or an empty month has the site's sidebars too, and is no fuller for them."""
    if has_beside(content.margins) and len(own := without_beside(content.text, content.margins)) <= _LONGEST_STUB:
        return replace(content, text=own)
    return content
