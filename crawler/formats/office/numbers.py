"""Shows a cell's value as its number format asks (ECMA-376 part 1, 18.8.31)."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cached_property, lru_cache

from crawler.formats.office.dates import DATE_PART, epoch, show_date
from crawler.text.language import language_of

# Excel shows 14 and 22 as the reader's system writes dates. ISO 8601 is the one form that no reader can mistake.
BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
    14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM",
    20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0",
    **dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58), "yyyy-mm-dd"),  # East Asian ones
}  # fmt: skip

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\[\]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|(?<=[s\]])[.,]0+|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne
}  # fmt: skip
_PLACES = ("0", "#", "?")
_LONGEST_CODE = 255  # Excel's own limit
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)

_KNOWN_AT_SIGHT = ("el", "eo")
_ENOUGH_PROSE = 60  # characters

Section = tuple[str, ...]  # of tokens


class CellFormats:
    """Those of one workbook. Its `texts` give the language for names of days and months, where a format names none."""

    def __init__(self, since_1904: bool, texts: Sequence[str]) -> None:
        self._since_1904, self._texts = since_1904, texts
        self.number = lru_cache(maxsize=4096)(self._number)

    def text(self, value: str, code: str) -> str:
        sections = _sections(code)
        if len(sections) < 4 and "@" not in sections[-1]:
            return value
        return "".join(value if token == "@" else _literal(token) for token in sections[-1])

    def iso_date(self, value: str, code: str) -> str:
        start = epoch(self._since_1904)
        try:
            moment = (
                datetime.fromisoformat(value) if "-" in value else datetime.combine(start, time.fromisoformat(value))
            )
        except ValueError:
            return value
        return self.number((moment.replace(tzinfo=None) - start) / timedelta(1), code) if code else value

    @cached_property
    def _language(self) -> str:
        """Among languages in Latin letters, labels and names prove nothing: "Date, Course, Algebra" is Romanian."""
        texts = self._texts[:2000]
        if (language := language_of(" ".join(texts))) in _KNOWN_AT_SIGHT:
            return language
        phrases = " ".join(text for text in dict.fromkeys(texts) if sum(map(str.islower, text.split())) >= 3)
        return (language_of(phrases, "en") if len(phrases) >= _ENOUGH_PROSE else None) or "en"

    def _number(self, value: float, code: str) -> str:
        if not code or not math.isfinite(value):
            return _general(value)
        section, signed = _choose(_sections(code), value)
        if any(DATE_PART.fullmatch(token) for token in section):
            is_span = not any(token[0] in "ydYD" for token in section)  # only that can be negative
            pieces = show_date(abs(value) if is_span else value, section, self._since_1904, lambda: self._language)
            return _general(value) if pieces is None else "-" * (value < 0 and signed) + "".join(map(_literal, pieces))
        text = _show_number(abs(value), section)
        return f"-{text}" if value < 0 and signed and text.strip("0.,% ") else text


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[Section, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST_CODE]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(map(tuple, sections))


def _choose(sections: tuple[Section, ...], value: float) -> tuple[Section, bool]:
    """The section for a value, and whether that leaves the minus sign to be added."""
    numeric = [section for section in sections[:3] if "@" not in section] or [("General",)]
    conditions = [next(filter(None, map(_CONDITION.match, section)), None) for section in numeric]
    if any(conditions):
        for section, condition in zip(numeric, conditions, strict=True):
            if not condition or _COMPARISONS[condition[1]](value, float(condition[2])):
                return section, "-" not in section and "\\-" not in section
        return ("General",), True
    at = 1 if value < 0 else 2 if value == 0 else 0
    return (numeric[at], False) if 0 < at < len(numeric) else (numeric[0], True)


def _literal(token: str) -> str:
    """What a token shows besides the value: nothing for a colour or a filling, and the sign for a currency."""
    if len(token) == 1:
        return token
    match token[0]:
        case '"':
            return token.strip('"')
        case "\\":
            return token[1]
        case "_":
            return " "
        case "*":
            return ""
        case "[":
            return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return token


def _general(value: float) -> str:
    """Ten digits, as in a cell of the usual width, but never fewer than those before the point."""
    if value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    text = f"{value:.15g}" if abs(value) >= 1e8 else f"{value:.10g}"
    return format(Decimal(text), "f") if 1e-9 <= abs(value) < 1e-4 else text.upper()


def _show_number(value: float, section: Section) -> str:
    if not any(token in _PLACES for token in section):
        return "".join(_general(value) if token.lower() == "general" else _literal(token) for token in section)
    number = Decimal(f"{value:.15g}").scaleb(2 * section.count("%"))
    if "/" in section and (slash := section.index("/")) and section[slash - 1] in _PLACES:
        return _fraction(number, section, slash)
    for at, token in enumerate(section):
        if token.lower() in ("e+", "e-"):
            return _scientific(number, section[:at], token, section[at + 1 :])
    return _decimal(number, section)


def _split(section: Section) -> tuple[Section, Section]:
    point = section.index(".") if "." in section else len(section)
    return section[:point], section[point:]


def _count(tokens: Section) -> int:
    return sum(token in _PLACES for token in tokens)


def _decimal(number: Decimal, section: Section) -> str:
    last = max((at for at, token in enumerate(section) if token in _PLACES), default=0)
    thousands = next((at for at, token in enumerate((*section[last + 1 :], "")) if token != ","), 0)
    before, after = _split(section[: last + 1] + section[last + 1 + thousands :])
    rounded = number.scaleb(-3 * thousands).quantize(Decimal(1).scaleb(-_count(after)), context=_EXACT)
    whole, _, part = f"{rounded:f}".partition(".")
    digits = iter(part.rstrip("0"))
    decimals = "".join(next(digits, "0" * (token == "0")) if token in _PLACES else _literal(token) for token in after)
    return _whole(whole.lstrip("0"), before) + decimals


def _whole(digits: str, tokens: Section) -> str:
    """Digits fill the places from the right, and the first place takes those that are left over."""
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    pieces = [_literal(token) for token in tokens]
    if not places:
        return "".join(pieces) + digits
    inner = tokens[places[0] : places[-1] + 1]
    if "," in inner:
        digits = digits.zfill(inner.count("0"))
        grouped = re.sub(r"\B(?=(?:\d{3})+$)", ",", digits)
        return "".join([*pieces[: places[0]], grouped, *pieces[places[-1] + 1 :]])
    for at in reversed(places):
        keep = 0 if at == places[0] else max(len(digits) - 1, 0)
        digits, pieces[at] = digits[:keep], digits[keep:] or "0" * (tokens[at] == "0")
    return "".join(pieces)


def _scientific(number: Decimal, mantissa: Section, mark: str, power: Section) -> str:
    before, after = _split(mantissa)
    step = max(_count(before), 1)
    exponent = number.adjusted() // step * step if number else 0
    if round(number.scaleb(-exponent), _count(after)) >= 10**step:
        exponent += step
    sign = "-" if exponent < 0 else mark[1].strip("-")
    return _decimal(number.scaleb(-exponent), mantissa) + mark[0] + sign + _whole(str(abs(exponent)), power)


def _fraction(number: Decimal, section: Section, slash: int) -> str:
    shape = "".join(token if len(token) == 1 else " " for token in section)
    top, bottom = len(shape[:slash].rstrip("0#?")), len(shape) - len(shape[slash + 1 :].lstrip("0123456789#?"))
    whole = int(number) if _count(section[:top]) else 0
    if (written := shape[slash + 1 : bottom]).isdecimal() and int(written):
        numerator, denominator = round((number - whole) * int(written)), int(written)
    else:
        nearest = Fraction(number - whole).limit_denominator(10 ** max(len(written), 1) - 1)
        numerator, denominator = nearest.numerator, nearest.denominator
    if _count(section[:top]) and numerator in (0, denominator):
        text = _whole(str(whole + numerator // denominator), section[:top])
    else:
        text = f"{_whole(str(whole or ''), section[:top])}{numerator}/{denominator}"
    return text + "".join(map(_literal, section[bottom:]))
