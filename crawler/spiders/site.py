from crawler.spiders.base import TextSpider


class SiteSpider(TextSpider):
    """Any one site, given by `-a url=`."""

    name = "site"
