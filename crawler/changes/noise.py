"""Text as it is compared: without host names, and without the numbers that a server changes at every request.

A noise rule names one number in one line, by the line's wording and the number's place in it.
Rules are learnt only from two requests for the same URL, so an edited date never becomes one.
"""

import re
from collections.abc import Collection, Iterator

from ada_url import idna

from crawler.core.model import Content, digest
from crawler.core.urls import host_of
from crawler.text.numbers import split_numbers, wording

BLANK = "\0"  # stands for a noisy number
_LETTER = re.compile(r"[^\W\d_]")
_HOST = re.compile(r"(?:https?://)?(?<![\w.-])([\w-]++(?:\.[\w-]++)*+|(?<=//)\[[0-9a-f:]+\])(?::\d+)?")


def lines_of(content: Content) -> list[str]:
    lines = [line for line in content.text.splitlines() if line.strip()]
    return [f"Title: {content.title}", *lines] if content.kind == "html" else lines


def steady_lines(content: Content, hosts: Collection[str], noise: Collection[str]) -> list[str]:
    """`lines_of(content)`, with `hosts` and noisy numbers blanked."""
    lines = _without_hosts(lines_of(content), {host_of(content.url)})
    if noise:
        lines = [
            "".join(BLANK if f"{key}:{n}" in noise else part for n, part in enumerate(parts))
            for key, parts in _keyed(lines)
        ]
    return _without_hosts(lines, hosts) if len(hosts) > 1 else lines


def same_text(one: Content, other: Content, noise: Collection[str]) -> bool:
    if one.fingerprint == other.fingerprint:
        return True
    if one.kind != "html" or other.kind != "html" or one.shape != other.shape:
        return False
    hosts = {host_of(one.url), host_of(other.url)}
    return steady_lines(one, hosts, noise) == steady_lines(other, hosts, noise)


def learn_noise(first: Content, second: Content) -> set[str]:
    """The rules for the numbers that differ between two readings of one URL."""
    earlier: dict[str, list[list[str]]] = {}
    for key, parts in reversed(list(_keyed(steady_lines(first, (), ())))):
        earlier.setdefault(key, []).append(parts)
    moved, still = set[str](), set[str]()
    for key, parts in _keyed(steady_lines(second, (), ())):
        if earlier.get(key):
            for n, (before, after) in enumerate(zip(earlier[key].pop(), parts, strict=False)):
                (still if before == after else moved).add(f"{key}:{n}")
    # Rows of a table share their wording, and one live row must not silence the others.
    return moved - still


def unsteady_lines(first: Content, second: Content) -> set[int]:
    """Hashes of the lines that only the second reading has, or has in another order."""
    earlier, lines = list(map(wording, lines_of(first))), lines_of(second)
    later, known = list(map(wording, lines)), set(earlier)
    if sorted(earlier) == sorted(later):
        return {digest(line) for line, one, other in zip(lines, earlier, later, strict=True) if one != other}
    return {digest(line) for line, words in zip(lines, later, strict=True) if words not in known}


def _keyed(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each line's key, and its parts: words and numbers in turn."""
    previous = ""
    for line in lines:
        parts = split_numbers(line)
        words = "#".join(parts[::2])
        # A bare number is known by the line above it.
        yield f"{digest(words if _LETTER.search(words) else previous + words):x}", parts
        previous = words


def _without_hosts(lines: list[str], hosts: Collection[str]) -> list[str]:
    def blank(match: re.Match[str]) -> str:
        host = match[1].strip("[]").lower()
        if not host.isascii() and "." in host:
            host = idna.encode(host).decode()
        return "@" if host in hosts else match[0]

    return [_HOST.sub(blank, line) if "." in line or ":" in line else line for line in lines]
