from crawler.core.scope import Scope
from crawler.spiders.base import TextSpider


class EsperantoSpider(TextSpider):
    """The Esperanto web, as far as the link strategy admits it."""

    name = "esperanto"
    start_urls = [
        "www.esperantoland.org",
        "esperanto-urbo.de",
        "esperanto.ca",
        "esperanto-jeunes.org",
        "esperanto-usa.org",
        "uea.org",
        "esperanto.net",
        "lernu.net",
    ]
    scope = Scope
    custom_settings = {"PAGE_BUDGET": 20_000}
