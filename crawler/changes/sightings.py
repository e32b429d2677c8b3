"""Gathers the evidence on a crawl's short or reworded pages, by which false_pages.py judges them."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping

from crawler.changes.compare import Comparison
from crawler.changes.false_pages import Sighting, below_headings, count_unrelated
from crawler.core.model import Content, Trait
from crawler.store.answers import UrlRow
from crawler.store.documents import Document
from crawler.text.apologies import WORDED_LANGUAGES, ends_with_crash, reads_as_wall
from crawler.text.folding import fold
from crawler.text.language import language_of
from crawler.text.lines import shares_most_words
from crawler.text.markup import without_links
from crawler.text.numbers import plain_words

_LONGEST_WALL = 3000  # characters; one that asks for consent may go on to explain it
_LONGEST_NEW_WALL = 200  # where no text was lost, a longer page may only mention the like
_OPENING = 300
_FEW_LINES = 200
_STEM = 5  # letters
_SHRUNK_UNDER_ANOTHER_TITLE = 3 / 4
_WAITING = re.compile(r"(?:\w+ ?){0,3}(?:\.\.\.|…)|")  # "Loading...", or nothing at all


def is_long_and_reworded(row: UrlRow, document: Document) -> bool:
    is_page = row.serves and row.shape != row.fingerprint
    return is_page and row.shape != document.shape and not row.traits & Trait.SHORT.value


def sightings(
    rows: list[UrlRow], displaced: Mapping[int, Document], usual: Mapping[int, Trait], comparison: Comparison
) -> list[tuple[UrlRow, Sighting]]:
    """`displaced` has the document that each URL showed before. Edits of those are left out."""
    found, notices = [], []
    urls = _count_alike((row, row.fingerprint) for row in rows)
    for row in rows:
        seen, notice = Sighting(Trait(row.traits), usual[row.origin], urls[row.id]), None
        if document := displaced.get(row.id):
            seen.displaces = Trait(document.traits or seen.usual)
            if row.shape == document.shape:
                continue
            if not row.content:  # it has other words and is noindex, as walls often are
                seen.is_unexplained = True
            elif (notice := _compare(seen, document, row, comparison)) is None:
                continue
        elif row.content and Trait.APOLOGY in seen.traits:
            text = below_headings(comparison.bare(row.content, row))
            seen.is_wall = len(text) <= _LONGEST_NEW_WALL and reads_as_wall(text)
            notice = text if seen.is_wall else None
        found.append((row, seen))
        notices += [(row, notice)] if notice else []
    echoes = _count_alike(notices)
    for row, seen in found:
        seen.echoes = echoes.get(row.id, 1)
    return found


def _compare(seen: Sighting, document: Document, row: UrlRow, comparison: Comparison) -> str | None:
    """Notes what the page did to the document. Returns the notice that may have taken its place; None for an edit."""
    old, new = (comparison.bare(id or 0, row) for id in (document.reading, row.content))
    earlier, text = below_headings(old), below_headings(new)
    seen.same_title = old.title == new.title
    if _breaks_off(earlier, text):
        seen.traits |= Trait.APOLOGY | Trait.ERROR
        return ""
    if len(text) > _LONGEST_WALL or shares_most_words(old.text, new.text):
        return None
    if earlier and 2 * len(_new_lines(text, earlier)) < len(earlier):  # a banner has joined what was there
        return None
    notice = _new_lines(earlier, text)  # a banner may have been there before
    if Trait.SHORT not in seen.traits:
        seen.is_wall = reads_as_wall(notice[:_OPENING] + notice[-_OPENING:]) and not reads_as_wall(earlier)
        has_lost_menu = Trait.MENU in seen.usual & (seen.displaces or Trait(0)) & ~seen.traits
        return notice if seen.is_wall or (has_lost_menu and not seen.same_title) else None
    return notice if _weigh_notice(seen, notice, old, new) else ""


def _weigh_notice(seen: Sighting, notice: str, old: Content, new: Content) -> bool:
    """For a short page that is unlike the document. Returns whether it may stand in for it."""
    earlier, text = below_headings(old), below_headings(new)
    seen.is_wall = reads_as_wall(notice)
    words = without_links(text).strip() if without_links(earlier).strip() else text  # a picture may be left too
    seen.is_hollow = all(map(_WAITING.fullmatch, (words, _new_lines(old.text, new.text))))
    has_shrunk = 2 * len(text) < len(earlier)
    language = language_of(notice, new.language)
    if seen.same_title:
        seen.is_unexplained = has_shrunk and not {old.language, language} <= WORDED_LANGUAGES
    else:
        seen.is_unexplained = len(text) < len(earlier) * _SHRUNK_UNDER_ANOTHER_TITLE
    keeps_subject = seen.same_title or not _telling_words(old.title).isdisjoint(_telling_words(new.text))
    seen.may_be_news = language in (old.language, None) and (keeps_subject or len(earlier) <= _FEW_LINES)
    return seen.is_wall or has_shrunk


def _telling_words(text: str) -> set[str]:
    """Their beginnings, since endings vary."""
    return {word[:_STEM] for word in plain_words(fold(without_links(text))) if len(word) >= _STEM}


def _new_lines(earlier: str, text: str) -> str:
    return "\n".join(line for line in text.splitlines() if line not in earlier)


def _breaks_off(earlier: str, text: str) -> bool:
    """A script has died halfway: its last words stand where the rest of the page stood."""
    last = text.rpartition("\n")[2]
    return ends_with_crash(last) and last not in earlier and earlier.rpartition("\n")[2] not in text


def _count_alike(shown: Iterable[tuple[UrlRow, Hashable]]) -> dict[int, int]:
    """By URL id: how many unrelated URLs of its origin show the same."""
    groups = defaultdict(list)
    for row, what in shown:
        groups[row.origin, what].append(row)
    counts = ((group, count_unrelated(row.url for row in group)) for group in groups.values())
    return {row.id: count for group, count in counts for row in group}
