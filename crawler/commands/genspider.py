"""Scrapy's `genspider`, which writes to the folder of the user's spiders if there is one."""

from argparse import Namespace
from contextlib import chdir
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy.commands import genspider
from scrapy.exceptions import UsageError
from scrapy.spiderloader import get_spider_loader


class Command(genspider.Command):
    def run(self, args: list[str], opts: Namespace) -> None:
        assert self.settings is not None
        if not (self.settings["SPIDER_DIR"] and args):
            super().run(args, opts)
            return
        if args[0] in get_spider_loader(self.settings).list() and not opts.force:
            raise UsageError(f"there is a spider {args[0]!r} already", print_help=False)
        if Path(opts.template).suffix:
            opts.template = str(Path(opts.template).resolve())
        self.settings.set("NEWSPIDER_MODULE", "", "cmdline")
        with chdir(Path(self.settings["SPIDER_DIR"]).expanduser()):
            super().run(args, opts)

    def _generate_template_variables(self, module: str, name: str, url: str, template_name: str) -> dict[str, Any]:
        """With a port in `allowed_domains`, the spider would follow no link."""
        variables = super()._generate_template_variables(module, name, url, template_name)
        return variables | {"domain": urlsplit(url).hostname}
