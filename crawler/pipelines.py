"""Item pipelines: thin adapters from items to the store, and from the store to the output files."""

import asyncio
from typing import Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawler.core.model import Kind, Omission, State
from crawler.formats.errors import NotADocument, Unreadable
from crawler.formats.fingerprints import file_content, html_content
from crawler.formats.reading import Reading
from crawler.formats.sandbox import Sandbox
from crawler.items import DocumentItem, FileItem, HtmlItem, RecordItem
from crawler.output.feeds import write_feeds
from crawler.spiders.base import spider_of
from crawler.store import crawls, search
from crawler.store.records import document_records

_GRACE_SECONDS = 2  # the longest that a file delays Ctrl-C


class _Pipeline:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.worker = spider_of(crawler).worker

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)


class HtmlPipeline(_Pipeline):
    """Fingerprints a page's text."""

    def process_item(self, item: DocumentItem) -> DocumentItem:
        if isinstance(item, HtmlItem):
            page = ItemAdapter(item)
            page["content"] = html_content(
                page["url"], page["title"], page["text"], page["language"], page["written_links"]
            )
        return item


class FilePipeline(_Pipeline):
    """Reads a file's text, in another process."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._sandbox = Sandbox(
            settings.getbool("OCR"), settings.getfloat("PDF_TIMEOUT"), settings.getint("PDF_MAX_PAGES")
        )

    async def process_item(self, item: DocumentItem) -> DocumentItem:
        if not isinstance(item, FileItem):
            return item
        file, visit = ItemAdapter(item), item.visit
        try:
            reading = await self._read_unless_stopped(visit.body, item.format)
        except Unreadable as error:
            state = State.SKIPPED if isinstance(error, NotADocument) else State.FAILED
            visit.job.task.attempts += 1
            self.worker.recorder.unanswered(visit.job, state, str(error))
            raise DropItem(str(error), log_level="DEBUG") from error
        if reading is None:
            self.worker.workbench.end(visit.job)  # its URL stays queued
            raise DropItem("the crawl was stopped", log_level="DEBUG")
        file.update(title=reading.title or "", text=reading.text, language=reading.language, pages=reading.pages)
        file.update(format=reading.format, content=file_content(file["url"], reading, visit.body))
        visit.published, visit.modified = reading.published, reading.modified
        return item

    def close_spider(self) -> None:
        self._sandbox.close()

    async def _read_unless_stopped(self, body: bytes, format: str) -> Reading | None:
        """A close limit does wait, or a crawl in small parts might never get past a slow file."""
        reading = asyncio.create_task(self._sandbox.read(body, format))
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

    def process_item(self, item: DocumentItem) -> DocumentItem:
        document = ItemAdapter(item)
        self.worker.recorder.read(document["visit"], document["content"], document["omission"])
        return item

    def _on_dropped(self, item: DocumentItem) -> None:
        """What a pipeline of the user's drops is no document, but its links are followed."""
        if item.visit.job in self.worker.workbench.jobs:
            self.worker.recorder.read(
                item.visit, item.content or html_content(item.url, "", "", None, ""), Omission.DROPPED
            )


class FeedPipeline(_Pipeline):
    """When the spider closes: settles the documents, and writes the output files and the user's own feeds."""

    async def close_spider(self) -> None:
        worker = self.worker
        try:
            worker.leave()
            if worker.error is None:
                _, outcome, _, _ = crawls.crawl_state(worker.db, worker.crawl.id)
                worker.db.patiently(lambda: write_feeds(worker.db, worker.plan.folder))
                if outcome:
                    crawls.mark_delivered(worker.db, worker.crawl.id)
                search.refresh_if_built(worker.db)
                await self._export()
        except Exception as error:
            worker.abort(error)

    async def _export(self) -> None:
        for kind in Kind if self.crawler.settings.getdict("FEEDS") else ():
            for record in document_records(self.worker.db, kind):
                await self.crawler.signals.send_catch_log_async(
                    signals.item_scraped, item=RecordItem(record), response=None, spider=self.crawler.spider
                )
