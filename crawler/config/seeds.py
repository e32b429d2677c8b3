"""Start URLs, as users type and save them."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from crawler.core.errors import WrongUsage
from crawler.core.urls import host_of, normalize

_COMMENT = re.compile(r"(?:^|\s)#.*")
_HAS_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:/|$))")
_PASSWORD = re.compile(r"(?<=//)[^/\s]*:(?!\d+/)\S*@|(?<=//)[^/\s]*@|^[^/\s]*:[^/\s]*@")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*|[0-9a-f:.]+")


@dataclass(frozen=True, slots=True)
class Seed:
    url: str
    secure: str | None = None  # for a bare host name, what is tried if HTTP is closed
    login: tuple[str, str] | None = None


def without_password(text: str) -> str:
    return _PASSWORD.sub("…@", text)


def parse_seed(text: str) -> Seed:
    text = text.strip()
    bare = not _HAS_SCHEME.match(text)
    written = f"http://{text.removeprefix('//')}" if bare else text
    url = normalize(written)
    if url is None or not _HOST.fullmatch(host_of(url)) or (bare and not _is_host_name(text, host_of(url))):
        raise WrongUsage(f"{without_password(text)[:200]!r} is not an http or https URL or a host name")
    parts = urlsplit(written) if "@" in written else None
    login = (unquote(parts.username), unquote(parts.password or "")) if parts and parts.username else None
    return Seed(url, normalize(f"https{written[4:]}") if bare else None, login)


def parse_seed_list(text: str, name: str) -> list[Seed]:
    seeds = []
    for number, line in enumerate(text.splitlines(), 1):
        # A column saved from a spreadsheet has quotes and separators around its cells.
        if entry := _COMMENT.sub("", line).strip().strip("\ufeff\u200b\x1a\t ,;").strip('"').strip():
            try:
                seeds.append(parse_seed(entry))
            except WrongUsage as error:
                raise WrongUsage(f"{name}, line {number}: {error}") from None
    if not seeds:
        raise WrongUsage(f"{name} holds no start URL")
    return seeds


def _is_host_name(text: str, host: str) -> bool:
    """A single word, such as a column's heading, or a mail address would parse as a URL too."""
    return (
        "@" not in text.partition("/")[0] and not text.isdecimal() and (host == "localhost" or bool({*host} & {*".:"}))
    )
