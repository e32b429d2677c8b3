"""Gives a crawl's pages to the browser where that adds something, and records what came of it."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from functools import cached_property, partial

from scrapy.crawler import Crawler
from scrapy.http import TextResponse

from crawler.core.model import NEEDS_BROWSER, Offer, Omission, Revisit, State
from crawler.core.recent import Recent
from crawler.core.urls import origin_of
from crawler.engine.browser_fetcher import BrowserFetcher, as_served, with_html
from crawler.engine.worker import Worker
from crawler.formats.errors import Unreadable
from crawler.formats.html.page import Page
from crawler.frontier.workbench import Job
from crawler.net.browser.install import NO_BROWSER, install_command
from crawler.net.compression import unpack_source
from crawler.net.errors import FetchError
from crawler.rendering.choice import Choice, choose
from crawler.rendering.kinds import PageKind, PageKinds
from crawler.rendering.scripts import LONGEST_SHELL, Scripts, is_shell, kind_of, may_only_forward, scripts_of
from crawler.store import rendering
from crawler.store.rendering import Rendering

logger = logging.getLogger(__name__)

TURNED_OFF = f"{NEEDS_BROWSER}, and rendering is turned off"
_KEPT_AS_SERVED = "Some pages are kept as they were served, since their JavaScript failed; the log names them"
_STOP_CHECK_SECONDS = 0.5

Read = tuple[TextResponse, Page]


@dataclass(slots=True)
class _Case:
    job: Job
    served: TextResponse
    plain: Page
    page_of: Callable[[TextResponse], Page]
    scripts: Scripts
    earlier: Rendering | None
    is_shell: bool
    is_route: bool

    @property
    def stands_alone(self) -> bool:
        """Whether the served text is this page's own."""
        return not (self.is_shell or self.is_route)


class Renderer:
    def __init__(self, crawler: Crawler, worker: Worker, browser: BrowserFetcher) -> None:
        self._crawler, self._worker, self._browser, self._plan = crawler, worker, browser, worker.plan
        self._kinds = PageKinds(worker.buffer, worker.plan.most_age)
        self._takes_samples = worker.crawl.mode != Revisit.DUE
        self._harmless: set[int] = set()
        self._was_rendered = Recent[int, bool](10_000)  # in this run, by URL
        self._attempts: set[asyncio.Task[Read]] = set()
        self._watch: asyncio.Task[None] | None = None

    def consider(
        self, job: Job, served: TextResponse, plain: Page, page_of: Callable[[TextResponse], Page]
    ) -> Coroutine[None, None, Read | None] | None:
        """None if `plain` will do. Or else the coroutine gives what to keep, or None once it has dealt with the job."""
        task = job.task
        mode = self._mode(task.url)
        if (scripts := _scripts_that_matter(served, plain, mode, is_route="#" in task.url)) is None:
            return None
        earlier = rendering.load_rendering(self._worker.db, task.id) if task.crawl or task.content else None
        shell = plain.role == "document" and is_shell(served.text, plain.own_text)
        return self._decide(_Case(job, served, plain, page_of, scripts, earlier, shell, "#" in task.url), mode)

    def _decide(self, case: _Case, mode: str) -> Coroutine[None, None, Read | None] | None:
        job, url = case.job, case.job.task.url
        choice = choose(
            mode,
            has_browser=mode != "never" and self._browser.reader is not None,
            shell=case.is_shell,
            route=case.is_route,
            was_rendered=case.earlier is not None,
            own_site=self._is_own(url),
        )
        # A page that is neither kept nor followed, such as a wiki's edit form, is not worth a sample.
        if choice == Choice.PLAIN or (choice == Choice.BY_KIND and case.plain.noindex and case.plain.nofollow):
            return None
        if choice == Choice.REFUSE:
            return self._attempt(case, partial(self._refuse, mode))
        if choice == Choice.RENDER:
            return self._attempt(case, partial(self._in_any_case, case))
        kind = self._kinds.of(job.queue, kind_of(url, case.served.text, case.scripts))
        kind.pages += 1
        if choice == Choice.AGAIN or kind.record.renders or (self._takes_samples and kind.wants_sample(kind.pages)):
            return self._attempt(case, partial(self._by_kind, case, kind, kind.pages))
        kind.note_plain(job)
        return None

    def needs_whole(self, job: Job) -> bool:
        """Whether a page that was read plainly has to be asked for without its validators, to be rendered now."""
        task = job.task
        mode = self._mode(task.url)
        if mode == "never" or self._browser.reader is None:
            return False
        if not task.content:  # no source is kept of it
            return task.reason == Omission.EMPTY and self._takes_samples
        if mode != "always" and not self._is_own(task.url):
            return False
        source = rendering.page_source(self._worker.db, task.content)
        html = unpack_source(source).decode(errors="replace") if source else ""
        if (scripts := scripts_of(html, any_at_all=mode == "always")) is None:
            return False
        if mode == "always":
            return True
        kind = self._kinds.of(job.queue, kind_of(task.url, html, scripts))
        return kind.record.renders or (self._takes_samples and kind.is_unknown)

    def _mode(self, url: str) -> str:
        return self._plan.rules.of(url).render or "auto"

    def _is_own(self, url: str) -> bool:
        return self._plan.scope.bounded and self._plan.scope.keeps_pages(url)

    async def _attempt(self, case: _Case, work: Callable[[], Coroutine[None, None, Read]]) -> Read | None:
        job, worker, task = case.job, self._worker, asyncio.create_task(work())
        self._attempts.add(task)
        self._watch = self._watch or asyncio.create_task(self._cancel_when_stopped())
        try:
            await asyncio.wait([task])
            if self._crawler.crawling:
                response, page = task.result()
                self._note_reading(job, rendered="rendered" in response.flags)
                case.served.meta["rendered"] = response  # for the callbacks of the spider's rules
                return response, page
            worker.put_off(job)
        except (FetchError, Unreadable) as error:
            if isinstance(error, FetchError) and self._may_retry(case, error):
                worker.abandon(job, error)
            else:
                job.task.attempts += 1
                links = {} if case.plain.nofollow else case.plain.links
                worker.recorder.unanswered(job, State.FAILED, str(error), links)
        finally:
            self._attempts.remove(task)
            if not task.cancel() and not task.cancelled():
                task.exception()  # or asyncio would log it
        return None

    async def _cancel_when_stopped(self) -> None:
        """Scrapy has no signal for the beginning of a shutdown, and would wait for every page."""
        while self._attempts and self._crawler.crawling:
            await asyncio.sleep(_STOP_CHECK_SECONDS)
        self._watch = None
        for task in self._attempts:
            task.cancel()

    def _note_reading(self, job: Job, *, rendered: bool) -> None:
        """What differs between a plain reading and a rendered one is no noise of the server's."""
        if rendered != bool(self._was_rendered.get(job.task.id)):
            job.task.readings.clear()
        self._was_rendered.put(job.task.id, rendered)

    async def _refuse(self, mode: str) -> Read:
        if mode == "never":
            raise FetchError(TURNED_OFF)
        self._worker.buffer.counts[f"note: {self._advice}"] += 1
        raise FetchError(NO_BROWSER)

    @cached_property
    def _advice(self) -> str:
        return f"For pages that need JavaScript, install a browser: {install_command()}"

    async def _in_any_case(self, case: _Case) -> Read:
        try:
            return await self._render(case)
        except (FetchError, Unreadable) as error:
            if case.earlier or not case.stands_alone or self._may_retry(case, error):
                raise
            return self._as_served(case, error)

    async def _by_kind(self, case: _Case, kind: PageKind, place: int) -> Read:
        try:
            async with kind.sampling:  # the pages that came meanwhile go by this one's result
                if not case.earlier and kind.wants_sample(place) and self._takes_samples:
                    return await self._sample(case, kind)
            if case.earlier or kind.record.renders:
                return await self._render(case, kind)
        except (FetchError, Unreadable) as error:
            if case.earlier or (kind.record.renders and self._may_retry(case, error)):
                raise
            kind.failed_samples += 1
            return self._as_served(case, error)
        kind.note_plain(case.job)
        return case.served, case.plain

    def _as_served(self, case: _Case, error: Exception) -> Read:
        """It has text of its own, and nothing better is known. The next crawl tries again."""
        logger.warning("%s is kept as it was served: %s", case.job.task.url, error)
        self._worker.buffer.counts[f"note: {_KEPT_AS_SERVED}"] += 1
        return with_html(case.served, None), case.plain

    def _may_retry(self, case: _Case, error: Exception) -> bool:
        return isinstance(error, FetchError) and error.transient and case.job.task.attempts < self._plan.retries

    async def _sample(self, case: _Case, kind: PageKind) -> Read:
        assert self._browser.reader
        if await self._browser.reader.may_add(case.scripts, case.served.text, case.job.url):
            return await self._render(case, kind)
        self._kinds.sampled(case.job.queue, kind, gains=False)
        return case.served, case.plain

    async def _render(self, case: _Case, kind: PageKind | None = None) -> Read:
        """With a `kind` that is not known to need the browser, the page is a sample of it."""
        assert self._browser.reader
        job, worker, earlier = case.job, self._worker, case.earlier
        reading = await self._browser.reader.read(
            replace(as_served(case.served, job.task.url), again=bool(job.task.readings)),
            case.plain,
            lambda html: case.page_of(with_html(case.served, html)),
            stands_alone=case.stands_alone,
            is_wanted=self._plan.scope.follows,
            earlier=earlier,
            harmless=self._harmless,
        )
        worker.buffer.counts["rendered"] += 1
        if reading.cut:
            logger.warning("%s was still growing when the scrolling had to end", job.task.url)
        if earlier and earlier.text == reading.rendering.text:
            self._harmless |= reading.rendering.misses
        if kind and not kind.record.renders:
            self._judge(job, kind, gains=reading.gain.counts)
        kept = reading.rendering if kind is None or kind.record.renders else None
        if kept != earlier:
            worker.buffer.batch(job.queue).then(partial(rendering.save_rendering, worker.db, job.task.id, kept))
        if kind and not kept:
            kind.note_plain(job)
            return case.served, case.plain
        return with_html(case.served, reading.html), reading.page

    def _judge(self, job: Job, kind: PageKind, *, gains: bool) -> None:
        self._kinds.sampled(job.queue, kind, gains=gains)
        if not gains:
            return
        logger.info("Scripts add to %s, so pages like it are rendered", job.task.url)
        if kind.read_plainly:
            self._worker.buffer.commit()  # their answers first, or those would take them off the queue again
        while kind.read_plainly:
            url, depth = kind.read_plainly.popitem()
            self._worker.admission.add_page(job.queue, Offer(url, origin_of(url), State.QUEUED, depth, again=True))


def _scripts_that_matter(served: TextResponse, plain: Page, mode: str, *, is_route: bool) -> Scripts | None:
    if plain.refresh or (mode == "never" and len(plain.own_text) > LONGEST_SHELL and not is_route):
        return None
    any_at_all = mode == "always" or (not plain.links and may_only_forward(served.text, plain.own_text))
    return scripts_of(served.text, any_at_all=any_at_all)
