"""`scrapy runspider`, with the summary and the exit statuses of `scrapy crawl`."""

from typing import Any, ClassVar

from scrapy.commands import runspider

from crawler.commands import crawl


class Command(runspider.Command, crawl.Command):
    default_settings: ClassVar[dict[str, Any]] = crawl.Command.default_settings
    verb = "runspider"
