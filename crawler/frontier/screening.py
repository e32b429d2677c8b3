"""Applies the guesses about traps, junk and fruitless links to a crawl's jobs."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from crawler.core.model import Content, Omission, State, Task, Yield, digest, url_id
from crawler.core.recent import Recent
from crawler.core.urls import origin_of, path_of
from crawler.frontier import junk
from crawler.frontier.archives import Archives, Showing
from crawler.frontier.copies import Copies
from crawler.frontier.dated_rows import DatedRows, is_of_ended_row
from crawler.frontier.empty_days import says_nothing_is_on
from crawler.frontier.families import groups_of
from crawler.frontier.link_kinds import FURTHER_SAMPLES, LinkKinds, groups_of_kind
from crawler.frontier.registers import Registers
from crawler.frontier.selections import reason_for_selection, stored_counts
from crawler.frontier.traps import FURTHER, Past, Traps, Verdict, suspicion
from crawler.frontier.views import Views
from crawler.frontier.workbench import HostQueue, Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers, origins, waiting
from crawler.store.answers import UrlRow
from crawler.store.database import Database

_REVISITED = 10  # barren pages of a waiting group, in each full crawl
_DELAY = 0.2  # seconds


@dataclass(slots=True)
class Clues:
    """What a page's markup says of it."""

    original: str | None = None  # its canonical URL, if that is another
    nofollow: bool = False
    alternates: dict[str, str] = field(default_factory=dict)  # the languages of its translations, by URL


@dataclass(slots=True)
class Finding:
    outcome: Yield
    suspect: int | None  # for its links
    reason: str | None  # why it is no document

    @property
    def omission(self) -> Omission | None:
        return Omission(self.reason.partition(": ")[0]) if self.reason else None


def resume_waiting(db: Database, crawl: int) -> None:
    """At the start of a full crawl: each group that waits gets a bounded share, the same however large it is."""
    waiting.release_finished(db, crawl)
    waiting.rest_barren_pages(db, groups_of, groups_of_kind)
    waiting.resume(db, crawl, State.CUT, FURTHER, _REVISITED)
    waiting.resume(db, crawl, State.POSTPONED, FURTHER_SAMPLES, 1)


class Screening:
    def __init__(self, buffer: WriteBuffer, workbench: Workbench) -> None:
        self._buffer, self._workbench, self._db = buffer, workbench, buffer.db
        with_own_text, has_waited = partial(answers.with_own_text, self._db), partial(waiting.has_waited, self._db)
        self._traps = Traps(with_own_text, has_waited, partial(stored_counts, self._db))
        self._kinds = LinkKinds(partial(waiting.has_documents, self._db), waiting.postponed_groups(self._db))
        self._kept = Recent[int, bool](5000)  # by fingerprint; False for a barren page
        self._archives, self._dated_rows = Archives(), DatedRows()
        self._copies, self._views = Copies(self._stored), Views(self._stored)
        self._registers = Registers(self._db, self._dated_rows.is_daily)
        self._fruitless = Recent[int, int](2000)  # kinds of samples, by URL id; a document may yet be behind one

    def holds_back(self, job: Job) -> bool:
        """If so, the URL waits in the store, and the job has been dealt with, or is put off for a moment."""
        task = job.task
        if task.checked is not None or task.target is not None:
            return False
        if task.suspect and (group := self._trap_to_wait_with(job, task.suspect)):
            self._buffer.batch(job.queue).waits(task, State.CUT, group)
        elif not (kind := _kind_to_judge(task)):
            return False
        elif self._kinds.awaits_samples(kind):
            self._workbench.retry(job, _DELAY)
            return True
        elif group := self._kinds.group_to_wait_with(kind, task.finder):
            self._buffer.batch(job.queue).waits(task, State.POSTPONED, group)
        else:
            return False
        self._buffer.done(job)
        return True

    def examine(
        self, job: Job, content: Content, omission: Omission | None, links: Collection[str], clues: Clues
    ) -> Finding | None:
        """None if the page must be read once more."""
        task = job.task
        is_new = task.document is None and self._kept.get(content.fingerprint) is None
        if is_new and self._views.wants_second_reading(content, job.queue.origin):
            return None
        if (verdict := self._traps.judge(content, task.suspect, links, past=self._past(job, content))) is None:
            return None
        reason = omission.value if omission else None
        if not omission and task.document is None:  # a guess never removes a document
            reason = self._junk(task, content, verdict, links, clues)
        if reason == Omission.BARREN:
            reason = self._reason_for_barren(task, content, verdict)
            if not verdict.is_combination and (outcome := self._registers.outcome(task, content, links)) is not None:
                reason, verdict = None, verdict._replace(outcome=outcome)
        if reason is None and (view := self._further_view(job, content, clues)):
            self._learn_link_kind(job, content, None, clues)  # other links of its kind lead to first views
            return self._finding(job, content, Yield.NOTHING, view)
        finders_kind = self._fruitless.get(task.finder) if task.finder and reason is None else None
        if finders_kind and not self._kept.get(content.fingerprint):
            self._note_fruitful(job, finders_kind)
        if reason is None or _is_barren(reason):
            self._kept.put(content.fingerprint, reason is None)
        if reason != Omission.LISTING or self._is_worth_paging(task, content, links):
            self._learn_link_kind(job, content, reason, clues)
        is_copy = reason and reason.startswith(Omission.COPY)
        gives_nothing = is_copy or (verdict.outcome is Yield.TEXT and _is_barren(reason))
        return self._finding(job, content, Yield.NOTHING if gives_nothing else verdict.outcome, reason)

    def _reason_for_barren(self, task: Task, content: Content, verdict: Verdict) -> str:
        if verdict.counts_in:
            return reason_for_selection(verdict.counts_in)
        return self._dated_rows.reason_for_barren(content, is_numbered=self._registers.is_numbered(task, content))

    def _finding(self, job: Job, content: Content, outcome: Yield, reason: str | None) -> Finding:
        task = job.task
        if outcome is not Yield.TEXT:
            self._registers.note_barren(task, content)
        # An unchanged page keeps its verdict, which would otherwise depend on the order of a crawl's requests.
        if task.shape == content.shape:
            return Finding(Yield(task.barren), suspicion(task.url, Yield(task.barren), task.suspect), reason)
        if (twin := self._twin(job)) and twin.shape == content.shape and twin.barren in (Yield.NOTHING, Yield.FIGURES):
            outcome = Yield(twin.barren)  # a mirror is only sampled, so any page may be the first of its family there
        if task.suspect:
            self._count_suspect(job, outcome, content)
        return Finding(outcome, suspicion(task.url, outcome, task.suspect), reason)

    def _further_view(self, job: Job, content: Content, clues: Clues) -> str | None:
        """A page with a canonical link stands for no other, and one with a known fingerprint becomes an alias."""
        task = job.task
        if not content.is_page or self._kept.get(content.fingerprint) or clues.original:
            return None
        reason = self._views.reason(task, content, job.queue.origin)
        return None if task.document or _is_named(task) else reason

    def note_dead_end(self, job: Job) -> None:
        task = job.task
        if task.checked is not None:
            return
        if task.suspect:
            self._traps.count_barren(task.url, Yield.NOTHING)
        if task.link_kind and "?" in task.url:  # among plain paths, dead links stand beside living ones
            finder = self._stored(task.finder) if task.finder else None
            self._kinds.note_nothing(task.link_kind, is_broken=bool(finder and f"]({task.url})" in finder.text))

    def _trap_to_wait_with(self, job: Job, suspect: int) -> int | None:
        """A trap is not entered again under a further name of its site."""
        twin = None if job.task.waits_with else self._twin(job)
        if twin and (twin.state == State.CUT or twin.barren == Yield.NOTHING) and self._traps.has_waiting(twin.url):
            return self._traps.make_wait(job.task.url)
        return self._traps.group_to_wait_with(job.task.url, suspect)

    def _twin(self, job: Job) -> UrlRow | None:
        """On a further name of a site: the same path on its first."""
        if (site := job.queue.origin.site) is None:
            return None
        return answers.url_row(self._db, url_id(origins.load_origins(self._db, [site])[0].url + path_of(job.task.url)))

    def _count_suspect(self, job: Job, outcome: Yield, content: Content) -> None:
        if outcome in (Yield.TEXT, Yield.LINKS):
            self._clear(job)
        elif job.task.checked is None:
            self._traps.count_barren(job.task.url, outcome, content)

    def _junk(self, task: Task, content: Content, verdict: Verdict, links: Collection[str], clues: Clues) -> str | None:
        if not content.is_page:
            is_barren = verdict.says_nothing or self._was_barren(task, content)
            return Omission.BARREN.value if is_barren and not _is_named(task) else None
        if junk.is_parked(task.url, content.title, content.text) and not self._is_on_living_site(task):
            return Omission.PARKED.value
        if junk.is_share_dialogue(task.url, content.text):
            return Omission.SHARE.value
        return self._repetition(task, content, verdict, links, clues)

    def _is_on_living_site(self, task: Task) -> bool:
        finder = self._stored(task.finder) if task.finder else None
        return finder is not None and origin_of(finder.url) == origin_of(task.url)

    def _repetition(
        self, task: Task, content: Content, verdict: Verdict, links: Collection[str], clues: Clues
    ) -> str | None:
        """Why the page adds nothing to those that are kept."""
        if self._dated_rows.has_proved_a_calendar(task) or (says_nothing_is_on(content) and not self._is_meant(task)):
            return Omission.BARREN.value
        if not verdict.is_record and self._was_barren(task, content) and not self._is_meant(task):
            return Omission.BARREN.value  # its siblings may not have been read yet in this crawl
        if self._kept.get(content.fingerprint):  # it becomes an alias
            return None
        if reason := self._copies.reason(task, content, links, clues.original):
            return reason
        if verdict.is_combination and not _is_named(task):
            return Omission.BARREN.value
        is_barren = verdict.says_nothing or self._has_barren_twin(task, content)
        return Omission.BARREN.value if is_barren and not self._is_meant(task) else None

    def _is_meant(self, task: Task) -> bool:
        """Whether it is named, if only by a document of another kind. Such a list has an end, and someone made it."""
        if _is_named(task):
            return True
        finder = self._stored(task.finder) if task.finder and not task.suspect else None
        return finder is not None and junk.is_entry(task.url, finder)

    def _was_barren(self, task: Task, content: Content) -> bool:
        """In an earlier crawl: the page itself, or for the next of a waiting group, one with its wording."""
        if _is_barren(task.reason) and task.shape == content.shape:
            return True
        return self._goes_on(task) and waiting.has_barren_shape(self._db, digest(origin_of(task.url)), content.shape)

    def _past(self, job: Job, content: Content) -> Past:
        if not self._goes_on(job.task):
            return Past.BARREN if _is_barren(job.task.reason) else Past.NONE
        return Past.SAME_WORDING if waiting.has_shape(self._db, job.queue.origin.id, content.shape) else Past.BARREN

    def _goes_on(self, task: Task) -> bool:
        return bool(task.suspect) and task.checked is None and self._traps.has_waited_before(task.url)

    def _has_barren_twin(self, task: Task, content: Content) -> bool:
        """On a mirror, the page may be the first of its family."""
        if self._kept.get(content.fingerprint) is False:
            return True
        twin = answers.url_row(self._db, task.target) if task.target else None
        return twin is not None and _is_barren(twin.reason) and twin.fingerprint == content.fingerprint

    def _stored(self, id: int) -> Content | None:
        if self._buffer.has_answer(id):
            self._buffer.commit()
        row = answers.url_row(self._db, id)
        return answers.load_content(self._db, row.content) if row and row.content else None

    def _is_worth_paging(self, task: Task, listing: Content, links: Collection[str]) -> bool:
        if not task.link_kind:
            return True
        showing = self._archives.note(listing, links, is_new=task.checked is None)
        for _ in range(2) if showing is Showing.A_COPY else ():  # for both of the pages that showed it
            self._kinds.note_nothing(task.link_kind, clearly=True)
        return showing is Showing.ITS_OWN

    def _learn_link_kind(self, job: Job, content: Content, reason: str | None, clues: Clues) -> None:
        if (kind := job.task.link_kind) is None:
            return
        is_hidden, repeats = reason == Omission.NOINDEX, (Omission.COPY, Omission.SHARE, Omission.STUB)
        clearly = (is_hidden and clues.nofollow) or (reason or "").startswith(repeats)
        if clearly or reason == Omission.LOCKED or (is_hidden and "](" not in content.text):
            if job.task.checked is None:  # what is known to give nothing is no sample of the new links
                self._kinds.note_nothing(kind, clearly=clearly)
            self._fruitless.put(job.task.id, kind)
        else:
            self._note_fruitful(job, kind)

    def _note_fruitful(self, job: Job, kind: int) -> None:
        if groups := self._kinds.note_something(kind):
            self._buffer.batch(job.queue).then(partial(self._release, job.queue, groups))

    def _clear(self, job: Job) -> None:
        def clear_finders() -> None:
            urls = waiting.credit_finders(self._db, job.task.finder)
            self._release(job.queue, groups + [group for url in urls for group in self._traps.clear(url)])

        groups = self._traps.clear(job.task.url)
        self._buffer.batch(job.queue).then(clear_finders)

    def _release(self, queue: HostQueue, groups: list[int]) -> None:
        for group in groups:
            waiting.release(self._db, self._buffer.crawl.id, group)
            self._workbench.refill(queue.origin.id)


def _kind_to_judge(task: Task) -> int | None:
    """A URL that has waited is queued as a sample, and the target of a redirect is half requested already."""
    return None if task.hops or task.waits_with or task.comes_first else task.link_kind


def _is_barren(reason: str | None) -> bool:
    return reason is not None and reason.startswith(Omission.BARREN)


def _is_named(task: Task) -> bool:
    """By a list or by the user, or it is one of so many."""
    return task.is_listed or task.depth == 0 or is_of_ended_row(task)
