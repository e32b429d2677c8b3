"""One spelling for each word, so that a search finds it however it was typed."""

import re
import unicodedata

_ACCENTS = "\u0300-\u036f"
_POINTS = "\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670"  # of Hebrew and Arabic, which are mostly left out
_VOWEL_SIGNS = "\u0900-\u0963\u0966-\u0df3\u0e31-\u0e3a\u0e47-\u0e4e"  # of India and Thailand; not letters to `re`
WORD = re.compile(rf"(?:[^\W_]|[{_ACCENTS}{_POINTS}{_VOWEL_SIGNS}\u00ad])+")
_ACCENT = re.compile(f"[{_ACCENTS}]")
_OPTIONAL = re.compile(f"[{_ACCENTS}{_POINTS}\u00ad]")
# Esperanto's six letters become their x-system spelling, which keeps ŝi apart from si.
_ESPERANTO_SIGN = re.compile("(?<=[cghjs])\u0302|(?<=u)\u0306", re.IGNORECASE)
_LONGEST_WORD = 100  # PostgreSQL cannot index very long ones


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))


def fold(text: str) -> str:
    """Without case and accents."""
    return without_accents(text.casefold())


def folded_words(text: str) -> list[str]:
    """Blind to case, accents, final sigma and the x-system."""
    if not text.isascii():
        text = _ESPERANTO_SIGN.sub("x", unicodedata.normalize("NFKD", text)).casefold()
        text = text.replace("и\u0306", "й").replace("ı", "i")  # Russian endings need the first
        text = unicodedata.normalize("NFC", _OPTIONAL.sub("", text))
    return [word[:_LONGEST_WORD] for word in WORD.findall(text.lower())]
