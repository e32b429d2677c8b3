import asyncio

from scrapy import Spider
from scrapy.crawler import Crawler

from crawler.engine.item_processor import ItemProcessor


def test_item_classes_hold_for_a_pipeline_that_stands_beside_ours():
    class Marking:
        __module__ = "crawler.pipelines"
        item_classes = (dict,)

        def process_item(self, item):
            return {"marked": item}

    processor = ItemProcessor(Marking(), crawler=Crawler(Spider))
    assert asyncio.run(processor.process_item_async({})) == {"marked": {}}
    assert asyncio.run(processor.process_item_async("another kind")) == "another kind"
