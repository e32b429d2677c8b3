"""Gives every pipeline every item, unless it names its `item_classes`.

One that was written for a spider's own items must not cost the documents, on which it would choke.
"""

import logging
from collections.abc import Callable
from typing import Any

from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager
from scrapy.utils.defer import ensure_awaitable
from scrapy.utils.misc import load_object
from scrapy.utils.python import global_object_name

from crawler.engine.components import OWN_PIPELINES
from crawler.items import DocumentItem
from crawler.spiders.base import TextSpider, spider_of

logger = logging.getLogger(__name__)


class ItemProcessor(ItemPipelineManager):
    async def process_item_async(self, item: Any) -> Any:
        """Scrapy's own works out each pipeline's full name for each item, in case it must warn."""
        for process in self.methods["process_item"]:
            assert process
            result = process(item, self._spider) if process in self._mw_methods_requiring_spider else process(item)
            item = result if result is item else await ensure_awaitable(result)
        return item

    def _add_middleware(self, mw: Any) -> None:
        super()._add_middleware(mw)
        assert self.crawler
        if not hasattr(mw, "process_item") or global_object_name(type(mw)) in OWN_PIPELINES:
            return
        if hasattr(mw, "item_classes"):
            process = _only_for(tuple(map(load_object, mw.item_classes)), mw.process_item)
        else:
            process = _forgiving(mw, spider_of(self.crawler))
        self.methods["process_item"][-1] = process
        if mw.process_item in self._mw_methods_requiring_spider:
            self._mw_methods_requiring_spider.add(process)


def took_for_another_item(document: DocumentItem, error: Exception) -> bool:
    """Whether a pipeline failed on a document, or dropped it, for want of what only other items have."""
    if isinstance(error, DropItem | KeyError):
        return document.lacked_a_field
    name = type(document).__name__
    return isinstance(error, TypeError | AttributeError) and name in str(error)


def _only_for(classes: tuple[type, ...], process: Callable[..., Any]) -> Callable[..., Any]:
    def process_item(item: Any, *args: Any) -> Any:
        return process(item, *args) if isinstance(item, classes) else item

    return process_item


def _forgiving(pipeline: Any, spider: TextSpider) -> Callable[..., Any]:
    has_warned = False

    async def process_item(item: Any, *args: Any) -> Any:
        nonlocal has_warned
        if not isinstance(item, DocumentItem) or not spider.has_own_items:
            return await ensure_awaitable(pipeline.process_item(item, *args))
        item.lacked_a_field = False
        try:
            return await ensure_awaitable(pipeline.process_item(item, *args))
        except Exception as error:
            if not took_for_another_item(item, error):
                raise
            if not has_warned:
                has_warned = True
                advice = "%s takes documents for the spider's own items (%r), and they go on; set its item_classes"
                logger.warning(advice, type(pipeline).__name__, error)
            return item

    return process_item
