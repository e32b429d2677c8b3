"""Item pipelines: thin adapters from items to the store, and from the store to the output files."""

import asyncio
from dataclasses import replace
from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawler.core.model import Content, Omission, State
from crawler.formats.errors import NotADocument, Unreadable
from crawler.formats.fingerprints import file_content, html_content
from crawler.formats.reading import Reading
from crawler.formats.sandbox import Sandbox
from crawler.items import DocumentItem, FileItem, HtmlItem, RecordItem, SideRecordItem
from crawler.spiders.base import spider_of

_GRACE_SECONDS = 2  # the longest that a file delays Ctrl-C


def _content_of(item: DocumentItem) -> Content:
    if isinstance(item, FileItem) and item.reading:
        reading = replace(item.reading, title=item.title, text=item.text, language=item.language)
        return file_content(item.url, reading, item.visit.body)
    links = item.written_links if isinstance(item, HtmlItem) else ""
    return html_content(item.url, item.title, item.text, item.language, links, item.visit.margins)


class _Pipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.spider = spider_of(crawler)
        self.worker = self.spider.worker

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class HtmlPipeline(_Pipeline):
    """Fingerprints a page's text."""

    def process_item(self, item: Any) -> Any:
        if isinstance(item, HtmlItem):
            item.content = _content_of(item)
        return item


class FilePipeline(_Pipeline):
    """Reads a file's text, in another process."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._sandbox = Sandbox(
            settings.getbool("OCR"),
            settings.getfloat("PDF_TIMEOUT"),
            settings.getint("PDF_MAX_PAGES"),
            skipped=settings.getlist("SKIP_FORMATS"),
        )

    async def process_item(self, item: Any) -> Any:
        if not isinstance(item, FileItem):
            return item
        file, visit = ItemAdapter(item), item.visit
        try:
            reading = await self._read_unless_stopped(item)
        except Unreadable as error:
            state = State.SKIPPED if isinstance(error, NotADocument) else State.FAILED
            self.worker.unreadable(visit.job, state, str(error))
            raise DropItem(str(error), log_level="DEBUG") from error
        if reading is None:
            self.worker.put_off(visit.job)
            raise DropItem("the crawl was stopped", log_level="DEBUG")
        if reading.lost_pages:
            pages = ", ".join(map(str, reading.lost_pages[:10]))
            self.worker.buffer.counts[f"note: pages that cannot be read are empty in {item.url}: {pages}"] += 1
        file.update(title=reading.title or "", text=reading.text, language=reading.language, pages=reading.pages)
        file.update(format=reading.format, reading=reading)
        item.content = _content_of(item)
        visit.published, visit.modified = reading.published, reading.modified
        return item

    def close_spider(self) -> None:
        self._sandbox.close()

    async def _read_unless_stopped(self, item: FileItem) -> Reading | None:
        """A close limit does wait, or a crawl in small parts might never get past a slow file."""
        reading = asyncio.create_task(self._sandbox.read(item.visit.body, item.format, item.content_type))
        try:
            while True:
                await asyncio.wait([reading], timeout=_GRACE_SECONDS)
                if reading.done():
                    return reading.result()
                if not self.crawler.crawling:
                    return None
        finally:
            reading.cancel()


class ChangePipeline(_Pipeline):
    """Compares each version with the stored one, and records it together with its links."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._on_dropped, signals.item_dropped)

    def process_item(self, item: Any) -> Any:
        self.crawler.stats.inc_value("item_scraped_count")
        if isinstance(item, DocumentItem):
            content = item.content
            if not content or (content.title, content.text, content.language) != (item.title, item.text, item.language):
                content = _content_of(item)  # a pipeline of the user's has changed it
            self.worker.record(item.visit, content, item.omission)
        else:
            self.spider.has_own_items = True
            self.crawler.stats.inc_value("own_item_count")
        return item

    def _on_dropped(self, item: Any) -> None:
        """What a pipeline of the user's drops is no document, but its links are followed."""
        if isinstance(item, DocumentItem) and item.visit.job in self.worker.open_jobs:
            self.worker.record(item.visit, item.content or html_content(item.url, "", "", None, ""), Omission.DROPPED)


class FeedPipeline(_Pipeline):
    """When the spider closes: settles the documents, and writes the output files and the user's own feeds."""

    async def close_spider(self) -> None:
        try:
            self.worker.leave()
            if self.worker.error is None:
                self.spider.results.deliver()
                await self._export()
        except Exception as error:
            self.worker.abort(error)

    async def _export(self) -> None:
        item_class = SideRecordItem if self.spider.has_own_items else RecordItem
        for record in self.spider.results.records() if self.crawler.settings.getdict("FEEDS") else ():
            await self.crawler.signals.send_catch_log_async(
                signals.item_scraped, item=item_class(record), response=None, spider=self.spider
            )
