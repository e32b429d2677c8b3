"""Reads the response for a sitemap, a feed or a page of an API."""

from collections.abc import Callable

from scrapy.http import Response

from crawler.core.model import Role
from crawler.discovery import wordpress
from crawler.discovery.lists import Lists
from crawler.discovery.sitemaps import Sitemap, read_sitemap
from crawler.engine.headers import GONE, SUCCESS, content_type_of, header_of, html_of, location_of
from crawler.formats.fingerprints import html_content
from crawler.formats.html.page import read_page
from crawler.formats.registry import HTML, Formats
from crawler.frontier.workbench import Job


class ListReader:
    def __init__(self, lists: Lists, filter_sitemap: Callable[[Sitemap], Sitemap]) -> None:
        self._lists, self._filter_sitemap = lists, filter_sitemap

    def read(self, job: Job, response: Response) -> None:
        lists = self._lists
        if location := location_of(response):
            lists.redirected(job, location[0])
        elif response.status not in SUCCESS:
            lists.absent(job, f"HTTP {response.status}", gone=response.status in GONE)
        elif sitemap := self._entries(job, response):
            lists.read(job, self._filter_sitemap(sitemap))
        elif Formats().of_body(content_type_of(response), response.body[:1024], response.url) is HTML:
            page = read_page(html_of(response).text, job.task.url)
            lists.absent(job, "not a sitemap", html_content(job.task.url, page.title, page.text, None, ""))
        else:
            lists.absent(job, "not a sitemap")

    def _entries(self, job: Job, response: Response) -> Sitemap | None:
        if job.task.role != Role.API:
            return read_sitemap(response.body, job.url)
        pages = (header_of(response, b"X-Wp-Totalpages") or "")[:9]
        return wordpress.read_api(response.body, job.url, int(pages) if pages.isdecimal() else None)
