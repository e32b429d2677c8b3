from crawler.core.scope import StartSitesAndSubdomains
from crawler.spiders.base import TextSpider


class EceSpider(TextSpider):
    """The ECE department of the University of Western Macedonia: its pages and PDFs, and its subdomains' PDFs."""

    name = "ece"
    start_urls = ["https://ece.uowm.gr/"]
    scope = StartSitesAndSubdomains
