"""The language of a text, judged on a few short samples."""

import re
from itertools import filterfalse

from turbohtml.detect import LanguageDetection, LanguageMatch, detect_language

_WINDOWS = 3
_WIDTHS = (45, 250)  # characters in a window: a glance settles most texts, and the rest get a longer look
_ADDRESS_ROOM = 600  # more characters to read for a window, since addresses are left out
_SURE = 0.5  # below this confidence, the page's own claim decides
_FEW_LETTERS = 25

_PAIRS = """afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da deu:de ell:el
    eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy ind:id ita:it jav:jv jpn:ja kan:kn
    kat:ka khm:km kor:ko lat:la lav:lv lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne nld:nl nob:nb ori:or pan:pa pes:fa
    pol:pl por:pt ron:ro rus:ru sin:si slk:sk slv:sl sna:sn spa:es srp:sr swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk
    tur:tr ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu"""
_ISO_639_1 = {pair[:3]: pair[4:] for pair in _PAIRS.split()}
ISO_639_3 = {short: long for long, short in _ISO_639_1.items()}
LANGUAGES = frozenset(ISO_639_3)
_DECLARED = re.compile(r"\s*([a-z]{2})(?:[-_,\s]|$)")
_ADDRESS = re.compile(r"https?://\S*")
_ENGLISH_WORDS = frozenset(
    """the of and to is that with this which for are you be by it from can or not as on if will when has have its only
    any all but been would should must may they their there these your we our how what than then each""".split()  # noqa: SIM905
)
_FEW_ENGLISH_WORDS = 3
_LITTLE_ENGLISH_WORDS = _ENGLISH_WORDS | {"in", "at"}
_LEAST_PLAIN = 0.4  # of the words
_LITTLE_WORD = re.compile(r" ([a-z]{2,3})(?= )")
_ACCENTED = re.compile("[à-öø-žș-țẠ-ỹ]")
_GREEK_RUN = re.compile("[Ά-ώ]{2,}")
_WORD = re.compile(r"[^\W\d_]+")
# Trigrams take short Esperanto for Italian or Spanish, and do not know its x- and h-spellings.
_ESPERANTO_SIGN = re.compile(r"[ĉĝĥĵŝŭ]|[cgjs]x|kaj|[ao]jn?\b|ki[uea]|est[io]s|[hp][ao]vas")
_ESPERANTO_WORD = re.compile(
    r"\w*(?:[ĉĝĥĵŝ]|[ae]ŭ|[cgjs]x[aeiou])\w*|\w\w+(?:ojn|ajn)"
    r"|kaj|estis|estos|havas|povas|ankaux|hodiaux|morgaux|kiuj?n?|tiuj?n?|kiel|kiam|niaj|viaj|chiuj"
)
# The detector knows neither Ido, Interlingua nor Interlingue, and takes them for Esperanto or a Romance language.
_KIN_OF_ESPERANTO = ("io", "ia", "ie")
_TAKEN_FOR = ("eo", "it", "es", "pt", "ca", "ro", "la", "fr")
_ONLY_ESPERANTO = re.compile(r"[ĉĝĥĵŝŭ]|\bkaj\b")
_ESPERANTO_ENDING = re.compile(r"\w+(?:oj?n?|aj?n?|[aio]s)|la|de|en|al|kun|por|pri|ne|mi|vi|ni|ili|el|ke")


def language_of(text: str, declared: str | None = None) -> str | None:
    """The ISO 639-1 code. `declared`, such as `<html lang>`, counts only where the text leaves doubt."""
    claim = found[1] if declared and (found := _DECLARED.match(declared.lower())) else None
    if claim in _KIN_OF_ESPERANTO and not _ONLY_ESPERANTO.search(_sample(text, _WIDTHS[-1]).lower()):
        found_there = language_of(text)
        return claim if found_there in (None, *_TAKEN_FOR) else found_there
    return _by_samples(text, claim)


def _by_samples(text: str, claim: str | None) -> str | None:
    for width in _WIDTHS:
        sample = _sample(text, width)
        if known := _by_words(sample, claim):
            return known
        match = detect_language(sample)
        detected = _ISO_639_1.get(match.language or "")
        is_credible = detected in (claim, "en", "eo") or match.script != "Latin" or _has_foreign_words(sample)
        is_sure = is_credible and match.confidence == 1 and len(sample) > 2 * width and detected != "eo"
        if (detected == claim if claim else is_sure) or len(text) <= width * _WINDOWS:
            break
    return _weigh_claim(sample, match, claim) if is_credible else _language_of_names(sample, claim)


def _has_foreign_words(sample: str) -> bool:
    """Trigrams take names and identifiers for any language. Its own sentences have accents, or plain small words."""
    words = sample.split()
    little = filterfalse(_LITTLE_ENGLISH_WORDS.__contains__, _LITTLE_WORD.findall(sample))
    english = _ENGLISH_WORDS.intersection(words)
    if len([*little, *_ACCENTED.findall(sample)]) > len(english):
        return True
    return not english and sum(word.isalpha() and word.islower() for word in words) >= _LEAST_PLAIN * len(words)


def _language_of_names(sample: str, claim: str | None) -> str | None:
    if claim and _may_be(claim, "Latin"):
        return claim
    return None if _ENGLISH_WORDS.isdisjoint(sample.lower().split()) else "en"


def _by_words(sample: str, claim: str | None) -> str | None:
    if not sample.isascii() and _is_greek(sample):
        return "el"
    lowered = sample.lower()
    if claim in (None, "en") and _is_plainly_english(lowered):
        return "en"
    return "eo" if _is_esperanto(lowered) else None


def _weigh_claim(sample: str, match: LanguageMatch, claim: str | None) -> str | None:
    detected = _ISO_639_1.get(match.language or "")
    if match.script == "Latin" and len(sample) < _FEW_LETTERS:
        return claim if claim and _may_be(claim, match.script) else None
    if not claim or claim == detected or not _may_be(claim, match.script):
        return detected
    if match.language and claim in ISO_639_3:
        duel = detect_language(sample, LanguageDetection(allowed=frozenset({match.language, ISO_639_3[claim]})))
        return detected if duel.confidence >= _SURE else claim
    return detected if match.confidence == 1 else claim  # the detector does not know the claimed language


def _may_be(claim: str, script: str | None) -> bool:
    """Templates claim English, or the site's main language, whatever the script of the text."""
    return not (script == "Latin" and claim == "el") and not (claim == "en" and script not in ("Latin", None))


def _sample(text: str, width: int) -> str:
    """Words from the beginnings of equal parts of the text."""
    reach = width + _ADDRESS_ROOM
    if len(text) <= 2 * reach * _WINDOWS:
        text, reach = _ADDRESS.sub("", text).strip(), width
    if len(text) <= width * _WINDOWS:
        return text
    step = len(text) // _WINDOWS
    windows = []
    for start in range(0, step * _WINDOWS, step):
        word_start = start and (text.find(" ", start, start + reach) + 1 or start)
        has_address = "http" in text[word_start : word_start + width + 3]
        window = text[word_start : word_start + reach]
        windows.append((_ADDRESS.sub("", window) if has_address else window)[:width])
    return " ".join(dict.fromkeys("\n".join(windows).split("\n")))  # a repeated label counts once


def _is_greek(sample: str) -> bool:
    """Greek technical writing is full of English terms, so a good share of Greek words is enough."""
    greek = len(_GREEK_RUN.findall(sample))
    return greek > 0 and greek * 3 >= len(_WORD.findall(sample))


def _is_plainly_english(sample: str) -> bool:
    """English throughout. This spares the detector, which takes a tenth of a small page's time."""
    words = sample.split()
    if len(_ENGLISH_WORDS.intersection(words)) < _FEW_ENGLISH_WORDS + len(words) // 25 or "the" not in words:
        return False
    step = -(-len(words) // _WINDOWS)
    return not any(_ENGLISH_WORDS.isdisjoint(words[start : start + step]) for start in range(0, len(words), step))


def _is_esperanto(sample: str) -> bool:
    if not _ESPERANTO_SIGN.search(sample):
        return False
    words = _WORD.findall(sample)
    telling = sum(1 for word in words if _ESPERANTO_WORD.fullmatch(word))
    fitting = sum(1 for word in words if _ESPERANTO_WORD.fullmatch(word) or _ESPERANTO_ENDING.fullmatch(word))
    return telling > 0 and telling * 25 >= len(words) and fitting * 2 >= len(words)
