"""The file of `-O`. Scrapy empties it as the first item comes, or as a crawl without any ends."""

import logging
import os
import shutil
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage

from crawler.engine.verdict import failure_in_stats
from crawler.spiders.base import runs_on_frontier, spider_of

logger = logging.getLogger(__name__)

_MISHAPS = ("spider_exceptions/count", "httperror/response_ignored_count", "retry/max_reached")


class FeedFile(FileFeedStorage):
    """Where there is an earlier file, the items gather beside it until the crawl has turned out well."""

    def __init__(self, crawler: Crawler, uri: str, feed_options: dict[str, Any] | None) -> None:
        super().__init__(uri, feed_options=feed_options)
        self._crawler = crawler
        self._target = Path(os.path.realpath(self.path))
        self._draft = Path(f"{self._target}.partial")

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, *, feed_options: dict[str, Any] | None = None) -> Self:
        return cls(crawler, uri, feed_options)

    def open(self, spider: Spider) -> IO[bytes]:
        target = self._target
        would_destroy = self.write_mode == "wb" and target.is_file() and target.stat().st_size > 0
        if not (would_destroy and os.access(target.parent, os.W_OK)):
            return super().open(spider)
        # Scrapy lets go of a batch's storage once that is full.
        self._crawler.signals.connect(self._settle, signals.feed_exporter_closed, weak=False)
        return self._draft.open("wb")

    def _settle(self) -> None:
        crawler, stats = self._crawler, self._crawler.stats.get_stats()
        is_stock = not runs_on_frontier(crawler)
        has_items = bool(stats.get("item_scraped_count" if is_stock else "own_item_count"))
        has_failed = failure_in_stats(stats) or (not is_stock and spider_of(crawler).bug)
        lacks_items = not has_items and (is_stock or spider_of(crawler).has_own_items)
        if not (has_failed or (lacks_items and _went_amiss(stats))):
            shutil.copyfile(self._draft, self._target)  # it keeps its owner, its links and any mount
        elif has_items:
            logger.warning("%s stays as it was, since the crawl failed. Its items are in %s", self.path, self._draft)
            return
        else:
            logger.warning("%s stays as it was, since the crawl went wrong and gave no new items", self.path)
        self._draft.unlink()


def _went_amiss(stats: dict[str, Any]) -> bool:
    """A spider whose login is refused may just close itself, or run out of requests."""
    return stats.get("finish_reason") != "finished" or any(map(stats.get, _MISHAPS))
