"""Tells a change in the extractor from a change in a document."""

from functools import cache
from importlib.metadata import version

RULES = 6  # raise it whenever the same bytes may give another text
_LIBRARIES = ("turbohtml", "pypdfium2", "firecrawl-anydoc", "xlrd", "markdown-it-py", "babel")  # all that shape a text


@cache
def extractor_version() -> str:
    return " ".join([str(RULES), *(f"{name}-{version(name)}" for name in _LIBRARIES)])
