"""Pages that stand in for a document: "not found" with status 200, and password prompts."""

import re

from crawler.text.folding import fold

LONGEST_NOTICE = 600  # characters; a longer page has something of its own to say
_LONGEST_APOLOGY = 200

_SEPARATOR = re.compile(r" [-–—|·•»] |::|[:!.,()]")
_NOT_FOUND = re.compile(
    fold(
        r"""(?:(?:http\ )?(?:error|σφάλμα|eraro|fehler|erreur|errore|erro|ошибка)?\ ?404\ ?(?:error|page)?\ ?)?(?:
          (?:the\ |this\ |that\ )?(?:requested\ \w+|page|file|document|article|url|content)?\ ?
            (?:you\ requested\ |you(?:\ are|.re|\ were)\ looking\ for\ )?
            (?:(?:was\ |is\ )?not\ found|(?:can.?t|can\ ?not|could\ not|couldn.t)\ be\ found|does(?:\ not|n.t)\ exist
              |no\ longer\ exists|is\ no\ longer\ here)
        | (?:η\ |το\ )?(?:σελίδα|αρχείο|άρθρο)?\ ?(?:που\ (?:ζητήσατε|ψάχνετε|αναζητάτε)\ )?
            δεν?\ (?:βρέθηκε|υπάρχει|μπορεί\ να\ βρεθεί)(?:\ η\ σελίδα)?
        | (?:la\ )?(?:pa(?:ĝ|gx|gh)o|dosiero)?\ ?ne\ ?(?:estis\ |estas\ )?(?:trovita|trovi(?:ĝ|gx)is|trovebla|ekzistas)
            (?:\ pa(?:ĝ|gx)o)?
        | (?:seite\ )?(?:wurde\ )?nicht\ gefunden | page\ (?:non\ trouvée|introuvable)
        | página\ (?:no|não)\ encontrada | pagina\ (?:non\ trovata|niet\ gevonden)
        | страница\ не\ найдена | nie\ znaleziono\ strony
        )?"""
    ),
    re.VERBOSE,
)
_PAGE = re.compile(fold("page|σελίδα|paĝo|pagxo|seite|página|страница"))
_SIGN_IN = re.compile(
    fold(
        r"\b(?:log\ ?in|log\ ?on|sign\ ?in|password|σύνδεση|συνδεθείτε|είσοδος|κωδικ|συνθηματικ|ensalut|pasvort"
        r"|anmeld|passwort|connexion|mot\ de\ passe|contraseña|iniciar\ sesión|senha|пароль)"
    )
)


def says_not_found(headlines: list[str], text: str) -> bool:
    """A title or heading must say that and nothing else, so that "How to fix 404 errors" does not."""
    if len(text) > LONGEST_NOTICE:
        return False
    for headline in headlines:
        parts = [part for piece in _SEPARATOR.split(fold(headline)) if (part := piece.strip())]
        # A bare number beside other words may be a room or a course.
        if parts == ["404"] or any(part != "404" and _NOT_FOUND.fullmatch(part) for part in parts):
            return True
    return len(text) <= _LONGEST_APOLOGY and _says_it_of_the_page(text)


def _says_it_of_the_page(text: str) -> bool:
    """A notice may well report that something else was not found."""
    clauses = [piece.strip() for line in fold(text).splitlines() for piece in _SEPARATOR.split(line)]
    if any(_PAGE.search(clause) and _NOT_FOUND.fullmatch(clause) for clause in clauses):
        return True
    prose = " ".join(line for line in fold(text).splitlines() if not line.startswith(("#", "["))).strip(" .!")
    return prose.count(" ") > 2 and _NOT_FOUND.fullmatch(prose) is not None  # or be all that the page says


def only_asks_to_sign_in(title: str, text: str) -> bool:
    """For a page with a password field among its content. `text` is the Markdown around the form."""
    if len(text) > LONGEST_NOTICE:
        return False
    prose = [line for line in text.splitlines() if line and not line.startswith(("#", "[", "- ["))]
    return not prose or _SIGN_IN.search(fold(" ".join([title, *prose]))) is not None
