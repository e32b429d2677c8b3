"""The terms under which words are indexed: folded, stemmed, and marked with the language of their document."""

import re
import threading
from functools import cache

import Stemmer

from crawler.text.folding import folded_words

_GREEK = re.compile("[α-ω]")
_UNSPACED = re.compile("([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+)")  # Thai, Lao, Japanese and Chinese
# e-mail, Τ.Η.Μ.Μ.Υ., 1.500, and a code with a space, which only a question has since texts come token by token.
_IN_PARTS = re.compile(
    r"(?<!\w)(?:\w+(?:[-‐‑]\w+)+|[^\W\d](?:\.[^\W\d])+|\d{1,3}(?:[.,]\d{3})+|[^\W\d]{1,4} \d+)(?!\w)"
)
_PARTING = re.compile("[-‐‑., ]")
_TWINS = "αβεζηικμνορτυχ", "abezhikmnoptyx"  # their capitals look alike, so a code is typed in either alphabet
_GREEK_CODE = re.compile(rf"(?=.*\d)(?=.*[α-ω])[{_TWINS[0]}a-z\d]+")
_TO_LATIN = str.maketrans(*_TWINS)
_OTHER_SCRIPTS = frozenset({"ar", "el", "fa", "hi", "hy", "ne", "ru", "ta", "yi"})
_OTHER_CODES = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}
_stemmers = threading.local()  # one must not serve two threads


@cache
def stem_language(language: str | None) -> str:
    """The code of its stemmer. Languages that have none go with English, which leaves most of their words alone."""
    code = _OTHER_CODES.get(language or "", language or "en")
    try:
        Stemmer.Stemmer(code)
    except KeyError:
        return "en"
    return code


def words_of(text: str) -> list[str]:
    """Folded. Scripts without spaces give each pair of neighbouring characters."""
    words = folded_words(text)
    if text.isascii() or not _UNSPACED.search(text):
        return words
    return [word for whole in words for part in _UNSPACED.split(whole) if part for word in _pairs(part)]


def spellings_in(text: str) -> list[str]:
    """Its words, and the other ways in which people type them."""
    words = words_of(text)
    if len(words) > 1:
        words += [word for parts in _IN_PARTS.findall(text) for word in folded_words(_PARTING.sub("", parts))]
    if not text.isalpha():
        words += [word.translate(_TO_LATIN) for word in words if not word.isalpha() and _GREEK_CODE.fullmatch(word)]
    return words


def stem(word: str, language: str) -> str:
    """A Greek word is Greek wherever it stands, and Latin letters amid another script are taken for English."""
    if _GREEK.match(word):
        language = "el"
    elif language in _OTHER_SCRIPTS and word.isascii():
        language = "en"
    if (stemmer := getattr(_stemmers, language, None)) is None:
        setattr(_stemmers, language, stemmer := Stemmer.Stemmer(language, 0))
    found: str = stemmer.stemWord(word)
    return found or word


def term(stem: str, language: str) -> str:
    return f"{language}:{stem}"


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(max(len(run) - 1, 1))] if _UNSPACED.match(run) else [run]
