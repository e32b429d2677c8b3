"""Keeps documents from the pipelines that were written for a spider's own items, which would drop or choke on them."""

import inspect
import logging
import sys
from collections.abc import Callable
from typing import Any

from scrapy.pipelines import ItemPipelineManager

from crawler import items
from crawler.items import DocumentItem
from crawler.spiders.base import spider_of

logger = logging.getLogger(__name__)


class ItemProcessor(ItemPipelineManager):
    def _add_middleware(self, mw: Any) -> None:
        super()._add_middleware(mw)
        assert self.crawler
        if not hasattr(mw, "process_item") or not spider_of(self.crawler).has_own_items or knows_documents(type(mw)):
            return
        logger.info("%s gets the spider's own items only, since it imports nothing of crawler.items", type(mw).__name__)
        self.methods["process_item"][-1] = process = _sparing_documents(mw.process_item)
        if mw.process_item in self._mw_methods_requiring_spider:
            self._mw_methods_requiring_spider.add(process)


def knows_documents(pipeline: type) -> bool:
    """Whether its module imports their classes, or its methods use `.text` or a class's name."""
    for each in pipeline.__mro__[:-1]:
        if each.__module__.startswith("scrapy."):
            continue
        imported = vars(sys.modules[each.__module__]).values()
        if any(value is items or (isinstance(value, type) and issubclass(value, DocumentItem)) for value in imported):
            return True
        methods = filter(inspect.isfunction, vars(each).values())
        used = {name for method in methods for name in method.__code__.co_names}
        if used & {"text", "DocumentItem", "HtmlItem", "FileItem", "PdfItem"}:
            return True
    return False


def _sparing_documents(process: Callable[..., Any]) -> Callable[..., Any]:
    def process_item(item: Any, *args: Any, **kwargs: Any) -> Any:
        return item if isinstance(item, DocumentItem) else process(item, *args, **kwargs)

    return process_item
