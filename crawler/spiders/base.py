"""What all spiders do. A spider of its own needs a name, start URLs and perhaps a scope or rules."""

import re
from base64 import b64encode
from collections.abc import AsyncIterator, Sequence
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest, NotConfigured
from scrapy.http import Headers, Response, TextResponse
from scrapy.settings import BaseSettings
from scrapy.spiders import Rule, SitemapSpider
from twisted.python.failure import Failure

from crawler.config.arguments import make_plan, make_resolver
from crawler.core.scope import Scope, StartSites
from crawler.core.urls import normalize, origin_of
from crawler.discovery.sitemaps import Entry, Sitemap
from crawler.engine.responses import ResponseReader
from crawler.engine.worker import Worker
from crawler.frontier.workbench import Job
from crawler.items import DocumentItem, RecordItem
from crawler.linkextractors import PageLinkExtractor
from crawler.net.compression import ENCODINGS
from crawler.net.errors import FetchError
from crawler.store.connect import open_store
from crawler.store.records import iso_time


class TextSpider(SitemapSpider):
    scope: type[Scope] = StartSites
    rules: Sequence[Rule] = (Rule(PageLinkExtractor()),)

    worker: Worker
    bug: str | None = None
    _reader: ResponseReader
    _headers: Headers
    _logins: dict[str, bytes]

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        # Not in settings.py, so that `scrapy shell` and `scrapy fetch` keep Scrapy's own.
        settings.set("SCHEDULER", "crawler.engine.scheduler.FrontierScheduler", "spider")
        settings.set("DOWNLOADER", "crawler.engine.downloader.CurlDownloader", "spider")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider, settings = super().from_crawler(crawler), crawler.settings
        # Feeds get the finished records, not each version of each URL on its way to the store.
        feeds = {uri: {"item_classes": [RecordItem]} | options for uri, options in settings.getdict("FEEDS").items()}
        settings.set("FEEDS", feeds, settings.getpriority("FEEDS") or 0)
        plan = make_plan(spider.name, kwargs, settings, spider.start_urls, spider.sitemap_urls, cls.scope)
        # A built-in name on the open web may have lapsed, and point anywhere now.
        own_seeds = plan.seeds if plan.scope.bounded or kwargs.keys() & {"url", "seeds"} else []
        resolver = make_resolver(settings, own_seeds)
        db = open_store(plan.folder, settings["STORE_URL"], crawling=True)
        spider.worker = Worker(db, plan, resolver, proxies=settings.getbool("HTTPPROXY_ENABLED"))
        spider._reader = ResponseReader(spider.worker, spider._apply_rules, spider._filter_sitemap)
        spider._headers = Headers(settings.getdict("DEFAULT_REQUEST_HEADERS") | {"User-Agent": settings["USER_AGENT"]})
        if settings.getbool("COMPRESSION_ENABLED"):
            spider._headers[b"Accept-Encoding"] = b", ".join(ENCODINGS)
        spider._logins = {
            origin: b"Basic " + b64encode(":".join(seed.login).encode())
            for seed in plan.seeds
            if seed.login
            for origin in (origin_of(seed.url), origin_of(seed.url).replace("http:", "https:"))
        }
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """The start URLs are in the frontier already."""
        return
        yield

    def request_for(self, job: Job) -> Request:
        meta = {"job": job, "verbatim_url": True}
        request = Request(job.url, self.parse, meta=meta, errback=self._on_failure)
        dict.update(request.headers, {name: values[:] for name, values in dict.items(self._headers)})
        if self._logins and (login := self._logins.get(origin_of(job.url))):
            request.headers[b"Authorization"] = login
        return request

    def abandon(self, job: Job, why: FetchError | str) -> None:
        """Unless the job has been dealt with already."""
        if job in self.worker.workbench.jobs:
            self.worker.backoff.failed(job, FetchError(why) if isinstance(why, str) else why)

    def parse(self, response: Response, **kwargs: Any) -> DocumentItem | None:
        return self._reader.read(response)

    def _apply_rules(self, response: TextResponse, found: dict[str, str]) -> dict[str, str]:
        response.meta["links"] = found
        followed: dict[str, str] = {}
        for rule in self.rules:
            process = getattr(self, rule.process_links) if isinstance(rule.process_links, str) else rule.process_links
            for link in process(rule.link_extractor.extract_links(response)):
                if url := link.url if link.url in found else normalize(link.url):
                    followed[url] = found.get(url, "")
        return followed

    def _filter_sitemap(self, sitemap: Sitemap) -> Sitemap:
        """SitemapSpider's `sitemap_follow`, `sitemap_rules` and `sitemap_filter`."""

        def wanted(entries: list[Entry], patterns: Sequence[re.Pattern[str] | str]) -> list[Entry]:
            matching = (entry for entry in entries if any(re.search(pattern, entry.url) for pattern in patterns))
            offered = ({"loc": entry.url, "lastmod": iso_time(entry.modified), "entry": entry} for entry in matching)
            return [kept["entry"] for kept in self.sitemap_filter(offered)]

        pages = wanted(sitemap.pages, [pattern for pattern, _ in self.sitemap_rules])
        return Sitemap(pages, wanted(sitemap.sitemaps, self.sitemap_follow))

    def _on_failure(self, failure: Failure) -> Failure | None:
        job, error = failure.request.meta["job"], failure.value  # type: ignore[attr-defined]
        if isinstance(error, DownloadCancelledError):  # the crawl is stopping, and the URL stays queued
            return None
        if isinstance(error, FetchError):
            self.abandon(job, error)
        elif isinstance(error, IgnoreRequest):
            self.abandon(job, f"ignored by a middleware: {error}")
        else:
            self.abandon(job, f"internal error: {error!r}")
            return failure
        return None


def spider_of(crawler: Crawler) -> TextSpider:
    """For the project's components, which serve no other kind of spider."""
    if not isinstance(crawler.spider, TextSpider):
        raise NotConfigured
    return crawler.spider
