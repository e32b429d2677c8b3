"""Finds the project's spiders, and those that the user keeps in a folder of their own."""

import pkgutil
import sys
from importlib.util import find_spec
from pathlib import Path

from scrapy.settings import BaseSettings
from scrapy.spiderloader import SpiderLoader


class FolderSpiderLoader(SpiderLoader):
    def __init__(self, settings: BaseSettings) -> None:
        self._folder = settings["SPIDER_DIR"]
        super().__init__(settings)

    def _load_all_spiders(self) -> None:
        if self._folder:
            self.spider_modules = [*self.spider_modules, *_modules_in(Path(self._folder).expanduser().resolve())]
        super()._load_all_spiders()


def _modules_in(folder: Path) -> list[str]:
    """Makes them importable too, so that settings can name a pipeline there."""
    if not folder.is_dir():
        _refuse(f"the folder of your spiders, {folder}, does not exist (SPIDER_DIR or RAMPILO_SPIDERS)")
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    names = [module.name for module in pkgutil.iter_modules([str(folder)])]
    for name in names:
        spec = find_spec(name)
        if not (spec and spec.origin and Path(spec.origin).resolve().is_relative_to(folder)):
            _refuse(f"{folder / name}.py has the name of another Python module; rename it")
    return names


def _refuse(cause: str) -> None:
    """Scrapy loads the spiders where it catches no UsageError."""
    print(f"error: {cause}", file=sys.stderr)
    raise SystemExit(2)
