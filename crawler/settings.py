"""Scrapy settings. docs/settings.md explains those that users change."""

from urllib.request import getproxies

BOT_NAME = "rampilo"
SPIDER_MODULES = ["crawler.spiders"]
NEWSPIDER_MODULE = "crawler.spiders"
COMMANDS_MODULE = "crawler.commands"

DATA_DIR = "data"
STORE_URL = ""
WARC = False

USER_AGENT = "Rampilo/0.1 (a crawler that keeps a copy of a site's text up to date)"
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/pdf,application/xml;q=0.9,*/*;q=0.8"}
ROBOTSTXT_OBEY = True
SERVER_CONCURRENCY = 4
SERVER_RATE = 10
SERVER_MAX_WAIT = 300
CONCURRENT_REQUESTS = 256
RETRY_TIMES = 3
REDIRECT_MAX_TIMES = 12

ALIAS_MODE = "verified"
DNS_OVERRIDES: dict[str, str] = {}
DNS_SERVERS: list[str] = []
DNS_TIMEOUT = 5

PAGE_BUDGET = 0
STRATEGY_WINDOW = 200
STRATEGY_MIN_YIELD = 0.1
REVISIT_MAX_DAYS = 30

DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOADER_CLIENT_TLS_CIPHERS = "DEFAULT:!DH"  # as in browsers; old servers would pick a key that OpenSSL refuses
DOWNLOAD_MAXSIZE = 128 * 2**20
PAGE_MAXSIZE = 16 * 2**20
PAGE_TIMEOUT = 30
PDF_MAX_PAGES = 5000
PDF_TIMEOUT = 60
OCR = False
SKIP_FORMATS: list[str] = []
URLLENGTH_LIMIT = 2083
RESPONSE_MAX_ACTIVE_SIZE = 256 * 2**20  # or one large PDF would hold up every server

TWISTED_REACTOR_ENABLED = False
ASYNCIO_EVENT_LOOP = "uvloop.Loop"
DOWNLOAD_HANDLERS = dict.fromkeys(("data", "file", "ftp", "ftps", "s3"))
# Scrapy imports even the components that are switched off, so these lists replace its own.
# The frontier does the work of its other middlewares, and does it durably.
DOWNLOADER_MIDDLEWARES_BASE = {
    "crawler.middlewares.RobotsMiddleware": 100,
    "crawler.middlewares.AliasMiddleware": 200,
    "crawler.middlewares.ConditionalMiddleware": 300,
    "crawler.middlewares.CompressionMiddleware": 590,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
    "crawler.middlewares.BackoffMiddleware": 800,
    "crawler.engine.warc.WarcMiddleware": 900,
}
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
HTTPPROXY_ENABLED = bool(getproxies())
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
ITEM_PIPELINES_BASE = {
    "crawler.pipelines.HtmlPipeline": 100,
    "crawler.pipelines.FilePipeline": 200,
    "crawler.pipelines.ChangePipeline": 900,
    "crawler.pipelines.FeedPipeline": 950,
}
EXTENSIONS_BASE = {
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
    "scrapy.extensions.memusage.MemoryUsage": 0,
    "crawler.extensions.BugWatch": 0,
    "crawler.extensions.Progress": 0,
}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
WARN_ON_GENERATOR_RETURN_VALUE = False

LOG_LEVEL = "INFO"
LOG_FORMATTER = "crawler.extensions.QuietFormatter"
LOG_VERSIONS: list[str] = []
LOGSTATS_INTERVAL = 30
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "crawler.exporters.SafeCsvExporter"}
