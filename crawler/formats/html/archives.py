"""WordPress's lists of posts and a wiki's picture pages only repeat others. Some say something of their own too."""

from collections.abc import Iterable
from urllib.parse import unquote

from turbohtml import Element

from crawler.formats.html.measures import TO_A_PAGE, affordable, is_longer, unlinked_length

_POST_LOOP = ".hentry, article, .wp-block-query, .type-post, .post, .type-product, .blog-posts.hfeed"
_DESCRIPTION = ", ".join(f"[class*={name}-description i]" for name in ("term", "archive", "taxonomy", "category"))
_TO_ANOTHER_PAGE = f"{TO_A_PAGE}:not([href^='#'])"
_LONGEST_VALUE = 40  # characters, of a camera or a file's name
_OWN_TEXT = 200  # characters outside links
_LONG_TEXT = 1000  # more than the boxes have that a template puts after the posts


def describes_picture(url: str, headings: Iterable[str], body: Element) -> bool:
    """DokuWiki has a page of sizes and dates for each picture, headed by the file's name unless it has a title."""
    if "detail" not in url or not ("/lib/exe/detail.php?" in url or "/_detail/" in url):
        return False
    captions = (each for each in body.select("dd:not(:has(a))") if each.text.strip() not in unquote(url))
    return any(each in unquote(url) for each in headings) and not any(is_longer(c, _LONGEST_VALUE) for c in captions)


def own_part(scope: Element, body_classes: list[str]) -> Element | None:
    """What makes a document of an archive or of the blog's home. It changes with a new post only if it has to."""
    classes = set(body_classes)
    if classes & {"search", "author", "date"} or not ("archive" in classes or {"home", "blog"} <= classes):
        return None
    if "archive" in classes and _have_no_pages(scope.select(_POST_LOOP)):
        return scope
    if "paged" in classes:
        return None
    if "tax-product_cat" in classes:  # nothing else tells what belongs to a shop's category
        return scope
    if "archive" in classes:
        description = (scope.closest("body") or scope).select_one(_DESCRIPTION)
        if description and unlinked_length(description) >= _OWN_TEXT and not description.select_one("article"):
            return description
        if not _has_own_paragraphs(scope):
            return None
    scope.remove(_POST_LOOP)
    return scope if unlinked_length(scope) >= _OWN_TEXT else None


def _have_no_pages(posts: list[Element]) -> bool:
    """As questions or people may not."""
    return len(posts) > 1 and not any(
        post.closest("a") or post.select_one(_TO_ANOTHER_PAGE) for post in affordable(posts)
    )


def _has_own_paragraphs(scope: Element) -> bool:
    """An introduction, or a long text further down <main>. A linked heading opens a teaser."""
    size, needed, is_own = 0, _OWN_TEXT, False
    for each in affordable(scope.iter_elements(("h1", "h2", "h3", "h4", "h5", "p"))):
        if each.closest(f"{_TO_ANOTHER_PAGE}, {_POST_LOOP}") or (each.tag != "p" and each.select_one(_TO_ANOTHER_PAGE)):
            if scope.tag == "body" and is_own:
                break
            needed, is_own = _LONG_TEXT, False
        elif each.tag != "p":
            is_own |= each.tag == "h1" or scope.tag != "body"
        elif is_own and (size := size + unlinked_length(each)) >= needed:
            return True
    return False
