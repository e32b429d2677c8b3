"""Tells a bot check or an error message that comes with status 200 from a page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from crawler.core.model import Content, Trait
from crawler.core.urls import host_of, origin_of, path_of
from crawler.formats.html.page import Page
from crawler.text.apologies import reads_as_apology, reads_as_error

_LONGEST = 1000  # characters
_LONGEST_ERROR = 300
_OPENING = 100
_ERROR_PAGE = Trait.SHORT | Trait.APOLOGY | Trait.ERROR
_FEWEST_URLS = 3  # unrelated ones, that must show one text for that to be evidence
_FRAME = Trait.MENU | Trait.DRESSED | Trait.TITLED
_SPELLING = re.compile(r"(?:/(?:index|default))?(?:\.\w+)?/*$", re.IGNORECASE)


class Verdict(Enum):
    PAGE = auto()
    DOUBTFUL = auto()  # believed at the second sight
    DISPLACING = auto()  # as a new page it would pass, so it is believed if it lasts
    FALSE = auto()


@dataclass(slots=True)
class Sighting:
    """What is known of a page that may be false."""

    traits: Trait
    usual: Trait  # what most pages of its site have
    urls: int = 1  # unrelated ones with exactly its text
    is_anywhere: bool = False  # a path that cannot exist shows it too
    displaces: Trait | None = None  # the traits of the document that was there, if this is no edit of it
    same_title: bool = False  # as that document
    is_wall: bool = False  # below its headings, it says only that the page is not shown
    is_hollow: bool = False  # nothing is left below them
    is_unexplained: bool = False  # it took the place of more, and no words tell a wall from news
    may_be_news: bool = False  # it is in that document's language, and of its subject unless that was short too
    echoes: int = 1  # unrelated URLs that have come to show the same below their own headings

    @property
    def is_lone_edit(self) -> bool:
        """A wall stands before many pages, and seldom in the site's template."""
        is_in_template = Trait.MENU in self.traits and not self.usual & ~self.traits & _FRAME
        return (
            self.may_be_news and is_in_template and Trait.APOLOGY not in self.traits and self.urls == self.echoes == 1
        )


def traits_of(page: Page, url: str) -> int:
    """As a plain number, since this runs for every page and flags are slow to combine."""
    home = f"{origin_of(url)}/"
    traits = Trait.MENU.value * any(link.startswith(home) for link in page.links)
    traits += Trait.DRESSED.value * bool(page.template) + Trait.TITLED.value * bool(page.title)
    if len(text := page.own_text) <= _LONGEST:
        return traits | traits_of_text(text, page.title)
    # A stack trace or a seller's advertisements make a notice long. Nobody has given such a page a title.
    is_untitled = not page.title or page.title.lower().removeprefix("www.") == host_of(url).removeprefix("www.")
    return traits | _ERROR_PAGE if is_untitled and reads_as_error(page.text[:_OPENING]) else traits


def traits_of_text(text: str, title: str = "") -> int:
    """Those that its length and wording give it."""
    if len(text) > _LONGEST:
        return 0
    if not reads_as_apology(words := f"{title}\n{text}"):
        return Trait.SHORT.value
    return _ERROR_PAGE if len(text) <= _LONGEST_ERROR and reads_as_error(words) else Trait.SHORT | Trait.APOLOGY


def count_unrelated(urls: Iterable[str]) -> int:
    """`/a`, `/a/`, `/a.html`, `/a/index.php` and `/a?b` are spellings of one address."""
    return len({_SPELLING.sub("", path_of(url).partition("?")[0]).lower() for url in urls})


def below_headings(content: Content) -> str:
    """A template puts the page's own title above whatever stands in for its text."""
    lines = (line for line in content.text.splitlines() if line and not line.startswith("#"))
    return "\n".join(lines).replace(content.title, "")


def judge(seen: Sighting) -> tuple[Verdict, str]:
    """With the evidence in plain words. One kind of evidence is too little against a page that displaces none."""
    lost = seen.usual & ~seen.traits & _FRAME
    apologizes = Trait.APOLOGY in seen.traits or seen.is_wall
    is_echoed = seen.echoes >= _FEWEST_URLS
    repeated = any((seen.urls >= _FEWEST_URLS, seen.is_anywhere and apologizes, is_echoed and seen.is_wall))
    signs = {
        "it lacks the frame of the site's pages": lost,
        "unrelated URLs show the same": repeated or is_echoed,
        "it is worded as one": apologizes,
        "only its headings are left": seen.is_hollow,
        "a short notice has replaced its text": seen.is_unexplained,
    }
    evidence = "; ".join(sign for sign, holds in signs.items() if holds)
    if Trait.ERROR in seen.traits or (repeated and (lost or apologizes)):
        return Verdict.FALSE, evidence
    if seen.displaces is not None:
        return _against_document(seen, lost, seen.displaces), evidence
    is_odd = seen.is_wall or (lost and apologizes)  # as a page that was written by hand may be
    return Verdict.DOUBTFUL if is_odd else Verdict.PAGE, evidence


def _against_document(seen: Sighting, lost: Trait, displaced: Trait) -> Verdict:
    apologizes, own_loss = Trait.APOLOGY in seen.traits, lost & displaced
    if seen.is_wall or (own_loss and apologizes):
        return Verdict.DISPLACING
    if seen.same_title:
        is_odd = seen.is_hollow or seen.is_unexplained or seen.echoes >= _FEWEST_URLS or (lost and apologizes)
        return Verdict.DOUBTFUL if is_odd else Verdict.PAGE
    if Trait.TITLED in own_loss or Trait.MENU | Trait.DRESSED in own_loss:
        return Verdict.DISPLACING
    return Verdict.DOUBTFUL if own_loss or apologizes or seen.is_unexplained else Verdict.PAGE
