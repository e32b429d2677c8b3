"""Scrapy's `view`, which makes its own requests and so must not start a spider's crawl."""

from typing import Any, ClassVar

from scrapy.commands import view


class Command(view.Command):
    default_settings: ClassVar[dict[str, Any]] = view.Command.default_settings | {"FRONTIER_ENABLED": False}
