"""What the answer for a sitemap or a page of WordPress's API means."""

from crawler.config.plan import Plan
from crawler.core.model import Content, Offer, Role, State
from crawler.core.recent import Recent
from crawler.core.urls import origin_of
from crawler.discovery import wordpress
from crawler.discovery.sitemaps import Sitemap
from crawler.formats.html.notices import LONGEST_NOTICE
from crawler.frontier.admission import HOME_IN_LANGUAGE, USUAL_SITEMAPS, Admission
from crawler.frontier.workbench import Job
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store.batch import Answer
from crawler.store.lists import Listing, merge_listing

_MOST_NESTING = 10  # indexes and redirects above a sitemap


class Lists:
    def __init__(self, plan: Plan, buffer: WriteBuffer, admission: Admission) -> None:
        self._plan, self._buffer, self._admission = plan, buffer, admission
        self._api_pages = Recent[int, bool](10_000)
        self._api_roots: set[str] = set()

    def found_api(self, job: Job, root: str) -> None:
        if (
            root not in self._api_roots
            and self._plan.scope.keeps_pages(root)
            and self._admission.wants_all_of(job.queue)
        ):
            self._api_roots.add(root)
            for url in wordpress.api_urls(root):
                self._admission.add_list(job.queue, url, Role.API)

    def read(self, job: Job, sitemap: Sitemap) -> None:
        task, queue = job.task, job.queue
        kind = wordpress.api_kind(task.url) if task.role == Role.API else None
        queue.lists_posts |= kind == "posts"
        state = State.UNLINKED if kind == "media" and not self._plan.all_media else State.QUEUED
        vouched, links = queue.origin.proven == HOME_IN_LANGUAGE, {}
        for entry in sitemap.pages:
            if id := self._admission.add_page(queue, Offer(entry.url, origin_of(entry.url), state, 1, vouched=vouched)):
                links[id] = ""
                merge_listing(self._buffer.batch(queue).listings, id, Listing(entry.modified, entry.published))
        for entry in sitemap.sitemaps if not kind or self._is_progress(queue.origin.id, links) else ():
            if id := self._follow(job, entry.url, Role.API if kind else Role.SITEMAP, 0 if kind else task.hops + 1):
                links[id] = ""
        self._buffer.batch(queue).links(task, links)
        self._finish(job, Answer())

    def redirected(self, job: Job, url: str) -> None:
        target = self._follow(job, url, Role(job.task.role), job.task.hops + 1)
        self._buffer.batch(job.queue).links(job.task, {target: ""} if target else {})
        self._finish(job, Answer(State.SKIPPED, "redirect"))

    def absent(self, job: Job, reason: str, page: Content | None = None, *, gone: bool = False) -> None:
        """No list is here. If a `page` came where nothing should be, it is the site's way to say so."""
        task, queue = job.task, job.queue
        # Many sites have a real page at /sitemap.xml.
        if task.role == Role.GUESS and not task.hops and task.url.endswith(USUAL_SITEMAPS[1:]):
            queue.origin.missing_shape = page.shape if page and 0 < len(page.text) <= LONGEST_NOTICE else None
            self._buffer.save_origin(queue)
        worked_before = task.checked is not None and task.reason is None
        task.attempts += 1
        self._buffer.batch(queue).links(task, {})
        if gone and task.role == Role.SITEMAP:
            self._finish(job, Answer(State.GONE, reason))
        elif task.role == Role.SITEMAP or (worked_before and page):
            self._buffer.batch(queue).unanswered(task, State.FAILED, reason)
            self._buffer.done(job)
        else:
            self._finish(job, Answer(State.SKIPPED, reason))

    def _is_progress(self, origin: int, links: dict[int, str]) -> bool:
        """An API may promise pages without end, or a cache in front of it ignore their numbers."""
        is_new = not self._api_pages.get(mark := hash((origin, *links)))
        self._api_pages.put(mark, True)
        return is_new and bool(links)

    def _follow(self, job: Job, url: str, role: Role, hops: int) -> int:
        """robots.txt may name a sitemap on any host, and that one may name others on its own."""
        near = origin_of(url) == job.queue.origin.url or self._plan.scope.follows(url)
        if hops > _MOST_NESTING or not near or url.endswith("/robots.txt"):
            return 0
        return self._admission.add_list(job.queue, url, role, hops)

    def _finish(self, job: Job, answer: Answer) -> None:
        self._buffer.batch(job.queue).answered(job.task, answer)
        self._buffer.done(job)
