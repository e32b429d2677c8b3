"""How servers word an error, a bot check or a pause. Words are weak evidence, and count only in a short page.

A pattern that is folded like the text can have no escape with a capital letter.
"""

import re

from crawler.text.folding import fold

WORDED_LANGUAGES = frozenset({"el", "en", "eo"})  # in others, the patterns know a phrase or two at most

# What only a program says. People write this only when they explain it, which takes more room.
_ERROR = re.compile(
    fold(
        r"""(?:(?:could\ not|couldn.t|can.?t|cannot|unable\ to|failed\ to)\ (?:connect\ to|select)
              \ (?:the\ |local\ )?(?:mysql|mariadb|postgres|database|db\b)
          | database\ (?:connection\ )?(?:error|fail) | establishing\ a\ database\ connection | too\ many\ connections
          | sqlstate | mysqli?_\w+\(
          | (?:fatal|parse)\ error[^\w]{0,3}: | traceback\ \(most\ recent | uncaught\ \w*exception
          | internal\ server\ error | bad\ gateway | gateway\ time-?out | 503\ service
          | critical\ error\ on | encountered\ an\ unexpected\ error | error\ occurred\ while\ processing
          | checking\ your\ browser | request\ is\ being\ verified
          | javascript\ and\ cookies\ to\ continue | requested\ url\ was\ rejected | unusual\ traffic\ from
          | briefly\ unavailable\ for | account\ has\ been\ suspended | domain\ (?:name\ )?(?:is|may\ be)\ for\ sale
          | σφάλμα\ (?:στη\ |κατά\ τη\ )?(?:σύνδεσης?|δημιουργίας?\ σύνδεσης)\ (?:με|στη|προς) | κρίσιμο\ σφάλμα\ σ
          | konekti\w*\ al\ (?:la\ )?datumbazo)"""
    ),
    re.VERBOSE,
)
# People say these too, but go on to say what the matter is.
_MISHAP = re.compile(
    fold(
        r"""too\ many\ requests | something\ went\ wrong | error\ (?:has\ )?occurred
          | not\ a\ (?:ro)?bot | you(?:\ are|.re)\ (?:a\ )?human
          | κάτι\ πήγε\ στραβά | (?:παρουσιάστηκε|προέκυψε|υπήρξε)\ (?:ένα\ )?σφάλμα
          | δεν\ είστε\ ρομπότ | είστε\ άνθρωπος
          | okazis\ eraro | eraro\ okazis | ne\ estas\ roboto"""
    ),
    re.VERBOSE,
)
_WORDS_BESIDE_A_MISHAP = 4  # in its sentence
_SENTENCE_END = re.compile(r"[.!?…]+(?:\s|$)|\n")
# Those, and what a real notice may say as well, of a lift or of another service. Trying it only where a word begins
# takes a third of the time.
_APOLOGY = re.compile(
    fold(
        rf"""(?<!\w)(?:{_ERROR.pattern} | {_MISHAP.pattern}
          | (?:under|for|scheduled|undergoing|site)\ maintenance | maintenance\ (?:mode|work|break) | ^maintenance\b
          | try\ again | back\ (?:soon|shortly|later|in\ a) | (?:temporarily|currently|service)\ unavailable
          | please\ wait | (?:just\ a|wait\ a|one)\ moment
          | (?:re|h)?captcha | access\ (?:is\ )?denied | been\ blocked | security\ check
          | enable\ (?:javascript|cookies)
          | (?:υπό|σε|λόγω|για|εργασίες|λειτουργία)\ συντήρησ | (?:δοκιμάστε|προσπαθήστε)\ (?:ξανά|αργότερα|πάλι)
          | μη\ διαθέσιμ | περιμένετε
          | reprovu | provu\ (?:denove|poste) | prizorgad | bontenad | ne\ disponebl | bonvolu\ atendi
          | später\ erneut | nicht\ (?:verfügbar|erreichbar) | zugriff\ verweigert | keine\ berechtigung | bitte\ warten
          | (?:müssen|bitte)\ (?:\w+\ ){{0,3}}(?:angemeldet|eingeloggt|einloggen) | kein\ roboter | ein\ mensch\ sind
          | réessay | indisponible | accès\ (?:refusé|interdit|réservé) | (?:vous|être)\ connect
          | patienter | pas\ un\ robot
          | spróbuj\ ponownie | niedostępn | przerwa\ techniczna | prace\ (?:techniczne|konserwacyjne) | brak\ dostępu
          | zaloguj | zalogowa | jesteś\ robotem | no\ (?:está\ )?disponible | non\ (?:è\ )?disponibile
          | mantenimiento | manutenzione | manutenção | технические\ работы)"""
    ),
    re.VERBOSE,
)
# German joins it to what is serviced. But "Erwartung" is an expectation.
_COMPOUND = re.compile(r"wartung(?:(?<!erwartung)|(?<=serverwartung)|(?<=clusterwartung)|(?<=rechnerwartung))")
# What is said of the visit or of the page itself, and so is no news of the page's subject.
_THE_PAGE = r"""(?:\b(?:page|content|(?:web)?site|article) | σελίδα | περιεχόμεν | ιστότοπο | \b(?:paĝo|enhavo|retejo)
    | \b(?:seite|inhalt|contenu|página|contenido|strona|serwis|treść))"""
_IS_OUT = r"""(?:unavailable | not\ (?:\w+\ )?available | not\ be\ (?:loaded|displayed|shown) | maintenance
    | (?:δεν\ είναι|μη)\ (?:\w+\ )?διαθέσιμ | συντήρησ | ne\ (?:\w+\ ){0,2}disponebl | prizorgad
    | nicht\ (?:verfügbar|erreichbar) | indisponible | niedostępn | no\ (?:está\ )?disponible)"""
_WALL = re.compile(
    fold(
        rf"""{_THE_PAGE} \w*\ (?:\w+\ ){{0,4}} {_IS_OUT}
          | (?:unable\ to|could\ not|couldn.t|cannot|can.t|failed\ to|while|trouble|problem)\ (?:load|display|show)\w*
              \ (?:\w+\ ){{0,2}} {_THE_PAGE}
          | (?:reload|refresh)\ (?:the|this)\ page | try\ again\ (?:later|shortly|in\ a)
          | be\ (?:right\ back|back\ (?:soon|shortly|online)) | too\ many\ requests
          | not\ a\ (?:ro)?bot | enable\ (?:javascript|cookies) | ad.?blocker
          | (?:δοκιμάστε|προσπαθήστε)\ (?:ξανά\ |πάλι\ )?(?:αργότερα|σε\ λίγ) | ανανεώστε\ τη\ σελίδα
          | prov[ui]\ (?:denove\ )?poste | später\ (?:erneut|noch\ einmal) | réessay\w+\ plus\ tard
          | spróbuj\ ponownie\ (?:później|za)"""
    ),
    re.VERBOSE,
)
_COOKIES = re.compile(fold("cookie|kuketo|eväste|çerez"))
_CONSENT = re.compile(
    fold(
        r"\b(?:a[ck][cz]?e[pt]t|consent|agree|allow|αποδ[εο]|συναιν|συμφων|konsent|zustimm|einwillig|hyväks|kabul|согла)"
    )
)
_CRASH = re.compile(r"(?:Fatal|Parse) error\W{0,3}: .{1,1000} on line \W{0,2}\d+\W{0,2}$")


def ends_with_crash(line: str) -> bool:
    """As PHP ends a page that it has begun to send with status 200."""
    return _CRASH.search(line[-1100:]) is not None


def reads_as_wall(text: str) -> bool:
    """It says that the page cannot be shown now, or not before the visitor has done something."""
    return bool(_WALL.search(text := fold(text)) or (_COOKIES.search(text) and _CONSENT.search(text)))


def reads_as_error(text: str) -> bool:
    if _ERROR.search(text := fold(text)):
        return True
    sentences = filter(_MISHAP.search, _SENTENCE_END.split(text))
    return any(len(_MISHAP.sub("", sentence).split()) <= _WORDS_BESIDE_A_MISHAP for sentence in sentences)


def reads_as_apology(text: str) -> bool:
    """An error is one too."""
    return bool(_APOLOGY.search(text := fold(text)) or _COMPOUND.search(text))
