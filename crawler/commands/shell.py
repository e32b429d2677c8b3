"""Scrapy's `shell`, which makes its own requests and so must not start a spider's crawl."""

from typing import Any, ClassVar

from scrapy.commands import shell


class Command(shell.Command):
    default_settings: ClassVar[dict[str, Any]] = shell.Command.default_settings | {"FRONTIER_ENABLED": False}
