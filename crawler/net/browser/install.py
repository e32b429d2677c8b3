"""Finds Chromium without starting or importing anything, and says how to get it."""

import os
import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from crawler.core.errors import WrongUsage
from crawler.core.model import NEEDS_BROWSER

NO_BROWSER = f"{NEEDS_BROWSER}, and no browser is installed"

# The shell takes about half the CPU of the whole browser.
_PROGRAMS = (
    *("chromium-headless-shell", "chrome-headless-shell", "headless_shell"),
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
)


def find_browser(setting: str = "") -> str | None:
    """The program to start, or None if it or Playwright is missing. `setting` is the user's path or name."""
    if setting and not shutil.which(setting):
        raise WrongUsage(f"RENDER_BROWSER is not a program that can be run: {setting}")
    if find_spec("playwright") is None:
        return None
    return shutil.which(setting) if setting else _find_program()


def install_command() -> str:
    """One line for the shell, with only what is missing."""
    python = shlex.quote(sys.executable)
    steps = [] if find_spec("playwright") else [f"{python} -m pip install playwright"]
    if not steps or not _find_program():
        steps.append(f"{python} -m playwright install --with-deps --only-shell chromium")
    return " && ".join(steps)


def _find_program() -> str | None:
    folders = [str(folder) for folder in _playwright_folders()]
    path = os.pathsep.join([os.environ.get("PATH", os.defpath), *folders])
    return next(filter(None, (shutil.which(name, path=path) for name in _PROGRAMS)), None)


def _playwright_folders() -> list[Path]:
    """Where `playwright install` has put Chromium, the newest first."""
    cache = "~/Library/Caches" if sys.platform == "darwin" else os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    root = os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or f"{cache}/ms-playwright"
    if root == "0" and (package := find_spec("playwright")) and package.origin:
        root = f"{Path(package.origin).parent}/driver/package/.local-browsers"
    found = Path(os.path.expanduser(root)).glob("chromium*-*/chrome-*")  # noqa: PTH111 (a daemon may have no home)
    return sorted(found, key=lambda folder: folder.parent.name.rpartition("-")[2].zfill(9), reverse=True)
