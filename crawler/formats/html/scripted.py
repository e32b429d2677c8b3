"""Addresses that a page hands to a script, where they can be read without running it."""

import re
from collections.abc import Iterator

from turbohtml import Document, Element

from crawler.formats.html.inventory import select_each
from crawler.formats.html.measures import FILE_EXTENSIONS

_MOST_FORWARDS = 10
_MOST_ATTRIBUTES = 10  # different names of those that hold files
_LONGEST_SCRIPT = 5000  # characters; one that only forwards is short
# Only a whole string counts: what is added to another is no address.
_NAVIGATION = re.compile(
    r"""(?:\b(?:window\.open|location\.(?:replace|assign))\s*\(|\blocation(?:\.href)?\s*=)\s*"""
    r"""["']([^"'\\]{1,2000})["']\s*(?:[,;)}\n]|$)"""
)
_DOCUMENT_ARGUMENT = re.compile(rf"""\(\s*["']([^"'\\]{{1,2000}}\.(?:{FILE_EXTENSIONS}|html?))["']\s*[,)]""", re.I)
_PDF_IN_CODE = re.compile(r"""[(,:=\[]\s*["']((?:https?:/|\.\.?)?/[^"'\\<>{}\n]{1,2000}?\.pdf)["']\s*(?!\+)""")
_EMBEDDING = ("script", "param", "form")
_TYPED = "textarea, input:is(:not([type]), [type=text i], [type=search i], [type=password i], [type=email i])"
# What a library fetches or opens. On other elements, `data-url` often names what a button does.
_DECLARED = "[hx-get], turbo-frame, tr[data-url], tr[data-link], svg a"
_DECLARING = ("hx-get", "xlink:href", "data-url", "data-link", "src")
_NO_DOCUMENT = "input, select, textarea, [hx-trigger*=every]"
_SCRIPTED = ("[onclick], [data-href], [hx-get], turbo-frame", "tr:is([data-url], [data-link])", "svg a", "option")
_ADDRESS = re.compile(rf"(?:https?:/|\.\.?)?/\S*|[^\s:]+\.(?:{FILE_EXTENSIONS}|s?html?|php|aspx?|jsp)(?:\?\S*)?", re.I)
_SHORTEST_FILE = rf"\.(?i:{FILE_EXTENSIONS})\b"
_ATTRIBUTE_WITH_FILE = re.compile(
    rf"""(data-[\w-]{{1,60}}+)=(?:"[^"]{{0,2000}}?{_SHORTEST_FILE}|'[^']{{0,2000}}?{_SHORTEST_FILE}"""
    rf"""|[^\s"'>]{{0,2000}}?{_SHORTEST_FILE}|(?<=-pdf=)|(?<=-pdf-url=)|(?<=-pdf-src=))"""
)
# The whole value, or a string in its JSON. A bare name is a label, not an address.
_FILE_IN_VALUE = re.compile(rf"""(?:^|")([^"/{{\[]*/[^"]*\.(?:{FILE_EXTENSIONS})(?:[?#][^"]*)?)(?="|$)""", re.I)
_BARE_FILE = re.compile(r"data-(?:src|source|url)")
_NAMES_A_FILE = re.compile(r"data-pdf(?:-url|-src)?")  # so its address needs no extension


def href_of(link: Element) -> str | None:
    """The `href` of an <a>. If that leads nowhere, the address of its pop-up window or download button."""
    href = link.attr("href")
    if href is None or (href and href != "#" and (href[0] not in "jJ" or href[:11].lower() != "javascript:")):
        return href
    return _destination(f"{href}\n{link.attr('onclick') or ''}") or link.attr("data-downloadurl") or href


def scripted_addresses(document: Document, html: str) -> Iterator[tuple[Element, str]]:
    """Of buttons, boxes and rows that act as links, of jump menus, and of the files that widgets show."""
    for element in select_each(document, _SCRIPTED + _EMBEDDING):
        if element.tag == "form" and not element.select_one(_TYPED):
            from crawler.formats.html.submissions import submissions  # few pages have such a form

            yield from submissions(element)
        if element.tag in _EMBEDDING:
            yield from ((Element("a"), href) for href in _embedded_pdfs(element))
        elif href := _clicked_address(element):
            yield element, href
    # Widgets name the attribute as they like. The source tells which to look for, much sooner than the tree would.
    for name in list(dict.fromkeys(_ATTRIBUTE_WITH_FILE.findall(html)))[:_MOST_ATTRIBUTES]:
        for element in document.select(f"[{name}]"):
            value = (element.attr(name.lower()) or "")[:_LONGEST_SCRIPT].strip().replace("\\/", "/")
            is_whole = _NAMES_A_FILE.fullmatch(name) or (_BARE_FILE.fullmatch(name) and "/" not in value)
            for href in [value] if is_whole and _ADDRESS.fullmatch(value) else _FILE_IN_VALUE.findall(value):
                yield element, href


def _embedded_pdfs(element: Element) -> list[str]:
    """Those in the settings of a flip book or a viewer, in a plug-in's parameter, or a form's action."""
    if element.tag == "script":
        return _PDF_IN_CODE.findall(code.replace("\\/", "/")) if ".pdf" in (code := element.text) else []
    address = element.attr("action") or element.attr("value") or ""
    return [address] if address.endswith(".pdf") else []


def _clicked_address(element: Element) -> str | None:
    if element.tag == "option":
        return _chosen_address(element)
    if element.tag == "a" and not (element.attr("href") or "#").startswith(("#", "javascript:")):
        return None
    href = _destination(element.attr("onclick") or "") or element.attr("data-href") or _declared_address(element)
    return href if href and "{" not in href and not _is_action(element) else None


def _declared_address(element: Element) -> str | None:
    if not element.matches(_DECLARED) or element.matches(_NO_DOCUMENT):
        return None
    return next(filter(None, map(element.attr, _DECLARING)), None)


def _chosen_address(option: Element) -> str | None:
    if not (value := (option.attr("value") or "").strip()):
        return None
    box = option.closest("select")
    if box and "+" in (code := (box.attr("onchange") or "")[:_LONGEST_SCRIPT]):
        from crawler.formats.html.submissions import appended_address

        if address := appended_address(code, value):
            return address
    if not _ADDRESS.fullmatch(value):
        return None
    is_submitted = "/" not in value and box and box.matches("form[action] [name]:not([onchange])")
    return None if is_submitted else value


def forwarding_targets(document: Document) -> list[str]:
    """Where the page's own scripts may send a visitor, as from a front page to one for each language."""
    scripts = (code for script in document.iter_elements("script") if len(code := script.text) <= _LONGEST_SCRIPT)
    return [href for code in scripts for href in _NAVIGATION.findall(code)][:_MOST_FORWARDS]


def _destination(code: str) -> str | None:
    if "confirm(" in code:  # what a visitor must confirm is an action, and no document
        return None
    code = code[:_LONGEST_SCRIPT]
    found = _NAVIGATION.search(code) or _DOCUMENT_ARGUMENT.search(code)
    return found[1] if found else None


def _is_action(element: Element) -> bool:
    """A button that asks first, or opens a dialogue that does, changes something on the server."""
    asks = "confirm(" in (element.attr("onclick") or "")
    return asks or element.matches(
        "[data-confirm], [hx-confirm], [data-method], [data-toggle=modal], [data-bs-toggle=modal]"
    )
