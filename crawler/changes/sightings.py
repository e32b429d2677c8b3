"""Gathers the evidence on a crawl's short pages, by which false_pages.py judges them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

from crawler.changes.compare import Comparison
from crawler.changes.false_pages import Sighting, below_headings, count_unrelated
from crawler.core.model import Trait
from crawler.store.answers import UrlRow
from crawler.store.documents import Document
from crawler.text.apologies import reads_as_wall


def sightings(
    rows: list[UrlRow], displaced: Mapping[int, Document], usual: Mapping[int, Trait], comparison: Comparison
) -> list[tuple[UrlRow, Sighting]]:
    """`displaced` has the document that each URL showed before. Edits of those are left out."""
    found, notices = [], []
    urls = _count_alike((row, row.fingerprint) for row in rows)
    for row in rows:
        seen, earlier = Sighting(Trait(row.traits), usual[row.origin], urls[row.id]), ""
        if document := displaced.get(row.id):
            similar, seen.same_title = comparison.resembles(document, row)
            if similar:
                continue
            seen.displaces = Trait(document.traits or seen.usual)
            earlier = below_headings(comparison.bare(document.reading, row))
        found.append((row, seen))
        if row.content and (document or Trait.APOLOGY in seen.traits):
            text = below_headings(comparison.bare(row.content, row))
            notice = "\n".join(line for line in text.splitlines() if line not in earlier)  # as a banner was
            seen.is_wall = reads_as_wall(notice)
            if seen.is_wall or (notice and 2 * len(text) < len(earlier)):
                notices.append((row, notice))
    echoes = _count_alike(notices)
    for row, seen in found:
        seen.echoes = echoes.get(row.id, 1)
    return found


def _count_alike(shown: Iterable[tuple[UrlRow, Hashable]]) -> dict[int, int]:
    """By URL id: how many unrelated URLs of its origin show the same."""
    groups = defaultdict(list)
    for row, what in shown:
        groups[row.origin, what].append(row)
    counts = ((group, count_unrelated(row.url for row in group)) for group in groups.values())
    return {row.id: count for group, count in counts for row in group}
