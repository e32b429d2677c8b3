"""Addresses that a page hands to a script, where they can be read without running it."""

import re

from turbohtml import Document, Element

_MOST_FORWARDS = 10
_LONGEST_SCRIPT = 5000  # characters; one that only forwards is short
# Only a whole string counts: what is added to another is no address.
_NAVIGATION = re.compile(
    r"""(?:\b(?:window\.open|location\.(?:replace|assign))\s*\(|\blocation(?:\.href)?\s*=)\s*"""
    r"""["']([^"'\\]{1,2000})["']\s*(?:[,;)}\n]|$)"""
)
_DOCUMENT_ARGUMENT = re.compile(r"""\(\s*["']([^"'\\]{1,2000}\.(?:pdf|html?))["']\s*[,)]""", re.IGNORECASE)


def href_of(link: Element) -> str | None:
    """The `href` of an <a>. If that leads nowhere, the address of its pop-up window or download button."""
    href = link.attr("href")
    if href is None or href[:1] not in "#jJ" or href[:11].lower() not in ("", "#", "javascript:"):
        return href
    code = f"{href}\n{link.attr('onclick') or ''}"[:_LONGEST_SCRIPT]
    if "confirm(" in code:  # what a visitor must confirm is an action, and no document
        return href
    found = _NAVIGATION.search(code) or _DOCUMENT_ARGUMENT.search(code)
    return found[1] if found else link.attr("data-downloadurl") or href


def forwarding_targets(document: Document) -> list[str]:
    """Where the page's own scripts may send a visitor, as from a front page to one for each language."""
    scripts = (code for script in document.iter_elements("script") if len(code := script.text) <= _LONGEST_SCRIPT)
    return [href for code in scripts for href in _NAVIGATION.findall(code)][:_MOST_FORWARDS]
