"""Tells a real title from a placeholder, and from the name of the site."""

import re
from collections.abc import Sequence
from functools import lru_cache

from crawler.text.folding import fold

MAX_TITLE = 300

_SEPARATOR = re.compile(r" (?:[-–—|·•»«/~]|::|--|>>?) ")
_WORD = re.compile(r"[^\W\d_]+")
_NOT_WORD = re.compile(r"\W+")
_ADDRESS_OR_FILE = re.compile(
    r"^(?:\w+://|www\.|[a-z]:\\|\\\\|/\w)|\.(?:pdf|docx?|odt|rtf|txt|xlsx?|pptx?|tex|dvi|e?ps|indd|qx[dp]|cdr|pub"
    r"|p65|pmd|html?|jpe?g|png|tiff?)$",
    re.IGNORECASE,
)
_PRINTER_PREFIX = re.compile(
    r"Microsoft (?:Office )?(?:Word|PowerPoint|Excel)\b|\(?anonymous\)?$|S?KM\w*\d|<[\dA-F]{8}", re.I
)


_POINTING_WORDS = frozenset(
    fold(
        """
        here click this that the a to for it in as link download downloads file pdf document attachment view open read
        more see get full text version details continue print save now please kb mb bytes format page
        εδώ πατήστε πατώντας κάντε κλικ λήψη κατεβάστε κατέβασμα μεταφόρτωση αρχείο αρχείου το του τον την σε για στο
        στον δείτε διαβάστε περισσότερα σύνδεσμος σύνδεσμο συνημμένο συνημμένα έγγραφο εγγράφου προβολή άνοιγμα μορφή
        ĉi cxi tie tien jen klaku alklaku elŝuti elŝutu elŝuto elsxuti elsxutu dosiero dosieron legu pli plu ligilo la
        vidu hier herunterladen datei mehr klicken ici télécharger cliquez aquí descargar qui scarica aqui baixar
        """
    ).split()
)
_PLACEHOLDER_WORDS = frozenset(
    fold(
        """
        untitled unknown unnamed none null no title document doc new blank slide powerpoint presentation layout book
        sheet page scan scanned image img print pdf word microsoft default template normal draft file
        χωρίς τίτλο τίτλος έγγραφο διαφάνεια παρουσίαση του φύλλο βιβλίο sentitola sen titolo dokumento
        unbenannt dokument folie präsentation sans titre nom diapositive présentation sin título documento
        """
    ).split()
)


def useful_link_text(text: str) -> bool:
    """Whether a link's text says what it leads to, so that it can stand as a title."""
    return _says_more_than(text, _POINTING_WORDS)


def useful_metadata_title(title: str) -> bool:
    """Whether a person wrote this title, and not the program that saved the file."""
    title = title.strip()
    file_stem = "_" in title and " " not in title
    return not file_stem and not _PRINTER_PREFIX.match(title) and _says_more_than(title, _PLACEHOLDER_WORDS)


def own_title(title: str, headings: Sequence[str], site_name: str = "", ends_in_site: bool = False) -> str:
    """The <title> without the site's name, where a heading or the declared name shows which part that is."""
    cuts = list(_SEPARATOR.finditer(title))
    site = gist(site_name)
    if gist(title) in ("", site):  # one title for the whole site
        return next((heading for heading in headings if gist(heading) != site), title)
    if not cuts or gist(title) in (named := set(map(gist, headings))):
        return title
    splits = [(title[: cut.start()], title[cut.end() :]) for cut in cuts]
    return _own_part(title, splits, named, site, ends_in_site)


def _own_part(title: str, splits: list[tuple[str, str]], named: set[str], site: str, ends_in_site: bool) -> str:
    """`named` and `site` are the gists of the headings and of the site's name."""
    for front, _ in reversed(splits):
        if gist(front) in named - {site}:
            return front
    for front, back in splits:
        if site and gist(back) == site:
            return front
        if site and gist(front) == site:
            return back if gist(back) in named else title  # on a home page, the rest is a slogan
    # A heading that repeats the shorter end of the title is more likely the site's logo.
    otherwise = splits[-1][0] if ends_in_site else title
    return next((back for front, back in splits if gist(back) in named and len(back) > len(front)), otherwise)


@lru_cache(maxsize=64)
def gist(text: str) -> str:
    """Titles and headings often differ in quotes and dashes only."""
    return _NOT_WORD.sub("", text.casefold())


def _says_more_than(text: str, empty_words: frozenset[str]) -> bool:
    text = text.strip()[:MAX_TITLE]
    if _ADDRESS_OR_FILE.search(text):
        return False
    return any(len(word) > 1 and word not in empty_words for word in _WORD.findall(fold(text)))
