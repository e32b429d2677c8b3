"""Names each setting that the user has set, and that the spider cannot apply."""

import logging
from fnmatch import fnmatchcase
from typing import Any

from scrapy import Spider
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings

from crawler import settings as project_settings
from crawler.engine.components import COMPONENTS

logger = logging.getLogger(__name__)

_WHY = {
    "the store resumes every crawl": "JOBDIR*",
    "the frontier is the scheduler": "SCHEDULER_* RETRY_PRIORITY_ADJUST",
    "the pace follows each server, up to SERVER_RATE": (
        "AUTOTHROTTLE_* DOWNLOAD_SLOTS DOWNLOAD_DELAY_JITTER RANDOMIZE_DOWNLOAD_DELAY CONCURRENT_REQUESTS_PER_IP"
    ),
    "known pages are requested conditionally": "HTTPCACHE_*",
    "libcurl makes every request": (
        "DOWNLOAD_HANDLERS* DOWNLOAD_TLS_* DOWNLOAD_BIND_ADDRESS DOWNLOADER_CLIENTCONTEXTFACTORY HTTP2_* HTTPX_* "
        "DOWNLOADER_CLIENT_TLS_METHOD DOWNLOADER_CLIENT_TLS_VERBOSE_LOGGING CONCURRENT_CONNECTIONS_PER_HANDLER "
        "CONNECTION_KEEPALIVE_TIMEOUT DOWNLOAD_WARNSIZE COOKIES_DEBUG COMPRESSION_MAX_ENCODINGS"
    ),
    "a body that is cut off always fails": "DOWNLOAD_FAIL_ON_DATALOSS",
    "names are resolved by DNS_SERVERS and DNS_OVERRIDES": "DNSCACHE_* DNS_RESOLVER TWISTED_DNS_RESOLVER",
    "the cause of a failure decides whether it is retried": "RETRY_EXCEPTIONS RETRY_GIVE_UP_LOG_LEVEL",
    "the frontier follows a page's refresh": "METAREFRESH_*",
    "robots.txt is read with Protego": "ROBOTSTXT_PARSER",
    "a rule's `follow` decides": "CRAWLSPIDER_FOLLOW_LINKS",
}
_OF_COMPONENTS = {  # which work once the user lists them
    "httpauth.HttpAuthMiddleware": "HTTPAUTH_*",
    "jsonvalidation.JsonValidationMiddleware": "JSONVALIDATION_ENABLED",
    "stickymeta.StickyMetaParamsMiddleware": "STICKY_META_KEYS",
    "telnet.TelnetConsole": "TELNETCONSOLE_*",
    "remote_control.RemoteControl": "REMOTE_CONTROL_*",
    "memdebug.MemoryDebugger": "MEMDEBUG_*",
    "periodic_log.PeriodicLog": "PERIODIC_LOG_*",
    "event_loop_lag.EventLoopLagMonitor": "EVENT_LOOP_LAG_THRESHOLD",
}
_ONLY_FOR_OWN_REQUESTS = (
    "REDIRECT_ENABLED REDIRECT_HTTP_CODES REDIRECT_PRIORITY_ADJUST HTTPERROR_* DUPEFILTER_* REFERER_ENABLED "
    "REFERRER_POLIC* DEPTH_PRIORITY DEPTH_STATS_VERBOSE"
)
_FOR_ANY_SPIDER = ("SPIDER_DIR", "SERVER_CONCURRENCY", "SERVER_RATE")
_IN_PLACE_OF_ATTRIBUTES = {  # that Scrapy once read
    "start_requests": "define `async def start`",
    "user_agent": "set USER_AGENT",
    "download_timeout": "set DOWNLOAD_TIMEOUT",
    "download_maxsize": "set DOWNLOAD_MAXSIZE",
    "http_user": "put the login in the start URL",
}


def replaced_settings(settings: BaseSettings) -> list[str]:
    """Call it before the components are set."""
    return [name for name, value in COMPONENTS.items() if isinstance(value, str) and settings.getpriority(name)]


def idle_settings(settings: BaseSettings) -> list[str]:
    """A sentence for each."""
    listed = " ".join(
        str(name)
        for kind in ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS")
        for name in settings.getdict(kind)
    )
    verdicts = {patterns: f"has no effect: {why}" for why, patterns in _WHY.items()}
    verdicts[_ONLY_FOR_OWN_REQUESTS] = "has no effect on pages, only on the spider's own requests"
    for component, patterns in _OF_COMPONENTS.items():
        if component not in listed:
            verdicts[patterns] = f"has no effect: Scrapy's {component.partition('.')[2]} is not loaded"
    sentences = [f"{name} has no effect: Rampilo brings its own" for name in settings.getlist("REPLACED_SETTINGS")]
    for name in (str(name) for name in settings if _asks_for_something(settings, name)):
        sentences += [
            f"{name} {verdict}"
            for patterns, verdict in verdicts.items()
            if any(fnmatchcase(name, each) if "*" in each else name == each for each in patterns.split())
        ]
    return sentences


def warn_of_idle_settings(settings: BaseSettings) -> None:
    for sentence in idle_settings(settings):
        logger.warning("%s", sentence)


def warn_of_idle_attributes(spider: Spider) -> None:
    for name, advice in _IN_PLACE_OF_ATTRIBUTES.items():
        has_successor = name == "start_requests" and "start" in vars(type(spider))
        if hasattr(spider, name) and not has_successor:
            logger.warning("The spider's %s has no effect: %s", name, advice)


def idle_on_stock_parts(settings: BaseSettings) -> list[str]:
    """Rampilo's own settings that were given for this spider or command."""
    own = {name for name in dir(project_settings) if name.isupper()} - {*dir(default_settings), *_FOR_ANY_SPIDER}
    return sorted(name for name in own if (settings.getpriority(name) or 0) > SETTINGS_PRIORITIES["project"])


def _asks_for_something(settings: BaseSettings, name: Any) -> bool:
    """To switch off what is not there is no request. Redirects and refreshes are there."""
    value, usual = settings[name], getattr(default_settings, str(name), None)
    if not settings.getpriority(name):  # an add-on may have added to a table that is empty by default
        return isinstance(value, BaseSettings) and bool(value) and not usual
    if str(name).endswith("_ENABLED"):
        return (str(value).lower() not in ("0", "false", "none", "")) != (
            name in ("REDIRECT_ENABLED", "METAREFRESH_ENABLED")
        )
    return bool(value) if isinstance(value, BaseSettings) else str(value) != str(usual)
