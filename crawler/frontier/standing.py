"""Which links may lead to the wanted language, when their own page is not in it."""

import re
from collections.abc import Iterable
from itertools import islice
from urllib.parse import unquote

from crawler.config.strategies import PROBES, hints_at
from crawler.core.model import Vouch
from crawler.core.urls import origin_of, path_of
from crawler.text.language import ISO_639_3, language_of
from crawler.text.markup import without_links

_FEWEST_WORDS = 25  # outside links; a folder's index has about fifteen
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}(?=[\s.,;:!?]|$)")
# What a language switch calls each language. For any other, hreflang and the code tell.
_OWN_NAMES = {
    "eo": "esperant", "el": "ελληνικ", "en": "english", "de": "deutsch", "fr": "français", "es": "español",
    "it": "italiano", "pt": "português", "nl": "nederlands", "pl": "polski", "ru": "русск", "uk": "українськ",
    "cs": "česk", "hu": "magyar", "sv": "svenska", "fi": "suomi", "tr": "türkçe", "ca": "català", "ja": "日本語",
    "zh": "中文", "ko": "한국어", "ar": "العربية",
}  # fmt: skip
_ANY_OWN_NAME = tuple(_OWN_NAMES.values())
_LONGEST_SWITCH = 30  # characters; a longer link text is about the language rather than in it
_MOST_TEXTS_READ = 200
_LONGEST_CODE = 3


def has_prose(text: str) -> bool:
    """A page without any, such as a list of links or files, has no language to be judged by."""
    return any(islice(_WORD.finditer(without_links(text)), _FEWEST_WORDS, None))


def is_language_switch(link_text: str) -> bool:
    """By a language's own name, or two letters that may be its code."""
    return link_text.isalpha() and (len(link_text) == 2 or link_text.lower().startswith(_ANY_OWN_NAME))


def links_away_or_below(url: str, links: Iterable[str]) -> list[str]:
    """All but those that lead back into the rest of the page's site."""
    home, folder = f"{origin_of(url)}/", url[: url.partition("?")[0].rindex("/") + 1]
    return [link for link in links if not link.startswith(home) or (folder != home and link.startswith(folder))]


def hinted_links(language: str, links: dict[str, str], alternates: dict[str, str]) -> list[str]:
    """Those whose hreflang names the language, then those whose text does."""
    name = _OWN_NAMES.get(language)

    def names_it(text: str) -> bool:
        return text == language or (name is not None and name in text and len(text) <= _LONGEST_SWITCH)

    declared = [url for url, code in alternates.items() if code == language and url in links]
    return declared + [url for url, text in links.items() if url not in declared and names_it(text.lower())]


def links_to_probe(language: str, url: str, links: dict[str, str]) -> tuple[list[str], Vouch]:
    """Where the language is likeliest to be on the site of a page that is in another."""
    home = f"{origin_of(url)}/"
    inner = [link for link in links if link.startswith(home)]
    codes, name = (language, ISO_639_3[language]), _OWN_NAMES.get(language)
    hinted = [link for link in inner if any(hints_at(code, path_of(link)) for code in codes)]
    hinted = hinted or [link for link in inner[:_MOST_TEXTS_READ] if language_of(links[link]) == language]
    hinted = hinted or [link for link in inner if name and name in unquote(path_of(link)).lower()]
    if hinted:
        return hinted[:PROBES], Vouch.HINTED
    return _across_sections(url, inner)[: PROBES - 1], Vouch.LINKED


def _across_sections(url: str, links: list[str]) -> list[str]:
    """One link into each other top directory comes first, and above all into those named as briefly as a language."""
    firsts = {_section_of(link): link for link in reversed(links)}
    firsts.pop(_section_of(url), None)
    ranks = {link: not 0 < len(section) <= _LONGEST_CODE for section, link in firsts.items()}
    return sorted(links, key=lambda link: ranks.get(link, 2))


def _section_of(url: str) -> str:
    section, slash, _ = path_of(url).partition("?")[0][1:].partition("/")
    return section if slash else ""
