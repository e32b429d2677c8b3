"""Phrases that time alone changes: the day's date, an age, a count of views, a link's token."""

import re
import time

from crawler.core.model import DAY
from crawler.text.calendar import MONTH_NUMBERS
from crawler.text.numbers import split_numbers

_PHRASE_BREAK = re.compile(r"[|·•;()\[\]–—]|[.,!?](?=\s|$)|\s[-/]\s")
_TIME_OF_DAY = re.compile(r"(\d\d?):(\d\d)(?::\d\d)?")
_TIMING = re.compile(r"\d:\d\d:(?!00|59)\d\d|\d[.,]\d+ ?(?:m?s|secs?|seconds)\b")
_DAY_IN_FIGURES = re.compile(r"\b\d\d?/\d\d?\b|\d[.-]\d\d?[.-]\d")
_TIME_ZONES = range(-12 * 3600, 14 * 3600 + 1, 1800)
_CLOCK_ERROR = 3  # minutes
_RECENT = 31  # days
_UNITS = {
    1: r"sec(?:ond)?s?|δευτερόλεπτ[οα]|sekundoj?|sekunden?|secondes?|segundos?",
    60: r"min(?:ute)?s?|λεπτ[όά]|minutoj?|minuten|minutos?",
    3600: r"hours?|hrs?|ώρ(?:α|ες)|horoj?|stunden?|heures?|horas?",
    DAY: r"days?|η?μέρ(?:α|ες)|tagoj?|tag(?:en)?|jours?|días?",
    7 * DAY: r"weeks?|ε?βδομάδ(?:α|ες)|semajnoj?|wochen?|semaines?|semanas?",
    30 * DAY: r"months?|μήν(?:ας?|ες)|monatoj?|monat(?:en)?|mois|mes(?:es)?",
    365 * DAY: r"years?|χρόν(?:ος?|ια)|έτ(?:ος|η)|jaroj?|jahr(?:en)?|ans?|años?",
}
_SPAN = rf"(?:\d{{1,4}}|an?|one|ένα[νς]?|μ[ίι]α|unu|eine[mr]|une?|una)\ (?:{'|'.join(_UNITS.values())})\b"
_SPANS = rf"{_SPAN}(?:,?\ (?:and\ )?{_SPAN})?"
# Before a span, these words also set a deadline ("πριν 10 ημέρες από την εξέταση"), so the phrase must end there.
AGE = re.compile(
    rf"""\b(?: {_SPANS}\ (?:ago|πριν(?!\ \w)) | yesterday | just\ now | χθες | hieraŭ
             | (?:πριν(?:\ από)?|antaŭ|antaux|vor|il\ y\ a|hace)\ {_SPANS}(?!\ \w) )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_COUNTS = r"""(?: views? | visits | visitors | hits | reads | downloads | προβολ(?:ές|ών) | επισκέ(?:ψεις|ψεων|πτες)
    | επισκεπτών | εμφανίσεις | λήψεις | αναγνώσεις | vizitoj | vizitantoj | vidoj | legoj | besucher | aufrufe )"""
_VIEW_COUNT = re.compile(
    rf"""(?: (?:(?:total|page|post|site|σύνολο|συνολικές)\ )? {_COUNTS} :?\ ?\# | \#\ {_COUNTS}
           | (?:you\ are\ visitor|vi\ estas\ (?:la\ )?vizitanto|είστε\ ο\ επισκέπτης)\ (?:n\w+\ )?\#
           | (?:this\ page\ (?:was|has\ been)\ )?(?:read|viewed|visited|accessed)\ \#\ times
           | διαβάστηκε\ \#\ φορές | (?:legita|vidita)\ \#\ ?-?foj(?:e|ojn) )""",
    re.IGNORECASE | re.VERBOSE,
)
# A price list counts these too.
_QUANTITY = re.compile(r"# (?:visit|download|επισκ|λήψ|vizit|besucher)", re.IGNORECASE)
LINK_TOKEN = re.compile(
    r"""(?<=[?&]) (?: (?:[\w-]{0,20}(?:nonce|csrf|token|signature|expires)|x-amz-[a-z]+|sesskey)=[^&)\s]*
                    | (?:cb|rnd|rand|nocache|cache_?bust\w{0,3})=[^&)\s]{6,}
                    | (?:(?<=\.(?:jpg|png)\?)|(?<=\.(?:jpeg|webp|avif)\?))[^)\s]+
                    | (?:_|t|ts|time|timestamp|v|ver)=1\d{9}(?:\d{3})?\b | [0-9a-f]{32}=1\b )""",
    re.IGNORECASE | re.VERBOSE,
)
_ADDRESS = re.compile(r"(?<![^\s(])[^\s(?]*+\?[^\s)]*")
_PLAIN_TOKEN = re.compile(r"(?![\w-]*[cx]srf|request_?token)[\w-]*token=", re.IGNORECASE)
_IS_SIGNED = re.compile(r"\.(?!php|as[hp]|jsp|cgi|cfm|do\b|s?htm)\w{2,4}\?|expires=|=1\d{9}\b", re.IGNORECASE)


def without_tokens(line: str) -> str:
    """A plain `token` may be all that names a form or a download, unless it signs a file's name or has an expiry."""

    def strip(address: re.Match[str]) -> str:
        is_signed = _IS_SIGNED.search(address[0])
        return LINK_TOKEN.sub(lambda pair: pair[0] if _PLAIN_TOKEN.match(pair[0]) and not is_signed else "", address[0])

    return _ADDRESS.sub(strip, line) if "?" in line else line


def phrase_around(before: str, middle: str, after: str) -> str:
    """The part of a line that no punctuation separates from `middle`."""
    return (_PHRASE_BREAK.split(before[-200:])[-1] + middle + _PHRASE_BREAK.split(after[:200])[0]).strip(" *_->")


def is_view_count(before: str, old: str, new: str, after: str) -> bool:
    """Whether a number has risen in a phrase that says nothing but how often the page was seen."""
    if not re.fullmatch(r"[\d.,]{1,15}/[\d.,]{1,15}", f"{old}/{new}"):
        return False
    earlier, later = (int(re.sub(r"\D", "", number)) for number in (old, new))
    phrase = phrase_around(before.replace("*", ""), "#", after.replace("*", ""))
    looks_chosen = later < 100 or earlier % 5 == later % 5 == 0
    return earlier <= later and bool(_VIEW_COUNT.fullmatch(phrase)) and not (looks_chosen and _QUANTITY.match(phrase))


def only_passes(phrase: str) -> bool:
    """Whether its form alone shows it to be a timing, a running clock, an age or a count of views."""
    if _TIMING.search(phrase) or AGE.search(phrase):
        return True
    return bool(_VIEW_COUNT.fullmatch(re.sub(r"\d[\d.,]*", "#", phrase.strip(" .!"))))


def names_a_day(phrase: str) -> bool:
    """And no time, as a clock would."""
    has_month = any(word in MONTH_NUMBERS for word in re.findall(r"[^\W\d]+", phrase.lower()))
    return (has_month or bool(_DAY_IN_FIGURES.search(phrase))) and not _TIME_OF_DAY.search(phrase)


def names_a_recent_day(phrase: str, now: float) -> bool:
    """As the date does on which a cache stored the page."""
    dates = [_TIME_OF_DAY.sub(" ", number) for number in split_numbers(phrase)[1::2]]
    return any(_names_the_day(date, now - days * DAY) for date in dates for days in range(-1, _RECENT))


def may_be_a_deadline(age: str) -> bool:
    """ "10 ημέρες πριν" is ten days ago, and also ten days before."""
    return age.lower().endswith("πριν")


def age_fits(old: str, new: str, seconds: float) -> bool:
    """Whether an age has grown by the time that has passed, as nearly as it is told."""
    (earlier, old_unit), (later, new_unit) = _seconds_in(old), _seconds_in(new)
    return later >= earlier and abs(later - earlier - seconds) <= max(old_unit, new_unit)


def follows_the_clock(old: str, new: str, then: float, now: float) -> bool:
    """Whether in some time zone each of two dates or times is that at which it was read."""
    old_date, new_date = _TIME_OF_DAY.sub(" ", old), _TIME_OF_DAY.sub(" ", new)
    old_times, new_times = _TIME_OF_DAY.findall(old), _TIME_OF_DAY.findall(new)

    def fits(date: str, times: list[tuple[str, str]], moment: float) -> bool:
        return (old_date == new_date or _names_the_day(date, moment)) and (
            old_times == new_times or _tells_the_time(times, moment)
        )

    if old_times != new_times and now - then < 60 * _CLOCK_ERROR:  # too close together to tell a clock by
        return False
    return any(fits(old_date, old_times, then + zone) and fits(new_date, new_times, now + zone) for zone in _TIME_ZONES)


def _seconds_in(age: str) -> tuple[float, float]:
    """Also the length of its first unit."""
    count = int(found[0]) if (found := re.search(r"\d+", age)) else 1
    units = [seconds for seconds, names in _UNITS.items() if re.search(rf"\w (?:{names})\b", age, re.IGNORECASE)]
    return count * (unit := max(units, default=DAY)), unit


def _names_the_day(date: str, moment: float) -> bool:
    year, month, day = time.gmtime(moment)[:3]
    named = [MONTH_NUMBERS[word] for word in re.findall(r"[^\W\d]+", date.lower()) if word in MONTH_NUMBERS]
    figures = sorted(int(digits) for digits in re.findall(r"\d{1,9}", date))
    wanted = [day] if named else [day, month]
    return named in ([], [month]) and any(figures == sorted(wanted + tail) for tail in ([], [year], [year % 100]))


def _tells_the_time(times: list[tuple[str, str]], moment: float) -> bool:
    if len(times) != 1:
        return False
    apart = (60 * int(times[0][0]) + int(times[0][1]) - moment // 60) % 720  # a clock may have twelve hours
    return min(apart, 720 - apart) <= _CLOCK_ERROR
