"""The name that a User-Agent gives a crawler."""

import re

_COMPATIBLE = re.compile(r"\bcompatible; *([\w.-]+)", re.IGNORECASE)
_COMMENT = re.compile(r"\([^()]*\)")
_PRODUCT = re.compile(r"(?<!\S)\w[\w.-]*")
_BROWSER_WORDS = frozenset({"mozilla", "applewebkit", "gecko", "chrome", "safari", "firefox", "version", "mobile"})


def product_token(user_agent: str) -> str:
    """The name that robots.txt and robots tags know an agent by, also inside `Mozilla/5.0 (compatible; …)`."""
    words: list[str] = _PRODUCT.findall(_COMMENT.sub(" ", user_agent))
    if words and words[0].lower() == "mozilla":
        words = [word for word in _COMPATIBLE.findall(user_agent) + words if word.lower() not in _BROWSER_WORDS] + words
    return words[0] if words else ""
