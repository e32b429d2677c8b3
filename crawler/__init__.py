"""Rampilo keeps the text of web sites up to date. `Corpus` reads what it has crawled."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crawler.api.corpus import Corpus
    from crawler.api.records import Change, Chunk, Deletion, Document, Hit, Removal, Version
    from crawler.core.errors import CannotRun, WrongUsage

__all__ = ["CannotRun", "Change", "Chunk", "Corpus", "Deletion", "Document", "Hit", "Removal", "Version", "WrongUsage"]


def __getattr__(name: str) -> object:
    """Every process of a crawl imports this package, and none needs these."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from crawler.api import corpus, records

    return getattr(records, name, None) or getattr(corpus, name)
