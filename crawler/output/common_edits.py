"""Finds the edits that many pages share, such as a new deadline in a notice, so that each is shown once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.output.word_diff import HUNK_BREAK
from crawler.store.records import Record

_FEWEST_PAGES = 3
_BREAK = f"\n{HUNK_BREAK}\n"


@dataclass(frozen=True, slots=True)
class CommonEdit:
    diff: str  # without context, which differs from page to page
    pages: list[Record]


def split_common(changes: Sequence[Record]) -> tuple[list[CommonEdit], list[Record]]:
    """The common edits, the most widespread first, and the changes with what is left of their diffs.

    A change that consists of common edits alone is not among the latter.
    """
    hunks = [[(hunk, _edited_lines(hunk)) for hunk in (change.get("diff") or "").split(_BREAK)] for change in changes]
    common = _common([[edit for _, edit in parts] for parts in hunks])
    together: defaultdict[tuple[int, ...], list[str]] = defaultdict(list)
    for edit, found in common.items():
        together[found].append(edit)
    edits = [CommonEdit(_BREAK.join(lines), [changes[place] for place in found]) for found, lines in together.items()]
    others = []
    for change, parts in zip(changes, hunks, strict=True):
        if own := [hunk for hunk, edit in parts if edit not in common]:
            others.append(change if len(own) == len(parts) else change | {"diff": _BREAK.join(own)})
    return sorted(edits, key=lambda edit: -len(edit.pages)), others


def _common(edits: list[list[str]]) -> dict[str, tuple[int, ...]]:
    """Of the edits of each change, those that many share, with the places of their changes."""
    places: defaultdict[str, dict[int, None]] = defaultdict(dict)
    for place, own in enumerate(edits):
        for edit in own:
            places[edit][place] = None
    return {edit: tuple(found) for edit, found in places.items() if edit and len(found) >= _FEWEST_PAGES}


def _edited_lines(hunk: str) -> str:
    return "\n".join([line for line in hunk.split("\n") if line.startswith(("-", "+"))])
