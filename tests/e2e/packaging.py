"""What the tests of the wheel and of the egg share."""

import os
import shutil

from tests.e2e.harness import CHECKOUT


def clean_copy(folder):
    """The files that a build needs, as a fresh clone has them."""
    shutil.copytree(CHECKOUT / "crawler", folder / "crawler", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "scrapy.cfg", "setup.py", "README.md", "LICENSE", ".gitignore"):
        if (CHECKOUT / name).exists():
            shutil.copy(CHECKOUT / name, folder)
    return folder


def clean_environment():
    dropped = ("PYTHONPATH", "SCRAPY_SETTINGS_MODULE", "SCRAPY_PROJECT")
    return {
        name: value for name, value in os.environ.items() if name not in dropped and not name.lower().endswith("_proxy")
    }
