"""Makes a spider that is no TextSpider as polite as one, on Scrapy's stock parts."""

import logging
from functools import cache
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.robotstxt import RobotParser
from scrapy.settings import BaseSettings
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.python import to_unicode

from crawler.core.agents import product_token
from crawler.engine.idle_settings import idle_on_stock_parts
from crawler.frontier.robots import Robots, robots_text
from crawler.spiders.base import runs_on_frontier

logger = logging.getLogger(__name__)

_STOCK_PROXIES = "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware"


class Politeness:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def update_settings(self, settings: BaseSettings) -> None:
        if runs_on_frontier(self._crawler):
            return
        for name in idle_on_stock_parts(settings):
            logger.warning("%s has no effect: it holds only for the crawl of a TextSpider", name)
        settings.set("ROBOTSTXT_PARSER", "crawler.addons.RobotsParser", "addon")
        rate = settings.getfloat("SERVER_RATE")
        settings.set("CONCURRENT_REQUESTS_PER_DOMAIN", settings.getint("SERVER_CONCURRENCY"), "addon")
        settings.set("DOWNLOAD_DELAY", 1 / rate if rate else 0, "addon")
        settings.set("DOWNLOAD_DELAY_JITTER", 0, "addon")
        middlewares = settings["DOWNLOADER_MIDDLEWARES_BASE"]
        middlewares["crawler.middlewares.ProxyMiddleware"] = middlewares.pop(_STOCK_PROXIES, None)
        middlewares["crawler.addons.RobotsAreOnSite"] = 0
        self._crawler.signals.connect(self._obey_crawl_delay, signals.robots_parsed)

    def _obey_crawl_delay(self, robotparser: RobotParser, request: Request) -> None:
        settings, downloader = self._crawler.settings, self._crawler.engine.downloader
        host = urlparse_cached(request).hostname or ""
        delay = robotparser.crawl_delay(settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]) or 0
        if delay > settings.getfloat("DOWNLOAD_DELAY"):
            downloader.per_slot_settings.setdefault(host, {})["delay"] = delay
            if slot := downloader.slots.get(host):
                slot.delay = delay


class RobotsParser(RobotParser):
    """Reads robots.txt as a TextSpider does."""

    def __init__(self, body: bytes) -> None:
        text = robots_text(body)
        self._rules = cache(lambda agent: Robots(text, product_token(to_unicode(agent, errors="replace"))))

    @classmethod
    def from_crawler(cls, crawler: Crawler, robotstxt_body: bytes) -> Self:
        return cls(robotstxt_body)

    def allowed(self, url: str | bytes, user_agent: str | bytes) -> bool:
        return self._rules(user_agent).allows(to_unicode(url))

    def crawl_delay(self, user_agent: str | bytes) -> float | None:
        return self._rules(user_agent).delay


class RobotsAreOnSite:
    """Scrapy asks for a start URL outside `allowed_domains`, but would filter the request for its robots.txt."""

    def process_request(self, request: Request) -> None:
        if request.meta.get("is_robotstxt_request"):
            request.meta["allow_offsite"] = True
