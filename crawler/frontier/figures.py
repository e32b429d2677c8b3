"""The numbers that a page states, as against those that its URL, a calendar or a pager gives it."""

import re
import time
from itertools import filterfalse, pairwise
from typing import NamedTuple
from urllib.parse import unquote

from crawler.core.model import DAY
from crawler.text.calendar import DATE_NAMES, MONTH_NUMBERS
from crawler.text.markup import plain_text, without_links
from crawler.text.numbers import plain_words, split_numbers

_NUMBER = re.compile(r"\d{1,18}")
_LETTERS = re.compile(r"[^\W\d]+")
_WRITTEN_DATE = re.compile(r"\d\d?([./-])\d\d?\1\d{2,4}|(?:19|20)\d\d[./-]\d|\d[./-](?:19|20)\d\d")
_WHOLE_DATE = re.compile(r"\b(\d\d?[./-]\d\d?[./-]\d{4}|\d{4}-\d\d-\d\d)\b")
_PACKED_DATE = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)?")
_IN_CHINESE = re.compile(r"(?<=[\u3040-\u9fff])\d+|\d+(?=[\u3040-\u9fff])")  # or Japanese, which has no spaces either
_SIGN = re.compile("[\u2600-\u27bf]")
_URL_PART = re.compile(r"[^/?&=,|]+")
_YEARS = range(1000, 3001)
_RECENT_YEARS = range(1900, 2101)
_DAYS = set(range(1, 29))
_MOST_DAYS_MISSING = 4  # which are links, or were taken for the end of a range
_WEEKS = 53
_WORDS_OF_AN_EMPTY_MONTH = 15  # at most, to say that nothing is on
_TOP = 2000  # characters


class Statement(NamedTuple):
    """What a page says apart from its links and from what it echoes of its URL."""

    words: int  # a hash
    figures: tuple[str, ...]
    is_guess: bool = False  # small numbers in its text were taken for its place, which they may equal by chance


def statement_of(title: str, text: str, path: str, *, chained: bool) -> Statement:
    """`chained`: it is one of a row of pages that lead to each other, so its headings only tell its place."""
    path = unquote(path)
    own, echo = _numbers_of(path), set(plain_words(path))
    dated = chained or any(number in _YEARS for number in own)
    lines = [_IN_CHINESE.sub(r" \g<0> ", _own_words(line)) for line in (f"# {title}", *text.splitlines())]
    said = (_tokens(line, echo) for line in lines if not (chained and line.startswith("#")))
    words = hash((*dict.fromkeys(filter(None, said)), *_weekdays(lines)))
    figures, is_guess = list[str](), False
    for line in lines:
        is_heading = line.startswith("#")
        figures += (stated := _figures_in(line, own, is_heading=is_heading, dated=dated, chained=chained))
        if chained and not (is_heading or is_guess or stated):
            is_guess = bool(_figures_in(line, own, is_heading=False, dated=dated, chained=False))
    if dated and _hold_a_month(figures, own):
        return Statement(words, tuple(filterfalse(_is_small, figures)))
    return Statement(words, tuple(figures), is_guess and not figures)


def _own_words(line: str) -> str:
    """Without its links, unless one is part of a statement, as in "Teacher: [Smith]"."""
    bare = without_links(line)
    return " ".join([bare, *plain_words(plain_text(line))]) if line.count("](") == 1 and plain_words(bare) else bare


def _tokens(line: str, echo: set[str]) -> tuple[str, ...]:
    """Its words in their order, and signs such as ticks and stars."""
    return *(word for word in plain_words(line) if word not in echo), *_SIGN.findall(line)


def _weekdays(lines: list[str]) -> list[str]:
    """On a page without any date, they are no calendar's."""
    dates = [phrase.lower() for line in lines for phrase in split_numbers(line)[1::2] if _is_date(phrase)]
    is_dated = any(_NUMBER.search(date) or date in MONTH_NUMBERS for date in dates)
    return [] if is_dated or any(map(_has_year, lines)) else dates


def _has_year(line: str) -> bool:
    return any(int(digits) in _YEARS for digits in _NUMBER.findall(line))


def _hold_a_month(figures: list[str], own: set[int]) -> bool:
    """Its grid, of which some days have passed for the URL's numbers. With a value after each day it is a table."""
    small = list(map(int, filter(_is_small, figures)))
    shown = {*small, *(number + step for number in own for step in (0, 1))}
    in_a_row = sum(later == earlier + 1 for earlier, later in pairwise(small))
    return len(_DAYS - shown) <= _MOST_DAYS_MISSING and 2 * in_a_row >= len(small)


def _is_small(figure: str) -> bool:
    return figure.isdecimal() and int(figure[:9]) <= _WEEKS


def names_in(title: str, path: str) -> list[str]:
    """The parts of a URL that the page's title repeats, as a person's does. With a year it names only a date."""
    if _has_year(title):
        return []
    said = set(plain_words(title))
    parts = (plain_words(unquote(part)) for part in _URL_PART.findall(path))
    return [" ".join(words) for words in parts if said.intersection(words)]


def is_of_a_date(title: str, text: str, path: str) -> bool:
    dates = filter(_is_date, split_numbers(title)[1::2])
    return any(map(_NUMBER.search, dates)) or year_of(title, text, path) is not None or _heads_a_month(title, path)


def _heads_a_month(title: str, path: str) -> bool:
    """In any language: its title has the year of its URL, which has a month's number too."""
    own = _numbers_of(unquote(path))
    years = own.intersection(map(int, _NUMBER.findall(title)))
    return any(year in _YEARS for year in years) and not own.isdisjoint(range(1, 13))


def year_of(title: str, text: str, path: str) -> int | None:
    """The year that its URL and a date at the top of its text share. A bare number may be a part's."""
    if years := {number for number in _numbers_of(unquote(path)) if number in _YEARS}:
        for line in (title, *without_links(text[:_TOP]).splitlines()):
            for date in filter(_is_date, split_numbers(line)[1::2]):
                if shared := years.intersection(map(int, _NUMBER.findall(date))):
                    return shared.pop()
    return None


def dates_in_headings(title: str, text: str) -> list[str]:
    """Bare years too."""
    return [phrase for phrase in numbers_in_headings(title, text) if _is_date(phrase) or _has_year(phrase)]


def numbers_in_headings(title: str, text: str) -> list[str]:
    headings = [title, *(line for line in without_links(text[:_TOP]).splitlines() if line.startswith("#"))]
    return [phrase for line in headings for phrase in split_numbers(line)[1::2]]


def day_of(date: str) -> tuple[int, int, int] | None:
    """Its year, month and day, if it has all three."""
    numbers = [int(digits) for digits in re.findall(r"\d{1,4}", date)]
    months = [MONTH_NUMBERS[word] for word in re.findall(r"[^\W\d]+", date.lower()) if word in MONTH_NUMBERS]
    if months and len(numbers) == 2:
        return max(numbers), months[0], min(numbers)
    if len(numbers) != 3:
        return None
    first, month, last = numbers
    return (first, month, last) if first > 31 else (last, month, first)


def has_serial(name: str, title: str, text: str) -> bool:
    """Whether a page is headed by the one number in its name, which cannot be that of a day or a week."""
    phrases = [part for phrase in numbers_in_headings(title, text) for part in _WHOLE_DATE.split(phrase)]
    days = {phrase for phrase in phrases if day_of(phrase)}
    headed = {int(digits) for phrase in phrases if phrase not in days for digits in _NUMBER.findall(phrase)}
    named = [part for each in split_numbers(name)[1::2] for part in _WHOLE_DATE.split(each) if part not in days]
    numbers = {int(digits) for phrase in named for digits in _NUMBER.findall(phrase)}
    serials = {number for number in numbers if number not in _RECENT_YEARS}
    return len(serials) == 1 and serials <= headed and (serials.pop() > _WEEKS or len(days) == 1)


def path_has_year(path: str) -> bool:
    return any(number in _RECENT_YEARS for number in _numbers_of(unquote(path)))


def is_dated_entry(title: str, text: str, path: str) -> bool:
    """Whether a heading has a date or a year, and the page is more than an empty month or a folder of an archive."""
    lines, dates = without_links(text[:_TOP]).splitlines(), dates_in_headings(title, text)
    if not (numbers := {int(digits) for date in dates for digits in _NUMBER.findall(date)}):
        return False
    prose = plain_words(" ".join(line for line in lines if not line.startswith(("#", "|"))))
    is_of_a_day = any(number not in _YEARS for number in numbers)
    return len(prose) > (0 if is_of_a_day else _WORDS_OF_AN_EMPTY_MONTH) or not numbers <= _numbers_of(unquote(path))


def _figures_in(line: str, own: set[int], *, is_heading: bool, dated: bool, chained: bool) -> list[str]:
    phrases = split_numbers(line)[1::2]
    if is_heading and dated and any(map(_is_date, phrases)):
        return []
    figures, ends_range = [], False
    for phrase in phrases:
        numbers = [int(digits) for digits in _NUMBER.findall(phrase)]
        if _is_date(phrase):
            is_echo = dated and _tell_the_date(numbers, own)
        elif not chained:
            is_echo = _repeat_the_url(numbers, own, is_heading=is_heading)
        elif ends_range:
            is_echo, ends_range = True, False
        else:
            is_echo = _tell_the_place(numbers, own)
            ends_range = is_echo and numbers[0] not in own  # "21 to 40" at ?start=20
        if not is_echo:
            figures.append(phrase)
    return figures


def _repeat_the_url(numbers: list[int], own: set[int], *, is_heading: bool) -> bool:
    """A small number in the text may equal the URL's by chance."""
    return (is_heading or max(numbers, default=0) > _WEEKS) and own.issuperset(numbers)


def _tell_the_date(numbers: list[int], own: set[int]) -> bool:
    return all(number in own or number in _YEARS for number in numbers)


def _tell_the_place(numbers: list[int], own: set[int]) -> bool:
    """A pager's URL may count from zero."""
    return all(number in own or number - 1 in own for number in numbers)


def _is_date(phrase: str) -> bool:
    return bool(_WRITTEN_DATE.search(phrase)) or not DATE_NAMES.isdisjoint(_LETTERS.findall(phrase.lower()))


def _numbers_of(path: str) -> set[int]:
    """With the parts of the dates that they may stand for."""
    numbers = set()
    for digits in _NUMBER.findall(path):
        numbers.add(int(digits))
        if date := _PACKED_DATE.fullmatch(digits):
            numbers.update(int(part) for part in date.groups() if part)
        elif len(digits) in (10, 13):  # seconds or milliseconds, in any time zone
            numbers.update(part for zone in (-DAY / 2, DAY / 2) for part in time.gmtime(int(digits[:10]) + zone)[:3])
    return numbers
