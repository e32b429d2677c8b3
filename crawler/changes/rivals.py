"""Two versions of a page that take turns: a test of two slogans, or an edit that one of two servers lacks so far.

That is noise only once it has lasted. Until then the crawl reads on, and ends with the version that should stand.
"""

from collections.abc import Mapping, Sequence

from crawler.changes.spots import OUTDATED, REMEMBERED_DAYS, RIVALLING, line_spot, moves
from crawler.core.model import DAY
from crawler.text.diffs import Hunk
from crawler.text.lines import shares_most_words
from crawler.text.numbers import wording

_LONGEST_SWAP = 12  # lines
_MOST_MARKS = 5  # for one edit of a page


def is_swap(hunk: Hunk) -> bool:
    """Whether a few lines gave way to other words, which is how a rotating block looks."""
    old, new = " ".join(hunk.removed), " ".join(hunk.added)
    is_short = 0 < len(hunk.removed) == len(hunk.added) <= _LONGEST_SWAP
    return is_short and not shares_most_words(wording(old), wording(new))


def marks_of(edits: Sequence[Hunk]) -> set[str]:
    """To be remembered with a page's spots, so that a server which still has the text before them is known."""
    return {_mark(hunk.added, hunk.removed) for hunk in edits[:_MOST_MARKS]}


def is_relapse(hunk: Hunk, known: Mapping[str, int]) -> bool:
    return _mark(hunk.removed, hunk.added) in known


def on_trial(spots: set[str], known: Mapping[str, int], now: float) -> set[str]:
    """Those of the spots of two wordings that no crawl on an earlier day has seen."""
    today = now // DAY + REMEMBERED_DAYS
    return {spot for spot in spots - known.keys() if known.get(RIVALLING + spot, today) >= today}


def ends_well(versions: Sequence[Sequence[Hunk]], known: Mapping[str, int]) -> bool | None:
    """`versions` has each reading's differences from the stored text. None unless two versions take turns.

    What reads like an edit should stand. In place of other words altogether, or of a relapse, the stored text should.
    """
    keys = [tuple(_mark(hunk.removed, hunk.added) for hunk in edits) for edits in versions]
    rivals = dict(zip(keys, versions, strict=True))
    if len(rivals) != 2 or not moves(keys):
        return None
    news = {key: sum(-1 if is_swap(h) or is_relapse(h, known) else 1 for h in edits) for key, edits in rivals.items()}
    return news[keys[-1]] == max(news.values())


def _mark(removed: list[str], added: list[str]) -> str:
    return line_spot(OUTDATED, " ".join([*removed, "\0", *added]))
