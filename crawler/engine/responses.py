"""Reads each response according to why it was requested."""

from collections.abc import Awaitable, Callable
from functools import cached_property
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.http import HtmlResponse, Response, TextResponse

from crawler.changes.false_pages import traits_of
from crawler.core.model import FALSE_PAGE, Omission, Role, State, Trait, Why
from crawler.core.scope import site_of
from crawler.core.steps import Steps, at_once
from crawler.core.urls import may_hold_visitor_id, possible_visitor_ids
from crawler.discovery.entries import Sitemap
from crawler.engine.headers import (
    GONE,
    REDIRECTS,
    SUCCESS,
    content_type_of,
    escaped_header_of,
    header_of,
    html_of,
    location_of,
)
from crawler.engine.list_responses import ListReader
from crawler.engine.recorder import Visit
from crawler.engine.renderer import Renderer
from crawler.engine.rule_changes import selector_counts
from crawler.engine.stored_response import stored_response
from crawler.engine.worker import Worker
from crawler.formats.errors import Unreadable
from crawler.formats.fingerprints import html_content
from crawler.formats.html.directives import robots_directives
from crawler.formats.html.encoding import likely_encoding
from crawler.formats.html.notices import LONGEST_NOTICE
from crawler.formats.html.page import Page, read_page_in_steps
from crawler.formats.registry import HTML, PDF, Format, named_file
from crawler.formats.sniffing import is_binary_data
from crawler.frontier.robots import robots_text
from crawler.frontier.screening import Clues
from crawler.frontier.workbench import Job
from crawler.items import DocumentItem, FileItem, HtmlItem, PdfItem
from crawler.net.errors import FetchError

if TYPE_CHECKING:
    from crawler.engine.visitor_ids import VisitorIds

_OMITTED_ROLES = {"listing": Omission.LISTING, "archive": Omission.LISTING, "locked": Omission.LOCKED}
_LARGEST_IN_TURNS = 2**17  # bytes; many trees are in memory at once, and a large one fills the caches by itself


class ResponseReader:
    def __init__(
        self,
        worker: Worker,
        renderer: Renderer,
        download: Callable[[Request], Awaitable[Response]],
        apply_rules: Callable[[TextResponse, dict[str, str]], dict[str, str]],
        filter_sitemap: Callable[[Sitemap], Sitemap],
    ) -> None:
        self._worker, self._renderer, self._apply_rules = worker, renderer, apply_rules
        self._download = download
        self._list_reader = ListReader(worker.lists, filter_sitemap, lambda *listed: self._visitor_ids.listed(*listed))
        self._recorder, self._backoff = worker.recorder, worker.backoff

    @cached_property
    def _visitor_ids(self) -> "VisitorIds":
        from crawler.engine.visitor_ids import VisitorIds  # few sites have any

        return VisitorIds(self._worker.plan, self._download)

    async def read(self, response: Response) -> DocumentItem | None:
        job: Job = response.meta["job"]
        try:
            if job.task.role == Role.PAGE:
                return await self._read_document(job, response)
            if job.task.role == Role.ROBOTS:
                self._read_robots(job, response)
            elif job.task.role == Role.HEALTH_CHECK:
                self._read_health_check(job, response)
            else:
                await self._list_reader.read(job, response)
        except Unreadable as error:
            self._recorder.unreadable(job, str(error))
        return None

    def _read_robots(self, job: Job, response: Response) -> None:
        if location := location_of(response):
            self._backoff.robots.redirected(job, location[0])
        else:
            self._backoff.robots.read(job, robots_text(response.body) if 200 <= response.status < 300 else "")

    def _read_health_check(self, job: Job, response: Response) -> None:
        if response.status == 403:
            self._backoff.failed(job, FetchError("HTTP 403"))
        else:
            self._backoff.preflight_done(job)

    async def _read_document(self, job: Job, response: Response) -> DocumentItem | None:
        status, task = response.status, job.task
        if status in SUCCESS:
            return await self._read_body(job, response)
        if status == 304 and task.asked_as:
            self._worker.mirrors.has_twin_etag(job)
        elif status == 304 and (task.etag or task.last_modified):
            return await self._read_unmodified(job, response)
        elif location := location_of(response):
            target, as_written = location
            if possible_visitor_ids(target):
                target = await self._visitor_ids.target(target, task.url)
            self._recorder.redirected(job, target, as_written, temporary=status not in (301, 308))
        elif status in GONE:
            self._recorder.gone(job, f"HTTP {status}")
        else:
            reason = f"bad redirect: no usable Location in HTTP {status}" if status in REDIRECTS else f"HTTP {status}"
            self._backoff.failed(job, FetchError(reason), site_wide=status == 403)
        return None

    async def _read_unmodified(self, job: Job, response: Response) -> DocumentItem | None:
        """New code, selectors and the user's pipelines must see a document although its server does not send it."""
        task, plan = job.task, self._worker.plan
        is_outdated = task.shape is not None and task.read_with != plan.reading_of(task.url)
        noindex, _ = _directives(response, plan.robots_agent)
        if noindex or self._renderer.needs_whole(job) or self._recorder.doubts_304(job):
            self._recorder.ask_in_full(job)
        elif not is_outdated and not (plan.pipelines and task.content):
            self._recorder.unmodified(job)
        elif stored := stored_response(self._worker.db, task, response):
            return await self._read_body(job, stored)
        else:
            self._recorder.ask_in_full(job)
        return None

    async def _read_body(self, job: Job, response: Response) -> DocumentItem | None:
        format = None if "unwanted" in response.flags else self._format(response)
        if format is None:
            media_type = (header_of(response, b"Content-Type") or "no type")[:100]
            self._recorder.unanswered(job, State.SKIPPED, f"{Why.TYPE}: {media_type}")
            return None
        was_led_away = job.task.location and site_of(job.task.location) != site_of(job.task.url)
        if format is HTML and (was_led_away or not self._worker.plan.scope.follows(job.task.url)):
            self._recorder.led_to_outside_page(job)
            return None
        if format is not HTML:
            visit, (noindex, _) = _visit(job, response), _directives(response, self._worker.plan.robots_agent)
            item_class = PdfItem if format is PDF else FileItem
            omission, content_type = Omission.NOINDEX if noindex else None, content_type_of(response)
            return item_class(job.task.url, visit, omission=omission, format=format.name, content_type=content_type)
        return await self._read_html(job, html_of(response))

    async def _read_html(self, job: Job, html: HtmlResponse) -> HtmlItem | None:
        language = self._worker.plan.language
        if language and (
            likely := likely_encoding(language, html.encoding, header_of(html, b"Content-Type"), html.body)
        ):
            html = html.replace(encoding=likely)
        steps, is_small = self._read_page(job, html), len(html.body) <= _LARGEST_IN_TURNS
        page = await self._worker.workbench.read_in_turns(job, steps) if is_small else at_once(steps)
        if rendering := self._renderer.consider(job, html, page, lambda other: at_once(self._read_page(job, other))):
            if not (read := await rendering):
                return None
        else:
            read = html, page
        if may_hold_visitor_id(read[1].links):
            read = await self._without_visitor_ids(job, *read)
        return self._page_item(job, *read)

    async def _without_visitor_ids(self, job: Job, html: TextResponse, page: Page) -> tuple[TextResponse, Page]:
        if ids := await self._visitor_ids.among(page.links, job.task.url):
            body, texts = html.body, page.links
            for pair in ids:  # in the source, so that the text, the links and any later reading agree
                body = body.replace(pair.encode(), b"")
            html.meta["visitor_ids"] = list(ids)  # a spider's callback gets the page as it came
            html = html.replace(body=body)
            page = at_once(self._read_page(job, html))
            page.links |= {url: texts[url] for exceptions in ids.values() for url in exceptions}
        return html, page

    def _read_page(self, job: Job, html: TextResponse) -> Steps[Page]:
        url, plan = job.task.url, self._worker.plan
        noindex, nofollow = _directives(html, plan.robots_agent)
        selectors = plan.rules.of(url).selectors
        text, refresh = html.text, escaped_header_of(html, b"Refresh")
        yield
        page = yield from read_page_in_steps(text, url, html.encoding, refresh, selectors, plan.robots_agent)
        page.noindex, page.nofollow = page.noindex or noindex, page.nofollow or nofollow
        return page

    def _page_item(self, job: Job, response: TextResponse, page: Page) -> HtmlItem | None:
        visit, url = _visit(job, response, response.encoding), job.task.url
        if self._worker.plan.rules.of(url).selectors:
            self._worker.buffer.counts.update(selector_counts(self._worker.plan, url, page.matched))
        in_place_of_file = _stands_in_for_a_file(page, url)
        if page.refresh:
            self._recorder.redirected(job, page.refresh, page.refresh)
        elif page.role == "missing":
            self._recorder.gone(job, "soft 404")
        elif in_place_of_file and (job.task.content or not page.written_links):
            self._note_page_for_file(job, page)
        elif job.task.content and not page.text and page.role == "document" and not page.noindex:
            self._recorder.unreadable(job, "empty page")  # what a crashed script sends
        else:
            self._describe(visit, page, response)
            self._list_reader.note_page(job, response, page)
            omission = Omission.LISTING if in_place_of_file else self._omission(page, url)
            return HtmlItem(url, visit, page.title, page.text, page.language, omission, None, page.written_links)
        return None

    def _note_page_for_file(self, job: Job, page: Page) -> None:
        shape = html_content(job.task.url, page.title, page.text, None, page.written_links, page.margins).shape
        if shape == job.queue.origin.missing_shape and not traits_of(page, job.task.url) & Trait.APOLOGY:
            self._recorder.gone(job, "soft 404")
        else:
            self._recorder.unreadable(job, f"{FALSE_PAGE}: a page in place of the file", links=page.links)

    def _describe(self, visit: Visit, page: Page, response: TextResponse) -> None:
        url = visit.job.task.url
        visit.traits, visit.margins = traits_of(page, url), page.margins
        if (original := self._original_of(page, url)) and not page.nofollow:
            page.links.setdefault(original, "")
        visit.links = {} if page.nofollow else self._apply_rules(response, page.links)
        visit.unfollowed = page.unfollowed
        if visit.links is not page.links:
            why = Why.NOFOLLOW if page.nofollow else Why.SPIDER
            visit.unfollowed |= dict.fromkeys(page.links.keys() - visit.links.keys(), why.value)
        visit.clues = Clues(original, page.nofollow, page.alternates)
        visit.canonical, visit.published, visit.modified = page.canonical == url, page.published, page.modified

    def _original_of(self, page: Page, url: str) -> str | None:
        canonical = page.canonical
        return canonical if canonical and canonical != url and self._worker.plan.scope.follows(canonical) else None

    def _format(self, response: Response) -> Format | None:
        head, disposition = response.body[:1024], response.headers.get(b"Content-Disposition") or b""
        format = self._worker.plan.formats.of_body(content_type_of(response), head, response.url, disposition)
        return None if format is HTML and is_binary_data(head) else format

    def _omission(self, page: Page, url: str) -> Omission | None:
        if not self._worker.plan.scope.keeps_pages(url):
            return Omission.SUBDOMAIN
        if not self._worker.plan.rules.includes(url):
            return Omission.NOT_INCLUDED
        if page.noindex:
            return Omission.NOINDEX
        return _OMITTED_ROLES.get(page.role) or (None if page.text else Omission.EMPTY)


def _stands_in_for_a_file(page: Page, url: str) -> bool:
    named = named_file(url)
    return bool(named and not named.may_be_page and len(page.own_text) < LONGEST_NOTICE and page.role == "document")


def _visit(job: Job, response: Response, encoding: str | None = None) -> Visit:
    return Visit(job, response.body, header_of(response, b"Etag"), header_of(response, b"Last-Modified"), encoding)


def _directives(response: Response, agent: str) -> tuple[bool, bool]:
    """Whether the headers say noindex, and nofollow."""
    noindex = nofollow = False
    for value in response.headers.getlist(b"X-Robots-Tag"):
        said = robots_directives(value.decode("latin-1"), agent)
        noindex, nofollow = noindex or said[0], nofollow or said[1]
    return noindex, nofollow
