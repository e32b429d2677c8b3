"""What all spiders do. A spider of its own needs a name, start URLs and perhaps a scope or rules."""

import re
from collections.abc import AsyncIterator, Sequence
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest, NotConfigured, StopDownload
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.spiders import Rule, SitemapSpider
from twisted.python.failure import Failure

from crawler.config.arguments import make_plan, make_resolver
from crawler.config.plan import Plan
from crawler.config.rules import RULE_KEYS
from crawler.core.model import Role
from crawler.core.scope import Scope, StartSites
from crawler.discovery.entries import Entry, Sitemap
from crawler.engine.components import COMPONENTS
from crawler.engine.default_headers import DefaultHeaders
from crawler.engine.dispatcher import Dispatcher
from crawler.engine.idle_settings import replaced_settings, warn_of_idle_settings
from crawler.engine.own_arguments import split_arguments
from crawler.engine.responses import ResponseReader
from crawler.engine.results import Results
from crawler.engine.side_queue import SideQueue
from crawler.engine.spider_rules import SpiderRules
from crawler.engine.worker import Worker
from crawler.frontier.workbench import Job
from crawler.linkextractors import PageLinkExtractor
from crawler.net.errors import FetchError
from crawler.store.connect import open_store
from crawler.store.records import iso_time

_FEED_FILTER = {"item_filter": "crawler.exporters.FeedFilter"}


class TextSpider(SitemapSpider):
    scope: type[Scope] = StartSites
    rules: Sequence[Rule] = (Rule(PageLinkExtractor()),)

    worker: Worker
    dispatcher: Dispatcher
    results: Results
    side_queue: SideQueue
    default_headers: DefaultHeaders
    own_arguments: dict[str, Any]
    has_own_items: bool  # the feeds of -O get them, in place of the documents' records
    bug: str | None = None
    _reader: ResponseReader
    _rules: SpiderRules

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        settings.set("REPLACED_SETTINGS", replaced_settings(settings), "spider")
        for name, value in COMPONENTS.items():
            settings.set(name, value, max(settings.getpriority(name) or 0, SETTINGS_PRIORITIES["spider"]))

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        own, built_in = split_arguments(cls, TextSpider, kwargs)
        spider, settings = super().from_crawler(crawler, *args, **own), crawler.settings
        feeds = {uri: _FEED_FILTER | options for uri, options in settings.getdict("FEEDS").items()}
        settings.set("FEEDS", feeds, settings.getpriority("FEEDS") or 0)
        spider._rules = rules = SpiderRules(spider, spider.rules)
        follows = rules.could_follow if rules.deny_any else None
        attributes = {key: getattr(spider, key) for key in RULE_KEYS if not callable(getattr(spider, key, callable))}
        starts = spider.start_urls, spider.sitemap_urls
        plan = spider._narrow(make_plan(spider.name, built_in, settings, *starts, cls.scope, follows, attributes))
        warn_of_idle_settings(settings)
        # A built-in name on the open web may have lapsed, and point anywhere now.
        own_seeds = plan.seeds if plan.scope.bounded or kwargs.keys() & {"url", "seeds", "sites"} else []
        resolver = make_resolver(settings, own_seeds)
        db = open_store(plan.folder, settings["STORE_URL"], crawling=True)
        spider.worker = worker = Worker(db, plan, resolver, proxies=settings.getbool("HTTPPROXY_ENABLED"))
        rules.remember_in(worker.buffer)
        spider.dispatcher = Dispatcher(worker, settings, lambda name: crawler.stats.inc_value(name))
        spider.results = Results(worker)
        spider.side_queue = SideQueue(worker, lambda request: crawler.engine.download_async(request))
        spider.default_headers = DefaultHeaders(settings, plan.seeds)
        spider.own_arguments = {name: value for name, value in own.items() if name not in built_in}
        spider.has_own_items = rules.have_callbacks
        spider._reader = ResponseReader(worker, rules.links_to_follow, spider._filter_sitemap)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        """The start URLs are in the frontier already. They wait for what a subclass yields here."""
        return
        yield

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """Makes the item of a URL from the frontier."""
        return self._reader.read(response) if "job" in response.meta else None

    def request_for(self, job: Job) -> Request:
        meta: dict[str, Any] = {"job": job, "verbatim_url": True}
        callback = self.parse
        if self._rules.tell_pages_apart and job.task.role == Role.PAGE:
            meta |= self._rules.meta_for(job)
            callback = self._parse_by_rules
        headers = self.default_headers.for_url(job.url)
        request = Request(job.url, callback, headers=headers, meta=meta, errback=self._on_failure)
        job.request_id = request.id
        return request

    def takes_as_page(self, request: Request) -> bool:
        """Whether a request says no more than a link does."""
        if "job" in request.meta and request.callback in (self.parse, self._parse_by_rules):
            return True
        plain = request.method == "GET" and not (request.body or request.headers or request.cookies)
        return plain and request.callback in (None, self.parse) and not (request.errback or request.cb_kwargs)

    async def _parse_by_rules(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        self._rules.pass_on_by_redirect(response)
        async for output in self._rules.outputs(self.parse(response)):
            yield output
        async for output in self._rules.call_back(response):
            yield output

    def _narrow(self, plan: Plan) -> Plan:
        """`scrapy read` stands in for this."""
        return plan

    def _filter_sitemap(self, sitemap: Sitemap) -> Sitemap:
        """SitemapSpider's `sitemap_follow`, `sitemap_rules` and `sitemap_filter`."""

        def wanted(entries: list[Entry], patterns: Sequence[re.Pattern[str] | str]) -> list[Entry]:
            matching = (entry for entry in entries if any(re.search(pattern, entry.url) for pattern in patterns))
            offered = ({"loc": entry.url, "lastmod": iso_time(entry.modified), "entry": entry} for entry in matching)
            return [kept["entry"] for kept in self.sitemap_filter(offered)]

        pages = wanted(sitemap.pages, [pattern for pattern, _ in self.sitemap_rules])
        return Sitemap(pages, wanted(sitemap.sitemaps, self.sitemap_follow))

    def _on_failure(self, failure: Failure) -> Any:
        request, error = failure.request, failure.value  # type: ignore[attr-defined]
        job = request.meta.get("job")
        if job is None or isinstance(error, DownloadCancelledError):  # the crawl is stopping, and the URL stays queued
            return None
        if isinstance(error, FetchError):
            self.worker.abandon(job, error)
        elif isinstance(error, IgnoreRequest):
            self.worker.abandon(job, f"ignored by a middleware: {error}")
        elif isinstance(error, StopDownload):
            self.worker.abandon(job, "stopped by a signal handler")
        else:
            self.worker.abandon(job, f"internal error: {error!r}")
            return failure
        return self._rules.call_errback(request, failure)


def spider_of(crawler: Crawler) -> TextSpider:
    """For the project's components, which serve no other kind of spider."""
    if not isinstance(crawler.spider, TextSpider):
        raise NotConfigured
    return crawler.spider
