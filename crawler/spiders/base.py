"""What all spiders do. A spider of its own needs a name, start URLs and perhaps a scope or rules."""

import inspect
import re
from collections.abc import AsyncIterator, Sequence
from functools import reduce
from typing import Any, Self, cast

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
from crawler.core.urls import normalize, origin_of, without_pair
from crawler.discovery.entries import Entry, Sitemap
from crawler.engine.allowed_domains import AllowedDomains
from crawler.engine.browser_fetcher import BrowserFetcher
from crawler.engine.components import COMPONENTS, FOR_OWN_REQUESTS
from crawler.engine.default_headers import DefaultHeaders
from crawler.engine.dispatcher import Dispatcher
from crawler.engine.idle_settings import replaced_settings, warn_of_idle_attributes, warn_of_idle_settings
from crawler.engine.own_arguments import split_arguments
from crawler.engine.own_start import urls_of_start
from crawler.engine.renderer import Renderer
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
_SET_BY_SCRAPY = {"depth", "link_text", "is_start_request"}


class TextSpider(SitemapSpider):
    scope: type[Scope] = StartSites
    rules: Sequence[Rule] = (Rule(PageLinkExtractor()),)

    worker: Worker
    dispatcher: Dispatcher
    results: Results
    side_queue: SideQueue
    browser: BrowserFetcher  # for `meta["fetcher"]`
    default_headers: DefaultHeaders
    domains: AllowedDomains
    own_arguments: dict[str, Any]
    has_own_items: bool  # the feeds of -O get them, in place of the documents' records
    bug: str | None = None
    _arguments: dict[str, Any]
    _reader: ResponseReader
    _rules: SpiderRules

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        if not settings.getbool("FRONTIER_ENABLED", True):
            return
        settings.set("REPLACED_SETTINGS", replaced_settings(settings), "spider")
        for name, value in COMPONENTS.items():
            settings.set(name, value, max(settings.getpriority(name) or 0, SETTINGS_PRIORITIES["spider"]))

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        own, built_in = split_arguments(cls, TextSpider, kwargs)
        spider = super().from_crawler(crawler, *args, **own)
        spider._arguments = built_in
        spider.own_arguments = {name: value for name, value in own.items() if name not in built_in}
        return spider

    def prepare(self) -> None:
        """Opens the store and joins the crawl. Not before add-ons and subclasses have had their say in the settings."""
        crawler, settings, arguments = self.crawler, self.crawler.settings, self._arguments
        feeds = {uri: _FEED_FILTER | options for uri, options in settings.getdict("FEEDS").items()}
        settings.set("FEEDS", feeds, settings.getpriority("FEEDS") or 0)
        self._rules = rules = SpiderRules(self, self.rules, TextSpider.parse)
        self.domains = AllowedDomains(getattr(self, "allowed_domains", None))
        plan = self._narrow(self._make_plan())
        if rules.have_callbacks or _has_own_methods(type(self)):
            for name, components in FOR_OWN_REQUESTS.items():
                settings[name].update(components)
        warn_of_idle_settings(settings)
        warn_of_idle_attributes(self)
        # A built-in name on the open web may have lapsed, and point anywhere now.
        own_seeds = plan.seeds if plan.scope.bounded or arguments.keys() & {"url", "seeds", "sites"} else []
        resolver = make_resolver(settings, own_seeds)
        self.browser = BrowserFetcher(crawler)
        db = open_store(plan.folder, settings["STORE_URL"], crawling=True)
        self.worker = worker = Worker(db, plan, resolver, proxies=settings.getbool("HTTPPROXY_ENABLED"))
        rules.remember_in(worker.buffer)
        self.dispatcher = Dispatcher(worker, settings, lambda name: crawler.stats.inc_value(name))
        self.results = Results(worker)
        self.side_queue = SideQueue(worker, self._download_aside)
        self.default_headers = DefaultHeaders(settings, plan.seeds)
        self.has_own_items = rules.have_callbacks
        renderer = Renderer(crawler, worker, self.browser)
        self._reader = ResponseReader(
            worker, renderer, self._download_aside, rules.links_to_follow, self._filter_sitemap
        )

    async def start(self) -> AsyncIterator[Any]:
        """The start URLs are in the frontier already. They wait for what a subclass yields here."""
        return
        yield

    def parse(self, response: Response, **kwargs: Any) -> Any:
        """A subclass's gets each page that has no other callback. The page is kept and followed without it."""
        return ()

    @property
    def tells_pages_apart(self) -> bool:
        return self._rules.tell_pages_apart

    @property
    def is_scoped_by_start(self) -> bool:
        """Whether nothing but its own `start` names the sites."""
        is_given = self.start_urls or self.sitemap_urls or self._arguments.keys() & {"url", "seeds", "sites"}
        return not is_given and type(self).start is not TextSpider.start

    def request_for(self, job: Job) -> Request:
        meta: dict[str, Any] = {"job": job, "verbatim_url": True, "depth": job.task.depth}
        callback: Any = self._read
        if self._rules.tell_pages_apart and job.task.role == Role.PAGE:
            meta |= self._rules.meta_for(job)
            callback = self._read_and_call_back
        request = Request(job.url, callback, meta=meta, errback=self._on_failure)
        request.headers = self.default_headers.for_url(request.url)
        job.request_id = request.id
        return request

    def takes_as_page(self, request: Request) -> bool:
        """Whether a request says no more than a link does."""
        if "job" in request.meta and request.callback in (self._read, self._read_and_call_back):
            return True
        sends_more = request.method != "GET" or request.body or request.cookies or request.headers.keys() - {b"Referer"}
        passes_on = request.cb_kwargs or (self._rules.has_own_parse and request.meta.keys() - _SET_BY_SCRAPY)
        return request.callback in (None, self.parse) and not (sends_more or passes_on or request.errback)

    async def _download_aside(self, request: Request) -> Response:
        return await self.crawler.engine.download_async(request)

    async def _read(self, response: Response) -> Any:
        item = await self._reader.read(response)
        response.meta["was_read"] = True
        return item

    async def _read_and_call_back(self, response: Response) -> AsyncIterator[Any]:
        self._rules.pass_on_by_redirect(response)
        async for output in self._rules.outputs(self._read(response)):
            yield output
        async for output in self._rules.call_back(response):
            if not self._repeats_a_link(output, response):
                yield output

    def _repeats_a_link(self, output: Any, response: Response) -> bool:
        """The frontier has those already, with their depth and the page that they stand on."""
        if not (isinstance(output, Request) and self.takes_as_page(output)):
            return False
        url = reduce(without_pair, response.meta.get("visitor_ids", ()), output.url)
        return normalize(url) in response.meta.get("followed", ())

    def _make_plan(self) -> Plan:
        start_urls = self.start_urls or [f"{origin_of(url)}/" for url in map(normalize, self.sitemap_urls) if url]
        if self.is_scoped_by_start:
            start_urls = urls_of_start(self, self.takes_as_page)
        scope = self.domains.applied_to(self.scope)
        follows = self._rules.could_follow if self._rules.deny_any else None
        attributes = {key: getattr(self, key) for key in RULE_KEYS if not callable(getattr(self, key, callable))}
        return make_plan(
            self.name, self._arguments, self.settings, start_urls, self.sitemap_urls, scope, follows, attributes
        )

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


def runs_on_frontier(crawler: Crawler) -> bool:
    """`fetch`, `shell` and their like run even a TextSpider on Scrapy's stock parts."""
    return isinstance(crawler.spider, TextSpider) and crawler.settings.getbool("FRONTIER_ENABLED", True)


def spider_of(crawler: Crawler) -> TextSpider:
    """For the project's components, which serve no other kind of spider. The first of them has it prepared."""
    if not runs_on_frontier(crawler):
        raise NotConfigured
    spider = cast(TextSpider, crawler.spider)
    if not hasattr(spider, "worker"):
        spider.prepare()
    return spider


def _has_own_methods(spider: type[TextSpider]) -> bool:
    own = (each for each in spider.__mro__ if each not in TextSpider.__mro__)
    return any(inspect.isfunction(member) for each in own for member in vars(each).values())
