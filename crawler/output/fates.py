"""The records and lines of `scrapy why`."""

from collections.abc import Iterable, Iterator

from crawler.core.model import Role, State, public_id
from crawler.core.urls import without_possible_ids
from crawler.output.reasons import Wording, wording_of
from crawler.output.terminal import Style, harmless, readable_url, styled
from crawler.store import fates
from crawler.store.change_history import spellings_of
from crawler.store.database import Database
from crawler.store.fates import Fate
from crawler.store.records import Record
from crawler.store.referrers import MOST_REFERRERS

_REFERRERS_IN_A_LIST = 5
_MOST_REDIRECTS = 20
_NEVER_SEEN = "no page or list that was read links to it"
_RETRY = "-a revisit=failed asks again"


def why_record(db: Database, written: str) -> Record:
    """`written` is a URL as a person would copy or type it."""
    urls = spellings_of(written)
    fate = next(filter(None, (fates.fate_by_url(db, url) for url in urls)), None)
    if fate is None:
        return _unseen(db, urls)
    return _record(db, fate, fates.removals(db), fates.found_on(db, [fate.id], MOST_REFERRERS))


def why_records(db: Database) -> Iterator[Record]:
    """Of every URL that was seen and is no document."""
    ids, removals = fates.without_documents(db), fates.removals(db)
    found_on = fates.found_on(db, ids, _REFERRERS_IN_A_LIST)
    return (_record(db, fate, removals, found_on) for fate in fates.fates_by_id(db, ids))


def why_lines(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        yield styled(harmless(readable_url(record["url"])), Style.BOLD)
        if record["document"]:
            yield f"  Document  {record['document']}"
        yield f"  Why       {harmless(record['reason'])}"
        if record["argument"]:
            yield f"  To take   {harmless(record['argument'])}"
        for number, page in enumerate(record["found_on"]):
            text = f" “{page['text']}”" if page["text"] else ""
            yield f"  {'' if number else 'Found on':10}{harmless(readable_url(page['url']) + text)}"


def _record(db: Database, fate: Fate, removals: dict[str, fates.Removal], found_on: dict[int, list[Record]]) -> Record:
    cause, (reason, argument) = _explain(db, fate)
    if fate.document is None and fate.url in removals:
        reason += f"; {_removal(removals[fate.url])}"
    pages = sorted(found_on.get(fate.id, ()), key=lambda page: page["url"])
    if not pages and fate.finder and (finder := fates.fate_by_id(db, fate.finder)) and fate.state != State.UNLINKED:
        pages = [{"url": finder.url, "text": ""}]
    document = None if fate.document is None else public_id(fate.document)
    return _fields(fate.url, document, cause, Wording(reason, argument), pages)


def _fields(url: str, document: str | None, cause: str, wording: Wording, found_on: list[Record]) -> Record:
    about = {"cause": cause, "reason": wording.sentence, "argument": wording.argument}
    return {"url": url, "document": document, **about, "found_on": found_on}


def _unseen(db: Database, urls: list[str]) -> Record:
    removals, reason = fates.removals(db), _NEVER_SEEN
    url = next((url for url in urls if url in removals), urls[0])
    if url in removals:
        reason += f"; {_removal(removals[url])}"
    elif other := next((other for other in _near_misses(url) if fates.fate_by_url(db, other)), None):
        reason += f"; the crawl knows {other}"
    return _fields(url, None, "not seen", Wording(reason, "-a seeds=FILE, with this URL added"), [])


def _near_misses(url: str) -> Iterator[str]:
    """With and without HTTPS, `www.` and a last slash, and without a visitor's id."""
    rest = without_possible_ids(url).partition("://")[2].removeprefix("www.")
    for ending in (rest, rest[:-1] if rest.endswith("/") else f"{rest}/"):
        yield from (start + ending for start in ("https://", "https://www.", "http://", "http://www."))


def _removal(removal: fates.Removal) -> str:
    return f"crawl {removal.crawl} removed its document" + (f" ({removal.reason})" if removal.reason else "")


def _explain(db: Database, fate: Fate, hops: int = 0) -> tuple[str, Wording]:
    """Its cause, as the summary counts it, and the words for it."""
    if fate.state in (State.QUEUED, State.PARKED) and fate.document is None:
        argument = "-a revisit=all, with the arguments that found it" if fate.state == State.PARKED else None
        return "queued", Wording("it is queued for a later run", argument)
    if fate.state in (State.FAILED, State.GONE):
        return _failure(fate)
    if fate.role != Role.PAGE:
        outcome = "it was read" if fate.state == State.DONE else f"no list was there ({fate.reason})"
        return "list", Wording(f"it was asked for as a sitemap, a feed or an API, and {outcome}")
    if fate.target is not None and (target := fates.fate_by_id(db, fate.target)) and hops < _MOST_REDIRECTS:
        return _leads_on(db, fate, target, hops)
    return _left_out(fate) or _kept(fate)


def _left_out(fate: Fate) -> tuple[str, Wording] | None:
    is_kept = fate.has_text and fate.state in (State.DONE, State.QUEUED, State.PARKED)
    if is_kept or not (cause := fates.cause_of(fate.state, fate.reason)):
        return None
    detail = (fate.reason or "").partition(": ")[2] if (fate.reason or "").startswith(cause) else ""
    sentence, argument = wording_of(fate.url, cause, detail)
    return cause, Wording(sentence + _what_stays(fate), argument)


def _failure(fate: Fate) -> tuple[str, Wording]:
    reason = fate.reason or "no answer"
    sentence = f"the site says that nothing is there: {reason}" if fate.state == State.GONE else f"it failed: {reason}"
    return reason.partition(": ")[0], Wording(sentence + _what_stays(fate), _RETRY)


def _what_stays(fate: Fate) -> str:
    return "" if fate.document is None else "; its earlier text is kept"


def _leads_on(db: Database, fate: Fate, target: Fate, hops: int) -> tuple[str, Wording]:
    cause, (sentence, argument) = _explain(db, target, hops + 1)
    if fate.is_presumed:
        said = f"it is presumed to repeat {target.url}, and a later full crawl asks for it; of that URL: {sentence}"
        return "presumed mirror", Wording(said, "-s ALIAS_MODE=off")
    verb = "repeats" if fate.state == State.MIRRORED else "redirects to"
    if fate.document is not None:
        return "kept", Wording(f"it {verb} {target.url}, and is an alias of that document")
    return cause, Wording(f"it {verb} {target.url}; of that URL: {sentence}", argument)


def _kept(fate: Fate) -> tuple[str, Wording]:
    if fate.document is None:
        return "read", Wording("it was read, and documents are decided when the crawl ends or stops")
    if fate.document_url != fate.url:
        return "kept", Wording(f"it has the same text as {fate.document_url}, and is an alias of that document")
    return "kept", Wording("it is kept")
