"""Reads the response for a sitemap, a feed or a page of an API, and finds such lists in a page's."""

from collections.abc import Awaitable, Callable

from scrapy.http import Response

from crawler.core.model import Role
from crawler.core.urls import may_hold_visitor_id
from crawler.discovery import mediawiki, wordpress
from crawler.discovery.entries import Entry, Sitemap
from crawler.discovery.lists import Lists
from crawler.discovery.sitemaps import read_sitemap
from crawler.engine.headers import GONE, SUCCESS, content_type_of, header_of, html_of, location_of
from crawler.formats.fingerprints import html_content
from crawler.formats.html.page import Page, read_page
from crawler.formats.registry import HTML
from crawler.frontier.workbench import Job


class ListReader:
    def __init__(
        self,
        lists: Lists,
        filter_sitemap: Callable[[Sitemap], Sitemap],
        without_visitor_ids: Callable[[list[Entry], str], Awaitable[list[Entry]]],
    ) -> None:
        self._lists, self._filter_sitemap, self._without_visitor_ids = lists, filter_sitemap, without_visitor_ids

    def note_page(self, job: Job, response: Response, page: Page) -> None:
        api_root = page.wordpress_api
        if api_root is None and (links := response.headers.getlist(b"Link")):
            api_root = wordpress.api_in_header(b",".join(links).decode("latin-1"), job.url)
        self._lists.finder.read_page(job, api_root, page.feeds, page.sitemap)
        if ".aspx" in job.url or b"X-Aspnet-Version" in response.headers:  # other pages are spared the search
            self._lists.note_postback_pager(job, response.body)

    async def read(self, job: Job, response: Response) -> None:
        lists = self._lists
        if location := location_of(response):
            lists.redirected(job, location[0])
        elif response.status not in SUCCESS:
            lists.absent(job, f"HTTP {response.status}", gone=response.status in GONE)
        elif sitemap := self._entries(job, response):
            if may_hold_visitor_id(entry.url for entry in sitemap.pages):
                sitemap.pages = await self._without_visitor_ids(sitemap.pages, job.url)
            mark = hash(tuple(sitemap.pages) or response.body.partition(b"<!--")[0])
            wanted = self._filter_sitemap(sitemap)
            sitemap.pages = wanted.pages
            if job.task.role != Role.API:
                sitemap.sitemaps = wanted.sitemaps
            lists.read(job, sitemap, mark)
        elif lists.formats.of_body(content_type_of(response), response.body[:1024], response.url) is HTML:
            page = read_page(html_of(response).text, job.task.url)
            lists.absent(job, "not a sitemap", html_content(job.task.url, page.title, page.own_text, None, ""))
        else:
            lists.absent(job, "not a sitemap")

    def _entries(self, job: Job, response: Response) -> Sitemap | None:
        body, url = response.body, job.url
        if job.task.role != Role.API:
            return read_sitemap(body, url)
        if mediawiki.is_list(url):
            return mediawiki.read_list(body, url)
        if wordpress.api_kind(url) != "types":
            pages = (header_of(response, b"X-Wp-Totalpages") or "")[:9]
            return wordpress.read_api(body, url, int(pages) if pages.isdecimal() else None, self._lists.formats)
        if (types := wordpress.read_types(body, url)) is None:
            return None
        self._lists.finder.read_types(job.queue, types)
        return Sitemap(sitemaps=[Entry(first_page) for first_page in types.values()])
