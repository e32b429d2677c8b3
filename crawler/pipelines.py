"""Item pipelines: thin adapters from items to the store, and from the store to the output files."""

import asyncio
from typing import Self

from itemadapter import ItemAdapter
from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from crawler.core.model import Omission
from crawler.formats.errors import Unreadable
from crawler.formats.fingerprints import html_content, pdf_content
from crawler.formats.sandbox import Pdf, PdfReader
from crawler.items import DocumentItem, HtmlItem, PdfItem, RecordItem
from crawler.output.feeds import write_feeds
from crawler.spiders.base import spider_of
from crawler.store import crawls, search
from crawler.store.records import document_records

_GRACE_SECONDS = 2  # the longest that a PDF delays Ctrl-C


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


class PdfPipeline(_Pipeline):
    """Reads a PDF's text, in another process."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        self._reader = PdfReader(
            settings.getbool("OCR"), settings.getfloat("PDF_TIMEOUT"), settings.getint("PDF_MAX_PAGES")
        )

    async def process_item(self, item: DocumentItem) -> DocumentItem:
        if not isinstance(item, PdfItem):
            return item
        file, visit = ItemAdapter(item), item.visit
        try:
            pdf = await self._read_unless_stopped(visit.body)
        except Unreadable as error:
            self.worker.recorder.unreadable(visit.job, str(error))
            raise DropItem(str(error), log_level="DEBUG") from error
        if pdf is None:
            self.worker.workbench.end(visit.job)  # its URL stays queued
            raise DropItem("the crawl was stopped", log_level="DEBUG")
        file.update(title=pdf.title or "", text=pdf.text, language=pdf.language, pages=pdf.pages)
        visit.published, visit.modified = pdf.published, pdf.modified
        file["content"] = pdf_content(
            file["url"], file["title"], pdf.text, pdf.language, pdf.pages, pdf.text_layer, visit.body
        )
        return item

    def close_spider(self) -> None:
        self._reader.close()

    async def _read_unless_stopped(self, body: bytes) -> Pdf | None:
        """A close limit does wait, or a crawl in small parts might never get past a slow file."""
        reading = asyncio.create_task(self._reader.read(body))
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
        for kind in ("html", "pdf") if self.crawler.settings.getdict("FEEDS") else ():
            for record in document_records(self.worker.db, kind):
                await self.crawler.signals.send_catch_log_async(
                    signals.item_scraped, item=RecordItem(record), response=None, spider=self.crawler.spider
                )
