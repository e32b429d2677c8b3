"""The names of months and weekdays, in lower case, with and without their accents."""

from crawler.text.folding import without_accents

_MONTHS = """
    january february march april may june july august september october november december
    jan feb mar apr may jun jul aug sep/sept oct nov dec
    ιανουάριος φεβρουάριος μάρτιος απρίλιος μάιος ιούνιος ιούλιος αύγουστος σεπτέμβριος οκτώβριος νοέμβριος δεκέμβριος
    ιανουαρίου φεβρουαρίου μαρτίου απριλίου μαΐου ιουνίου ιουλίου αυγούστου σεπτεμβρίου οκτωβρίου νοεμβρίου δεκεμβρίου
    ιανουάριο φεβρουάριο μάρτιο απρίλιο μάιο ιούνιο ιούλιο αύγουστο σεπτέμβριο οκτώβριο νοέμβριο δεκέμβριο
    ιαν φεβ μαρ απρ μάι ιούν ιούλ αυγ σεπ οκτ νοέ δεκ
    januaro februaro marto aprilo majo junio julio aŭgusto/auxgusto septembro oktobro novembro decembro
    januar februar märz april mai juni juli august september oktober november dezember
    janvier février mars avril mai juin juillet août septembre octobre novembre décembre
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
"""
_WEEKDAYS = """
    monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun
    δευτέρα τρίτη τετάρτη πέμπτη παρασκευή σάββατο κυριακή
    lundo mardo merkredo ĵaŭdo jxauxdo vendredo sabato dimanĉo dimancxo
    lundon mardon merkredon ĵaŭdon vendredon sabaton dimanĉon
    montag dienstag mittwoch donnerstag freitag samstag sonntag
    lundi mardi mercredi jeudi vendredi samedi dimanche
    lunes martes miércoles jueves viernes sábado domingo
"""
_HALVES_OF_THE_DAY = "am pm πμ μμ"

# Greek capitals and URLs have no accents.
MONTH_NUMBERS = {
    name: place % 12 + 1
    for place, names in enumerate((_MONTHS + without_accents(_MONTHS)).split())
    for name in names.split("/")
}
DATE_NAMES = frozenset((*MONTH_NUMBERS, *f"{_WEEKDAYS} {without_accents(_WEEKDAYS)} {_HALVES_OF_THE_DAY}".split()))
