"""How servers word an error, a bot check or a pause. Words are weak evidence, and count only in a short page."""

import re

from crawler.text.folding import fold

# What a program says. People write this only when they explain it, which takes more room.
_ERROR = re.compile(
    fold(
        r"""(?:(?:could\ not|couldn.t|can.?t|cannot|unable\ to|failed\ to)\ (?:connect\ to|select)
              \ (?:the\ |local\ )?(?:mysql|mariadb|postgres|database|db\b)
          | database\ (?:connection\ )?(?:error|fail) | establishing\ a\ database\ connection | too\ many\ connections
          | sqlstate | mysqli?_\w+\(
          | (?:fatal|parse)\ error\W{0,3}: | traceback\ \(most\ recent | uncaught\ \w*exception
          | internal\ server\ error | bad\ gateway | gateway\ time-?out | 503\ service | too\ many\ requests
          | something\ went\ wrong | error\ (?:has\ )?occurred
          | critical\ error\ on | encountered\ an\ unexpected\ error
          | not\ a\ (?:ro)?bot | you(?:\ are|.re)\ (?:a\ )?human
          | checking\ your\ browser | request\ is\ being\ verified
          | javascript\ and\ cookies\ to\ continue | requested\ url\ was\ rejected | unusual\ traffic
          | briefly\ unavailable\ for | account\ has\ been\ suspended | domain\ (?:name\ )?(?:is|may\ be)\ for\ sale
          | σφάλμα\ (?:στη\ |κατά\ τη\ )?(?:σύνδεσης?|δημιουργίας?\ σύνδεσης)\ (?:με|στη|προς) | κάτι\ πήγε\ στραβά
          | (?:παρουσιάστηκε|προέκυψε|υπήρξε)\ (?:ένα\ )?(?:κρίσιμο\ )?σφάλμα | δεν\ είστε\ ρομπότ | είστε\ άνθρωπος
          | okazis\ eraro | eraro\ okazis | ne\ estas\ roboto | konekti\w*\ al\ (?:la\ )?datumbazo)"""
    ),
    re.VERBOSE,
)
# What a real notice may say as well, of a lift or of another service.
_APOLOGY = re.compile(
    fold(
        r"""maintenance | try\ again | back\ (?:soon|shortly|later|in\ a) | unavailable | please\ wait | a\ moment
          | captcha | access\ (?:is\ )?denied | been\ blocked | security\ check | enable\ (?:javascript|cookies)
          | συντήρησ | (?:δοκιμάστε|προσπαθήστε)\ (?:ξανά|αργότερα|πάλι) | μη\ διαθέσιμ | περιμένετε
          | reprovu | provu\ (?:denove|poste) | prizorgad | bontenad | ne\ disponebl | bonvolu\ atendi
          | wartung | später\ erneut | réessay | mantenimiento | manutenzione | manutenção | технические\ работы"""
    ),
    re.VERBOSE,
)


def reads_as_error(text: str) -> bool:
    return _ERROR.search(fold(text)) is not None


def reads_as_apology(text: str) -> bool:
    return _APOLOGY.search(fold(text)) is not None
