"""What a page's server changes by itself, as shown by several readings in a row.

A spot counts only if it moves again and again, so one stale answer teaches nothing. It is a number in a line (see
text/lines.py), a line that comes and goes, or a line that changes its place.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from crawler.core.model import DAY, Content, digest
from crawler.text.apologies import reads_as_apology
from crawler.text.diffs import differing_spans
from crawler.text.lines import blanked, numbers_by_spot, shares_most_words, steady_lines
from crawler.text.numbers import wording

REMEMBERED_DAYS = 90
_MOST_REMEMBERED = 500  # for one page
_FEWEST_VALUES = 3  # of a number; two may be an old and a new fee, on two servers

ROTATING, SHUFFLED, FIXED = "r", "s", "f"  # the last is a word that every wording of a rotating line has
OUTDATED, RIVALLING = "o", "t"  # see rivals.py


def line_spot(kind: str, text: str) -> str:
    return f"{kind}{digest(' '.join(text.split())):x}"


def is_number_spot(spot: str) -> bool:
    return ":" in spot


class Movement(NamedTuple):
    spots: set[str]
    two_sided: set[str]  # those of them that belong to a line with just two wordings


def movement(readings: Sequence[Content]) -> Movement:
    versions = [steady_lines(reading, (), ()) for reading in _of_one_page(readings)]
    numbers = _moving_numbers(versions)
    lines = _moving_lines([[blanked(lines, n, numbers) for n in range(len(lines))] for lines in versions])
    return Movement(numbers | lines.spots, lines.two_sided)


def still_spots(readings: Sequence[Content]) -> set[str]:
    """The numbers that stayed as they were."""
    values = _number_values([steady_lines(reading, (), ()) for reading in readings])
    return {spot for (spot, _), each in values.items() if len(each) > 1 and len(set(each)) == 1}


def recall(stored: str | None, now: float) -> dict[str, int]:
    """The spots of a URL's row that have not expired, each with its last day."""
    pairs = (entry.rpartition("@") for entry in (stored or "").split())
    return {spot: int(day) for spot, _, day in pairs if int(day) >= now // DAY}


def remember(known: dict[str, int], seen: Iterable[str], borrowed: Iterable[str], now: float) -> str | None:
    """For the row. What was only `borrowed` from other pages lasts no longer than the crawl needs it."""
    today = int(now // DAY)
    days = dict.fromkeys(borrowed, today + 1) | known | dict.fromkeys(seen, today + REMEMBERED_DAYS)
    latest = sorted(days, key=lambda spot: (-days[spot], spot))[:_MOST_REMEMBERED]
    return " ".join(f"{spot}@{days[spot]}" for spot in latest) or None


def _of_one_page(readings: Sequence[Content]) -> Sequence[Content]:
    """A busy server shows a notice now and then. That does not make every line of the page come and go."""
    longest = max(readings, key=lambda reading: len(reading.text))
    alike, others = list[Content](), list[Content]()
    for reading in readings:
        is_alike = reading.shape == longest.shape or shares_most_words(reading.text, longest.text)
        (alike if is_alike else others).append(reading)
    if len({reading.shape for reading in others}) != 1:
        return readings
    return alike if others[0].title != longest.title or reads_as_apology(others[0].text) else readings


def moves(values: Sequence[Hashable]) -> bool:
    exceptions = len(values) - max(Counter(values).values())
    return exceptions >= 2 and sum(one != other for one, other in pairwise(values)) >= 2


def _number_values(versions: list[list[str]]) -> dict[tuple[str, int], list[str]]:
    """By spot, and by which of the lines of that wording it is."""
    values: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
    for lines in versions:
        seen = Counter[str]()
        for place in range(len(lines)):
            parts, spots = numbers_by_spot(lines, place)
            for spot, number in zip(spots, parts[1::2], strict=True):
                values[spot, seen[spot]].append(number)
                seen[spot] += 1
    return values


def _moving_numbers(versions: list[list[str]]) -> set[str]:
    moved, others = set[str](), set[str]()
    for (spot, _), values in _number_values(versions).items():
        (moved if len(set(values)) >= _FEWEST_VALUES and moves(values) else others).add(spot)
    return moved - others  # rows of a table share their wording, and one live row must not silence the rest


def _moving_lines(versions: list[list[str]]) -> Movement:
    unstable = _out_of_place(versions)
    for before, after in pairwise(versions):
        for old, new in differing_spans(before, after):
            unstable.update(before[old.start : old.stop], after[new.start : new.stop])
    regions: defaultdict[str, list[list[str]]] = defaultdict(lambda: [[] for _ in versions])  # by the line above
    for number, lines in enumerate(versions):
        above = ""
        for line in lines:
            if line in unstable:
                regions[above][number].append(line)
            else:
                above = line
    everywhere = unstable.intersection(*versions)
    found = Movement(set(), set())
    for region in regions.values():
        found.spots.update(spots := _spots_of(region, everywhere))
        if len(set(map(tuple, region))) < _FEWEST_VALUES:
            found.two_sided.update(spot for spot in spots if not spot.startswith(SHUFFLED))
    return found


def _out_of_place(versions: list[list[str]]) -> set[str]:
    """A diff keeps some lines of a shuffled list as anchors, though they move too."""
    once = set.intersection(*({line for line, count in Counter(lines).items() if count == 1} for lines in versions))
    orders = [[line for line in lines if line in once] for lines in versions]
    return {line for lines in zip(*orders, strict=True) if len(set(lines)) > 1 for line in lines}


def _spots_of(region: list[list[str]], everywhere: set[str]) -> set[str]:
    values = ["\n".join(lines) for lines in region]
    only_numbers = len(set(map(wording, values))) == 1
    if not moves(values) or (only_numbers and len(set(values)) < _FEWEST_VALUES):
        return set()
    lines = {line for each in region for line in each}
    spots = {line_spot(SHUFFLED if line in everywhere else ROTATING, line) for line in lines}
    if lines - everywhere:
        spots |= {line_spot(FIXED, word) for word in set.intersection(*(set(value.split()) for value in values))}
    return spots
