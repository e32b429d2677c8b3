"""A spider's `rules` and `sitemap_rules`: which links are followed, and which callbacks see a page.

The frontier holds URLs, not requests, so the store remembers which rule led to each URL.
"""

import logging
import re
from collections.abc import AsyncIterator, Callable, Sequence
from copy import copy
from inspect import isawaitable
from typing import Any

from scrapy import Request
from scrapy.http import Response, TextResponse
from scrapy.spidermiddlewares.httperror import HttpError
from scrapy.spiders import Rule, SitemapSpider
from scrapy.utils.misc import arg_to_iter
from twisted.python.failure import Failure

from crawler.core.errors import WrongUsage
from crawler.core.model import Task, digest, url_id
from crawler.core.urls import normalize, without_possible_ids
from crawler.engine.curl_fetcher import typed
from crawler.engine.headers import SUCCESS, html_of, location_of
from crawler.formats.registry import named_file
from crawler.frontier.workbench import Job
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import revisits, rule_links

logger = logging.getLogger(__name__)

_PLAIN = Rule()
_METHODS = ("callback", "errback", "process_links", "process_request")

Callback = tuple[Callable[..., Any], dict[str, Any]]


class SpiderRules:
    def __init__(self, spider: SitemapSpider, rules: Sequence[Rule], usual_parse: Callable[..., Any]) -> None:
        """Raises WrongUsage."""
        self._parse = spider.parse
        self._handled = {*getattr(spider, "handle_httpstatus_list", ())}
        self.has_own_parse = type(spider).parse is not usual_parse
        self._rules = [_bound(rule, spider) for rule in rules]
        self._listed = [(re.compile(pattern), _method(spider, callback)) for pattern, callback in spider.sitemap_rules]
        self._for_start = getattr(spider, "parse_start_url", None)
        callbacks = [self._for_start, *(rule.callback for rule in self._rules), *(each for _, each in self._listed)]
        self.have_callbacks = self.has_own_parse or any(each not in (None, self._parse) for each in callbacks)
        self.tell_pages_apart = self.have_callbacks or any(map(_treats_pages_apart, self._rules))
        self.deny_any = any(getattr(rule.link_extractor, "deny_res", ()) for rule in self._rules)
        self._are_default = not self.tell_pages_apart and len(self._rules) == 1 and _takes_all(self._rules[0])
        self._edition = digest(repr([_description(rule) for rule in self._rules]))
        self._called: set[int] = set()
        self._warned = False

    def remember_in(self, buffer: WriteBuffer) -> None:
        """New rules must see the links of every page again, which a 304 would hide."""
        self._buffer = buffer

        def take_over() -> None:
            if rule_links.begin_edition(buffer.db, 0 if self._are_default else self._edition):
                revisits.forget_validators(buffer.db)

        buffer.db.atomically(take_over)

    def could_follow(self, url: str) -> bool:
        """False if a rule denies the URL and none takes it. Sitemaps and redirects need no `allow`."""
        extractors = [rule.link_extractor for rule in self._rules]
        denied = any(pattern.search(url) for each in extractors for pattern in getattr(each, "deny_res", ()))
        return not denied or any(_may_take(rule, url) for rule in self._rules)

    def meta_for(self, job: Job) -> dict[str, Any]:
        """`rule` is the number of the page's rule, as in CrawlSpider."""
        task, meta = job.task, dict[str, Any]()
        callbacks: list[Callback] = [(self._for_start, {})] if self._for_start and task.depth == 0 else []
        if found := self._rule_of(task):
            number, text = found
            rule = self._rules[number]
            meta.update(rule=number, rule_name=rule.name, link_text=text)
            callbacks.append((rule.callback, rule.cb_kwargs))
        if callbacks := self._own_callbacks(task.url, callbacks):
            meta["callbacks"] = callbacks
        elif self.has_own_parse and ((file := named_file(task.url)) is None or file.may_be_page):
            meta["callbacks"], meta["only_pages"] = [(self._parse, {})], True
        return meta

    def links_to_follow(self, response: TextResponse, found: dict[str, str]) -> dict[str, str]:
        meta = response.meta
        meta["links"] = found
        if self._are_default:
            meta["followed"] = found
            return found
        if "rule" in meta and not self._rules[meta["rule"]].follow:
            return {}
        followed: dict[str, str] = {}
        ruled: list[tuple[int, int, str]] = []
        for number, rule in enumerate(self._rules):
            if rule.from_rules is not None and meta.get("rule_name") not in rule.from_rules:
                continue
            for written in self._extract(rule, response, found):
                url = written if written in found else normalize(written)
                if url and url not in followed:
                    followed[url] = found.get(url, "")
                    if self.tell_pages_apart:
                        ruled.append((url_id(url), number, followed[url]))
        self._remember(meta["job"], ruled)
        meta["followed"] = followed
        return followed

    def pass_on_by_redirect(self, response: Response) -> None:
        meta = response.meta
        if "rule" in meta and (target := location_of(response)):
            spellings = {target[0], without_possible_ids(target[0])}
            self._remember(meta["job"], [(url_id(url), meta["rule"], meta["link_text"]) for url in spellings])

    async def call_back(self, response: Response) -> AsyncIterator[Any]:
        """Once for each page, even if it is read again to check a change."""
        meta, request = response.meta, response.request
        is_shown = response.status in SUCCESS or response.status in self._handled
        if response.status >= 400 and request and not is_shown:
            failure = Failure(HttpError(response, f"HTTP {response.status}"))  # type: ignore[no-untyped-call]
            failure.request = request  # type: ignore[attr-defined]
            async for output in self.outputs(self.call_errback(request, failure)):
                yield output
        elif "callbacks" in meta and is_shown and meta["job"].task.id not in self._called:
            self._called.add(meta["job"].task.id)
            response = meta.get("rendered", response)
            is_page = "links" in meta or isinstance(response, TextResponse)
            shown = html_of(response) if is_page else typed(response)
            for callback, arguments in meta["callbacks"] if is_page or "only_pages" not in meta else ():
                async for output in self.outputs(callback(shown, **arguments)):
                    yield output

    def call_errback(self, request: Request, failure: Failure) -> Any:
        """After the last attempt."""
        errback = (
            "rule" in request.meta and not request.meta["job"].retried and self._rules[request.meta["rule"]].errback
        )
        return errback(failure) if errback else None

    @staticmethod
    async def outputs(result: Any) -> AsyncIterator[Any]:
        """Of any kind of callback."""
        result = await result if isawaitable(result) else result
        if isinstance(result, AsyncIterator):
            async for output in result:
                yield output
        else:
            for output in arg_to_iter(result):
                yield output

    def _extract(self, rule: Any, response: TextResponse, found: dict[str, str]) -> list[str]:
        if _takes_all(rule):
            return list(found)
        links = rule.process_links(rule.link_extractor.extract_links(response))
        if rule.process_request is _PLAIN.process_request:
            return [link.url for link in links]
        offered = (Request(link.url, meta={"link_text": link.text, "verbatim_url": True}) for link in links)
        requests = [request for request in (rule.process_request(each, response) for each in offered) if request]
        if not self._warned and any(map(_says_more_than_its_url, requests)):
            self._warned = True
            logger.warning("Of a request from process_request only the URL counts; set the rest in a middleware")
        return [request.url for request in requests]

    def _rule_of(self, task: Task) -> tuple[int, str] | None:
        """Its number, and the link's text. A page that no known link has led to, as from a sitemap, goes by its URL."""
        if not task.depth:
            return None
        if known := rule_links.rule_of(self._buffer.db, task.id, self._edition):
            return known
        for number, rule in enumerate(self._rules):
            if _goes_by_url(rule) and rule.link_extractor.matches(task.url):
                return number, ""
        return None

    def _own_callbacks(self, url: str, callbacks: list[Callback]) -> list[Callback]:
        """With that of `sitemap_rules`, and without what only names `parse`."""
        listed: Any = next((callback for pattern, callback in self._listed if pattern.search(url)), None)
        if all(listed != callback for callback, _ in callbacks):
            callbacks = [*callbacks, (listed, {})]
        return [(call, given) for call, given in callbacks if callable(call) and (call != self._parse or given)]

    def _remember(self, job: Job, ruled: list[tuple[int, int, str]]) -> None:
        if ruled:
            self._buffer.batch(job.queue).then(lambda: rule_links.remember(self._buffer.db, self._edition, ruled))


def _bound(rule: Rule, spider: SitemapSpider) -> Any:
    bound = copy(rule)
    for name in _METHODS:
        setattr(bound, name, _method(spider, getattr(rule, name)))
    return bound


def _treats_pages_apart(rule: Any) -> bool:
    return bool(rule.errback) or not rule.follow or rule.from_rules is not None


def _method(spider: SitemapSpider, given: Any) -> Any:
    if isinstance(given, str) and not callable(getattr(spider, given, None)):
        raise WrongUsage(f"a rule of {spider.name} names the method {given!r}, which the spider does not have")
    return getattr(spider, given) if isinstance(given, str) else given


def _is_plain(rule: Any) -> bool:
    return rule.process_links is _PLAIN.process_links and rule.process_request is _PLAIN.process_request


def _takes_all(rule: Any) -> bool:
    return _is_plain(rule) and getattr(rule.link_extractor, "takes_all", False)


def _may_take(rule: Any, url: str) -> bool:
    return not hasattr(rule.link_extractor, "matches") or bool(rule.link_extractor.matches(url))


def _goes_by_url(rule: Any) -> bool:
    extractor = rule.link_extractor
    by_place = getattr(extractor, "restrict_xpaths", ()) or getattr(extractor, "restrict_text", ())
    return hasattr(extractor, "matches") and not by_place and rule.from_rules is None


def _description(rule: Any) -> object:
    """What decides the links that a rule takes."""
    options = ("allow_res", "deny_res", "restrict_xpaths", "restrict_text", "allow_domains", "deny_domains")
    values = [sorted(map(str, getattr(rule.link_extractor, name, ()))) for name in options]
    hooks = [getattr(hook, "__name__", "") for hook in (rule.process_links, rule.process_request)]
    return values, hooks, rule.follow, rule.name, sorted(rule.from_rules or ())


def _says_more_than_its_url(request: Request) -> bool:
    more = request.callback or request.headers or request.cookies or request.cb_kwargs or request.priority
    return bool(more) or request.method != "GET" or bool(request.meta.keys() - {"link_text", "verbatim_url"})
