"""Shows a spreadsheet's count of days as the date or time that its format asks for."""

import locale
import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

DATE_PART = re.compile(r"y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]|am/pm|a/p", re.IGNORECASE)

_LOCALE = re.compile(r"\[\$[^-]*-(?:[0-9a-f]*?([0-9a-f]{3,4})|([a-z-]+))(?:,.*)?\]")
_SYSTEM_DATE, _SYSTEM_TIME = ("f800", "x-sysdate"), ("f400", "x-systime")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_LAST_DAY = 2_957_000  # near the end of the year 9999
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900


def epoch(since_1904: bool) -> datetime:
    return datetime(1904, 1, 1) if since_1904 else datetime(1899, 12, 30)


def show_date(days: float, tokens: Sequence[str], since_1904: bool, language: Callable[[], str]) -> list[str] | None:
    """The tokens with each part of a date replaced by quoted text. None for a number that is no date."""
    if not 0 <= days < _LAST_DAY:
        return None
    parts = [token.lower() for token in tokens]
    decimals = next((len(part) - 1 for part in parts if _is_fraction(part)), 0)
    seconds = round(days * 86400, decimals)
    moment = epoch(since_1904) + timedelta(not since_1904 and days < _FALSE_LEAP_DAY, seconds)
    if (tag := _locale_tag(parts)) in _SYSTEM_DATE:
        return [_quoted(_named(moment, "full", "", language))]
    if tag in _SYSTEM_TIME:
        return [_quoted(f"{moment:%H:%M:%S}")]
    shown = list(tokens)
    for at, part in enumerate(parts):
        if _is_fraction(part):
            shown[at] = _quoted(part[0] + f"{moment.microsecond:06}"[:decimals])
        elif DATE_PART.fullmatch(part) and part[0] == "[":  # a duration
            shown[at] = _quoted(str(int(seconds // _SECONDS[part[1]])).zfill(len(part) - 2))
        elif DATE_PART.fullmatch(part):
            shown[at] = _quoted(_in_words(moment, tokens[at], parts, tag, language) or _in_digits(moment, parts, at))
    return shown


def _locale_tag(parts: list[str]) -> str:
    return next((found[1] or found[2] for part in parts if (found := _LOCALE.match(part))), "")


def _is_fraction(part: str) -> bool:
    return part[1:2] == "0" and part[0] in ".,"


def _in_words(moment: datetime, token: str, parts: list[str], tag: str, language: Callable[[], str]) -> str:
    """Empty for a part that is shown in digits."""
    part = token.lower()
    if part == "a/p":
        return token[::2][moment.hour >= 12]
    if part == "am/pm":
        return _named(moment, "a", tag, language) if tag else ("AM", "PM")[moment.hour >= 12]
    if part[0] not in "md" or len(part) <= 2:
        return ""
    if part[0] == "d":
        return _named(moment, "E" * min(len(part), 4), tag, language)
    letter = "M" if "d" in parts or "dd" in parts else "L"  # after a day, Greek has the genitive
    return _named(moment, letter * min(len(part), 5), tag, language)


def _in_digits(moment: datetime, parts: list[str], at: int) -> str:
    if (part := parts[at])[0] == "y":
        return str(moment.year) if len(part) > 2 else f"{moment:%y}"
    month = moment.minute if _is_minutes(parts, at) else moment.month
    hour = (moment.hour - 1) % 12 + 1 if "am/pm" in parts or "a/p" in parts else moment.hour
    return str({"d": moment.day, "m": month, "h": hour, "s": moment.second}[part[0]]).zfill(min(len(part), 2))


def _is_minutes(parts: list[str], at: int) -> bool:
    """An m stands for minutes after hours, and beside seconds."""
    before, after = (
        next((part.lstrip("[")[0] for part in side if DATE_PART.fullmatch(part)), "")
        for side in (reversed(parts[:at]), parts[at + 1 :])
    )
    return before in ("h", "s") or after == "s"


def _named(moment: datetime, pattern: str, tag: str, language: Callable[[], str]) -> str:
    from babel import dates, localedata  # few sheets need names

    windows = locale.windows_locale.get(int(tag, 16), "") if re.fullmatch("[0-9a-f]{3,4}", tag) else tag
    name = re.split("[-_]", windows)[0] or language()
    name = name if localedata.exists(name) else "en"
    if pattern == "full":
        return dates.format_date(moment, pattern, name)
    return dates.format_datetime(moment, pattern, locale=name)


def _quoted(text: str) -> str:
    return f'"{text}"'
