"""Scrapy's `fetch`, which makes its own requests and so must not start a spider's crawl."""

from typing import Any, ClassVar

from scrapy.commands import fetch


class Command(fetch.Command):
    default_settings: ClassVar[dict[str, Any]] = fetch.Command.default_settings | {"FRONTIER_ENABLED": False}
