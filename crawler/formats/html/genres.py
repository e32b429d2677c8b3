"""Whether a page is an article, a discussion, or neither."""

import re
from itertools import islice

from turbohtml import Element, Text

from crawler.formats.html.folds import QUESTION_MARKS
from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import unlinked_length
from crawler.formats.html.metadata import Genre, Metadata

_FORUM_TYPES = frozenset({"DiscussionForumPosting", "QAPage"})
_FORUM_CLASS = re.compile(r"forum|viewtopic|thread|question-page|bbpress", re.IGNORECASE)
_FORUM_PATH = re.compile(r"[/.](?:forums?|forumo|threads|viewtopic|showthread)[/.]|/comments/\w|/questions/\d")
_REMARK = ":is(div, li, article, tr).comment"
_REMARKS_SHARE = 0.6  # of the text outside links
_MANY_REPLIES = 5  # to other comments
_NOT_OWN = f"{_REMARK}, a, h1, h2, h3, form, nav, header, footer"
_SENTENCE = 40  # characters


def genre_of(found: Inventory, metadata: Metadata, is_post: bool | None, url: str) -> Genre:
    """By what the page declares."""
    addresses = f"{url} {metadata.canonical} {metadata.values.get('og:url')}"
    is_forum = bool(
        not _FORUM_TYPES.isdisjoint(metadata.types)
        or (not is_post and (_FORUM_CLASS.search(found.body.attr("class") or "") or _FORUM_PATH.search(addresses)))
        or found.select("[itemtype$=DiscussionForumPosting], [itemtype$=QAPage]")
    )
    # SEO plugins call every WordPress page an article.
    return Genre(metadata.is_article if is_post is None else is_post, bool(is_post), is_forum)


def is_discussion(found: Inventory, is_authored: bool) -> bool:
    """By its comments. A page that declares an author's text is one only if it has nothing else, as a guest book."""
    if "comment" not in found.names or len(remarks := found.body.select(_REMARK)) < 2:
        return False
    body = found.body
    outer = [each for each in remarks if not (isinstance(each.parent, Element) and each.parent.closest(_REMARK))]
    is_thread = not is_authored and (len(remarks) - len(outer) >= _MANY_REPLIES or _opens_with_question(body))
    if not is_thread and _has_own_text(body):
        return False
    return sum(map(unlinked_length, outer)) > unlinked_length(body) * _REMARKS_SHARE


def _opens_with_question(body: Element) -> bool:
    """A notice may have as many comments, but asks nothing."""
    if not (heading := body.find("h1")):
        return False
    paragraphs = (each for each in heading.following if isinstance(each, Element) and each.tag == "p")
    asking = [heading, *(each for each in islice(paragraphs, 1) if not each.closest(_REMARK))]
    return any(each.text.rstrip().endswith(QUESTION_MARKS) for each in asking)


def _has_own_text(body: Element) -> bool:
    """A paragraph, a table, or a loose sentence."""
    for node in body.descendants:
        if isinstance(node, Text) and (words := node.data.strip()) and isinstance(box := node.parent, Element):
            is_text = len(words) >= _SENTENCE or box.closest("p, td")
            if is_text and not box.closest(_NOT_OWN):
                return True
    return False
