"""Which lines differ between two versions of a text, and how that is shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

_CONTEXT_WIDTH = 160
_LARGEST_TABLE = 400_000_000  # bits that the exact alignment may take


@dataclass(slots=True)
class Hunk:
    removed: list[str]
    added: list[str]
    above: str  # the line before them in the new version


def differing_spans(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[range, range]]:
    """The places of the lines that were removed, and of those that stand in their stead."""
    old = new = 0
    for kept_old, kept_new in (*_common_lines(before, after), (len(before), len(after))):
        if kept_old > old or kept_new > new:
            yield range(old, kept_old), range(new, kept_new)
        old, new = kept_old + 1, kept_new + 1


def diff_lines(before: Sequence[str], after: Sequence[str]) -> str:
    """Every difference, with no thought of noise."""
    return render(
        Hunk([before[n] for n in old], [after[n] for n in new], after[new.start - 1] if new.start else "")
        for old, new in differing_spans(before, after)
    )


def render(hunks: Iterable[Hunk]) -> str:
    def lines(hunk: Hunk) -> list[str]:
        above = hunk.above if len(hunk.above) <= _CONTEXT_WIDTH else "…" + hunk.above[-_CONTEXT_WIDTH:]
        context = [f"  {above}"] if above else []
        return [*context, *(f"- {line}" for line in hunk.removed), *(f"+ {line}" for line in hunk.added)]

    return "\n@@\n".join("\n".join(lines(hunk)) for hunk in hunks)


def _common_lines(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Lines that only one version has are set aside first. What is left is mostly equal, and quick to align."""
    from rapidfuzz.distance import Indel, Levenshtein

    numbers = {line: number for number, line in enumerate(dict.fromkeys(before))}
    shared = numbers.keys() & after
    old, new = ([place for place, line in enumerate(lines) if line in shared] for lines in (before, after))
    one, other = [numbers[before[place]] for place in old], [numbers[after[place]] for place in new]
    if len(one) * len(other) <= _LARGEST_TABLE:
        steps = Indel.editops(one, other)
    else:  # in linear space, and in a time that grows with the difference
        steps = Levenshtein.editops(one, other, score_hint=64)
    for block in steps.as_matching_blocks():
        yield from zip(old[block.a : block.a + block.size], new[block.b : block.b + block.size], strict=True)
