"""Text with a line through it: a cancelled date, or a tracked deletion that was printed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable

from crawler.formats.pdf.model import Drawing, Rule, Span

_MARK = "\U0001fffe"  # follows each struck letter through the layout. Unicode keeps it for such uses
_STRUCK = re.compile(rf"(?:\\?[^\s{_MARK}]{_MARK}+)(?: ?\\?[^\s{_MARK}]{_MARK}+)*")
_LARGEST_TYPE = 40


def mark_struck(words: list[Span], drawing: Drawing, middles: Callable[[Span], list[float]]) -> None:
    """Such lines leave the drawing, since they part no rows. `middles` gives the place of each letter."""
    if not drawing.levels:
        return
    upright = sorted((word for word in words if not word.turned), key=lambda word: word.base)
    bases = [word.base for word in upright]
    kept = []
    for rule in drawing.levels:
        below = upright[bisect_right(bases, rule.at) : bisect_left(bases, rule.at + 0.45 * _LARGEST_TYPE)]
        crossed = [word for word in below if _crosses(rule, word)]
        if crossed and _fits(rule, crossed):
            for word in crossed:
                _strike(word, rule, middles)
        else:
            kept.append(rule)
    drawing.levels = kept


def _crosses(rule: Rule, word: Span) -> bool:
    return 0.15 < (word.base - rule.at) / word.size < 0.45 and word.left < rule.end - 1 and word.right > rule.start + 1


def _strike(word: Span, rule: Rule, middles: Callable[[Span], list[float]]) -> None:
    whole = rule.start < word.left + 1 and word.right - 1 < rule.end
    places = iter(() if whole else middles(word))
    word.text = "".join(
        letter + _MARK * (letter != _MARK and rule.start <= next(places, rule.start) <= rule.end)
        for letter in word.text
    )


def _fits(rule: Rule, words: list[Span]) -> bool:
    """It begins and ends with the words, unlike the line of a grid or a chart that passes behind them."""
    size = words[0].size
    overhang = max(min(word.left for word in words) - rule.start, rule.end - max(word.right for word in words))
    covered = sum(min(word.right, rule.end) - max(word.left, rule.start) for word in words)
    return overhang < 0.7 * size and covered > 0.6 * (rule.end - rule.start)


def with_strikes(markdown: str) -> str:
    if _MARK not in markdown:
        return markdown
    return _STRUCK.sub(r"~~\g<0>~~", markdown).replace(_MARK, "")
