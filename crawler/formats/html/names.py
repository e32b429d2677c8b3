"""What the class and id of an element say about it."""

import re
from collections.abc import Callable
from enum import IntEnum
from functools import lru_cache


class Kind(IntEnum):
    """Of several that fit, the highest holds."""

    PLAIN = 0
    TRIMMING = 1  # around an article it is noise, but a staff or course page may consist of it
    ASIDE = 2  # beside the content, or a box within it
    MARGIN = 3  # chrome, though layouts also give such names to wrappers of the content
    PARTICULARS = 4  # a post's date and counters, which differ between pages and between visits
    REMARKS = 5  # what readers wrote, which is the content of a forum only
    FOREIGN = 6  # never content, even where it is the longest text of the page


# Within a sentence, names such as "menu" or "comment" describe the words, so few names count there.
INLINE_CHROME = (
    *("sr-only", "screen-reader-text", "visually-hidden", "skip-link", "comments-link", "post-views"),
    *("mw-jump-link", "mw-editsection", "mw-redirectedfrom", "viewcode-back"),
)
INLINE_TRIMMINGS = """:is(figure, [class*=caption i]) :is(span, cite):is([class*=credit i], [class*=copyright i]),
:is(span, a):is(
    [class*=byline i], [class*=timestamp i], .cat-links, .tags-links, [class*=tooltip-text], [class*=rollover] > span
)"""

COUNTER_NAMES = r"(?<!ac)(?<!dis)(?<!en)count(?![ry])|\bhits"

_NAMES = {
    Kind.FOREIGN: r"""
        comments?-?form | respond
        | yarpp | sharedaddy | (?:related|latest|recent|popular|similar|elementor)-?posts
        | (?:wp-block|widget)-(?:query|archives?|categories|tag-cloud|calendar|rss|recent-entries|meta)
        | (?:post|posts|paging)-nav(?:igation)? | nav-(?:links|previous|next|below|above) | (?:prev|previous|next)-post
        | cookies?-?(?:\w+-)?(?:bar|banner|notice|consent|popup|info) | cookiebot | onetrust | cky-consent
        | ^footer$ | (?:site|page)-footer | ^colophon$
        """,
    Kind.REMARKS: r"comments?(?:list|s?area)?(?!-(?:open|closed|[a-z]+abled))",
    Kind.PARTICULARS: r"^(?:post|entry)-(?:meta|tags) | post-(?:terms|date|author|views) | hit-?counter | ^hits$",
    Kind.MARGIN: r"""
        \w*nav | navbar | navigation | nav(?:header|footer|links) | \w*menu | breadcrumbs? | pagination | pager
        | ^page-links$ | ^(?:prev|previous|next)$ | toolbar | sr-only | screen-reader-text | skip-(?:links?|to|nav)
        | ^dw-toc$ | \w*footer | ^copyright$ | masthead | (?:site|main|top|location)-?(?:header|bar)
        | ^header$ | ^banner$
        | share(?:bar|this|box|buttons?|tools?)? | sharing | addtoany | social-?(?:links?|icons?|buttons?|bar)
        | ads? | advert\w* | (?:related|latest|recent|popular)-?(?:news|articles?|stories)
        """,
    Kind.ASIDE: r"\w*sidebar\w* | side-bar | aside | widget-area | rail",
    Kind.TRIMMING: r"""
        related\w* | recommend\w* | recirc\w* | trending | popular | breaking-news | ticker
        | social\w* | newsletter | subscribe | subscription | signup | promo\w* | sponsor\w* | consent | gdpr
        | byline | bio | author-?(?:box|info) | article-(?:meta|tags) | tags | copyright | disclaimer
        | caption | credits? | prev | previous | next | modal | popup | overlay | no-?print | print-none | hidden-print
        """,
}
# A name is given a hyphen in front, since a pattern that starts with a fixed sign is searched several times faster.
_PATTERNS = {
    kind: re.compile(rf"-(?:{names.replace('^', '(?<=^-)')})(?:-|\d*$)", re.VERBOSE) for kind, names in _NAMES.items()
}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_:.]+")
# These say what an element has or is filed under, not what it is.
_DESCRIBING = re.compile(
    r"-(?:(?:has|no|with|without|is|not|and)-(?!print)|(?<=^-)(?:tag|category|format|type|status|hide)-)"
)
# Drupal names a field as its editor did. Readers' comments are told by their type.
_FIELD = re.compile(r"-(?:views-)?field-(?!-?type-)")

_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)  # so that numbered ids share a place in the cache
MAX_NAMES_LENGTH = 200  # callers cut attributes to this, which bounds the caches


def names_test(pattern: str) -> Callable[[str], bool]:
    """Whether a class or id has the pattern, in any case. A site's pages repeat their names, so it remembers."""
    return lru_cache(maxsize=2048)(lambda names: re.search(pattern, names, re.IGNORECASE) is not None)


is_named_as_edge = names_test(
    r"sidebar|(?:left|right)[-_]?(?:nav|menu)|^(?!.*(?:nav(?!bar)|menu|cookie|consent|comment|share|printf))"
    r".*(?:header|footer|banner|top[-_]?bar|masthead|colophon|contentinfo|copyright)"
)


@lru_cache(maxsize=4096)
def kind_of_names(names: str) -> Kind:
    """`names` is the value of a class or id attribute."""
    return max(map(_kind_of_one, names.encode(errors="replace").translate(_ZEROS).split()), default=Kind.PLAIN)


@lru_cache(maxsize=4096)
def _kind_of_one(written: bytes) -> Kind:
    name = "-" + _WORD_BREAK.sub("-", written.decode()).lower()
    if not _DESCRIBING.search(name):
        for kind, pattern in _PATTERNS.items():
            if pattern.search(name) and not (kind in (Kind.REMARKS, Kind.ASIDE) and _FIELD.match(name)):
                return kind
    return Kind.PLAIN
