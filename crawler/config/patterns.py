"""The paths of `include` and `exclude`, written as in robots.txt."""

import re
from dataclasses import dataclass
from unicodedata import normalize as compose
from urllib.parse import quote, unquote_to_bytes

from crawler.core.scope import site_of
from crawler.core.urls import normalize

_HOST_FIRST = re.compile(r"(?:https?://)?((?:[\w-]+(?:\.[\w-]+)+|localhost|\[[\da-f:]+\])(?::\d+)?)(/.*)?", re.I)
_BEFORE_PATTERN = re.compile(r"\s*,\s*(?=[/*]|https?://|[\w-]+\.[\w.-]+(?:[:/,]|$)|$)|\s+(?=/)|\s*\n\s*")


@dataclass(frozen=True, slots=True)
class Pattern:
    written: str
    site: str | None  # set if it holds for one host alone
    parts: tuple[bytes, ...]  # what stands between the stars, decoded
    whole: bool  # it ends in $

    @property
    def matches_all(self) -> bool:
        return b"".join(self.parts) in (b"", b"/") and not (self.whole and self.parts[-1])

    @property
    def folder(self) -> str | None:
        """The path, if it names one folder."""
        path = self.parts[0]
        return quote(path) if len(self.parts) == 1 and path.endswith(b"/") and b"?" not in path else None

    def matches(self, path: bytes) -> bool:
        """`path` is decoded, and has its query. Each part is sought once, so no pattern can take long."""
        first, *others = self.parts
        if not path.startswith(first):
            return False
        if not others:
            return not self.whole or path == first
        position = len(first)
        for part in others[:-1]:
            if (position := path.find(part, position)) < 0:
                return False
            position += len(part)
        return path[position:].endswith(others[-1]) if self.whole else others[-1] in path[position:]


def parse_pattern(written: str) -> Pattern:
    """Raises ValueError."""
    path, site = written.strip(), None
    if not path.startswith(("/", "*")):
        if not (found := _HOST_FIRST.fullmatch(path)):
            raise ValueError(f"{written!r} must start with /, * or a host name")
        site, path = parse_host(found[1]), found[2] or "/"
    parts = compose("NFC", path).removesuffix("$").split("*")
    return Pattern(written, site, tuple(map(unquote_to_bytes, parts)), path.endswith("$"))


def parse_host(written: str) -> str:
    """A host name, or a URL of it, as `site_of` spells it. Raises ValueError."""
    found = _HOST_FIRST.fullmatch(written.strip())
    if not found or not (url := normalize(f"http://{found[1]}/")):
        raise ValueError(f"{written!r} is not a host name")
    return site_of(url)


def names_site(name: str, site: str) -> bool:
    """A name without a port stands for all of the host's ports."""
    return site == name or site.rpartition(":")[0] == name


def split_patterns(argument: str) -> list[str]:
    """Commas separate them, but a path may have commas of its own."""
    return [part for part in _BEFORE_PATTERN.split(argument.strip()) if part]
