"""Tells a bot check or an error message that comes with status 200 from a page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from crawler.core.model import Trait
from crawler.core.urls import origin_of, path_of
from crawler.formats.html.page import Page
from crawler.text.apologies import reads_as_apology, reads_as_error

_LONGEST = 1000  # characters
_LONGEST_ERROR = 300
_FEWEST_URLS = 3  # unrelated ones, that must show one text for that to be evidence
_FRAME = Trait.MENU | Trait.DRESSED | Trait.TITLED
_SPELLING = re.compile(r"(?:/(?:index|default))?(?:\.\w+)?/*$", re.IGNORECASE)


class Verdict(Enum):
    PAGE = auto()
    DOUBTFUL = auto()  # believed at the second sight
    DISPLACING = auto()  # as a new page it would pass, so it is believed if it lasts
    FALSE = auto()


@dataclass(frozen=True, slots=True)
class Sighting:
    """What is known of a short page."""

    traits: Trait
    usual: Trait  # what most pages of its site have
    urls: int = 1  # unrelated ones with exactly its text
    is_anywhere: bool = False  # a path that cannot exist shows it too
    displaces: Trait | None = None  # the traits of the document that was there, if this is no edit of it
    same_title: bool = False  # as that document


def traits_of(page: Page, url: str) -> Trait:
    home = f"{origin_of(url)}/"
    traits = Trait.MENU if any(link.startswith(home) for link in page.links) else Trait(0)
    traits |= (Trait.DRESSED if page.template else 0) | (Trait.TITLED if page.title else 0)
    if len(page.text) > _LONGEST:
        return traits
    words = f"{page.title}\n{page.text}"
    if reads_as_error(words):
        return traits | Trait.SHORT | Trait.APOLOGY | (Trait.ERROR if len(page.text) <= _LONGEST_ERROR else 0)
    return traits | Trait.SHORT | (Trait.APOLOGY if reads_as_apology(words) else 0)


def count_unrelated(urls: Iterable[str]) -> int:
    """`/a`, `/a/`, `/a.html`, `/a/index.php` and `/a?b` are spellings of one address."""
    return len({_SPELLING.sub("", path_of(url).partition("?")[0]).lower() for url in urls})


def judge(seen: Sighting) -> tuple[Verdict, str]:
    """With the evidence in plain words. One kind of evidence is too little against a page that displaces none."""
    lost = seen.usual & ~seen.traits & _FRAME
    apologizes = Trait.APOLOGY in seen.traits
    repeated = seen.urls >= _FEWEST_URLS or (seen.is_anywhere and apologizes)
    signs = {
        "it lacks the frame of the site's pages": bool(lost),
        "unrelated URLs show the same": repeated,
        "it is worded as one": apologizes,
    }
    evidence = "; ".join(sign for sign, holds in signs.items() if holds)
    if Trait.ERROR in seen.traits or sum(signs.values()) > 1:
        return Verdict.FALSE, evidence
    if seen.displaces is None:
        return Verdict.PAGE, ""
    lost &= seen.displaces
    if not seen.same_title and (Trait.TITLED in lost or Trait.MENU | Trait.DRESSED in lost):
        return Verdict.DISPLACING, evidence
    if not seen.same_title and (lost or apologizes):
        return Verdict.DOUBTFUL, evidence
    return Verdict.PAGE, ""
