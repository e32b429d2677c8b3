"""Reads each response according to why it was requested."""

import re
from collections.abc import Callable
from urllib.parse import quote

from ada_url import join_url
from scrapy.http import HtmlResponse, Response, TextResponse

from crawler.core.model import Omission, Role, State
from crawler.core.urls import normalize
from crawler.discovery import wordpress
from crawler.discovery.sitemaps import Sitemap, read_sitemap
from crawler.engine.recorder import Visit
from crawler.engine.worker import Worker
from crawler.formats.errors import Unreadable
from crawler.formats.fingerprints import html_content
from crawler.formats.html.directives import robots_directives
from crawler.formats.html.page import Page, read_page
from crawler.formats.registry import as_html, kind_of
from crawler.frontier.robots import robots_text
from crawler.frontier.workbench import Job
from crawler.items import DocumentItem, HtmlItem, PdfItem
from crawler.net.errors import FetchError

_SUCCESS = (200, 203)
_REDIRECTS = (301, 302, 303, 307, 308)
_GONE = (401, 404, 410)
_OMITTED_ROLES = {"listing": Omission.LISTING, "archive": Omission.LISTING, "locked": Omission.LOCKED}
_LATER_ARCHIVE_PAGE = re.compile(r"/page/\d+/?$|[?&]paged=\d")
_LONGEST_NOTICE = 600  # characters
_PRINTABLE = bytes(range(0x21, 0x7F))


def header_of(response: Response, name: bytes) -> str | None:
    """`name` is in Title-Case, as the downloader spells them all."""
    values = dict.get(response.headers, name)
    return values[-1].decode("latin-1").replace("\0", "")[:4000] if values else None


class ResponseReader:
    def __init__(
        self,
        worker: Worker,
        apply_rules: Callable[[TextResponse, dict[str, str]], dict[str, str]],
        filter_sitemap: Callable[[Sitemap], Sitemap],
    ) -> None:
        self._worker, self._apply_rules, self._filter_sitemap = worker, apply_rules, filter_sitemap
        self._recorder, self._backoff = worker.recorder, worker.backoff

    def read(self, response: Response) -> DocumentItem | None:
        job: Job = response.meta["job"]
        try:
            if job.task.role == Role.PAGE:
                return self._read_document(job, response)
            if job.task.role == Role.ROBOTS:
                self._read_robots(job, response)
            elif job.task.role == Role.HEALTH_CHECK:
                self._read_health_check(job, response)
            else:
                self._read_list(job, response)
        except Unreadable as error:
            self._recorder.unreadable(job, str(error))
        return None

    def _read_robots(self, job: Job, response: Response) -> None:
        if location := _location(response):
            self._backoff.robots_redirected(job, location[0])
        else:
            self._backoff.robots_read(job, robots_text(response.body) if 200 <= response.status < 300 else "")

    def _read_health_check(self, job: Job, response: Response) -> None:
        if response.status == 403:
            self._backoff.failed(job, FetchError("HTTP 403"))
        else:
            self._backoff.preflight_done(job)

    def _read_list(self, job: Job, response: Response) -> None:
        lists = self._worker.lists
        if location := _location(response):
            lists.redirected(job, location[0])
        elif response.status not in _SUCCESS:
            lists.absent(job, f"HTTP {response.status}", gone=response.status in _GONE)
        elif sitemap := self._entries(job, response):
            lists.read(job, self._filter_sitemap(sitemap))
        elif _kind(response) == "html":
            page = read_page(_as_html(response).text, job.task.url)
            lists.absent(job, "not a sitemap", html_content(job.task.url, page.title, page.text, None, ""))
        else:
            lists.absent(job, "not a sitemap")

    def _entries(self, job: Job, response: Response) -> Sitemap | None:
        if job.task.role != Role.API:
            return read_sitemap(response.body, job.url)
        pages = (header_of(response, b"X-Wp-Totalpages") or "")[:9]
        return wordpress.read_api(response.body, job.url, int(pages) if pages.isdecimal() else None)

    def _read_document(self, job: Job, response: Response) -> DocumentItem | None:
        status, task = response.status, job.task
        if status in _SUCCESS:
            return self._read_body(job, response)
        if status == 304 and task.asked_as:
            self._worker.mirrors.has_twin_etag(job)
        elif status == 304 and (task.etag or task.last_modified):
            noindex, _ = _directives(response)
            (self._recorder.ask_in_full if noindex else self._recorder.unmodified)(job)
        elif location := _location(response):
            self._recorder.redirected(job, *location, temporary=status not in (301, 308))
        elif status in _GONE:
            self._recorder.gone(job, f"HTTP {status}")
        else:
            reason = f"bad redirect: no usable Location in HTTP {status}" if status in _REDIRECTS else f"HTTP {status}"
            self._backoff.failed(job, FetchError(reason), site_wide=status == 403)
        return None

    def _read_body(self, job: Job, response: Response) -> DocumentItem | None:
        kind = None if "unwanted" in response.flags else _kind(response)
        if kind is None:
            media_type = (header_of(response, b"Content-Type") or "no type")[:100]
            self._recorder.unanswered(job, State.SKIPPED, f"neither page nor PDF: {media_type}")
            return None
        visit = Visit(job, response.body, header_of(response, b"Etag"), header_of(response, b"Last-Modified"))
        noindex, nofollow = _directives(response)
        if kind == "pdf":
            return PdfItem(job.task.url, visit, omission=Omission.NOINDEX if noindex else None)
        html = _as_html(response)
        visit.body, visit.encoding = html.body, html.encoding
        page = read_page(html.text, job.task.url, visit.encoding, header_of(response, b"Refresh"))
        page.noindex, page.nofollow = page.noindex or noindex, page.nofollow or nofollow
        return self._page_item(visit, page, html)

    def _page_item(self, visit: Visit, page: Page, response: TextResponse) -> HtmlItem | None:
        job, url = visit.job, visit.job.task.url
        in_place_of_pdf = url[-4:].lower() == ".pdf" and len(page.text) < _LONGEST_NOTICE
        if page.refresh:
            self._recorder.redirected(job, page.refresh, page.refresh)
        elif page.role == "missing" or (in_place_of_pdf and page.role == "document" and not page.written_links):
            self._recorder.gone(job, "soft 404")
        elif job.task.content and not page.text and page.role == "document" and not page.noindex:
            self._recorder.unreadable(job, "empty page")  # what a crashed script sends
        else:
            visit.links = {} if page.nofollow else self._links(job, page, response)
            visit.canonical, visit.published, visit.modified = page.canonical == url, page.published, page.modified
            if page.wordpress_api:
                self._worker.lists.found_api(job, page.wordpress_api)
            omission = Omission.LISTING if in_place_of_pdf and page.role == "document" else self._omission(page, url)
            return HtmlItem(url, visit, page.title, page.text, page.language, omission, None, page.written_links)
        return None

    def _links(self, job: Job, page: Page, response: TextResponse) -> dict[str, str]:
        links = page.links
        if page.canonical and page.canonical != job.task.url and self._worker.plan.scope.follows(page.canonical):
            links.setdefault(page.canonical, "")
        if page.role == "archive" and job.queue.lists_posts:  # its further pages can only repeat what the API lists
            links = {url: text for url, text in links.items() if not _LATER_ARCHIVE_PAGE.search(url)}
        return self._apply_rules(response, links)

    def _omission(self, page: Page, url: str) -> Omission | None:
        if not self._worker.plan.scope.keeps_pages(url):
            return Omission.SUBDOMAIN
        if page.noindex:
            return Omission.NOINDEX
        return _OMITTED_ROLES.get(page.role) or (None if page.text else Omission.EMPTY)


def _directives(response: Response) -> tuple[bool, bool]:
    """Whether the headers say noindex, and nofollow."""
    noindex = nofollow = False
    for value in dict.get(response.headers, b"X-Robots-Tag") or ():
        said = robots_directives(value.decode("latin-1"))
        noindex, nofollow = noindex or said[0], nofollow or said[1]
    return noindex, nofollow


def _kind(response: Response) -> str | None:
    return kind_of(_content_type(response), response.body[:1024])


def _content_type(response: Response) -> bytes:
    return (header_of(response, b"Content-Type") or "").encode("latin-1")


def _as_html(response: Response) -> HtmlResponse:
    body = as_html(_content_type(response), response.body)
    if isinstance(response, HtmlResponse) and body is response.body:
        return response
    return response.replace(cls=HtmlResponse, body=body)


def _location(response: Response) -> tuple[str, str] | None:
    """A redirect's target: normalized, and as it was written."""
    header = header_of(response, b"Location") if response.status in _REDIRECTS else None
    written = quote((header or "").encode("latin-1"), _PRINTABLE)  # servers send raw bytes in any encoding
    url = normalize(written, response.url) if written else None
    return (url, join_url(response.url, written).partition("#")[0]) if url else None
