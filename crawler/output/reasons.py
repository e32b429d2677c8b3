"""The plain words for each cause that a URL is counted under, and the argument that would take it."""

from typing import NamedTuple

from crawler.core.model import Omission, Wait, Why
from crawler.core.scope import site_of
from crawler.core.urls import path_of
from crawler.formats.registry import FORMATS, Format, named_file

_AS_START = "-a seeds=FILE, with this URL added"
_AS_SITE = "-a seeds=FILE, with this site added"


class Wording(NamedTuple):
    sentence: str  # `{}` stands for the detail of the stored reason
    argument: str | None = None


WORDINGS: dict[str, Wording] = {
    Why.SCOPE: Wording("its site is out of scope", _AS_SITE),
    Why.TYPE: Wording("its type, {}, is not read"),
    Why.EXCLUDE: Wording("it matches {} in exclude", "-a exclude=, or the site's exclude, without that pattern"),
    Why.INCLUDE: Wording("it matches nothing in include", "-a include=, or the site's include, with its path added"),
    Why.SPIDER: Wording("the spider's own rules do not follow it"),
    Why.LENGTH: Wording("it is longer than URLLENGTH_LIMIT", "-s URLLENGTH_LIMIT=2600, which is the most"),
    Why.DEPTH: Wording("it is more links away from the start than DEPTH_LIMIT", "-s DEPTH_LIMIT=0"),
    Why.NOFOLLOW: Wording("every link to it, or its page, is marked nofollow", _AS_START),
    Why.MACHINERY: Wording("it looks like a feed, a login, a short link or other machinery of its site", _AS_START),
    Why.SHARE: Wording("the link only hands its page's address to another site", _AS_START),
    Why.ROBOTS: Wording("robots.txt forbids it", "-s ROBOTSTXT_OBEY=0, if the site is yours"),
    Wait.STRATEGY: Wording("the link strategy has not admitted it, or its site showed another language", _AS_START),
    Wait.TRAP: Wording(
        "it may be part of an endless URL space, since many like it said nothing new; each full crawl asks for more",
        _AS_START,
    ),
    Wait.KIND: Wording(
        "links of its kind have led to no document on this site; each full crawl tries a few more", _AS_START
    ),
    Wait.LINK: Wording("no page links to it", "-a media=all, if WordPress's media library lists it"),
    Omission.LISTING: Wording("it is an archive or an attachment page, which only repeats others"),
    Omission.NOINDEX: Wording("the site marks it noindex"),
    Omission.LOCKED: Wording("it asks for a password"),
    Omission.EMPTY: Wording("it has no text", "-a render=always, if scripts write it"),
    Omission.SUBDOMAIN: Wording("it is a page of a subdomain, where only files are taken", _AS_SITE),
    Omission.NOT_INCLUDED: Wording(
        "it is a start page outside include, and was read for its links",
        "-a include=, or the site's include, with its path added",
    ),
    Omission.OTHER_LANGUAGE: Wording(
        "its site has shown no page in the wanted language", "-a strategy=hosts, with this site among the seeds"
    ),
    Omission.ELSEWHERE: Wording("it redirects out of scope, to {}", "-a seeds=FILE, with that site added"),
    Omission.DROPPED: Wording("a pipeline dropped it"),
    Omission.DEAD_END: Wording("it redirects to {}, which is left out"),
    Omission.BARREN: Wording("it says only what its URL and similar pages say", _AS_START),
    Omission.COPY: Wording("it is a copy of {}, for print, for AMP or in another order"),
    Omission.VIEW: Wording("it says just what {} says, and only its links differ", _AS_START),
    Omission.STUB: Wording("it only points to {}"),
    Omission.SHARE: Wording("it is a share dialogue"),
    Omission.PARKED: Wording("its domain is parked or for sale"),
}


def wording_of(url: str, cause: str, detail: str) -> Wording:
    """A cause without words of its own, such as a reader's refusal, stands as it was stored."""
    if cause not in WORDINGS:
        return Wording(f"{cause}: {detail}" if detail else cause)
    sentence, argument = WORDINGS[cause]
    if "{}" in sentence:
        sentence = sentence.format(detail or "another URL")
    elif detail:
        sentence += f" ({detail})"
    return Wording(sentence, _exact_argument(url, cause, detail) or argument)


def _exact_argument(url: str, cause: str, detail: str) -> str | None:
    if cause == Why.SCOPE and named_file(url):
        return f"-a file_hosts={site_of(url)}"
    if cause == Why.TYPE and (format := _format_called(detail)):
        return f"-s SKIP_FORMATS, without {format.name}"
    if cause in (Why.INCLUDE, Omission.NOT_INCLUDED):
        return f"-a include=, or the site's include, with {path_of(url)}$ added"
    return None


def _format_called(name: str) -> Format | None:
    """By an extension or a media type. Text formats are also refused for what they hold, so they prove nothing."""
    media_type = name.partition(";")[0].encode()
    formats = (each for each in FORMATS.values() if each.reader and not each.may_be_page)
    return next((each for each in formats if name in each.extensions or media_type in each.media_types), None)
