"""The settings module of a Scrapyd egg.

Scrapyd puts the egg last on the path. Where Rampilo is installed as well, for its dependencies, the
installed code would then run in place of every later deploy.
"""

import sys
from importlib.machinery import PathFinder

import crawler

for _egg in [entry for entry in sys.path if entry.endswith(".egg") and PathFinder.find_spec("crawler", [entry])][-1:]:
    sys.path.insert(0, _egg)  # for the processes that read PDFs
    crawler.__path__[:] = [f"{_egg}/crawler"]

from crawler.settings import *  # noqa: E402, F403
