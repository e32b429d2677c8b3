"""What a page's scripts may do, as far as that shows without running them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from html import unescape

from crawler.core.model import digest
from crawler.core.urls import normalize, path_of

_SCRIPT = re.compile(r"<script\b([^>]*+)>?([^<]*+(?:<(?!/script)[^<]*+)*+)", re.IGNORECASE)
_SRC, _TYPE, _ID, _HREF = (
    re.compile(rf"""\s{name}\s*=\s*(?:"([^"]*)|'([^']*)|([^\s>]+))""", re.IGNORECASE)
    for name in ("src", "type", "id", "href")
)
_ANY_SCRIPT = re.compile(r"<script\b|\sonload\s*=", re.IGNORECASE)
_BASE = re.compile(r"<base\b([^<>]*)", re.IGNORECASE)
_RUNNABLE = re.compile(r"$|module|.*(?:java|ecma|j)script|text/babel", re.IGNORECASE)
# Every way to put text or a link into a document, to run further code, or to hide either by escapes.
_WRITING = re.compile(
    r"HTML|[tT]ext(?:Content|Node)|(?:inner|outer|Adjacent)Text|nodeValue|\.(?:text|data|hidden)\s*\+?=(?!=)"
    r"|append|prepend|insert|replace(?:Child|With)|\.(?:before|after|write|writeln)\s*\(|createElement|attachShadow"
    r"|(?<!location)\.href\s*=(?!=)|setAttribute|\bimport\b|\beval\b|\bFunction\s*\(|\\x[0-9a-f]{2}|atob"
)
_LOADING = re.compile(r"\bfetch\s*\(|XMLHttpRequest|\.(?:ajax|get|getJSON|post|load)\s*\(")
_FORWARDING = re.compile(r"\blocation(?:(?:\.href|\.pathname)?\s*\+?=(?!=)|\.(?:replace|assign)\s*\()")
_VALUES = re.compile(r""""[^"]*"|'[^']*'|\d+|\s+""")
_SERIAL = re.compile(r"[^\W_]*\d[^\W_]*")
_EMPTY_BOX = re.compile(r"<(div|main|section|article|ul|ol|table|tbody|[a-z]++-[a-z-]++)([^<>]*+)>\s*+</\1>")
_DATA_NAME = re.compile(r"\sdata-[a-z-]+")
_MOUNT = re.compile(r"root|app|__next|__nuxt|___gatsby|q-app|svelte|app-root|react-root")
_WAITING = re.compile(r"[^\n]{0,40}(?:\.\.\.|…)[\W_]*$|[\W_]*(?:loading|please wait|φ[οό]ρτωση|ŝarg\w+)[\W_]*$", re.I)
_PLEA = re.compile(r"enabl|turn on|requir|disabl|a[ck]tiv|ενεργοποι|απαιτ|ŝalt|bezon", re.IGNORECASE)
_SOMETHING_TO_SEE = re.compile(r"<(?:a|img|i?frame|video|audio|embed|object|form|canvas)\b", re.IGNORECASE)
_HEADINGS = re.compile(r"^#+ .*\n*", re.MULTILINE)

LONGEST_SHELL = 250  # characters of main text
_SHAPE_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Scripts:
    sources: tuple[str, ...]  # as they are written
    inline: tuple[str, ...]  # the shapes of those that load something or write
    writes: bool  # one of the inline scripts may

    def urls(self, html: str, url: str) -> list[str]:
        base = _BASE.search(html)
        url = (base and normalize(_value(_HREF, base[1]), url)) or url
        return [found for source in self.sources if (found := normalize(source, url))]


def scripts_of(html: str, *, any_at_all: bool = False) -> Scripts | None:
    """None if the page has no script that could add anything. With `any_at_all`, none is taken to be idle."""
    sources, inline, writes = [], [], False
    for attributes, code in _SCRIPT.findall(html):
        source, runs = _read_tag(attributes[:_SHAPE_CHARACTERS])
        if runs and source:
            sources.append(source)
        elif runs:
            writes |= (writing := may_write(code))
            if writing or _LOADING.search(code):
                inline.append(_VALUES.sub("", code[:_SHAPE_CHARACTERS])[:200])
    writes = writes or (any_at_all and _ANY_SCRIPT.search(html) is not None)
    return Scripts(tuple(sources), tuple(inline), writes) if sources or writes else None


def may_write(code: str) -> bool:
    return _WRITING.search(code) is not None


def may_only_forward(html: str, text: str) -> bool:
    """Whether a page without links may send its visitors to an address that a script works out."""
    return len(text) <= LONGEST_SHELL and _FORWARDING.search(html) is not None


def is_shell(html: str, text: str) -> bool:
    """Whether a page that has scripts says nothing without them. `text` is its main text."""
    if is_unwritten(html, text):
        return True
    return not text and any(
        _box_name(tag, attributes[:_SHAPE_CHARACTERS]) for tag, attributes in _EMPTY_BOX.findall(html)
    )


def is_unwritten(html: str, text: str) -> bool:
    """Whether it visibly waits for its scripts. A page of pictures has no text either, and is whole."""
    if len(text) > LONGEST_SHELL:
        return False
    said = _HEADINGS.sub("", text).strip()
    if _WAITING.match(said or text) or ("javascript" in text.lower() and _PLEA.search(text)):
        return True
    names = (_value(_ID, attributes) or tag for tag, attributes in _EMPTY_BOX.findall(html))
    return not said and (any(map(_MOUNT.fullmatch, names)) or not (text or _SOMETHING_TO_SEE.search(html)))


def kind_of(url: str, html: str, scripts: Scripts) -> int:
    """The same for pages in one folder that have the same scripts, and the same empty places for them to fill."""
    folder, slash, rest = path_of(url)[1:].partition("?")[0].partition("/")
    parts = {folder if slash and rest else "", *scripts.inline}
    parts.update(source.partition("?")[0].lstrip("./") for source in scripts.sources)
    parts.update(_box_name(tag, attributes[:_SHAPE_CHARACTERS]) for tag, attributes in _EMPTY_BOX.findall(html))
    return digest("\n".join(sorted({_SERIAL.sub("0", part[:_SHAPE_CHARACTERS]) for part in parts} - {""})))


@lru_cache(maxsize=1024)
def _read_tag(attributes: str) -> tuple[str, bool]:
    return _value(_SRC, attributes), bool(_RUNNABLE.match(_value(_TYPE, attributes)))


@lru_cache(maxsize=1024)
def _box_name(tag: str, attributes: str) -> str:
    marks = _value(_ID, attributes) + "".join(_DATA_NAME.findall(attributes))
    return f"{tag} {marks}" if marks or tag != "div" else ""


def _value(attribute: re.Pattern[str], attributes: str) -> str:
    found = attribute.search(attributes)
    return unescape(found[1] or found[2] or found[3] or "").strip() if found else ""
