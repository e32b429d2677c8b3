"""Stands in for Scrapy's `parse`, which would start a whole crawl and feed it a request that it cannot take."""

from argparse import Namespace

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError


class Command(ScrapyCommand):
    requires_crawler_process = False

    def short_desc(self) -> str:
        return "Does not apply to Rampilo's spiders"

    def run(self, args: list[str], opts: Namespace) -> None:
        raise UsageError(
            "Rampilo's spiders take their requests from the frontier. To see what one makes of a page, run: "
            "scrapy read URL"
        )
