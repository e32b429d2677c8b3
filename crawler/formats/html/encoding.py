"""The encoding of a page that declares none, where the language that a crawl looks for tells more than its bytes."""

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

# Scrapy guesses as Firefox does. That knows the old encodings of most languages, and takes this one for its kin.
_UNKNOWN_TO_THE_GUESS = {"eo": "iso8859-3", "mt": "iso8859-3"}
_LATIN = frozenset({"cp1250", "cp1252", "cp1254", "cp1257", "cp1258", "iso8859-2", "iso8859-4", "iso8859-13"})


def likely_encoding(language: str | None, guessed: str, content_type: str | None, body: bytes) -> str | None:
    """The one to decode with in place of `guessed`, the response's own, or None if that stands."""
    likely = _UNKNOWN_TO_THE_GUESS.get(language or "")
    if not likely or guessed not in _LATIN:
        return None
    return None if http_content_type_encoding(content_type) or html_body_declared_encoding(body) else likely
