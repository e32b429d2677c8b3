"""Names the places of a template in a page's text, so that they can be followed over pages and crawls."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple
from zlib import crc32

from crawler.core.model import Content
from crawler.core.scope import site_of
from crawler.formats.html.margin_record import STAMP, boxes_of, fillings_of, found_lines, places_of
from crawler.formats.html.measures import names_a_file
from crawler.text.markup import link_targets
from crawler.text.numbers import wording

_LABEL = re.compile(r"[^:\[\n]{1,40}: ")
_ONLY_LINKS = re.compile(r"[-#\d. ]*+(?:\[(?:\\.|[^\]\\])*+\]\([^)]*+\)[^\w\[]*+)++")
_MAKE = 1 << 33  # as in a frame's entries
_LONGEST_LINE = 500  # characters
_LONGEST_LABEL = 100
_MOST_LINKS = 40  # in a list
_MOST_IN_TEASER = 4  # lines


class Line(NamedTuple):
    """One beside or around the content."""

    number: int
    text: str
    box: str  # its heading; lines without one count as one box
    form: int  # of its box, and its label or else its words without the numbers; 0 for a link, which has no place
    stamp: int | None  # the make by which a frame leaves it out


class Links(NamedTuple):
    """A list of links to other pages of the site."""

    lines: dict[int, str]  # by their numbers, with its label and its summaries
    targets: frozenset[str]
    make: int | None  # by which a frame leaves it out


def lines_around(page: Content) -> list[Line]:
    stamps = [each for each in fillings_of(page.margins) if each.kind == STAMP]
    numbers = places_of(page.text, page.margins) if stamps else defaultdict(list)
    makes = {number: each.make for each in stamps for number in found_lines(each.marks, numbers)}
    found = []
    for box in boxes_of(page.text, page.margins):
        heading = first if (first := next(iter(box.lines.values()))).startswith("#") else ""
        for number, text in box.lines.items():
            if text != heading and len(text) <= _LONGEST_LINE:
                form = 0 if only_leads_to_pages(text) else _form(heading, text)
                found.append(Line(number, text, heading, form, makes.get(number)))
    return found


def by_place(lines: list[Line], steady: Mapping[int, bool]) -> dict[int, Line]:
    """A line is known by its form. Unless that is `steady`, it is also known by the nearest anchor above it.

    `steady` tells whether a form is an anchor. A place also says how many lines are known in the same way, since a
    further one may be the page's own.
    """
    groups: defaultdict[tuple[str, bool], list[Line]] = defaultdict(list)
    above: dict[str, int] = {}
    for line in (line for line in lines if line.form):
        groups[f"{line.form}", False].append(line)
        if line.form not in steady:
            groups[f"{line.box} after {above.get(line.box)}", True].append(line)
        elif steady[line.form]:
            above[line.box] = line.form
    return {
        _hash(f"{name} {n}/{len(group)}") & ~1 | by_anchor: line
        for (name, by_anchor), group in groups.items()
        for n, line in enumerate(group)
    }


def is_by_anchor(place: int) -> bool:
    return bool(place & 1)


def lists_in(page: Content) -> dict[int, Links]:
    """By place. Those of a post are in its record; an undated page has only their look in the text."""
    if "](" not in page.text:
        return {}
    lines, found = page.text.split("\n"), dict[int, Links]()
    boxes = [each for each in fillings_of(page.margins) if each.kind != STAMP]
    numbers = places_of(page.text, page.margins) if boxes else defaultdict(list)
    for box in boxes:
        place = place_of(box.make)
        own = {number: lines[number] for number in found_lines(box.marks, numbers)}
        own |= found[place].lines if place in found else {}
        found[place] = Links(own, _targets(own), box.make)
    taken = {number for each in found.values() for number in each.lines}
    for run in _runs([(number, line) for number, line in enumerate(lines) if line and number not in taken]):
        targets = _targets(run)
        if 1 < len(targets) <= _MOST_LINKS and set(map(site_of, targets)) == {site_of(page.url)}:
            found.setdefault(_hash(run[min(run)]), Links(run, targets, None))
    return found


def make_of(place: int) -> int:
    return _MAKE | place


def place_of(make: int) -> int:
    return make & 0xFFFFFFFF


def only_leads_to_pages(line: str) -> bool:
    return bool(_ONLY_LINKS.fullmatch(line)) and not names_a_file(line.rstrip(") "))


def _runs(lines: list[tuple[int, str]]) -> Iterator[dict[int, str]]:
    """A label, and then links at even steps. Between them stand a teaser's date and summary."""
    is_link = ["](http" in line and only_leads_to_pages(line) for _, line in lines]
    start = 1
    while start < len(lines):
        label = lines[start - 1][1]
        if not is_link[start] or len(label) > _LONGEST_LABEL or "](" in label:
            start += 1
            continue
        reach = _MOST_IN_TEASER if lines[start][1].startswith("#") else 1
        step = next((n for n in range(1, reach + 1) if any(is_link[start + n : start + n + 1])), 1)
        end = max(takewhile(is_link.__getitem__, range(start, len(lines), step))) + step
        yield dict(lines[start - 1 : end])
        start = end + 1


def _targets(lines: dict[int, str]) -> frozenset[str]:
    return frozenset(url for line in lines.values() for url in link_targets(line) if url.startswith("http"))


@lru_cache(maxsize=1024)  # a site's pages repeat most of these lines
def _form(heading: str, line: str) -> int:
    return _hash(f"{heading}\n{wording(label[0] if (label := _LABEL.match(line)) else line)}")


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))
