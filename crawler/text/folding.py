"""One spelling for each word, so that a search finds it however it was typed."""

import re
import unicodedata
from functools import lru_cache

_ACCENTS = "\u0300-\u036f"
WORD = re.compile(rf"(?:[^\W_]|[{_ACCENTS}])+")
_ACCENT = re.compile(f"[{_ACCENTS}]")
# Esperanto's six letters become their x-system spelling, which keeps ŝi apart from si.
_ESPERANTO_SIGN = re.compile("(?<=[cghjs])\u0302|(?<=u)\u0306", re.IGNORECASE)
_LONGEST_WORD = 100  # PostgreSQL refuses very long ones


def without_accents(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFD", text))


def fold(text: str) -> str:
    """Without case and accents."""
    return without_accents(text.casefold())


def folded(text: str) -> str:
    """The words of a text, with spaces between, blind to case, accents, final sigma and the x-system."""
    return " ".join(map(_fold, text.split()))


@lru_cache(maxsize=2**17)
def _fold(token: str) -> str:
    letters = _ACCENT.sub("", _ESPERANTO_SIGN.sub("x", unicodedata.normalize("NFKD", token))).casefold()
    return " ".join([word[:_LONGEST_WORD] for word in WORD.findall(letters)])
