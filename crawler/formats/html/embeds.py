"""Links to what a page's content shows in place of words, so that a reader can open it and its change is seen."""

import re

from turbohtml import Element, Text

from crawler.formats.html.measures import is_longer
from crawler.text.characters import one_line
from crawler.text.titles import useful_link_text

_UNNAMED = "↗"
_MARK = "data-framed"
_LONGEST_LABEL = 200
_LONGEST_BESIDE_A_POSTER = 200  # characters, with the headings
_MOST_POSTERS = 5  # more are a gallery
_SMALLEST = 100  # pixels; counters, buttons and icons are narrower or lower
# Not compiled here, since most crawls never need them.
_PHOTO = r"(?i)\.(?:jpe?g|png|webp|avif)(?:$|[?&])"
_DECORATION = r"(?i)logo|icon|avatar|banner|spinner|load|captcha|placeholder|spacer|emoji"
_HIDING_STYLE = r"(?i)display\s*:\s*none"


def mark_frames(body: Element) -> None:
    """Before they go. The marks have no text, so that they do not bear on the choice of the content."""
    for frame in body.select("iframe:not([hidden], noscript *, ins *)"):
        source = frame.attr("data-src") or frame.attr("src")
        if source and not _is_small(frame) and not re.search(_HIDING_STYLE, frame.attr("style") or ""):
            frame.insert_before(Element("span", {_MARK: source, "title": frame.attr("title") or ""}))


def link_embedded(root: Element, tags: set[str]) -> None:
    """Frames, and the pictures of a page that has hardly a word. One without any stays empty."""
    has_posters = "img" in tags and not is_longer(root, _LONGEST_BESIDE_A_POSTER)
    if not (has_posters or "iframe" in tags) or not is_longer(root, 0):
        return
    for mark in root.select(f"[{_MARK}]:not(a *)"):
        _link(mark, mark.attr(_MARK) or "", mark.attr("title"))
    posters = [each for each in root.select("img:not(a *, h1 *)") if _is_poster(each)] if has_posters else []
    for picture in posters if len(posters) <= _MOST_POSTERS else ():
        _link(picture, _source(picture), picture.attr("alt"))


def _link(element: Element, source: str, label: str | None) -> None:
    label = one_line(label or "", _LONGEST_LABEL)
    if not source.lstrip().lower().startswith(("about:", "data:", "javascript:", "blob:")):
        link = Element("a", {"href": source}, [Text(label if useful_link_text(label) else _UNNAMED)])
        element.replace_with(Element("p", None, [link]))


def _is_poster(picture: Element) -> bool:
    names = f"{_source(picture).rpartition('/')[2]} {picture.attr('class')}".replace("lazyload", "")
    return bool(re.search(_PHOTO, _source(picture))) and not _is_small(picture) and not re.search(_DECORATION, names)


def _source(picture: Element) -> str:
    """Lazy loading leaves a placeholder in `src`."""
    return picture.attr("data-src") or picture.attr("data-lazy-src") or picture.attr("src") or ""


def _is_small(element: Element) -> bool:
    sizes = ((element.attr(name) or "").removesuffix("px")[:9] for name in ("width", "height"))
    return any(size.isdecimal() and int(size) < _SMALLEST for size in sizes)
