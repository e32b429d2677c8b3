"""Makes a spider that is no TextSpider as polite as one, on Scrapy's stock parts."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.robotstxt import RobotParser
from scrapy.settings import BaseSettings
from scrapy.utils.httpobj import urlparse_cached

from crawler.spiders.base import TextSpider

_STOCK_PROXIES = "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware"


class Politeness:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def update_settings(self, settings: BaseSettings) -> None:
        if isinstance(self._crawler.spider, TextSpider):
            return
        rate = settings.getfloat("SERVER_RATE")
        settings.set("CONCURRENT_REQUESTS_PER_DOMAIN", settings.getint("SERVER_CONCURRENCY"), "addon")
        settings.set("DOWNLOAD_DELAY", 1 / rate if rate else 0, "addon")
        settings.set("DOWNLOAD_DELAY_JITTER", 0, "addon")
        middlewares = settings["DOWNLOADER_MIDDLEWARES_BASE"]
        middlewares["crawler.middlewares.ProxyMiddleware"] = middlewares.pop(_STOCK_PROXIES, None)
        self._crawler.signals.connect(self._obey_crawl_delay, signals.robots_parsed)

    def _obey_crawl_delay(self, robotparser: RobotParser, request: Request) -> None:
        settings, downloader = self._crawler.settings, self._crawler.engine.downloader
        host = urlparse_cached(request).hostname or ""
        delay = robotparser.crawl_delay(settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]) or 0
        if delay > settings.getfloat("DOWNLOAD_DELAY"):
            downloader.per_slot_settings.setdefault(host, {})["delay"] = delay
            if slot := downloader.slots.get(host):
                slot.delay = delay
