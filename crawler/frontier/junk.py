"""Pages that are followed and are no documents: parked domains, share dialogues, copies and stubs."""

import re
from urllib.parse import unquote

from crawler.core.model import Content
from crawler.core.urls import host_of
from crawler.formats.html.notices import LONGEST_NOTICE
from crawler.frontier.families import family_of
from crawler.text.markup import LINK_TARGET, plain_text, without_links
from crawler.text.numbers import plain_words

_DOMAIN = re.compile(r"\bdom[aäeiíé]+n|\bdomen|домен|όνομα χώρου")
_ON_OFFER = re.compile(
    r"for sale|\bbuy\b|\bparked\b|\bparking\b|expired|(?:just|recently) (?:been )?registered|verkauf|kaufen|geparkt"
    r"|à vendre|en vente|\bventa\b|\bvend[ai]|aĉetebla|te koop|sprzeda|продае|продаё|πώληση|πωλείται"
)
_ADDRESS_IN_QUERY = re.compile(r"[?&][^=&]*=(?:https?://)([^&]+)")
_COPY_HINT = re.compile(r"print|(?<![a-z])amp(?![a-z])")
_WORD = re.compile(r"\w+")
_LINK_TEXT = re.compile(r"\[[^\[\]]*\]")
_MARKER = re.compile(r"^\s*(?:\d+\.|\[[A-Z ]{1,3}\]) ")  # an item's number, or the icon in a folder's index
_DIGIT = re.compile(r"\d")
_SHARE_THAT_MAY_DIFFER = 1 / 4
_MOST_WORDS_THAT_DIFFER = 25
_MOST_WORDS_IN_A_LABEL = 4
_FEWEST_ENTRIES = 5
_LONGEST_STUB = 400  # characters
_MOST_WORDS_IN_A_STUB = 15


def only_link(content: Content) -> str | None:
    """Where a page leads that has a query, one link and hardly a word besides, such as "Redirect to"."""
    if "?" not in content.url or len(content.text) > _LONGEST_STUB:
        return None
    targets = LINK_TARGET.findall(content.text.encode())
    words = without_links(content.text).replace(content.title, "").split()
    return targets[0].decode() if len(targets) == 1 and len(words) <= _MOST_WORDS_IN_A_STUB else None


def is_listing(text: str) -> bool:
    """Whether it has several links, and at least one for every two lines."""
    return (links := text.count("](")) >= _FEWEST_ENTRIES and 2 * links >= sum(map(bool, text.splitlines()))


def is_entry(url: str, listing: Content) -> bool:
    """Whether the listing links to it in words, and is neither its sibling nor the same page with another query."""
    if url.partition("?")[0] == listing.url.partition("?")[0] or family_of(url) == family_of(listing.url):
        return False
    before, link, _ = listing.text.partition(f"]({url})")
    return bool(link and plain_words(before.rpartition("[")[2]))


def is_parked(url: str, title: str, text: str) -> bool:
    """A short page that names its own host, and offers the domain or says that it lapsed."""
    host = host_of(url).removeprefix("www.")
    if len(text) > 4 * LONGEST_NOTICE or len(said := f"{title} {plain_text(text)}") > LONGEST_NOTICE:
        return False
    sentences = re.split(r"[\n!?]|\. ", said) if host in (said := said.lower()) else []
    return any(_DOMAIN.search(each) or f"{host} is" in each for each in filter(_ON_OFFER.search, sentences))


def is_share_dialogue(url: str, text: str) -> bool:
    """A short page that was handed an address in its query, and shows it."""
    handed = _ADDRESS_IN_QUERY.search(unquote(url)) if "?" in url and len(text) <= LONGEST_NOTICE else None
    return handed is not None and handed[1].rstrip("/") in unquote(plain_text(text))


def hints_at_copy(url: str) -> bool:
    return _COPY_HINT.search(url, url.index("/", 8)) is not None


def is_copy(copy: Content, original: Content) -> bool:
    """Whether it has the original's text, but for a few lines such as "Print" and "Back to the article"."""
    own, other = _lines(copy), _lines(original)
    added, missing = " ".join(own - other).split(), " ".join(other - own).split()
    shared = sum(line.count(" ") + 1 for line in own & other)
    if len(added) > min(_MOST_WORDS_THAT_DIFFER, shared * _SHARE_THAT_MAY_DIFFER) or len(missing) > shared:
        return False
    # A line that is only reworded, as with another price or language, makes a variant.
    is_reworded = any(_is_variant(line, old) for line in own - other for old in other - own)
    return shared > 0 and not is_reworded


def added_sentences(copy: Content, original: Content) -> list[str]:
    """Those of a copy's further lines that are more than a label, without their numbers and what names the page."""
    added = _lines(copy) - _lines(original)
    named = {word for page in (copy, original) for word in plain_words(f"{page.title} {unquote(page.url)}")}
    lines = ([word for word in plain_words(line) if word not in named] for line in added)
    return [" ".join(words) for words in lines if len(words) > _MOST_WORDS_IN_A_LABEL]


def entries_of(listing: Content) -> frozenset[bytes]:
    """Where its headings lead. Below them, one archive may show whole posts and another excerpts."""
    headings = (line for line in listing.text.encode().splitlines() if line.startswith(b"#"))
    return frozenset(LINK_TARGET.findall(b"\n".join(headings)))


def entry_bag(text: str) -> int:
    """The same for a listing in each of its sort orders. Rows move whole, while a timetable pairs its words anew."""
    entries = list[str]()
    for line in LINK_TARGET.sub(b"]", text.encode()).decode().splitlines():
        is_row_of_links = "]" in line and not _WORD.search(_LINK_TEXT.sub("", line))
        entries += line.split() if is_row_of_links else [" ".join(_MARKER.sub("", line).split())]
    return hash(tuple(sorted(entries)))


def _is_variant(line: str, old: str) -> bool:
    words, others = set(line.split()), set(old.split())
    return 2 * len(words & others) >= len(words) > 1 or bool(_DIGIT.search(line) and _DIGIT.search(old))


def _lines(content: Content) -> set[str]:
    lines = (content.title, *plain_text(content.text).splitlines())
    return {" ".join(_WORD.findall(line.lower())) for line in lines} - {""}
