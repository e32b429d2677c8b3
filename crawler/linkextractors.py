"""A LinkExtractor that needs no second parse."""

import re
from collections.abc import Iterable

from scrapy.http import TextResponse
from scrapy.link import Link
from scrapy.linkextractors import LinkExtractor


class PageLinkExtractor(LinkExtractor):
    """The links that were found while the page's text was read: PDFs, frames and embedded files too.

    `allow` and `deny` are regular expressions, searched in the percent-encoded URL. Scrapy's own
    LinkExtractor works in a rule as well, for its other options, at the cost of parsing each page again.
    """

    def __init__(self, allow: str | Iterable[str] = (), deny: str | Iterable[str] = ()) -> None:
        super().__init__(allow=allow, deny=deny)
        self.takes_all = type(self) is PageLinkExtractor and not (allow or deny)

    def extract_links(self, response: TextResponse) -> list[Link]:
        links: dict[str, str] = response.meta["links"]
        filters = self.allow_res or self.deny_res
        return [Link(url, text) for url, text in links.items() if not filters or self._passes(url)]

    def _passes(self, url: str) -> bool:
        def found(patterns: list[re.Pattern[str]]) -> bool:
            return any(pattern.search(url) for pattern in patterns)

        return (not self.allow_res or found(self.allow_res)) and not found(self.deny_res)
