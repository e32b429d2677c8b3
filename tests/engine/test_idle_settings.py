import pytest
from scrapy.settings import Settings

from crawler.engine.idle_settings import idle_settings
from crawler.spiders.base import TextSpider

LOGIN = {"scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": 300}


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({}, []),
        ({"DOWNLOAD_HANDLERS": {"http": "own.Handler"}}, ["DOWNLOAD_HANDLERS"]),
        ({"SCHEDULER": "own.Scheduler", "JOBDIR": "job"}, ["SCHEDULER", "JOBDIR"]),
        ({"AUTOTHROTTLE_ENABLED": "1", "HTTPCACHE_ENABLED": "0"}, ["AUTOTHROTTLE_ENABLED"]),
        ({"REDIRECT_ENABLED": "0", "METAREFRESH_ENABLED": "1"}, ["REDIRECT_ENABLED"]),
        ({"REFERER_ENABLED": "1"}, ["REFERER_ENABLED"]),
        ({"HTTPAUTH_USER": "me"}, ["HTTPAUTH_USER"]),
        ({"HTTPAUTH_USER": "me", "DOWNLOADER_MIDDLEWARES": LOGIN}, []),
        ({"RETRY_TIMES": "1", "DOWNLOAD_DELAY": "2"}, []),
    ],
)
def test_a_setting_that_cannot_apply_is_named(given, named):
    settings = Settings()
    settings.setmodule("crawler.settings", "project")
    settings.update(given, "cmdline")
    TextSpider.update_settings(settings)
    assert [sentence.split()[0] for sentence in idle_settings(settings)] == named
