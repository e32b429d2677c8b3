"""One spelling for each URL, and cheap ways to take that spelling apart."""

import re
import string
from collections.abc import Iterable
from functools import reduce
from urllib.parse import quote

from ada_url import join_url, normalize_url

MAX_URL_LENGTH = 8000  # common servers refuse a longer request line

# Most links are written as they are requested, and a match costs a tenth of the parser's call.
_SEGMENTS = r"(?:[\w~-][\w.~-]{0,200}+/){0,30}+(?:[\w~-][\w.~-]{0,200}+)?"
_PLAIN_URL = re.compile(rf"https?://(?:(?!xn--)[a-z0-9-]{{1,63}}+\.){{1,9}}[a-z]{{2,20}}/{_SEGMENTS}", re.ASCII)
_PLAIN_PATH = re.compile(rf"(?=.)(?:/|\./|((?:\.\./){{0,30}}+))({_SEGMENTS})", re.ASCII)
_PARTS = re.compile(r"(https?://)(?:[^/@]*@)?([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d+)?(/[^?#]*)\??([^#]*)")
_ESCAPE = re.compile(
    r"""%(?: [89A-Fa-f][0-9A-Fa-f] (?:%[89A-Fa-f][0-9A-Fa-f])*+  # a whole Greek word in one match
           | [0-7][0-9A-Fa-f]
           | (?!u[0-9A-Fa-f]{4})  # a bare sign; but old IIS sites write %u0391, and expect it back
         )""",
    re.VERBOSE,
)
_RESPELT = {"%": "%25"} | {f"%{ord(char):X}": char for char in string.ascii_letters + string.digits + "-._~"}
_APPENDED_NUMBER = re.compile(r"&([\w.-]+)=\d+")
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
_VISITOR_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid)=[^/;]*|/\((?:X\(1\)|[A-Z]\([\w-]{20,}\))+\)(?=/)", re.IGNORECASE
)
_POSSIBLE_ID = re.compile(  # a talk's session may have one too
    r"[?&]((?:amp;)?(?:s|\w{0,20}(?:sid|sess\w{0,10}))=(?=[a-z]*\d)[0-9a-z]{20,64})(?=[&#]|$)", re.IGNORECASE
)
_NOISE_PARAMETER = re.compile(
    r"""(?:amp;)?(?:
        (?: utm_\w+ | mtm_\w+ | pk_(?:campaign|kwd|source|medium|content|vid) | hsa_\w+ | __hs(?:tc|sc|fp) | _hsenc
          | _hsmi | fbclid | gclid | gclsrc | gad_source | dclid | [gw]braid | msclkid | yclid | twclid | ttclid
          | igshid | srsltid | mc_[ce]id | mkt_tok | _ga | _gl | fb_action_ids | fb_action_types
          | replytocom | doing_wp_cron | aspxautodetectcookiesupport
          | phpsessid | jsessionid | aspsessionid\w* | cfid | cftoken | oscsid | zenid | moodlesession
        )(?:=|$)
      | refresh=[0-9a-f]{13,}$
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def normalize(href: str, base: str | None = None, encoding: str = "utf-8") -> str | None:
    """The absolute http(s) URL that a browser would request, less what only tells visitors apart.

    `encoding` is that of the page which holds the link.
    """
    if _PLAIN_URL.fullmatch(href):
        return href
    if not href.isascii():
        href = _encode_query(href, encoding)
    try:
        parts = _PARTS.match(join_url(base, href) if base else normalize_url(href))
    except ValueError:
        return None
    if not parts:
        return None
    scheme, host, port, path, query = parts.groups("")
    path, query = _respell_escapes(path), _without_noise(_respell_escapes(query))
    plain_host = host.rstrip(".")
    plain_path = _VISITOR_IN_PATH.sub("", path) if ";" in path or "(" in path else path
    route = route_of(parts.string) if parts.end() < len(parts.string) else ""
    url = f"{scheme}{plain_host}{port}{plain_path}{'?' if query else ''}{query}{route}"
    if not plain_host or len(url) > MAX_URL_LENGTH:
        return None
    # What is left after a cut may read differently: as an IP address, or as a dot segment.
    return url if plain_host == host and plain_path == path else normalize(url)


def join_plain_path(folder: str, href: str) -> str | None:
    """What `normalize` gives, much sooner, if `href` is a plain path. If it starts at the root, so does `folder`."""
    if len(folder) + len(href) > MAX_URL_LENGTH or not (plain := _PLAIN_PATH.fullmatch(href)):
        return None
    if not (steps_up := plain[1]):
        return folder + plain[2]
    root = folder.index("/", 8)
    return f"{folder[:root]}{folder[root:].rsplit('/', len(steps_up) // 3 + 1)[0]}/{plain[2]}"


def without_visitor_marks(href: str) -> str:
    """A link as it is written, relative or not, less its anchor and its tracking and visitor parameters."""
    path, _, query = href.partition("#")[0].partition("?")
    if ";" in path or "(" in path:
        path = _VISITOR_IN_PATH.sub("", path)
    query = _without_noise(query)
    return (f"{path}?{query}" if query else path) + route_of(href)


def possible_visitor_ids(url: str) -> list[str]:
    """The pairs of its query that may name either a visitor or a document. Only the site can tell."""
    return _POSSIBLE_ID.findall(url) if "=" in url else []


def may_hold_visitor_id(urls: Iterable[str]) -> bool:
    """One search through all of them costs less than one in each. No query goes on after a "#"."""
    return bool(possible_visitor_ids("#".join(urls)))


def without_pair(url: str, pair: str) -> str:
    return normalize(url.replace(pair, "")) or url


def without_possible_ids(url: str) -> str:
    return reduce(without_pair, possible_visitor_ids(url), url)


def route_of(href: str) -> str:
    """The fragment, with its sign, if it names a view that a script shows, as `#/guide` and `#!guide` do."""
    fragment = href.partition("#")[2].partition("#")[0]
    return f"#{fragment}" if fragment.startswith(("/", "!")) and fragment.strip("/!") else ""


def without_stale_pair(url: str, page_url: str) -> str:
    """Some pagers append `&page=3` to a query that says `page=2`. Servers read the last, and the query never ends."""
    if not url.startswith(page_url) or not (appended := _APPENDED_NUMBER.fullmatch(url, len(page_url))):
        return url
    path, _, query = page_url.partition("?")
    pairs = query.split("&")
    others = [pair for pair in pairs if not re.fullmatch(rf"{re.escape(appended[1])}=\d+", pair)]
    return f"{path}?{'&'.join([*others, appended[0][1:]])}" if len(others) < len(pairs) else url


def origin_of(url: str) -> str:
    """`https://host[:port]` of a normalized URL."""
    return url[: url.index("/", 8)]


def host_of(url: str) -> str:
    """The host of a normalized URL, without port or brackets."""
    authority = url.split("/", 3)[2]
    return authority[1 : authority.index("]")] if authority[0] == "[" else authority.partition(":")[0]


def domain_of(url: str) -> str:
    """The last two labels of the host: near enough to its owner for sharing out turns."""
    return ".".join(host_of(url).split(".")[-2:])


def port_of(url: str) -> int:
    """The port of a normalized URL, or of its origin."""
    _, colon, port = url.split("/", 3)[2].rpartition("]")[2].partition(":")
    return int(port) if colon else 443 if url.startswith("https") else 80


def path_of(url: str) -> str:
    """The path of a normalized URL, with its query."""
    return url[url.index("/", 8) :]


def _encode_query(href: str, encoding: str) -> str:
    """Browsers send a path in UTF-8, but a query in the encoding of the page."""
    path, mark, query = href.partition("?")
    if not query or encoding.lower().startswith("utf"):
        return href
    return path + mark + _NON_ASCII.sub(lambda run: quote(run[0].encode(encoding, "xmlcharrefreplace"), ""), query)


def _respell_escapes(part: str) -> str:
    return _ESCAPE.sub(lambda found: _RESPELT.get(upper := found[0].upper(), upper), part) if "%" in part else part


def _without_noise(query: str) -> str:
    return query and "&".join([pair for pair in query.split("&") if pair and not _NOISE_PARAMETER.match(pair)])
