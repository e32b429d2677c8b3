"""What differs between two versions of a document, and how it is shown."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from difflib import SequenceMatcher

from crawler.changes.noise import BLANK, lines_of, steady_lines
from crawler.core.model import Content, digest
from crawler.core.urls import host_of

_MOST_LINES_TO_ALIGN = 3000  # aligning is quadratic; a longer stretch is shown as replaced
_CONTEXT_WIDTH = 160
_MOST_BLANKED = 10


@dataclass(slots=True)
class Hunk:
    removed: list[str]
    added: list[str]
    above: str  # the unchanged line before them


def find_hunks(old: Content, new: Content, noise: Collection[str]) -> list[Hunk]:
    hosts = {host_of(old.url), host_of(new.url)}
    before, after = steady_lines(old, hosts, noise), steady_lines(new, hosts, noise)
    if before == after:
        return []
    before = _with_blanks(before, after)
    old_lines, new_lines = lines_of(old), lines_of(new)
    return [Hunk(old_lines[a:b], new_lines[c:d], new_lines[c - 1] if c else "") for a, b, c, d in _spans(before, after)]


def without_rotation(hunks: list[Hunk], unsteady: Collection[int]) -> list[Hunk]:
    """Leaves out lines that were shuffled, and those that gave way to lines that differ at every request."""
    if not unsteady:
        return hunks
    moved = {line for hunk in hunks for line in hunk.removed} & {line for hunk in hunks for line in hunk.added}
    kept = []
    for hunk in hunks:
        removed, added = ([line for line in lines if line not in moved] for lines in (hunk.removed, hunk.added))
        steady = [line for line in added if digest(line) not in unsteady]
        if steady or len(removed) > len(added):
            kept.append(Hunk(removed, steady, hunk.above))
    return kept


def is_swap(hunk: Hunk) -> bool:
    """Whether lines gave way to as many wholly different ones, which is how a rotating block looks."""
    old, new = set(" ".join(hunk.removed).split()), set(" ".join(hunk.added).split())
    return len(hunk.removed) == len(hunk.added) and 2 * len(old & new) < max(len(old), len(new))


def render(hunks: list[Hunk]) -> str:
    def lines(hunk: Hunk) -> list[str]:
        above = hunk.above if len(hunk.above) <= _CONTEXT_WIDTH else "…" + hunk.above[-_CONTEXT_WIDTH:]
        context = [f"  {above}"] if above else []
        return [*context, *(f"- {line}" for line in hunk.removed), *(f"+ {line}" for line in hunk.added)]

    return "\n@@\n".join("\n".join(lines(hunk)) for hunk in hunks)


def _with_blanks(before: list[str], after: list[str]) -> list[str]:
    """A nonce that happened to have no digit is noise all the same."""
    for line in [line for line in set(after).difference(before) if BLANK in line and len(line) > 2][:_MOST_BLANKED]:
        head, _, tail = line.partition(BLANK)
        nonce = re.compile(rf"{re.escape(head)}\w+{re.escape(tail)}")
        before = [line if nonce.fullmatch(old) else old for old in before]
    return before


def _spans(before: list[str], after: list[str]) -> list[tuple[int, int, int, int]]:
    shortest, head, tail = min(len(before), len(after)), 0, 0
    while head < shortest and before[head] == after[head]:
        head += 1
    while head + tail < shortest and before[-1 - tail] == after[-1 - tail]:
        tail += 1
    before, after = before[head : len(before) - tail], after[head : len(after) - tail]
    if min(len(before), len(after)) > _MOST_LINES_TO_ALIGN:
        return [(head, head + len(before), head, head + len(after))]
    steps = SequenceMatcher(None, before, after).get_opcodes()
    return [(head + a, head + b, head + c, head + d) for tag, a, b, c, d in steps if tag != "equal"]
