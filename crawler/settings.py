"""Scrapy settings. docs/settings.md explains those that users change."""

import os

from crawler.net.proxies import proxies_by_scheme

BOT_NAME = "rampilo"
SPIDER_MODULES = ["crawler.spiders"]
SPIDER_DIR = os.environ.get("RAMPILO_SPIDERS", "")
SPIDER_LOADER_CLASS = "crawler.spiderloader.FolderSpiderLoader"
NEWSPIDER_MODULE = "" if "site-packages" in __file__ else "crawler.spiders"  # "" is the current folder
COMMANDS_MODULE = "crawler.commands"

DATA_DIR = "data"
STORE_URL = ""
WARC = False

USER_AGENT = "Rampilo/0.2 (a crawler that keeps a copy of a site's text up to date)"
# As a browser's: a server that has a page and its PDF under one URL must give the page.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}
ROBOTSTXT_OBEY = True
SERVER_CONCURRENCY = 4
SERVER_RATE = 10
SERVER_MAX_WAIT = 300
CONCURRENT_REQUESTS = 256
RETRY_TIMES = 3
RETRY_HTTP_CODES = [408, 429, 500, 502, 503, 504, 507, 508, 509, *range(520, 531)]  # from 520 on, Cloudflare's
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

RENDER = "auto"
RENDER_BROWSER = ""  # the path of Chromium, if it is not on PATH
RENDER_TABS = 3
RENDER_TIMEOUT = 20
RENDER_MEMORY = 2**30

ADDONS = {"crawler.addons.Politeness": 0}
ASYNCIO_EVENT_LOOP = "uvloop.Loop"
HTTPPROXY_ENABLED = bool(proxies_by_scheme())
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
WARN_ON_GENERATOR_RETURN_VALUE = False

LOG_LEVEL = "INFO"
LOG_FORMATTER = "crawler.extensions.QuietFormatter"
LOG_VERSIONS: list[str] = []
LOGSTATS_INTERVAL = 30
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "crawler.exporters.SafeCsvExporter"}
FEED_STORAGES = dict.fromkeys(("", "file"), "crawler.engine.feed_file.FeedFile")
