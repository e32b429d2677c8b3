"""Scrapy's `check`, which makes its own requests and so must not start a spider's crawl."""

from typing import Any, ClassVar

from scrapy.commands import check


class Command(check.Command):
    default_settings: ClassVar[dict[str, Any]] = check.Command.default_settings | {"FRONTIER_ENABLED": False}
