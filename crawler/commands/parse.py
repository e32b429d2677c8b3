"""Scrapy's `parse`, which makes its own requests and so must not start a spider's crawl."""

from typing import Any, ClassVar

from scrapy.commands import parse


class Command(parse.Command):
    default_settings: ClassVar[dict[str, Any]] = parse.Command.default_settings | {"FRONTIER_ENABLED": False}
