"""Tells the parts of links' addresses that a server deals out anew, a token or a host, from those that name a thing."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import parse_qsl

from crawler.text.markup import link_targets
from crawler.text.passing import without_tokens

_FEWEST_PAGES = 3
_ADDRESS = re.compile(r"https?://([^/?]+)([^?]*)\??(.*)")
_FILE = re.compile(r"\.(?!php|as[hp]|jsp|cgi|cfm|do$|s?htm)\w{2,4}$", re.IGNORECASE)
_CDN = re.compile(r"cdn|akamai|cloudfront|fastly|(?<![a-z])(?:edge|cache)(?![a-z])")
_SIGNATURE = re.compile(r"[\w-]*token|sig|hmac|h", re.IGNORECASE)
_VERSION = re.compile(r"v|ver|version\w*|rev", re.IGNORECASE)
_SHORTEST_SIGNATURE = 8
_RANDOM = re.compile(r"(?=[\w+/=.~-]{8})(?:.*?(?:\d[a-zA-Z]|[a-zA-Z]\d|[a-z][A-Z])){3}")  # unlike "spring2026"
_TIMESTAMP = re.compile(r"1\d{9}(?:\d{3})?")
_HOST = "//"  # as the name of a part; the others are parameters


class Part(NamedTuple):
    domain: str
    name: str


class Move(NamedTuple):
    parts: set[Part]
    rest: str  # what has stayed of the address
    has_id: bool  # in its path


def move_between(old: str, new: str) -> Move | None:
    """None unless only signatures differ, or the host and the random values of a file on a CDN.

    Elsewhere, a random value may be a meeting's password, and another host that of the next edition.
    """
    one, other = (_ADDRESS.fullmatch(without_tokens(each)) for each in (old, new))
    if not one or not other or one[2] != other[2] or (domain := _domain(one[1])) != _domain(other[1]):
        return None
    before, after = (dict(parse_qsl(each[3].replace("+", "%2B"), keep_blank_values=True)) for each in (one, other))
    is_on_cdn = bool(_FILE.search(one[2]) and _CDN.search(one[1]) and _CDN.search(other[1]))
    if before.keys() != after.keys() or (one[1] != other[1] and not is_on_cdn):
        return None
    names = {name for name in before if before[name] != after[name] and not _TIMESTAMP.fullmatch(after[name])}
    if not all(_signs(name, before[name], after[name], is_on_cdn=is_on_cdn) for name in names):
        return None
    has_id = any(map(_RANDOM.match, one[2].split("/")))
    parts = {Part(domain, name) for name in names | ({_HOST} if one[1] != other[1] else set())}
    return Move(parts, repr((one[2], sorted(before.items() & after.items()))), has_id) if parts else None


def _signs(name: str, old: str, new: str, *, is_on_cdn: bool) -> bool:
    if _SIGNATURE.fullmatch(name):
        return len(new) >= _SHORTEST_SIGNATURE
    return is_on_cdn and not _VERSION.fullmatch(name) and bool(_RANDOM.match(old) or _RANDOM.match(new))


def drifting_parts(revisions: Iterable[tuple[str, str]]) -> set[Part]:
    """From the old and the new text of each page of a site.

    A part that is all that names a form may be replaced on many pages too. So the rest must tell things apart.
    """
    moves: defaultdict[Part, list[tuple[int, Move]]] = defaultdict(list)
    for page, texts in enumerate(revisions):
        for move in _moves_of(*texts):
            for part in move.parts:
                moves[part].append((page, move))
    return {part for part, seen in moves.items() if _drifts(seen)}


def _drifts(seen: list[tuple[int, Move]]) -> bool:
    rest_names = len({move.rest for _, move in seen}) >= _FEWEST_PAGES or all(move.has_id for _, move in seen)
    return len({page for page, _ in seen}) >= _FEWEST_PAGES and rest_names


def _moves_of(old: str, new: str) -> list[Move]:
    before, after = dict.fromkeys(link_targets(old)), dict.fromkeys(link_targets(new))
    went: defaultdict[str, list[str]] = defaultdict(list)
    for url in reversed(before):
        went[_path(url)] += [url] * (url not in after)
    pairs = ((went[_path(url)].pop(), url) for url in after if url not in before and went[_path(url)])
    return [move for pair in pairs if (move := move_between(*pair))]


def _path(url: str) -> str:
    return address[2] if (address := _ADDRESS.fullmatch(url)) else url


def _domain(host: str) -> str:
    return ".".join(host.split(".")[-2:])
