"""Tells a change in the extractor from a change in a document."""

from functools import cache
from importlib.metadata import version

RULES = 1  # raise it whenever the same bytes may give another text


@cache
def extractor_version() -> str:
    return f"{RULES} turbohtml-{version('turbohtml')} pypdfium2-{version('pypdfium2')}"
