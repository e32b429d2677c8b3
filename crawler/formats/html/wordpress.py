"""What WordPress tells of itself: in its URLs and the classes of its pages."""

import re
from typing import Literal

API_RELATION = "https://api.w.org/"
PASSWORD_FORM = "form.post-password-form"

_MACHINERY = re.compile(
    r"""/(?: wp-(?:login|signup|register|activate|trackback|comments-post|cron)\.php | xmlrpc\.php
           | wp-(?:admin|json)(?:[/?]|$)
           | (?:feed(?:/(?:rss2?|atom|rdf))?|embed|trackback|comment-page-\d+)/?(?:\?|$) )
      | [?&](?: (?:feed|rest_route|cpage|like_comment)= | embed=true | tb=1 | share=[a-z-]+(?:&|$) )""",
    re.VERBOSE,
)
_POST_NUMBER = re.compile(r"(?:^|\s)(?:page-id|postid)-\d")
_COMMENT_PAGE = re.compile(r"/comment-page-\d+/?(?:\?|$)|[?&]cpage=\d")


def is_machinery(url: str) -> bool:
    """Feeds, embeds, logins and the like, which repeat a document or hold none."""
    return _MACHINERY.search(url) is not None


def has_post_number(body_classes: str) -> bool:
    """It remains where a plugin has taken WordPress's other marks out of the page."""
    return _POST_NUMBER.search(body_classes) is not None


def role_of(body_classes: list[str], url: str) -> Literal["document", "listing", "archive", "missing"]:
    classes = set(body_classes)
    if "error404" in classes:
        return "missing"
    if classes & {"attachment", "search-results", "search-no-results"} or _COMMENT_PAGE.search(url):
        return "listing"
    if classes & {"single", "page"}:  # themes add the words below to single pages too
        return "document"
    if "archive" in classes:
        of_posts = classes & {"category", "tag", "author", "date"} and "post-type-archive" not in classes
        return "archive" if of_posts else "listing"
    return "listing" if classes & {"blog", "search"} else "document"


def is_post(body_classes: list[str]) -> bool | None:
    """Whether a page is a blog post, or None where the classes do not tell."""
    return None if {"single", "page", "archive"}.isdisjoint(body_classes) else "single-post" in body_classes
