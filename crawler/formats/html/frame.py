"""Learns a site's frame, which is what its pages repeat around their content, from the records of their margins."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from crawler.formats.html.fixtures import Fixtures
from crawler.formats.html.margin_record import MENU, NAMED, UNLIKELY, Doubt, boxes_of, fillings_of, has_beside, keys_of

TOO_FEW_PAGES = -1  # in a frame: the site cannot tell what is a page's own, and a page has something to leave out
MOST_BY_HAND = 4  # links, in the lists by which an editor has pages name each other
_LEAST_PAGES = 3  # that have a line, before it can be the frame
_LEAST_IN_PART = 4  # the same for one language or folder, unless they are all the pages of a language
_ALWAYS_ENOUGH = 5  # pages, for a block that also looks like chrome
_BUCKETS = 64
_MENU_SHARE = 0.15  # of the pages' first and last links; where fewer are repeated, they have no template in common
_MOST_MENUS = 5000  # pages; they are sample enough


def learn_frame(margins: Iterable[str], of_start_pages: Collection[str] = ()) -> frozenset[int]:
    """From the records of all pages of one site, in any order.

    What the start pages lack, such as the frame of one section, is left to the page with the shortest URL that has it.
    """
    parts: dict[tuple[str, str], int] = {}
    part_of, ranks, pages = array("L"), array("L"), 0
    sightings = [array("Q") for _ in range(_BUCKETS)]  # so that only a few are objects at any time
    needs_site, menus, fixtures = False, list[str](), Fixtures(of_start_pages)
    lists = defaultdict[int, list[list[int]]](list)  # by make: each box's page, and those that it leads to
    for record in margins:
        pages += 1
        needs_site |= pages < _LEAST_PAGES and _needs_site(record)
        if not record:
            continue
        if pages <= _MOST_MENUS and (menu := record.partition(f"\n{MENU} ")[2]):
            menus.append(menu.partition("\n")[0])
        language, folder, rank = record.partition("\n")[0].split()
        fixtures.add(record, language)
        for box in fillings_of(record) if pages <= _MOST_MENUS and f"\n{Doubt.LEADS} " in record else ():
            lists[box.make] += [box.pages] * (box.kind == Doubt.LEADS)
        for key in keys_of(record):
            sightings[key % _BUCKETS].append(key << 31 | len(ranks))
        part_of.append(parts.setdefault((language, folder), len(parts)))
        ranks.append(int(rank, 16))
    groups = [(language, f"/{folder}", f"{language}/{folder}") for language, folder in parts]
    sizes = _by_group(part_of, groups)
    at_start = set[int]().union(*map(keys_of, of_start_pages))
    widgets = {key | NAMED for each in of_start_pages for box in boxes_of(None, each, Doubt.BESIDE) for key in box.keys}
    is_small = needs_site if pages < _LEAST_PAGES else _is_patchwork(menus, min(pages, _MOST_MENUS))
    frame = fixtures.entries() | ({TOO_FEW_PAGES} if is_small else set())
    frame -= {make for make, boxes in lists.items() if boxes and _are_kept_by_hand(boxes)}
    own_values = fixtures.own_values()
    for key, found in _repeated(sightings):
        if key & ~NAMED in own_values:
            continue
        if key in widgets or _is_frame(key, len(found), pages, _by_group([part_of[n] for n in found], groups), sizes):
            frame.add(key)
            if (key not in at_start or key & NAMED) and _needs_keeper(key, len(found), pages):
                frame.add(_kept_by(key, min(map(ranks.__getitem__, found))))
    return frozenset(frame)


def is_repeated(key: int, doubt: str, frame: frozenset[int], rank: int) -> bool:
    """And not left to the page of this rank."""
    if doubt != Doubt.AROUND and key | NAMED in frame:
        return doubt != Doubt.BESIDE or _kept_by(key | NAMED, rank) not in frame
    return key in frame and _kept_by(key, rank) not in frame


def _are_kept_by_hand(boxes: list[list[int]]) -> bool:
    """A template fills most of its lists to one length. An editor's are short, and uneven or of closed groups.

    The latest posts name each other too, and one link fewer, but older posts name them.
    """
    if (longest := max(map(len, boxes))) - 1 > MOST_BY_HAND:
        return False
    groups, named = Counter(map(frozenset, boxes)), Counter(page for pages in boxes for page in pages)
    latest = {frozenset(pages[1:]) for pages in boxes if len(pages) == longest}
    full = sum(count for members, count in groups.items() if len(members) == longest or members in latest)
    closed = sum(n for members, n in groups.items() if n == len(members) > 2 and all(named[to] == n for to in members))
    return 2 * full < len(boxes) or 2 * closed > len(boxes)


def _is_patchwork(menus: list[str], pages: int) -> bool:
    """Most of its pages are crowded, each with menus of its own, as where a host keeps copies from other sites."""
    counts = Counter(mark for menu in menus for mark in menu.split())
    repeated = sum(count for count in counts.values() if count >= _ALWAYS_ENOUGH or 2 * count > len(menus))
    return 2 * len(menus) > pages and repeated < _MENU_SHARE * counts.total()


def _repeated(sightings: "list[array[int]]") -> Iterator[tuple[int, list[int]]]:
    """Each key that several pages have, with their numbers."""
    for bucket in sightings:
        owners = defaultdict(list)
        for sighting in bucket:
            owners[sighting >> 31].append(sighting & 0x7FFFFFFF)
        yield from (pair for pair in owners.items() if len(pair[1]) > 1)


def _needs_site(record: str) -> bool:
    return f"\n{UNLIKELY} " in record or has_beside(record)


def _needs_keeper(key: int, count: int, pages: int) -> bool:
    """Of what is named like chrome, only a section's part is worth keeping."""
    return key < NAMED or 2 * count <= pages


def _kept_by(key: int, rank: int) -> int:
    return (rank + 1) << 33 | key


def _by_group(parts: Iterable[int], groups: list[tuple[str, str, str]]) -> Counter[str]:
    """Pages by language, by folder, and by both."""
    counts: Counter[str] = Counter()
    for part, count in Counter(parts).items():
        for group in groups[part]:
            counts[group] += count
    return counts


def _is_frame(key: int, count: int, pages: int, counts: Counter[str], sizes: Counter[str]) -> bool:
    if key & NAMED and (count >= _ALWAYS_ENOUGH or count * 2 > pages):
        return True
    if count >= _LEAST_PAGES and count * 2 > pages:
        return True
    return any(
        (found >= _LEAST_IN_PART and found * 2 > sizes[group])
        or (found == sizes[group] == _LEAST_PAGES and "/" not in group and group != "-")
        for group, found in counts.items()
    )
