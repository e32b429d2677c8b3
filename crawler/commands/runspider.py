"""`scrapy runspider`, with the summary and the exit statuses of `scrapy crawl`."""

from scrapy.commands import runspider

from crawler.commands import crawl


class Command(runspider.Command, crawl.Command):
    requires_crawler_process = False
    verb = "runspider"
